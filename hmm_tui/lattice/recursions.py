"""What each form of lattice computes with its own kernels, and the tables that both allocate."""

import threading
from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from hmm_tui.compute.simd import with_slack
from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.support.capacity import require_room_for_tables

_REUSED_CELLS = 2**20
_thread = threading.local()


class Paths(NamedTuple):
    states: Ints  # (steps,)
    log_probabilities: Floats  # (sequences,)


class Counts(NamedTuple):
    """Expected uses, summed over the sequences."""

    start: Floats  # (states,)
    edges: Floats  # dense: (states, labels); sparse: (edges,), in the order of `StateGraph.sources`
    end: Floats  # (states,)


class ScaledForward(NamedTuple):
    """log alpha[t] is `table[t]` plus the scales of steps 0 to t, which keeps the table precise."""

    table: Floats  # (steps, states)
    log_scales: Floats  # (steps,)


class Recursions(ABC):
    """An impossible sequence scores -inf here; `inference` makes that an error.

    Tables are (steps, states), in logs, and for a lattice of one sequence.
    """

    @abstractmethod
    def viterbi(self, delta: Floats | None = None) -> Paths:
        """Also fills the table `delta`, from `new_table`, if it is given."""

    @abstractmethod
    def forward(self, *, keep: bool) -> Floats:
        """The log-likelihoods. With `keep`, `smooth` may follow."""

    @abstractmethod
    def smooth(self) -> Floats:
        """The posteriors, once `forward` has found every sequence possible."""

    @abstractmethod
    def smooth_and_count(self) -> tuple[Floats, Counts]: ...

    @abstractmethod
    def forward_table(self) -> ScaledForward: ...

    @abstractmethod
    def backward_table(self, *, summed: bool) -> Floats:
        """The score of all that follows each state: beta if `summed`, or else the best way on."""

    @abstractmethod
    def trace_back(self, delta: Floats, step: int, path: Ints) -> None:
        """Repairs `path` before a step at which its state was changed."""

    @abstractmethod
    def trace_forward(self, remaining: Floats, step: int, path: Ints) -> None:
        """The same after that step, by the table of the best ways on."""

    @abstractmethod
    def fill_onward(self, path: Ints, onward: Floats) -> None:
        """onward[t, s] is the score of the edge from state s to the path's state at step t + 1."""


def new_table(steps: int, states: int) -> Floats:
    require_room_for_tables(1, steps, states)
    return with_slack(steps, states)


def borrow_table(steps: int, states: int) -> Floats:
    """Valid until this thread borrows again. Fresh memory can cost half as much as a pass."""
    cells = steps * states
    if cells > _REUSED_CELLS:
        return new_table(steps, states)
    if not hasattr(_thread, "cells"):
        _thread.cells = with_slack(1, _REUSED_CELLS)[0]
    table: Floats = _thread.cells[:cells].reshape(steps, states)
    return table


def longest_sequence(offsets: Ints) -> int:
    return int(offsets[-1] if len(offsets) < 3 else (offsets[1:] - offsets[:-1]).max())


def lowest_score(scores: Floats) -> float:
    """0 if there are none. For one sequence, `min` would take a tenth of a sentence's time."""
    return scores.item() if len(scores) == 1 else float(scores.min(initial=0.0))


def sum_rows(table: Floats, rows: Ints) -> Floats:
    """For narrow tables, this is several times as fast as `table[rows].sum(axis=0)`."""
    sums: Floats = np.einsum("ij->j", table.take(rows, axis=0))
    return sums
