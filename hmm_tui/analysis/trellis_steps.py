"""A trellis as a table of labels by positions, with the arithmetic that fills each cell.

Where states are pairs of tags, a label's cell shows the strongest pair that ends in it.
"""

from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hmm_tui.analysis.decoding import Decoding
from hmm_tui.support.arrays import Floats, Ints, log_of

_LABELS_LEFT_IN_ORDER = 8


class Values(StrEnum):
    VITERBI = "Viterbi"
    FORWARD = "forward"
    BACKWARD = "backward"
    POSTERIOR = "posterior"


class Way(NamedTuple):
    """One candidate for a cell: the product of its factors. All are logs."""

    name: str
    label: int | None  # of the neighbouring cell that it comes from
    factors: tuple[float, ...]
    score: float


class Arithmetic(NamedTuple):
    """A cell is the largest of its ways, or else their sum. The ways are in falling order."""

    factor_names: tuple[str, ...]
    ways: list[Way]
    takes_largest: bool
    value: float


class TrellisTable:
    def __init__(self, decoding: Decoding, values: Values) -> None:
        self.decoding, self.values = decoding, values
        self.labels = decoding.scored.labels
        self._trellis, self._lattice = decoding.trellis, decoding.trellis.lattice

    @cached_property
    def cells(self) -> Floats:
        """(steps, labels), as logs."""
        if self.values is Values.POSTERIOR:
            return log_of(self.decoding.posteriors)
        return np.take_along_axis(self._table, self._states, axis=1)

    @cached_property
    def rows(self) -> list[int]:
        """The labels from the top. Of many: the best path's in its order, then the likeliest."""
        if len(self.labels) <= _LABELS_LEFT_IN_ORDER:
            return list(range(len(self.labels)))
        likeliest = np.argsort(-self.decoding.posteriors.sum(axis=0).round(9), kind="stable")
        return list(dict.fromkeys([*self.decoding.labels.tolist(), *likeliest.tolist()]))

    @property
    def has_pairs(self) -> bool:
        return self._lattice.states > len(self.labels)

    def back_pointer(self, position: int, label: int) -> int | None:
        """The label before, on the best path to the cell. Only Viterbi's cells have one."""
        if (
            self.values is not Values.VITERBI
            or not position
            or self.cells[position, label] == -np.inf
        ):
            return None
        if label == self.decoding.labels[position]:  # In a tie, the decoder's own choice.
            return int(self.decoding.labels[position - 1])
        sources, factors = self._ways_in(position, int(self._states[position, label]))
        return int(sources[factors.sum(axis=0).argmax()]) % len(self.labels)

    def arithmetic(self, position: int, label: int) -> Arithmetic:
        state = int(self._states[position, label])
        emission = "density" if self.decoding.scored.emits_densities else "emission"
        names: tuple[str, ...]
        if self.values is Values.POSTERIOR:
            names, ways = ("forward", "backward", "1 / P(input)"), self._posterior(position, label)
        elif self.values is Values.BACKWARD and position + 1 == len(self.decoding):
            names, ways = ("end",), [Way("nothing follows", None, (0.0,), 0.0)]
        elif self.values is Values.BACKWARD:
            names = ("transition", emission, "next cell")
            ways = self._ways("to", *self._ways_on(position, state))
        elif position == 0:
            factors = float(self._lattice.start[state]), float(self._lattice.emissions_at(0)[label])
            names, ways = ("start", emission), [Way("first", None, factors, sum(factors))]
        else:
            names = ("last cell", "transition", emission)
            ways = self._ways("from", *self._ways_in(position, state))
            winner = self.back_pointer(position, label)
            ways.sort(key=lambda way: way.label != winner)
        is_viterbi = self.values is Values.VITERBI
        return Arithmetic(names, ways, is_viterbi, float(self.cells[position, label]))

    def ending(self) -> Arithmetic:
        """How Viterbi picks the last cell of the best path, and forward sums the likelihood."""
        ways = self._ways("end in", np.arange(self._lattice.states), self._table[-1:])
        is_viterbi = self.values is Values.VITERBI
        value = self._trellis.log_probability if is_viterbi else self._trellis.log_likelihood
        return Arithmetic(("last cell",), ways, is_viterbi, value)

    @cached_property
    def _table(self) -> Floats:
        if self.values is Values.VITERBI:
            return self._trellis.best
        return self._trellis.backward if self.values is Values.BACKWARD else self._trellis.forward

    @cached_property
    def _states(self) -> Ints:
        """(steps, labels): the state that each cell stands for."""
        size, steps = len(self.labels), len(self.decoding)
        strength = self._table
        if self.has_pairs and self.values is Values.BACKWARD:
            strength = strength + self._trellis.forward
        states: Ints = strength.reshape(steps, -1, size).argmax(axis=1) * size + np.arange(size)
        # The best path's own pair, so that its back-pointers can be followed.
        states[np.arange(steps), self.decoding.labels] = self._trellis.path
        return states

    def _edges(self, position: int, sources: Ints, labels: Ints) -> tuple[Floats, Floats]:
        lattice, steps = self._lattice, np.full(len(sources), position)
        emissions = lattice.emissions_at(position)[labels]
        if lattice.pair_emissions:
            emissions = emissions + lattice.pair_emissions.along(steps, sources, labels)
        return lattice.transitions.along(steps, sources, labels), emissions

    def _ways_in(self, position: int, state: int) -> tuple[Ints, Floats]:
        block, label = divmod(state, len(self.labels))
        wiring = self._lattice.next_block
        sources = np.arange(len(self.labels)) if wiring is None else np.flatnonzero(wiring == block)
        edges = self._edges(position, sources, np.full(len(sources), label))
        return sources, np.array([self._table[position - 1, sources], *edges])

    def _ways_on(self, position: int, state: int) -> tuple[Ints, Floats]:
        labels = np.arange(len(self.labels))
        targets = self._lattice.successor(state, 0) + labels
        edges = self._edges(position + 1, np.full(len(labels), state), labels)
        return targets, np.array([*edges, self._table[position + 1, targets]])

    def _posterior(self, position: int, label: int) -> list[Way]:
        trellis, states = self._trellis, np.arange(label, self._lattice.states, len(self.labels))
        whole = np.full(len(states), -trellis.log_likelihood)
        factors = [trellis.forward[position, states], trellis.backward[position, states], whole]
        return self._ways("through", states, np.array(factors))

    def _ways(self, verb: str, states: Ints, factors: Floats) -> list[Way]:
        scores = factors.sum(axis=0)
        order = np.argsort(-scores, kind="stable").tolist()
        if self.has_pairs:
            order = [index for index in order if scores[index] > -np.inf]
        return [
            Way(
                f"{verb} {self._name(int(states[index]))}",
                int(states[index]) % len(self.labels),
                tuple(factors[:, index].tolist()),
                float(scores[index]),
            )
            for index in order
        ]

    def _name(self, state: int) -> str:
        block, label = divmod(state, len(self.labels))
        if self._lattice.next_block is None:
            return self.labels[label]
        before = np.flatnonzero(self._lattice.next_block == block) % len(self.labels)
        return f"{self.labels[before[0]] if len(before) else 'start'} {self.labels[label]}"
