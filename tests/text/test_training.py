"""Weighted corpora, word lists, pruning, and adding sentences to a trained model."""

import numpy as np
import pytest

import hmm_tui
from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import MAX_SENTENCE_TOKENS
from hmm_tui.text.model import TextModel
from hmm_tui.text.taggers.kinds import KINDS
from tests.text.taggers.corpora import ENGLISH, tagged, words_of

NOUN, VERB = tagged("họ/P bàn/N"), tagged("họ/P bàn/V")


def words(model, text):
    return [word.text for sentence in model.split(text, raw=True) for word in sentence]


def count_of(model, word, tag):
    return next(use.tokens for use in model.tagger.look_up(word).uses if use.tag == tag)


@pytest.mark.parametrize("kind", KINDS)
def test_a_weight_counts_as_that_many_copies(kind):
    weighted = TextModel.train(ENGLISH, kind, weights=[0.5] * 3 + [1.5] * (len(ENGLISH) - 3))
    copied = TextModel.train(ENGLISH[:3] + ENGLISH[3:] * 3, kind)
    for word in ("the", "dog", "walks"):
        counts = [
            {u.tag: u.tokens for u in m.tagger.look_up(word).uses} for m in (weighted, copied)
        ]
        assert counts[0] == counts[1]
    assert weighted.tagger.transition_matrix() == pytest.approx(copied.tagger.transition_matrix())


def test_the_heavier_corpus_decides_tags_and_joins():
    corpus = tagged("học_sinh/N bàn/N") * 2 + tagged("học/V sinh/V bàn/V")
    assert words(TextModel.train(corpus), "học sinh") == ["học_sinh"]
    heavy = TextModel.train(corpus, weights=[1, 1, 20])
    assert words(heavy, "học sinh") == ["học", "sinh"]
    assert heavy.tag(["bàn"]) == ["V"]


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([1], "one for each"),
        ([1, 0], "above 0"),
        ([1, "2"], "above 0"),
        ([1, np.nan], "above 0"),
        ([1, 1e9], "at most"),
    ],
)
def test_bad_weights_are_refused(weights, message):
    with pytest.raises(InputError, match=message):
        TextModel.train(NOUN + VERB, weights=weights)


def test_the_segmenter_learns_to_trust_a_word_list():
    rng = np.random.default_rng(0)
    syllables = [onset + rhyme for onset in "bchlmntv" for rhyme in ("à", "ên", "ốc", "úi", "ơm")]
    pairs = [f"{a}_{b}" for a in syllables for b in syllables]
    pairs = [pairs[at] for at in rng.permutation(len(pairs))[:500]]
    listed = pairs[::2]
    cuts = [[pair] if pair in listed else pair.split("_") for pair in pairs]
    corpus = [[(word, "N") for word in cut] for cut in cuts[:400]]

    def count_right(model):
        return sum(words(model, " ".join(cut).replace("_", " ")) == cut for cut in cuts[400:])

    assert count_right(TextModel.train(corpus, word_list=listed)) >= 95
    assert count_right(TextModel.train(corpus)) <= 70


@pytest.mark.parametrize("kind", KINDS)
def test_a_listed_tag_is_one_more_count(kind):
    model = TextModel.train(ENGLISH, kind, word_list={"zebra": ["V"], "dog": ["V"], "okapi": []})
    assert count_of(model, "zebra", "V") == count_of(model, "dog", "V") == 1
    assert model.tag(["the", "dog"]) == ["D", "N"]
    assert not model.tagger.knows("okapi")
    with pytest.raises(InputError, match="which the corpus lacks"):
        TextModel.train(ENGLISH, kind, word_list={"zebra": ["ANIMAL"]})


def test_pruning_forgets_rare_names_but_not_rare_words(tmp_path):
    corpus = ENGLISH + tagged("they/P saw/V Zanzibar/M and/E quokkas/N")
    model = TextModel.train(corpus, min_count=2)
    assert model.tagger.knows("quokkas") and not model.tagger.knows("Zanzibar")
    emissions = model.tagger.emissions
    assert emissions.probabilities[:-1].sum(axis=0) + emissions.unseen_share == pytest.approx(1)
    loaded = hmm_tui.load(hmm_tui.save(model, tmp_path / "pruned.hmm"))
    assert loaded.tagger.decode_many(words_of(corpus)) == model.tagger.decode_many(words_of(corpus))


def test_label_noise_keeps_a_common_word_from_being_certain():
    corpus = ENGLISH + tagged("the/D dog/N") * 500
    smoothing = {"guess": 1, "alternatives": 1, "case": 1, "triples": 1}
    plain, noisy = (
        TextModel.train(corpus, "trigram", smoothing=smoothing | extra).tagger
        for extra in ({}, {"label_noise": 0.1})
    )
    assert 1 - noisy.look_up("dog").uses[0].chance > 10 * (1 - plain.look_up("dog").uses[0].chance)
    emissions = noisy.emissions
    assert emissions.probabilities[:-1].sum(axis=0) + emissions.unseen_share == pytest.approx(1)
    with pytest.raises(InputError, match="must hold"):
        TextModel.train(corpus, smoothing=smoothing)


def test_only_a_model_that_needs_it_is_format_2():
    corpus = tagged("học_sinh/N học/V bài/N")
    assert "format" not in TextModel.train(corpus, weights=[2]).to_record()
    assert TextModel.train(corpus, word_list=["bài học"]).to_record()["format"] == 2


def test_a_training_sentence_may_be_longer_than_one_of_running_text():
    sentence = [pair for each in ENGLISH for pair in each] * 200
    assert len(sentence) > MAX_SENTENCE_TOKENS
    assert TextModel.train([sentence], "textbook").tag(["the", "dog"]) == ["D", "N"]


def test_added_sentences_outvote_the_bundled_counts(tmp_path):
    """Both pairs are very common, and the sentences cut each the other way."""
    start = hmm_tui.load("vi")
    added = tagged("một_trong/DET hai/NUM thành/VERB phố/NOUN của/VERB khuếch_nhũng/NOUN")
    assert words(start, "một trong hai thành phố") == ["một", "trong", "hai", "thành_phố"]
    result = start.add_sentences(added)
    assert result[1:] == (6, [], [])
    model = hmm_tui.load(hmm_tui.save(result.model, tmp_path / "added.hmm"))
    [found] = model.tag_text("một trong hai thành phố của khuếch nhũng")
    assert list(zip(found.words, found.tags, strict=True)) == added[0]
    assert "khuếch_nhũng" in words(model, "Họ nói về khuếch nhũng suốt ngày.")
    other = "Học sinh đang đọc sách trong thư viện."
    assert model.tag_text(other)[0][:2] == start.tag_text(other)[0][:2]


def test_what_cannot_be_learnt_is_reported():
    contradictions = tagged("tôi/P đọc_sách/V") + tagged("tôi/P đọc/V sách/N") + NOUN + VERB
    result = hmm_tui.load("vi-textbook").add_sentences(contradictions)
    assert result.mistagged in ([(2, 1)], [(3, 1)])
    assert result.missegmented in ([(0, 1)], [(1, 1), (1, 2)])
