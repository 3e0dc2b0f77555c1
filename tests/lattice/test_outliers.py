"""A step whose scores are huge must act as one whose scores are merely decisive."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from hmm_tui.analysis.decoding import Decoding
from hmm_tui.analysis.explanation import explain
from hmm_tui.lattice import inference
from hmm_tui.lattice.dense import DenseLattice, Edges, EdgeTable
from hmm_tui.lattice.graph import StateGraph
from hmm_tui.lattice.k_best import k_best
from hmm_tui.lattice.sparse import SparseLattice
from hmm_tui.support.arrays import log_of
from tests.analysis.test_explanation import BareReading

pytestmark = pytest.mark.usefixtures("either_way")

STEPS = 30


def plain_lattice(form):
    """State 2 can't be reached."""
    scores = log_of(np.array([[0.8, 0.2, 0], [0.3, 0.7, 0], [0.1, 0.1, 0.8]]))
    common = np.array([0, STEPS]), log_of(np.array([0.4, 0.6, 0]))
    emissions = np.random.default_rng(0).normal(0, 2, (STEPS, 3))
    if form == "dense":
        return DenseLattice(*common, Edges(EdgeTable(scores)), emissions)
    graph = StateGraph(*np.indices((3, 3)).reshape(2, -1), scores.ravel(), range(3))
    return SparseLattice(*common, graph, emissions)


@pytest.mark.parametrize("form", ["dense", "sparse"])
@pytest.mark.parametrize("sizes", [{9: 1e19}, {0: 1e75}, {STEPS - 1: 1e75}, {5: 1e75, 20: 1e19}])
@pytest.mark.parametrize("shape", [(-2, -1, -3), (-1, -1, -1), (-3, -2, -1), (-2, -2, -1)])
def test_only_the_outliers_own_step_is_affected(form, sizes, shape):
    plain, steps = plain_lattice(form), list(sizes)
    wild, mild = (replace(plain, emissions=plain.emissions.copy()) for _ in range(2))
    wild.emissions[steps] = np.outer(list(sizes.values()), shape)
    mild.emissions[steps] = np.multiply(300, shape)
    best = inference.viterbi(wild)
    assert best.states.tolist() == inference.viterbi(mild).states.tolist()
    assert best.log_probabilities == pytest.approx(max(sizes.values()) * max(shape[:2]))
    assert inference.log_likelihoods(wild) == pytest.approx(best.log_probabilities)
    found, expected = inference.expectations(wild), inference.expectations(mild)
    assert_allclose(found.posteriors, expected.posteriors, atol=1e-10)
    assert_allclose(found.counts.edges, expected.counts.edges, atol=1e-9)

    decodings = [Decoding(BareReading(lattice)) for lattice in (wild, mild)]
    assert_allclose(*(each.posteriors for each in decodings), atol=1e-10)
    assert_allclose(*([path for path, _ in k_best(each.trellis, 5)] for each in decodings))
    for position in set(range(0, STEPS, 2)) - set(steps):
        found, expected = (explain(each, position) for each in decodings)
        assert found.rival.tolist() == expected.rival.tolist()
        assert found.margin == pytest.approx(expected.margin)
