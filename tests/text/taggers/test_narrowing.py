"""A narrowed tagger scores its words as the whole one does, and merged tags are merged counts."""

import numpy as np
import pytest

from hmm_tui.lattice import inference
from hmm_tui.support.errors import InputError
from hmm_tui.support.record import Record
from hmm_tui.text.taggers import smoothed as smoothed_module
from hmm_tui.text.taggers.kinds import from_record, train
from tests.text.taggers.corpora import ENGLISH, words_of

SENTENCES = [*words_of(ENGLISH), ["The", "zebra", "jumped", "in", "Oslo"], ["zebra"], []]


@pytest.fixture
def large_record(smoothed, monkeypatch):
    monkeypatch.setattr(smoothed_module, "_LARGE_VOCABULARY", len(smoothed.vocabulary))
    return smoothed.to_record()


def test_a_tagger_loaded_with_its_sums_scores_alike(smoothed, large_record):
    loaded = from_record(Record(large_record))
    for words in SENTENCES:
        whole, narrowed = (tagger.reading(words).lattice for tagger in (smoothed, loaded))
        for found, wanted in zip(*map(inference.posteriors, (narrowed, whole)), strict=True):
            assert found == pytest.approx(wanted, rel=1e-9)
    assert "emissions" not in vars(loaded)  # The whole vocabulary was never scored.
    assert loaded.tag_many(SENTENCES) == smoothed.tag_many(SENTENCES)


@pytest.mark.parametrize("spoil", [lambda sums: sums[:-1], lambda sums: -sums, lambda sums: None])
def test_spoilt_sums_are_refused_on_loading(large_record, spoil):
    for part in (large_record, large_record["lexicon"]):
        for name, sums in part["sums"].items():
            part["sums"][name] = spoil(sums)
            with pytest.raises(InputError, match=name):
                from_record(Record(large_record))
            part["sums"][name] = sums


def test_merging_tags_gives_the_counts_of_the_renamed_corpus(smoothed):
    names = {tag: "N" if tag in "MP" else tag.lower() for tag in smoothed.tags} | {"N": "N"}
    merged = smoothed.merge_tags(names)
    renamed = train([[(word, names[tag]) for word, tag in each] for each in ENGLISH], merged.kind)
    assert merged.tags == renamed.tags
    np.testing.assert_equal(merged.lexicon.tables, renamed.lexicon.tables)
    # A phrase seen once under each of two old tags was never kept.
    for name in merged.tables.keys() - {"phrases"}:
        np.testing.assert_equal(merged.tables[name], renamed.tables[name])
    loaded = from_record(Record(merged.to_record()))
    assert loaded.decode_many(SENTENCES) == merged.decode_many(SENTENCES)
    assert loaded.tag(["They", "jumped", "in", "Oslo"]) == ["N", "v", "e", "N"]
