import pickle
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import sparse

from hmm_tui.hmm.chain import Chain
from hmm_tui.hmm.emissions.base import Scores
from hmm_tui.lattice import inference
from hmm_tui.lattice.dense import DenseLattice, Edges, EdgeTable
from hmm_tui.support.arrays import log_of
from hmm_tui.support.errors import InputError
from hmm_tui.support.record import Record


@given(st.integers(0, 2**32), st.integers(1, 7), st.sampled_from([0, 0.6, 0.9]))
def test_the_stationary_distribution_is_the_long_run_share(seed, states, zeros):
    random = np.random.default_rng(seed)
    weights = (0.1 + random.random((states, states))) * (random.random((states, states)) >= zeros)
    weights[np.arange(states), random.integers(states, size=states)] += 1
    chain = Chain(random.dirichlet(np.ones(states)), weights / weights.sum(axis=1, keepdims=True))
    # Pausing half of the time breaks any period, and leaves the shares as they are.
    lazy = np.linalg.matrix_power((np.eye(states) + chain.transitions) / 2, 2**20)
    assert_allclose(chain.stationary(), chain.start @ lazy, atol=1e-8)


@pytest.mark.parametrize(
    ("start", "transitions", "shares"),
    [
        ([1, 0], [[0, 1], [1, 0]], [0.5, 0.5]),
        ([1, 0, 0], [[0.6, 0.1, 0.3], [0, 1, 0], [0, 0, 1]], [0, 0.25, 0.75]),
        ([1, 0], [[1, 1e-20], [3e-20, 1]], [0.75, 0.25]),
    ],
)
def test_periodic_reducible_and_very_sticky_chains(start, transitions, shares):
    assert_allclose(Chain(start, transitions).stationary(), shares)


def test_dwell_times():
    assert_allclose(Chain([1, 0], [[0.75, 0.25], [0, 1]]).dwell_times(), [4, np.inf])


def test_a_forecast_is_the_powers_of_the_transitions():
    chain = Chain([1, 0], [[0.9, 0.1], [0.3, 0.7]])
    powers = [np.linalg.matrix_power(chain.transitions, n)[1] for n in (1, 2, 3)]
    assert_allclose(chain.forecast([0, 1], 3), powers)
    with pytest.raises(InputError, match="'steps'"):
        chain.forecast([0, 1], -1)


def test_a_walk_takes_no_impossible_step(either_way):
    chain = Chain([0, 1, 0], [[0, 1, 0], [0, 0, 1], [1, 0, 0]])
    assert chain.walk(7, np.random.default_rng(0)).tolist() == [1, 2, 0, 1, 2, 0, 1]


def test_eisners_ice_cream_values(either_way):
    diary = np.array([int(day) - 1 for day in "233232322313311121113121112332322"])
    chain = Chain([0.5, 0.5], [[0.8, 0.1], [0.1, 0.8]], end=[0.1, 0.1])
    emissions = np.log([[0.7, 0.1], [0.2, 0.2], [0.1, 0.7]])
    lattice = chain.lattice(Scores(emissions, diary), np.array([0, 33]))
    posteriors, log_likelihoods, counts = inference.expectations(lattice)
    assert log_likelihoods[0] == pytest.approx(-41.537818, abs=1e-6)
    assert_allclose(posteriors[:3, 1], [0.8709, 0.9769, 0.9893], atol=5e-5)
    assert_allclose(posteriors.sum(axis=0), [14.6793, 18.3207], atol=5e-5)
    after = chain.reestimate(counts)
    assert_allclose(after.start, [0.1291, 0.8709], atol=5e-5)
    assert_allclose(after.transitions, [[0.8757, 0.1090], [0.0925, 0.8652]], atol=5e-5)
    assert_allclose(after.end, [0.0153, 0.0423], atol=5e-5)
    kept = chain.reestimate(counts, frozen=["start", "transitions"])
    for name, table in chain.to_record().items():
        assert_allclose(kept.to_record()[name], table)


