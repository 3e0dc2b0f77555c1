import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.special import logsumexp

from hmm_tui.lattice import inference
from hmm_tui.lattice.dense import DenseLattice, Edges, EdgeTable
from hmm_tui.lattice.k_best import k_best
from hmm_tui.lattice.trellis import Trellis
from hmm_tui.support.errors import ImpossibleInputError
from tests.lattice.lattices import best_of, every_path, every_route, lattices

pytestmark = pytest.mark.usefixtures("either_way")


@settings(max_examples=250)
@given(lattices(sequences=(0, 3), shortest=0))
def test_a_batch_agrees_with_listing_every_path(lattice):
    listed = [every_route(lattice, sequence) for sequence in range(lattice.sequences)]
    totals = [logsumexp([-np.inf, *(route.score for route in routes)]) for routes in listed]
    assert inference.log_likelihoods(lattice, allow_impossible=True) == pytest.approx(totals)
    assume(all(listed))

    found, best = inference.expectations(lattice), inference.viterbi(lattice)
    posterior = np.zeros((lattice.steps, lattice.states))
    starts, edges, ends = map(np.zeros_like, found.counts)
    for sequence, routes in enumerate(listed):
        first, stop = lattice.offsets[sequence : sequence + 2]
        paths = best_of(routes)
        assert best.log_probabilities[sequence] == pytest.approx(max(paths.values()))
        assert paths[tuple(best.states[first:stop])] == pytest.approx(max(paths.values()))
        for route in routes if stop > first else ():
            probability = np.exp(route.score - totals[sequence])
            starts[route.cells[0][1]] += probability
            ends[route.cells[-1][1]] += probability
            for step, state in route.cells:
                if step >= 0:
                    posterior[first + step, state] += probability
            for edge in route.edges:
                edges[edge] += probability
    assert inference.score_paths(lattice, best.states) == pytest.approx(best.log_probabilities)
    np.testing.assert_allclose(found.posteriors, posterior, atol=1e-9)
    np.testing.assert_allclose(inference.posteriors(lattice).states, posterior, atol=1e-9)
    for counts, expected in zip(found.counts, (starts, edges, ends), strict=True):
        np.testing.assert_allclose(counts, expected, atol=1e-9)
    by_label = posterior @ (lattice.label_of[:, None] == np.arange(lattice.labels))
    np.testing.assert_allclose(lattice.sum_by_label(posterior), by_label)


@given(lattices(sequences=(1, 3)))
def test_an_impossible_input_names_its_first_impossible_position(lattice):
    impossible = [index for index in range(lattice.sequences) if not every_path(lattice, index)]
    assume(impossible)
    length = np.diff(lattice.offsets)[impossible[0]]
    dead = [n for n in range(length) if not every_path(lattice, impossible[0], n + 1)]
    for algorithm in (inference.viterbi, inference.log_likelihoods, inference.posteriors):
        with pytest.raises(ImpossibleInputError) as caught:
            algorithm(lattice)
        assert caught.value.sequence == impossible[0]
        assert caught.value.position == (dead[0] if dead else length - 1)


@given(lattices())
def test_the_best_path_through_every_label_and_the_pinned_path(lattice):
    paths = every_path(lattice)
    assume(paths)
    trellis = Trellis(lattice)
    for step in range(lattice.steps):
        states, losses = trellis.losses_by_label(step)
        scores = trellis.log_probability - losses
        for label in range(lattice.labels):
            through = [
                score for path, score in paths.items() if lattice.label_of[path[step]] == label
            ]
            assert scores[label] == pytest.approx(max(through, default=-np.inf))
            if through:
                found = trellis.path_through(step, states[label])
                pinned = inference.viterbi(lattice.pinned({step: label})).states
                for path in (found, pinned):
                    assert lattice.label_of[path[step]] == label
                    assert paths[tuple(path)] == pytest.approx(max(through))


@given(lattices())
def test_forward_and_backward_tables(lattice):
    routes = every_route(lattice)
    assume(routes)
    trellis = Trellis(lattice)
    beginnings = [every_route(lattice, 0, step + 1) for step in range(lattice.steps)]
    for step, state in np.ndindex(trellis.best.shape):
        so_far = [route.score for route in beginnings[step] if route.cells[-1][1] == state]
        whole = [route.score for route in routes if (step, state) in route.cells]
        best, remaining = trellis.best[step, state], trellis.best_remaining[step, state]
        assert best == pytest.approx(max(so_far, default=-np.inf))
        assert best + remaining == pytest.approx(max(whole, default=-np.inf))
        forward, backward = trellis.forward[step, state], trellis.backward[step, state]
        assert forward == pytest.approx(logsumexp([-np.inf, *so_far]))
        assert forward + backward == pytest.approx(logsumexp([-np.inf, *whole]))


@given(lattices(), st.integers(1, 40))
def test_k_best_paths(lattice, k):
    paths = every_path(lattice)
    assume(paths)
    found = k_best(Trellis(lattice), k)
    expected = sorted(paths.values(), reverse=True)[:k]
    assert [score for _, score in found] == pytest.approx(expected)
    assert [paths[tuple(path)] for path, _ in found] == pytest.approx(expected)
    assert len({tuple(path) for path, _ in found}) == len(found)


def test_a_state_left_far_behind_can_still_win():
    """With no way between two states, the answer is a sum, and scaling alone would lose it."""
    emissions = np.array([[0.0, -3.0]] * 2000 + [[-4.0, 0.0]] * 2000)
    stay = Edges(EdgeTable(np.array([[0.0, -np.inf], [-np.inf, 0.0]])))
    found = inference.posteriors(DenseLattice(np.array([0, 4000]), np.zeros(2), stay, emissions))
    assert found.log_likelihoods[0] == pytest.approx(-6000)
    np.testing.assert_allclose(found.states[:, 1], 1)
