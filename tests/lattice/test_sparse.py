"""What the small lattices of test_inference.py don't reach."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from hmm_tui.lattice import inference, sparse_recursions
from hmm_tui.lattice.base import SILENT, Hop
from hmm_tui.lattice.dense import DenseLattice, Edges, EdgeTable
from hmm_tui.lattice.graph import StateGraph
from hmm_tui.lattice.sparse import SparseLattice
from hmm_tui.support.arrays import log_of, offsets_of

pytestmark = pytest.mark.usefixtures("either_way")


def word_loop(lengths):
    """Two words of two states each. State 0 is silent, and lies between words."""
    sources, targets = [0, 0, 1, 1, 2, 2, 3, 3, 4, 4], [1, 3, 1, 2, 2, 0, 3, 4, 4, 0]
    graph = StateGraph(
        sources, targets, np.log([0.5] * 10), [SILENT, 0, 1, 2, 1], label_of=[0, 0, 0, 1, 1]
    )
    between = log_of(np.eye(5)[0])
    emissions = np.random.default_rng(0).normal(0, 3, (sum(lengths), 3))
    return SparseLattice(offsets_of(lengths), between, graph, emissions, end=between)


def test_viterbi_in_blocks_gives_the_same_paths(monkeypatch):
    lattice = word_loop([0, *range(2, 30)])
    whole = inference.viterbi(lattice)
    monkeypatch.setattr(sparse_recursions, "WHOLE_TABLE_CELLS", 0)
    monkeypatch.setattr(sparse_recursions, "BLOCK_CELLS", 0)
    for found, expected in zip(inference.viterbi(lattice), whole, strict=True):
        assert found.tolist() == expected.tolist()


def test_the_silent_states_between_two_steps_can_be_listed():
    lattice, half = word_loop([4]), np.log(0.5)
    assert lattice.silent_route(2, 3) == [Hop(2, 0, half), Hop(0, 3, half)]
    assert lattice.silent_route(None, 1) == [Hop(None, 0, 0), Hop(0, 1, half)]
    assert lattice.silent_route(4, None) == [Hop(4, 0, half), Hop(0, None, 0)]
    assert lattice.silent_route(1, 2) == lattice.silent_route(1, 4) == []


def test_a_long_left_to_right_model_agrees_with_the_dense_lattice():
    """Most of its states are, at any step, too unlikely for a float."""
    table = log_of(np.eye(12) * 0.9 + np.eye(12, k=1) * 0.1)
    sources, targets = np.nonzero(table > -np.inf)
    graph = StateGraph(sources, targets, table[sources, targets], range(12))
    emissions = -200 * np.random.default_rng(0).random((150, 12))
    start, end = log_of(np.eye(12)[[0, -1]])
    offsets = np.array([0, 150])
    found = inference.expectations(SparseLattice(offsets, start, graph, emissions, end=end))
    dense = DenseLattice(offsets, start, Edges(EdgeTable(table)), emissions, end=end)
    expected = inference.expectations(dense)
    assert_allclose(found.log_likelihoods, expected.log_likelihoods, rtol=1e-12)
    assert_allclose(found.posteriors, expected.posteriors, atol=1e-9)
    assert_allclose(found.counts.edges, expected.counts.edges[sources, targets], atol=1e-9)


@pytest.mark.parametrize(
    ("sources", "targets", "emission_of", "message"),
    [
        ([0, 1], [1, 3], [0, 0, 0], "out of range"),
        ([0, 0], [1, 1], [0, 0, 0], "twice"),
        ([1, 2], [2, 1], [0, SILENT, SILENT], "cycle"),
        ([0, 1], [1, 2], [0, 0, 2], "no state"),
    ],
)
def test_a_wrong_graph_is_refused(sources, targets, emission_of, message):
    with pytest.raises(ValueError, match=message):
        StateGraph(sources, targets, [0, 0], emission_of)
