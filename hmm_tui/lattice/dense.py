"""The dense lattice: every state has an edge to every label.

States come in blocks of one state for each label, so state s has label s % labels, and every edge
out of s leads into the block `next_block[s]`. A first-order model has one block. With pairs of
tags as states there is a block for each previous tag, and a step costs tags³.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from hmm_tui.compute.simd import with_slack
from hmm_tui.lattice.base import Lattice, Moves, Pins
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
class DenseLattice(Lattice):
    """`emissions` has a column for each label. Transition + pair emission is at most +50."""

    transitions: Edges
    pair_emissions: Edges | None = None  # the part of an emission that depends on the state before
    next_block: Ints | None = None  # (states,); by default there is one block

    @property
    def labels(self) -> int:
        return int(self.emissions.shape[1])

    @cached_property
    def label_of(self) -> Ints:
        return np.arange(self.states) % self.labels

    @property
    def emission_of(self) -> Ints:
        return self.label_of

    @property
    def emissions_use_previous_state(self) -> bool:
        return self.pair_emissions is not None

    @property
    def states_are_pairs(self) -> bool:
        return self.states > self.labels

    def previous_label(self, state: int) -> int | None:
        sources = np.flatnonzero(self._next_blocks == state // self.labels)
        return int(sources[0]) % self.labels if self.states_are_pairs and len(sources) else None

    def sum_by_label(self, table: Floats) -> Floats:
        if self.states == self.labels:
            return table
        sums: Floats = table.reshape(-1, self.states // self.labels, self.labels).sum(axis=1)
        return sums

    def moves_into(self, step: int, state: int, *, summed: bool = False) -> Moves:
        sources = np.flatnonzero(self._next_blocks == state // self.labels)
        steps, targets = np.full_like(sources, step), np.full_like(sources, state)
        return Moves(sources, *self.score_moves(steps, sources, targets))

    def moves_from(self, step: int, state: int, *, summed: bool = False) -> Moves:
        targets = self.successor(state, 0) + np.arange(self.labels)
        steps, sources = np.full_like(targets, step + 1), np.full_like(targets, state)
        return Moves(targets, *self.score_moves(steps, sources, targets))

    def score_moves(self, steps: Ints, sources: Ints, targets: Ints) -> tuple[Floats, Floats]:
        blocks, labels = np.divmod(targets, self.labels)
        transitions = self.transitions.along(steps, sources, labels)
        transitions[self._next_blocks[sources] != blocks] = -np.inf
        emissions = self.emissions[self.emission_rows(steps), labels]
        if self.pair_emissions:
            emissions += self.pair_emissions.along(steps, sources, labels)
        return transitions, emissions

    def alternatives(self, state: int) -> Ints:
        return state - state % self.labels + np.arange(self.labels)

    def successor(self, state: int, following: int) -> int:
        return int(self._next_blocks[state]) * self.labels + following % self.labels

    def sequence(self, index: int) -> Self:
        first, stop = self.offsets[index : index + 2]
        return replace(
            super().sequence(index),
            transitions=self.transitions.between(first, stop),
            pair_emissions=self.pair_emissions and self.pair_emissions.between(first, stop),
        )

    def pinned(self, allowed: Pins) -> Self:
        return self._close_columns(allowed, np.arange(self.labels)) if allowed else self

    @property
    def _next_blocks(self) -> Ints:
        return np.zeros(self.states, np.int64) if self.next_block is None else self.next_block
