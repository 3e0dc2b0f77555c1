"""The Markov chain under an HMM, and what follows from it alone."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from hmm_tui.compute.jit import Kernel
from hmm_tui.hmm.emissions.base import Scores
from hmm_tui.hmm.parameters import Parameters, read_probabilities
from hmm_tui.hmm.sequences import require_whole
from hmm_tui.lattice.dense import Edges, EdgeTable, Lattice
from hmm_tui.support.arrays import Bools, Floats, Ints, log_of
from hmm_tui.support.limits import MAX_STATES, require_memory
from hmm_tui.support.record import Record


class Chain(Parameters):
    """Immutable. `start` is (states,), and `transitions[i, j]` is P(j next | i now)."""

    def __init__(self, start: ArrayLike, transitions: ArrayLike) -> None:
        self._read(Record({"start": start, "transitions": transitions}))

    def _read(self, record: Record) -> None:
        self._start = read_probabilities(record, "start", (None,))
        if self.states > MAX_STATES:
            raise record.refuse("start", f"has more than the limit of {MAX_STATES:,} states")
        self._transitions = read_probabilities(record, "transitions", (self.states, self.states))
        self._edges = Edges(EdgeTable(log_of(self._transitions)))

    def to_record(self) -> dict[str, Any]:
        return {"start": self._start, "transitions": self._transitions}

    @property
    def start(self) -> Floats:
        return self._start

    @property
    def transitions(self) -> Floats:
        return self._transitions

    @property
    def states(self) -> int:
        return len(self._start)

    @property
    def parameter_count(self) -> int:
        possible = np.count_nonzero(self._start) + np.count_nonzero(self._transitions)
        return int(possible) - self.states - 1

    def lattice(self, scores: Scores, offsets: Ints) -> Lattice:
        return Lattice(offsets, log_of(self._start), self._edges, scores.table, scores.row)

    def reordered(self, order: Ints) -> Self:
        return type(self)(self._start[order], self._transitions[np.ix_(order, order)])

    def dwell_times(self) -> Floats:
        """The expected frames of a visit to each state; infinite for one that is never left."""
        with np.errstate(divide="ignore"):
            times: Floats = 1 / _without_loops(self._transitions).sum(axis=1)
        return times

    def forecast(self, now: ArrayLike, steps: int) -> Floats:
        """(steps, states): the distribution of each next state, from that of the present one."""
        require_whole("steps", steps, 0)
        require_memory(steps * self.states * 8, "a forecast of {:,} steps", steps)
        chances = read_probabilities(Record({"now": now}), "now", (self.states,))
        ahead = np.empty((steps, self.states))
        for step in range(steps):
            chances = chances @ self._transitions
            ahead[step] = chances = chances / chances.sum()
        return ahead

    def stationary(self) -> Floats:
        """The long-run share of time in each state, from the start distribution.

        That is the stationary distribution where there is only one, of a periodic chain too. Where
        the chain can be caught in several closed groups, each counts by the chance that it is.
        """
        reaches = _reachable(self._transitions > 0)
        recurrent = (reaches <= reaches.T).all(axis=1)
        flows, caught = _without_loops(self._transitions), self._start.copy()
        for state in np.flatnonzero(~recurrent):
            exits = flows[state] / flows[state].sum()
            caught += caught[state] * exits
            flows += np.outer(flows[:, state], exits)
            flows[:, state] = 0
            np.fill_diagonal(flows, 0)
        shares = np.zeros(self.states)
        for leader in np.unique(reaches[recurrent].argmax(axis=1)):
            group = np.flatnonzero(reaches[leader])
            shares[group] = caught[group].sum() * _balance(flows[np.ix_(group, group)])
        return shares / float(shares.sum())

    def walk(self, steps: int, random: np.random.Generator) -> Ints:
        running = np.vstack([self._transitions, self._start]).cumsum(axis=1)
        path = np.empty(steps, dtype=np.int64)
        _walk.sized(steps * self.states)(running / running[:, -1:], random.random(steps), path)
        return path


def _without_loops(transitions: Floats) -> Floats:
    """Sums of these stay exact for sticky states, where 1 - P(staying) doesn't."""
    return transitions - np.diag(np.diag(transitions))


def _reachable(edges: Bools) -> Bools:
    reaches = edges | np.eye(len(edges), dtype=bool)
    for via in range(len(edges)):
        reaches[reaches[:, via]] |= reaches[via]
    return reaches


def _balance(flows: Floats) -> Floats:
    """An irreducible chain's stationary distribution, by state reduction, with no subtraction."""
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


@Kernel
def _walk(running: Floats, draws: Floats, path: Ints) -> None:
    """`running` has each state's cumulative transitions, then the start's; rows end in 1."""
    before = running.shape[1]
    for step in range(path.shape[0]):
        state = 0
        while running[before, state] <= draws[step]:
            state += 1
        path[step] = before = state
