"""What every kind of tagger does."""

import tracemalloc
import unicodedata
from itertools import product

import numpy as np
import pytest
from scipy.special import logsumexp

from hmm_tui.compute.jit import compiling
from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import MAX_TAGS, MAX_TRIGRAM_TAGS
from hmm_tui.support.progress import CancelledError
from hmm_tui.text.taggers import base
from hmm_tui.text.taggers.kinds import KINDS, train
from tests.text.taggers.corpora import ENGLISH, SIX, tagged, words_of
from tests.text.taggers.paths import path_score

every_kind = pytest.mark.parametrize("kind", KINDS)


def test_tags_and_confidence_match_enumerating_the_reading(tagger):
    words = ["the", "park", "Zorbed"]
    lattice = tagger.reading(words).lattice
    paths = list(product(range(len(tagger.tags)), repeat=len(words)))
    scores = np.array([path_score(lattice, path) for path in paths])
    best = paths[scores.argmax()]
    [_, decoded] = tagger.decode_many([["dog"], words])
    assert decoded.tags == [tagger.tags[tag] for tag in best]
    assert decoded.log_probability == pytest.approx(scores.max())
    chances = np.exp(scores - logsumexp(scores))
    assert decoded.confidence == pytest.approx(chances @ (np.array(paths) == best))


def test_a_sentence_is_tagged_alike_alone_and_in_any_batch(tagger, monkeypatch):
    sentences = [[], *words_of(ENGLISH), [], ["Oslo", "", "_", "\u200b", "a\tb"], ["Oslo"], []]
    alone = [tagger.tag(sentence) for sentence in sentences]
    assert list(map(len, alone)) == list(map(len, sentences))
    assert tagger.tag_many(sentences) == alone
    monkeypatch.setattr(base, "_CELLS_PER_BATCH", 10 * tagger.states)
    assert [decoded.tags for decoded in tagger.decode_many(iter(sentences))] == alone
    assert tagger.tag_many([]) == []
    assert len(tagger.reading([])) == 0


@compiling(False)
def test_tagging_new_words_keeps_no_memory(tagger):
    tagger.tag(["warm", "up"])
    batches = [[[f"word{batch}x{n}" for n in range(100)]] for batch in range(12)]
    tracemalloc.start()
    for batch in batches:
        tagger.tag_many(batch)
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert kept < 30_000


@every_kind
def test_six_sentences_are_enough(kind):
    tagger = train(SIX, kind)
    assert tagger.tag_many(words_of(SIX)) == [[tag for _, tag in sentence] for sentence in SIX]
    assert tagger.tag(["tôi", "nấu", "cơm"]) == ["P", "V", "N"]


@every_kind
@pytest.mark.parametrize("text", ["a/X", "a/X a/X", "Chim/N bay/V"])
def test_one_sentence_is_enough(kind, text):
    [sentence] = tagged(text)
    known, new = train([[], sentence], kind).decode_many([*words_of([sentence]), ["Q", "?"]])
    assert known.tags == [tag for _, tag in sentence]
    assert np.isfinite(new.log_probability)


@every_kind
def test_spellings_of_one_word_score_alike(kind):
    tagger = train(tagged('Đà_Nẵng/N hòa/V "/X thủy/N\ntôi/P hoà/V'), kind)
    typed = ["\u00d0à Nẵng", unicodedata.normalize("NFD", "hoà"), "“", "thuỷ"]
    clean, odd = tagger.decode_many([["Đà_Nẵng", "hòa", '"', "thủy"], typed])
    assert clean == odd
    assert tagger.typical_words("V") == [("hòa", 2)]
    assert tagger.reading(typed).token(1) == typed[1]


def test_look_up(tagger):
    entry = tagger.look_up("walks")
    assert entry.known
    assert [(use.tag, use.tokens) for use in entry.uses[:2]] == [("V", 3), ("N", 1)]
    unknown = tagger.look_up("zebra")
    assert not unknown.known
    assert sum(use.chance for use in unknown.uses) == pytest.approx(1)


def test_the_transition_matrix_leads_from_rows_to_columns(tagger):
    matrix = tagger.transition_matrix()
    assert tagger.tags[matrix[tagger.tags.index("D")].argmax()] == "N"
    assert matrix[tagger.tags.index("D"), tagger.tags.index("N")] > 0.55  # always so, 11 times
    assert matrix.sum(axis=1) == pytest.approx(1)


def test_listed_words_take_their_listed_tags(tagger):
    listed = tagger.with_words({"dog": ["V"], "zebra": ["N", "V"], "river": []})
    assert listed.tag(["The", "Dog", "walks"])[1] == "V"
    assert listed.tag_many([["the", "zebra"], ["they", "zebra"]]) == [["D", "N"], ["P", "V"]]
    assert listed.tag(["the", "river"]) == ["D", "N"]
    assert listed.knows("zebra")
    assert listed.look_up("dog").uses[0].chance == 1
    evidence = listed.reading(["dog"]).emission_evidence(0, tagger.tags.index("N"), None)
    assert evidence.summary == "the word list allows dog only as V"
    assert tagger.tag(["the", "dog"]) == ["D", "N"]
    with pytest.raises(InputError, match="no tag 'NOUN'"):
        tagger.with_words({"dog": ["NOUN"]})


def test_a_correction_outweighs_a_common_word(tagger):
    corrections = tagged("the/D dog/V walks/N quickly/C")
    corrected = tagger.with_words({"zebra": ["C"]}).corrected(corrections)
    assert corrected.tag(["the", "dog", "walks", "quickly"]) == ["D", "V", "N", "C"]
    assert corrected.tag(["the", "zebra"]) == ["D", "C"]
    assert corrected.knows("quickly")
    assert not tagger.knows("quickly")


def test_corrections_that_contradict_each_other_are_counted_once(tagger):
    corrected = tagger.corrected(tagged("zebra/N\nzebra/V"))
    assert sum(use.tokens for use in corrected.look_up("zebra").uses) == 2


@pytest.mark.parametrize(
    ("sentences", "message"),
    [(["the dog"], "list of words"), ([["the", 3]], "as text"), ([[("the", "D")]], "as text")],
)
def test_what_is_not_a_list_of_words_is_refused(tagger, sentences, message):
    with pytest.raises(InputError, match=message):
        tagger.tag_many(sentences)


@every_kind
@pytest.mark.parametrize(
    ("sentences", "message"),
    [
        ([[]], "no tagged words"),
        ([["word"]], "pairs"),
        ([["to", "be"]], "pairs"),
        ([[("word", None)]], "needs a tag"),
        ([[(1, "N")]], "as text"),
        ([[("word", str(tag)) for tag in range(MAX_TAGS + 1)]], "1,001 different tags"),
    ],
)
def test_a_bad_corpus_is_refused(kind, sentences, message):
    with pytest.raises(InputError, match=message):
        train(sentences, kind)


def test_too_many_tags_for_a_trigram_tagger_and_an_unknown_kind_are_refused():
    with pytest.raises(InputError, match="Use the word-aware kind"):
        train([[("word", str(tag)) for tag in range(MAX_TRIGRAM_TAGS + 1)]], "trigram")
    with pytest.raises(InputError, match="Choose from word-aware"):
        train(SIX, "bigram")


@every_kind
def test_training_reports_progress_and_can_be_cancelled(kind):
    steps = []
    train(ENGLISH * 30, kind, steps.append)
    assert all(0 <= step.done <= step.total for step in steps)
    assert steps[-1].done == steps[-1].total

    def cancel(step):
        raise CancelledError

    with pytest.raises(CancelledError):
        train(ENGLISH, kind, cancel)
