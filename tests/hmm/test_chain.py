import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from hmm_tui.hmm.chain import Chain
from hmm_tui.support.errors import InputError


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
