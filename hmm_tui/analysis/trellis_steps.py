"""A trellis as a table of labels by positions, with the arithmetic that fills each cell.

Where a label has several states, such as pairs of tags, its cell shows the strongest of them.
A model may also ask for rows for its silent states, which are numbered after its labels.
"""

from enum import Enum, StrEnum, auto
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hmm_tui.analysis.decoding import Decoding
from hmm_tui.lattice.base import SILENT
from hmm_tui.lattice.graph import StateGraph
from hmm_tui.support.arrays import Floats, Ints, log_of

_LABELS_LEFT_IN_ORDER = 8


class Values(StrEnum):
    VITERBI = "Viterbi"
    FORWARD = "forward"
    BACKWARD = "backward"
    POSTERIOR = "posterior"


class Factor(Enum):
    START = auto()
    TRANSITION = auto()
    EMISSION = auto()
    END = auto()
    LAST_CELL = auto()
    SAME_COLUMN = auto()  # the cell that leads to a silent state, with no observation between
    NEXT_CELL = auto()
    FORWARD = auto()
    BACKWARD = auto()
    INVERSE_LIKELIHOOD = auto()


class Role(Enum):
    """What a way's state is to the cell."""

    FIRST = auto()  # the cell's own, at the first position
    LAST = auto()  # the cell's own, at the last position
    FROM = auto()
    TO = auto()
    THROUGH = auto()
    END_IN = auto()


class Way(NamedTuple):
    """One candidate for a cell: the product of its factors. All are logs."""

    role: Role
    state: int
    label: int  # of that state
    factors: tuple[float, ...]
    score: float


class Arithmetic(NamedTuple):
    """A cell is the largest of its ways, or else their sum. The ways are in falling order."""

    factors: tuple[Factor, ...]
    ways: list[Way]
    takes_largest: bool
    value: float


