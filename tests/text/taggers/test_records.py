import numpy as np
import pytest

from hmm_tui.compute.jit import interpreting
from hmm_tui.support.errors import InputError
from hmm_tui.support.record import Record
from hmm_tui.text.taggers.kinds import KINDS, from_record, train
from tests.text.taggers.corpora import ENGLISH, SIX, tagged, words_of

SENTENCES = [*words_of(ENGLISH), ["The", "zebra", "jumped", "in", "Oslo"]]


def leaves(tree, path=()):
    for name, value in tree.items():
        if isinstance(value, dict) and value:
            yield from leaves(value, (*path, name))
        else:
            yield (*path, name), value


def with_leaf(tree, path, value):
    name, *rest = path
    return {**tree, name: with_leaf(tree[name], rest, value) if rest else value}


def spoilt(value):
    yield from (None, "text", -1.0, float("nan"), [[1], [1, 2]])
    if isinstance(value, list):
        yield from ([], value[:-1], [value[0], *value[:-1]], [*value, "extra"])
    if isinstance(value, np.ndarray):
        yield from (value[:-1], value[None], value * np.nan, value * 0, value + 1, value[:0])
        yield from (value.astype(np.int64) + shift for shift in (-5, 300, 2**40, 2**62))


def test_a_loaded_tagger_is_the_saved_one(tagger):
    tagger = tagger.with_words({"zebra": ["V"]}).corrected(tagged("a/D fox/N"))
    loaded = from_record(Record(tagger.to_record()))
    with interpreting():  # Compiled kernels round otherwise.
        assert loaded.decode_many(SENTENCES) == tagger.decode_many(SENTENCES)
    np.testing.assert_equal(loaded.to_record(), tagger.to_record())


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("corpus", [ENGLISH * 30, SIX, tagged("a/X")], ids=["tuned", "six", "one"])
def test_the_same_training_gives_the_same_record_and_it_loads(kind, corpus):
    record = train(corpus, kind).to_record()
    np.testing.assert_equal(train(corpus, kind).to_record(), record)
    np.testing.assert_equal(from_record(Record(record)).to_record(), record)


@pytest.mark.filterwarnings("error")
def test_a_spoilt_field_is_refused_or_still_gives_probabilities(tagger):
    record, refused = tagger.to_record(), set()
    for path, value in leaves(record):
        for bad in spoilt(value):
            try:
                loaded = from_record(Record(with_leaf(record, path, bad)))
            except InputError as error:
                assert str(error).startswith("The field '")
                refused.add(path)
                continue
            [decoded] = loaded.decode_many(SENTENCES[-1:])
            assert -np.inf < decoded.log_probability < 0
    assert refused == {path for path, _ in leaves(record)}
