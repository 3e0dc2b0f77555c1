"""Word models joined into a sparse lattice: one word, any string of words, or given words.

Every state reads a column of one table of emissions. Column 0 is silence.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hmm_tui.lattice.base import SILENT
from hmm_tui.lattice.graph import StateGraph
from hmm_tui.lattice.sparse import SparseLattice
from hmm_tui.support.arrays import Floats, Ints, offsets_of

SILENCE = 0  # its column
NO_WORD = -1


@dataclass(frozen=True, eq=False)
class Topology:
    """Each word is a row of states, and each state leads to itself or to the next."""

    sizes: Ints  # (words,): how many states each has
    stays: Floats  # (columns,): the probability that a state is kept for another frame

    @cached_property
    def offsets(self) -> Ints:
        """(words + 1,): each word's first column, then the number of columns."""
        return offsets_of(self.sizes) + 1

    @cached_property
    def word_of(self) -> Ints:
        """(columns,)"""
        return np.append(NO_WORD, np.repeat(np.arange(len(self.sizes)), self.sizes))

    def columns_of(self, word: int) -> Ints:
        return np.arange(self.offsets[word], self.offsets[word + 1])


class Network(NamedTuple):
    graph: StateGraph
    start: Floats
    end: Floats

    def lattice(self, emissions: Floats, offsets: Ints | None = None) -> SparseLattice:
        offsets = offsets_of([len(emissions)]) if offsets is None else offsets
        return SparseLattice(offsets, self.start, self.graph, emissions, end=self.end)


class _Builder:
    def __init__(self, topology: Topology) -> None:
        self._topology = topology
        self._columns: list[int] = []
        self._edges: list[tuple[int, int, float]] = []
        self._stay, self._leave = np.log(topology.stays), np.log1p(-topology.stays)

    def add_state(self, column: int) -> int:
        state = len(self._columns)
        self._columns.append(column)
        if column != SILENT:
            self._edges.append((state, state, self._stay[column]))
        return state

    def add_word(self, word: int) -> tuple[int, int]:
        """Its first state and its last."""
        states = [self.add_state(column) for column in self._topology.columns_of(word).tolist()]
        for state in states[:-1]:
            self.join(state, state + 1)
        return states[0], states[-1]

    def join(self, source: int, target: int, score: float = 0.0) -> None:
        self._edges.append((source, target, score + self._score_leaving(source)))

    def build(self, starts: Sequence[int], ends: Sequence[int]) -> Network:
        sources, targets, scores = zip(*self._edges, strict=True)
        columns = np.array(self._columns)
        labels = np.cumsum(columns != SILENT) - 1
        start, end = np.full((2, len(columns)), -np.inf)
        start[list(starts)] = 0.0
        end[list(ends)] = [self._score_leaving(state) for state in ends]
        return Network(StateGraph(sources, targets, scores, columns, labels), start, end)

    def _score_leaving(self, state: int) -> float:
        column = self._columns[state]
        return 0.0 if column == SILENT else float(self._leave[column])


def build_alignment(topology: Topology, words: Sequence[int]) -> Network:
    """These words in this order. Silence may come before, between and after them."""
    builder = _Builder(topology)
    exits = [builder.add_state(SILENCE)]
    for word in words:
        first, last = builder.add_word(word)
        for state in exits:
            builder.join(state, first)
        exits = [last, builder.add_state(SILENCE)]
        builder.join(*exits)
    return builder.build([0, 1], exits)


def build_choice(topology: Topology) -> Network:
    """Any one word, with silence around it. Each word ends in two states of its own, in order."""
    builder = _Builder(topology)
    starts, ends = [builder.add_state(SILENCE)], []
    for word in range(len(topology.sizes)):
        first, last = builder.add_word(word)
        after = builder.add_state(SILENCE)
        builder.join(0, first)
        builder.join(last, after)
        starts.append(first)
        ends += [last, after]
    return builder.build(starts, ends)


def build_loop(topology: Topology, word_penalty: float) -> Network:
    """Any string of words and silences. They meet in one silent state, so edges stay few."""
    builder = _Builder(topology)
    silence, junction = builder.add_state(SILENCE), builder.add_state(SILENT)
    builder.join(junction, silence)
    builder.join(silence, junction)
    for word in range(len(topology.sizes)):
        first, last = builder.add_word(word)
        builder.join(junction, first, -word_penalty)
        builder.join(last, junction)
    return builder.build([junction], [junction])