class TrellisTable:
    def __init__(self, decoding: Decoding, values: Values) -> None:
        self.decoding, self.values = decoding, values
        self._trellis, self._lattice = decoding.trellis, decoding.trellis.lattice
        self._summed = values is not Values.VITERBI
        scored, self._order = decoding.scored, list(decoding.scored.order_states())
        self._label_of = self._lattice.label_of.copy()
        self._silent = [state for state in self._order if self._label_of[state] == SILENT]
        self._label_of[self._silent] = len(scored.labels) + np.arange(len(self._silent))
        self.labels = (*scored.labels, *map(scored.label_of, self._silent))

    def is_silent(self, label: int) -> bool:
        return label >= len(self.decoding.scored.labels)

    @cached_property
    def cells(self) -> Floats:
        """(steps, labels), as logs."""
        if self.values is Values.POSTERIOR:
            emitting, trellis = log_of(self.decoding.posteriors), self._trellis
            if not self._silent:
                return emitting
            through = trellis.forward[:, self._silent] + trellis.backward[:, self._silent]
            return np.hstack([emitting, through - trellis.log_likelihood])
        return np.take_along_axis(self._table, self._states, axis=1)

    @cached_property
    def rows(self) -> list[int]:
        """The labels from the top. If there are many, the best path's come first."""
        if self._order:
            return list(map(int, self._label_of[self._order]))
        if len(self.labels) <= _LABELS_LEFT_IN_ORDER:
            return list(range(len(self.labels)))
        likeliest = np.argsort(-self.decoding.posteriors.sum(axis=0).round(9), kind="stable")
        return list(dict.fromkeys([*self.decoding.labels.tolist(), *likeliest.tolist()]))

    def back_pointer(self, position: int, label: int) -> int | None:
        """The label before, on the best path to the cell. Only Viterbi's cells have one."""
        if (
            self.values is not Values.VITERBI
            or not (position or self.is_silent(label))
            or self.cells[position, label] == -np.inf
        ):
            return None
        # In a tie, the decoder's own choice.
        if label == self.decoding.labels[position] and not self._silent:
            return int(self.decoding.labels[position - 1])
        sources, factors = self._ways_in(position, int(self._states[position, label]))
        return int(self._label_of[sources[factors.sum(axis=0).argmax()]])

    def arithmetic(self, position: int, label: int) -> Arithmetic:
        lattice, state = self._lattice, int(self._states[position, label])
        own = np.array([state])
        factors: tuple[Factor, ...]
        if self.values is Values.POSTERIOR:
            factors = Factor.FORWARD, Factor.BACKWARD, Factor.INVERSE_LIKELIHOOD
            ways = self._list_ways(Role.THROUGH, *self._ways_through(position, label))
        elif self.values is Values.BACKWARD and position + 1 == len(self.decoding):
            factors = (Factor.END,)
            ways = self._list_ways(Role.LAST, own, self._table[None, position, own])
        elif self.values is Values.BACKWARD:
            factors = Factor.TRANSITION, Factor.EMISSION, Factor.NEXT_CELL
            ways = self._list_ways(Role.TO, *self._ways_on(position, state))
        elif self.is_silent(label):
            factors = Factor.SAME_COLUMN, Factor.TRANSITION
            ways = self._list_ways(Role.FROM, *self._ways_in(position, state))
        elif position == 0:
            factors = Factor.START, Factor.EMISSION
            start = lattice.start_scores(summed=self._summed)[own]
            emission = lattice.emissions_at(0)[lattice.emission_of[own]]
            ways = self._list_ways(Role.FIRST, own, np.array([start, emission]))
        else:
            factors = Factor.LAST_CELL, Factor.TRANSITION, Factor.EMISSION
            ways = self._list_ways(Role.FROM, *self._ways_in(position, state))
            winner = self.back_pointer(position, label)
            ways.sort(key=lambda way: way.label != winner)
        return Arithmetic(factors, ways, not self._summed, float(self.cells[position, label]))

    def ending(self) -> Arithmetic:
        """How Viterbi picks the last cell of the best path, and forward sums the likelihood."""
        columns = {Factor.LAST_CELL: self._table[-1]}
        if self._lattice.end is not None:
            columns[Factor.END] = self._lattice.end_scores(summed=self._summed)
        states = np.flatnonzero(self._lattice.label_of != SILENT)
        ways = self._list_ways(Role.END_IN, states, np.array([*columns.values()])[:, states])
        value = self._trellis.log_likelihood if self._summed else self._trellis.log_probability
        return Arithmetic(tuple(columns), ways, not self._summed, value)

    @cached_property
    def _table(self) -> Floats:
        if self.values is Values.VITERBI:
            return self._trellis.best
        return self._trellis.backward if self.values is Values.BACKWARD else self._trellis.forward

    @cached_property
    def _states(self) -> Ints:
        """(steps, labels): the state that each cell stands for."""
        strength = self._table
        if self._lattice.states > len(self.labels) and self.values is Values.BACKWARD:
            strength = strength + self._trellis.forward
        states = np.empty((len(self.decoding), len(self.labels)), dtype=np.int64)
        for label in range(len(self.labels)):
            own = np.flatnonzero(self._label_of == label)
            states[:, label] = own[strength[:, own].argmax(axis=1)]
        # The best path's own state, so that its back-pointers can be followed.
        states[np.arange(len(states)), self.decoding.labels] = self._trellis.path
        return states

    # Each of the next three gives the ways' states, and their (factors, ways) scores.

    def _ways_in(self, position: int, state: int) -> tuple[Ints, Floats]:
        if self._silent:
            sources, edges = self._follow_edges(state, backward=True)
            if self._graph.is_silent[state]:
                return sources, np.array([self._table[position, sources], edges])
            emissions = self._score_emissions(position, np.full_like(sources, state))
            return sources, np.array([self._table[position - 1, sources], edges, emissions])
        sources, *scores = self._lattice.moves_into(position, state, summed=self._summed)
        return sources, np.array([self._table[position - 1, sources], *scores])

    def _ways_on(self, position: int, state: int) -> tuple[Ints, Floats]:
        if self._silent:
            targets, edges = self._follow_edges(state, backward=False)
            cells = self._table[position + ~self._graph.is_silent[targets], targets]
            return targets, np.array([edges, self._score_emissions(position + 1, targets), cells])
        targets, *scores = self._lattice.moves_from(position, state, summed=self._summed)
        return targets, np.array([*scores, self._table[position + 1, targets]])

    def _ways_through(self, position: int, label: int) -> tuple[Ints, Floats]:
        trellis, states = self._trellis, np.flatnonzero(self._label_of == label)
        inverse = np.full(len(states), -trellis.log_likelihood)
        alpha, beta = trellis.forward[position, states], trellis.backward[position, states]
        return states, np.array([alpha, beta, inverse])

    @property
    def _graph(self) -> StateGraph:
        graph = self._lattice.transitions
        assert isinstance(graph, StateGraph)  # Only a sparse lattice has silent states.
        return graph

    def _follow_edges(self, state: int, *, backward: bool) -> tuple[Ints, Floats]:
        """One edge only, as the silent states on the way have cells of their own."""
        edges = self._graph.incoming if backward else self._graph.outgoing
        span = slice(*edges.offsets[state : state + 2])
        return edges.neighbours[span].astype(np.int64), edges.scores[span]

    def _score_emissions(self, position: int, states: Ints) -> Floats:
        columns = self._lattice.emission_of[states]
        return np.where(columns == SILENT, 0.0, self._lattice.emissions_at(position)[columns])

    def _list_ways(self, role: Role, states: Ints, factors: Floats) -> list[Way]:
        scores, labels = factors.sum(axis=0), self._label_of[states]
        order = np.argsort(-scores, kind="stable")
        if self._lattice.states > self._lattice.labels and role not in (Role.FIRST, Role.LAST):
            order = order[scores[order] > -np.inf]
        rows = zip(
            states.tolist(),
            labels.tolist(),
            map(tuple, factors.T.tolist()),
            scores.tolist(),
            strict=True,
        )
        ways = [Way(role, *row) for row in rows]
        return [ways[index] for index in order]
