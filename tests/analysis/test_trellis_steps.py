import numpy as np
import pytest
from hypothesis import assume, given

from hmm_tui.analysis.decoding import Decoding
from hmm_tui.analysis.trellis_steps import TrellisTable, Values
from hmm_tui.analysis.walk import Walk
from hmm_tui.formats.corpora.reader import read_corpus
from hmm_tui.formats.folders import sample_path
from hmm_tui.formats.text_source import TextSource
from hmm_tui.text.taggers import kinds
from hmm_tui.views.trellis import step_lines
from tests.analysis.test_explanation import BareReading
from tests.lattice.lattices import every_path, lattices


@pytest.fixture(scope="module", params=kinds.KINDS)
def decoding(request):
    corpus = read_corpus(TextSource.of_path(sample_path("tiny-corpus.txt")))
    tagger = kinds.train(corpus.sentences, request.param)
    return Decoding(tagger.reading(["tôi", "nấu", "bài", "hay", "ở"]), {3: 1})


def total(sums):
    scores = [sum(way.factors) for way in sums.ways] or [-np.inf]
    return scores[0] if sums.takes_largest else np.logaddexp.reduce(scores)


@pytest.mark.parametrize("values", Values)
def test_each_cells_arithmetic_gives_the_kernels_value(decoding, values):
    table = TrellisTable(decoding, values)
    for (position, label), value in np.ndenumerate(table.cells):
        assert total(table.arithmetic(position, label)) == pytest.approx(value, abs=1e-9)


def test_the_endings_give_the_best_score_and_the_likelihood(decoding):
    best, summed = (TrellisTable(decoding, values).ending() for values in list(Values)[:2])
    assert total(best) == pytest.approx(decoding.log_probability)
    assert total(summed) == pytest.approx(decoding.trellis.log_likelihood)


@pytest.mark.parametrize("values", Values)
def test_a_walk_fills_each_cell_once_and_after_those_that_it_needs(decoding, values):
    walk = Walk(TrellisTable(decoding, values), 0, 0)
    visits = {"filling": [], "ending": [], "tracing": []}
    walk.advance(1)
    while walk.phase != "done":
        visits[walk.phase].append((walk.position, walk.label))
        walk.advance(1)
    positions = [position for position, _ in visits["filling"]]
    assert sorted(visits["filling"]) == list(np.ndindex(5, 5))
    assert positions == sorted(positions, reverse=values is Values.BACKWARD)
    if values is Values.VITERBI:
        traced = visits["ending"] + visits["tracing"]
        assert traced[::-1] == list(enumerate(decoding.labels))


@given(lattices())
def test_the_arithmetic_checks_out_on_any_lattice(lattice):
    assume(every_path(lattice))
    decoding = Decoding(BareReading(lattice))
    for values in Values:
        table = TrellisTable(decoding, values)
        for (position, label), value in np.ndenumerate(table.cells):
            found = total(table.arithmetic(position, label))
            if values is Values.POSTERIOR:
                found, value = np.exp([found, value])
            assert found == pytest.approx(value, abs=1e-9)
        if values in (Values.VITERBI, Values.FORWARD):
            assert total(table.ending()) == pytest.approx(table.ending().value)
        assert list(step_lines(Walk(table, 0, 0), 80, digits=4, in_logs=True))