def test_a_chain_that_ends():
    chain = Chain([1, 0], [[0.6, 0.2], [0, 0]], end=[0.2, 1])
    assert_allclose(chain.dwell_times(), [2.5, 1])
    assert chain.parameter_count == 2
    assert_allclose(chain.reordered(np.array([1, 0])).end, [1, 0.2])
    assert_allclose(chain.forecast([1, 0], 2), [[0.75, 0.25], [0.8125, 0.1875]])
    assert_allclose(chain.stationary(), [0.8, 0.2])
    assert chain.walk(20_000, np.random.default_rng(0)).mean() == pytest.approx(0.2, abs=0.01)


def ring(states):
    """Each state stays, or moves on to the next."""
    moves = sparse.eye_array(states, k=1) + sparse.eye_array(states, k=1 - states)
    return (sparse.eye_array(states) + moves) / 2


def test_a_mostly_zero_chain_has_the_dense_lattices_answers_and_breaks_ties_alike(either_way):
    chain = Chain(np.full(70, 1 / 70), ring(70).toarray())
    assert chain.is_sparse
    # So few different scores that most comparisons are ties.
    emissions = -np.random.default_rng(0).integers(0, 2, (30, 70)).astype(float)
    offsets = np.array([0, 12, 12, 30])
    ours = chain.lattice(Scores(emissions), offsets)
    dense = DenseLattice(
        offsets, ours.start, Edges(EdgeTable(log_of(chain.transitions))), emissions
    )
    assert inference.viterbi(ours).states.tolist() == inference.viterbi(dense).states.tolist()
    found, expected = inference.expectations(ours), inference.expectations(dense)
    assert_allclose(found.posteriors, expected.posteriors, atol=1e-12)
    moves = expected.counts.edges
    assert_allclose(chain.reestimate(found.counts).transitions, moves / moves.sum(1, keepdims=True))


def test_a_chain_of_100_000_states_never_has_a_full_table():
    states = 100_000
    tracemalloc.start()
    chain = Chain(np.eye(1, states, 5)[0], ring(states))
    chain = pickle.loads(pickle.dumps(chain.reordered(np.arange(states))))
    assert chain.to_record().keys() == {"start", "edges"}
    assert (chain.probability(states - 1, 0), chain.probability(0, 2)) == (0.5, 0)
    assert_allclose(chain.dwell_times(), 2)
    assert_allclose(chain.forecast(chain.start, 2)[1, 5:8], [0.25, 0.5, 0.25])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100e6
    path = chain.walk(20, np.random.default_rng(0))
    emissions = np.full((20, states), -9.0)
    emissions[np.arange(20), path] = 0
    lattice = chain.lattice(Scores(emissions), np.array([0, 20]))
    assert inference.viterbi(lattice).states.tolist() == path.tolist()
    with pytest.raises(InputError, match="up to 1,000 states"):
        chain.stationary()


EDGES = {"sources": [0, 1], "targets": [1, 0], "probabilities": [1, 1]}


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"edges": EDGES | {"targets": [1, 2]}}, "'edges.targets' holds a number outside 0 to 1"),
        ({"edges": EDGES | {"sources": [0, 0], "targets": [1, 1]}}, "from 0 to 1 twice"),
        ({"edges": EDGES | {"probabilities": [1, 0.5]}}, "sums to 0.5 in row 2"),
        ({"edges": EDGES, "transitions": np.eye(2)}, "together with 'transitions'"),
        ({"edges": EDGES, "end": [0.5, 0]}, "sums to 1.5 in row 1, with its 'end'"),
        ({"edges": EDGES, "end": [0, 0]}, "no sequence could stop"),
        ({"transitions": sparse.eye_array(3)}, "has shape 3 × 3, not 2 × 2"),
        ({"transitions": sparse.csr_array([[2, -1], [0, 1]])}, "holds a number below 0"),
    ],
)
def test_wrong_transitions_are_refused(fields, message):
    with pytest.raises(InputError, match=message):
        Chain.from_record(Record({"start": [1, 0], **fields}))
