"""The lattice: all that the algorithms know about a model and its input.

A path scores  start + Σ (transition + pair emission + emission),  all in natural logs.

States come in blocks of one state for each label, so state s has label s % labels, and every edge
out of s leads into the block `next_block[s]`. A first-order model has one block. With pairs of
tags as states there is a block for each previous tag, and a step costs tags³.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from hmm_tui.compute.simd import with_slack
from hmm_tui.support.arrays import Floats, Ints, RowIndices


class EdgeTable:
    """Scores of edges, in rows that many contexts share, so a lexicon costs words × labels.

    In context c, the edge from state s to label l scores `rows[row_of[c, s], l]`.
    A model builds its table once and keeps it, so that `weights` is computed once too.
    """

    def __init__(self, rows: Floats, row_of: Ints | RowIndices | None = None) -> None:
        """`rows` is (any, labels); `row_of` is (contexts, states), by default a row a state."""
        self.is_plain = row_of is None
        if row_of is None:
            row_of = np.arange(len(rows))[None]
        self.rows = with_slack(*rows.shape)
        self.rows[:] = rows
        self.row_of: RowIndices = np.ascontiguousarray(row_of, dtype=np.int32)

    @cached_property
    def weights(self) -> Floats:
        weights: Floats = np.exp(self.rows, out=with_slack(*self.rows.shape))
        return weights


class Edges(NamedTuple):
    """A table, and the context of the edges that lead into each step (0 for all, if None).

    No edge leads into a sequence's first step, so the context there is never read.
    """

    table: EdgeTable
    context: Ints | None = None

    def at(self, step: int) -> Floats:
        """(states, labels)"""
        context = 0 if self.context is None else self.context[step]
        scores: Floats = self.table.rows[self.table.row_of[context]]
        return scores

    def along(self, steps: Ints, sources: Ints, labels: Ints) -> Floats:
        contexts = 0 if self.context is None else self.context[steps]
        scores: Floats = self.table.rows[self.table.row_of[contexts, sources], labels]
        return scores

    def between(self, first: int, stop: int) -> "Edges":
        return self if self.context is None else Edges(self.table, self.context[first:stop])


@dataclass(frozen=True)
class Lattice:
    """Any number of sequences, end to end; empty ones are allowed.

    Arrays are C-contiguous float64 or int64, and the kernels trust every index in them: whoever
    builds a lattice checks what came from a user. Scores may be -inf, but not NaN or +inf, and an
    edge (transition plus pair emission) scores at most +50.
    """

    offsets: Ints  # (sequences + 1,)
    start: Floats  # (states,)
    transitions: Edges
    emissions: Floats  # (rows, labels)
    emission_row: Ints | None = None  # (steps,); by default a row a step
    pair_emissions: Edges | None = None  # the part of an emission that depends on the state before
    next_block: Ints | None = None  # (states,); by default there is one block

    @property
    def states(self) -> int:
        return len(self.start)

    @property
    def labels(self) -> int:
        return int(self.emissions.shape[1])

    @property
    def steps(self) -> int:
        return int(self.offsets[-1])

    @property
    def sequences(self) -> int:
        return len(self.offsets) - 1

    def emissions_at(self, step: int) -> Floats:
        """(labels,), without the pair emissions."""
        row: Floats = self.emissions[step if self.emission_row is None else self.emission_row[step]]
        return row

    def successor(self, state: int, label: int) -> int:
        return label + (0 if self.next_block is None else int(self.next_block[state]) * self.labels)

    def scores_along(self, path: Ints, steps: Ints) -> tuple[Floats, Floats]:
        """At some steps of a path through one sequence: the way in, and the whole emission."""
        labels = path[steps] % self.labels
        rows = steps if self.emission_row is None else self.emission_row[steps]
        entering, emitting = self.start[path[steps]], self.emissions[rows, labels]
        later = steps > 0
        edges = steps[later], path[steps[later] - 1], labels[later]
        entering[later] = self.transitions.along(*edges)
        if self.pair_emissions:
            emitting[later] += self.pair_emissions.along(*edges)
        return entering, emitting

    def sequence(self, index: int) -> Self:
        """One of the sequences, as a lattice of its own."""
        first, stop = self.offsets[index : index + 2]
        shared_rows = self.emission_row is not None
        return replace(
            self,
            offsets=np.array([0, stop - first]),
            transitions=self.transitions.between(first, stop),
            emissions=self.emissions if shared_rows else self.emissions[first:stop],
            emission_row=None if self.emission_row is None else self.emission_row[first:stop],
            pair_emissions=self.pair_emissions and self.pair_emissions.between(first, stop),
        )

    def pinned(self, allowed: Mapping[int, int | Sequence[int]]) -> Self:
        """The same lattice, with only the given label, or labels, open at each given step."""
        if not allowed:
            return self
        rows = np.full((len(allowed), self.labels), -np.inf)
        row_of = np.arange(self.steps) if self.emission_row is None else self.emission_row.copy()
        for index, (step, labels) in enumerate(allowed.items()):
            open_labels = np.asarray(labels, dtype=np.int64)
            rows[index, open_labels] = self.emissions_at(step)[open_labels]
            row_of[step] = len(self.emissions) + index
        return replace(self, emissions=np.vstack([self.emissions, rows]), emission_row=row_of)
