"""The long-run share of time that a Markov chain spends in each state."""

import numpy as np

from hmm_tui.support.arrays import Bools, Floats


def long_run_shares(start: Floats, transitions: Floats) -> Floats:
    """The stationary distribution, where there is only one; of a periodic chain too.

    Where the chain can be caught in one of several closed classes, each class's distribution is
    weighted by the probability of that. Nothing is subtracted, so sticky states stay exact.
    """
    reaches = _find_reachable(transitions > 0)
    recurrent = (reaches <= reaches.T).all(axis=1)
    flows, caught = transitions - np.diag(np.diag(transitions)), start.copy()
    # Removes the transient states one by one, sending what enters each on to its exits.
    for state in np.flatnonzero(~recurrent):
        exits = flows[state] / flows[state].sum()
        caught += caught[state] * exits
        flows += np.outer(flows[:, state], exits)
        flows[:, state] = 0
        np.fill_diagonal(flows, 0)
    shares = np.zeros(len(start))
    for leader in np.unique(reaches[recurrent].argmax(axis=1)):
        group = np.flatnonzero(reaches[leader])
        shares[group] = caught[group].sum() * _solve_irreducible(flows[np.ix_(group, group)])
    return shares / float(shares.sum())


def _find_reachable(edges: Bools) -> Bools:
    reaches = edges | np.eye(len(edges), dtype=bool)
    for via in range(len(edges)):
        reaches[reaches[:, via]] |= reaches[via]
    return reaches


def _solve_irreducible(flows: Floats) -> Floats:
    """The stationary distribution, by the state reduction of Grassmann, Taksar and Heyman."""
    states = len(flows)
    outflows = np.zeros(states)
    for state in range(states - 1, 0, -1):
        outflows[state] = max(flows[state, :state].sum(), 1e-300)
        flows[:state, :state] += np.outer(
            flows[:state, state], flows[state, :state] / outflows[state]
        )
    shares = np.ones(states)
    for state in range(1, states):
        shares[state] = shares[:state] @ flows[:state, state] / outflows[state]
        shares[: state + 1] /= shares[: state + 1].sum()
    return shares
