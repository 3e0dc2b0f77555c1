"""Text with no diacritics, and the short forms of chat, on a very small corpus."""

import numpy as np
import pytest

import hmm_tui
from hmm_tui.compute.jit import compiling, interpreting
from hmm_tui.text.model import TextModel
from hmm_tui.text.segmenter.bigrams import EITHER, Bigrams, bigram_probability
from hmm_tui.text.segmenter.lexicon import SyllableLexicon, SyllableTokens
from hmm_tui.text.spelling import strip_diacritics
from tests.text.taggers.corpora import tagged

CORPUS = [
    *tagged("tôi/P không/R đọc/V sách/N"),
    *tagged("mọi_người/P đi/V tới/E thư_viện/N"),
    *tagged("buổi/N tối/N ba/N đọc/V báo/N"),
    *tagged("bà/N đi/V chợ/N"),
] * 40


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    trained = TextModel.train(CORPUS, short_forms={"ko": ["không"], "mn": ["mọi người"]})
    return hmm_tui.load(hmm_tui.save(trained, tmp_path_factory.mktemp("models") / "small.hmm"))


@pytest.mark.parametrize("mode", [interpreting, lambda: compiling(True)])
@pytest.mark.parametrize(
    ("text", "meant", "tags"),
    [
        ("toi khong doc sach", "tôi không đọc sách", "P R V N"),
        ("Moi nguoi di toi thu vien", "Mọi_người đi tới thư_viện", "P V E N"),
        ("buổi toi ba doc báo", "buổi tối ba đọc báo", "N N N V N"),
        ("BA DI CHO", "BÀ ĐI CHỢ", "N V N"),
        ("tôi ko đọc sách", "tôi không đọc sách", "P R V N"),
        ("mn đi chợ", "mọi_người đi chợ", "P V N"),
        ("ba đi chợ", "ba đi chợ", "N V N"),  # Its other words have their diacritics.
    ],
)
def test_a_spelling_is_taken_for_the_word_that_fits(model, mode, text, meant, tags):
    with mode():
        [found] = model.tag_text(text)
        assert model.tagger.respell(found.words) == meant.split()
    assert found.tags == tags.split()
    assert " ".join(found.words).replace("_", " ") == text


def test_a_respelt_sentence_scores_as_the_one_that_was_meant(model):
    typed, meant = ["toi", "ko", "doc", "sach"], ["tôi", "không", "đọc", "sách"]
    first, _, last = model.tagger.decode_many([typed, [], meant])
    assert first == last


def test_a_listed_word_is_not_respelt(model):
    assert model.with_words({"doc": ["N"]}).tag(["toi", "khong", "doc"]) == ["P", "R", "N"]


def test_a_correction_without_diacritics_teaches_the_word_that_was_meant(model):
    result = model.add_sentences(tagged("toi/P doc_sach/V"))
    assert result.model.tag_text("tôi đọc sách")[0].words == ["tôi", "đọc_sách"]


def test_the_bigrams_after_a_syllable_sum_to_one():
    rng = np.random.default_rng(0)
    ids, joins = rng.integers(0, 12, 200), rng.random(200) < 0.3
    is_first = np.arange(200) % 10 == 0
    tokens = SyllableTokens(ids, is_first, joins & ~is_first, np.ones(200, int), np.ones(200))
    bigrams = Bigrams.of(SyllableLexicon.count(tokens, 12, 2), np.bincount(ids, minlength=13))
    for left in range(13):
        after = [bigram_probability(bigrams, left, right, EITHER) for right in range(13)]
        assert sum(after) == pytest.approx(1)


def test_stripping_diacritics():
    assert strip_diacritics("Đường ở Huế, 5€") == "Duong o Hue, 5€"
