"""The lattice: all that the algorithms know about a model and its input.

A path has one state for each step, and scores  start + Σ (transition + emission) + end,  in
natural logs. A lattice is dense (`dense.py`) or sparse (`sparse.py`); this is what they share.

A sparse lattice may also have silent states, which a path passes through between two steps. Paths
don't list them: the transition between two states includes the silent states on the way, by the
best route or, where `summed` is set, by all routes.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from hmm_tui.support.arrays import Floats, Ints

SILENT = -1  # the emission and the label of a silent state

Pins = Mapping[int, int | Sequence[int]]  # a step → the label, or labels, allowed there


class Moves(NamedTuple):
    """Ways between one state and its neighbours at the step before or after."""

    states: Ints  # the neighbours, in rising order
    transitions: Floats
    emissions: Floats  # of the later state of each move


class Hop(NamedTuple):
    """One edge of a transition. The source is None at the start, and the target at the end."""

    source: int | None
    target: int | None
    score: float


@dataclass(frozen=True)
class Lattice(ABC):
    """Any number of sequences, end to end. An empty one is allowed, and scores 0.

    Arrays are C-contiguous float64 or int64, and the kernels trust every index in them: whoever
    builds a lattice checks what came from a user. Scores may be -inf, but not NaN or +inf.
    """

    offsets: Ints  # (sequences + 1,): where each sequence begins, then where the last one ends
    start: Floats  # (states,)
    transitions: object  # each form has its own
    emissions: Floats  # (rows, columns); `emission_of` gives each state's column
    emission_row: Ints | None = None  # (steps,); by default a row a step
    # (states,); by default a sequence may stop after any observation, at no cost
    end: Floats | None = field(default=None, kw_only=True)

    @property
    def states(self) -> int:
        return len(self.start)

    @property
    def steps(self) -> int:
        return int(self.offsets[-1])

    @property
    def sequences(self) -> int:
        return len(self.offsets) - 1

    @property
    def first_steps(self) -> Ints:
        """Of the sequences that aren't empty."""
        steps: Ints = self.offsets[:-1][self.offsets[1:] > self.offsets[:-1]]
        return steps

    @property
    def last_steps(self) -> Ints:
        steps: Ints = self.offsets[1:][self.offsets[1:] > self.offsets[:-1]] - 1
        return steps

    @property
    @abstractmethod
    def labels(self) -> int:
        """How many there are. A label is what the user sees, and several states may share one."""

    @property
    @abstractmethod
    def label_of(self) -> Ints:
        """(states,)"""

    @property
    @abstractmethod
    def emission_of(self) -> Ints:
        """(states,): each state's column of `emissions`."""

    @property
    def emissions_use_previous_state(self) -> bool:
        return False

    @property
    def states_are_pairs(self) -> bool:
        """Whether a state stands for a label and the one before it, as in a trigram tagger."""
        return False

    def previous_label(self, state: int) -> int | None:
        """The first label of a pair; None for a pair that begins a sequence, or with no pairs."""
        return None

    @abstractmethod
    def sum_by_label(self, table: Floats) -> Floats:
        """(steps, states) to (steps, labels), leaving out the silent states."""

    @abstractmethod
    def moves_into(self, step: int, state: int, *, summed: bool = False) -> Moves:
        """From the states of the step before."""

    @abstractmethod
    def moves_from(self, step: int, state: int, *, summed: bool = False) -> Moves:
        """To the states of the step after."""

    @abstractmethod
    def score_moves(self, steps: Ints, sources: Ints, targets: Ints) -> tuple[Floats, Floats]:
        """The transition and the emission of each move, from a source into a target at a step."""

    @abstractmethod
    def alternatives(self, state: int) -> Ints:
        """The states that could take this one's place in a path, in rising order."""

    @abstractmethod
    def successor(self, state: int, following: int) -> int:
        """What the `following` state becomes when the one before it is changed to `state`."""

    def start_scores(self, *, summed: bool = False) -> Floats:
        """(states,): for being the state of the first step."""
        return self.start

    def end_scores(self, *, summed: bool = False) -> Floats:
        """(states,): for being the state of the last step."""
        return np.zeros(self.states) if self.end is None else self.end

    def silent_route(self, source: int | None, target: int | None) -> list[Hop]:
        """The edges of the best route between two states; none unless it passes a silent state."""
        return []

    def emission_rows(self, steps: Ints) -> Ints:
        return steps if self.emission_row is None else self.emission_row[steps]

    def emissions_at(self, step: int) -> Floats:
        """(columns,), without any part that depends on the previous state."""
        row: Floats = self.emissions[step if self.emission_row is None else self.emission_row[step]]
        return row

    def score_steps(self, path: Ints, steps: Ints) -> tuple[Floats, Floats]:
        """At some steps of a path: the start or transition into each, and its emission."""
        states = path[steps]
        transitions = self.start_scores()[states]
        emissions = self.emissions[self.emission_rows(steps), self.emission_of[states]]
        later = self.offsets[self.offsets.searchsorted(steps)] != steps
        transitions[later], emissions[later] = self.score_moves(
            steps[later], path[steps[later] - 1], states[later]
        )
        return transitions, emissions

    def sequence(self, index: int) -> Self:
        """One of the sequences, as a lattice of its own."""
        first, stop = self.offsets[index : index + 2]
        offsets = np.array([0, stop - first])
        if self.emission_row is None:
            return replace(self, offsets=offsets, emissions=self.emissions[first:stop])
        return replace(self, offsets=offsets, emission_row=self.emission_row[first:stop])

    @abstractmethod
    def pinned(self, allowed: Pins) -> Self:
        """The same lattice, with only the given label, or labels, open at each given step."""

    def with_emissions_at(self, steps: Ints, rows: Floats) -> Self:
        """The same lattice, with these rows of emission scores at these steps."""
        row_of = np.arange(self.steps) if self.emission_row is None else self.emission_row.copy()
        row_of[steps] = len(self.emissions) + np.arange(len(steps))
        return replace(self, emissions=np.vstack([self.emissions, rows]), emission_row=row_of)

    def _close_columns(self, allowed: Pins, label_of_column: Ints) -> Self:
        steps = np.fromiter(allowed, np.int64, len(allowed))
        is_open = np.zeros((len(allowed), self.labels), dtype=bool)
        for row, labels in zip(is_open, allowed.values(), strict=True):
            row[np.asarray(labels, dtype=np.int64)] = True
        rows = self.emissions[self.emission_rows(steps)]
        return self.with_emissions_at(steps, np.where(is_open[:, label_of_column], rows, -np.inf))
