"""Witten-Bell smoothing: counts in a narrow context, backed off to a wider one."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from hmm_tui.support.arrays import Floats, Ints, RowIndices
from hmm_tui.text.taggers.counts import SparseCounts
from hmm_tui.text.taggers.sums import Sums


class Level(NamedTuple):
    """One level of an `estimate`."""

    tokens: float
    total: float
    share: float


class BackOff:
    """P(outcome | context, tag), where the context is a word or one more tag.

    It backs off to P(outcome | tag), and that to P(outcome). Those two count each context once
    however common it is (as in Kneser-Ney smoothing), since they stand in for rare contexts.
    """

    def __init__(self, table: SparseCounts, strength: float, sums: Sums, name: str) -> None:
        """`table` is (contexts, tags, outcomes). `name` is that of its sum."""
        self.table, self.strength = table, strength
        _, tags, outcomes = table.shape
        pair_of_cell, self.outcome_of_cell = np.divmod(table.cells, outcomes)
        is_new = np.diff(pair_of_cell, prepend=-1) > 0
        self.row_of_cell = is_new.cumsum() - 1
        self.pairs = pair_of_cell[is_new]  # context × tags + tag, for those seen together
        pseudo_counts = strength * np.bincount(self.row_of_cell)
        self._denominators = np.bincount(self.row_of_cell, table.counts) + pseudo_counts
        self.left_over = pseudo_counts / self._denominators

        self._by_tag = sums.find(name, (tags, outcomes), self._count_contexts)
        self._overall = self._by_tag.sum(axis=0) + 1
        self.general = witten_bell(self._by_tag, self._overall / self._overall.sum())

    def _count_contexts(self) -> Floats:
        """(tags, outcomes): the number of contexts that each was seen in."""
        _, tags, outcomes = self.table.shape
        contexts = np.bincount(self.table.cells % (tags * outcomes), minlength=tags * outcomes)
        return contexts.reshape(tags, outcomes).astype(np.float64)

    def own_shares(self) -> Floats:
        """For each cell of the table, the probability that its own count gives it."""
        shares: Floats = self.table.counts / self._denominators[self.row_of_cell]
        return shares

    def rows(self) -> Floats:
        """(pairs, then tags; outcomes): the rows of the pairs seen, then the general ones."""
        tags = len(self.general)
        rows: Floats = self.general.take(np.append(self.pairs % tags, np.arange(tags)), axis=0)
        rows[:-tags] *= self.left_over[:, None]
        rows[self.row_of_cell, self.outcome_of_cell] += self.own_shares()
        return rows

    def row_of(self) -> RowIndices:
        """(contexts and then an unknown one, tags): indices into `rows`."""
        contexts, tags, _ = self.table.shape
        return row_indices(self.pairs, contexts + 1, tags)

    def levels(self, context: int | None, tag: int, outcome: int) -> tuple[Level, Level, Level]:
        """From the narrowest to the widest. None is an unknown context."""
        own = np.zeros(self.table.shape[-1]) if context is None else self.table.row(context, tag)
        levels, left = [], 1.0
        for counts, strength in ((own, self.strength), (self._by_tag[tag], 1.0)):
            total = float(counts.sum())
            share = left * total / (total + strength * (int(np.count_nonzero(counts)) or 1))
            levels.append(Level(float(counts[outcome]), total, share))
            left -= share
        return levels[0], levels[1], Level(self._overall[outcome], self._overall.sum(), left)


def estimate(levels: Iterable[Level]) -> float:
    return sum(level.share * level.tokens / level.total for level in levels if level.total)


def witten_bell(counts: Floats, wider: Floats) -> Floats:
    """The wider estimate gets a pseudo-count for each different outcome in the row."""
    pseudo_counts = np.maximum(np.count_nonzero(counts, axis=-1, keepdims=True), 1)
    total = counts.sum(axis=-1, keepdims=True) + pseudo_counts
    smoothed: Floats = (counts + pseudo_counts * wider) / total
    return smoothed


def row_indices(seen: Ints, contexts: int, width: int) -> RowIndices:
    """(contexts, width): a row for each cell that was seen, then a shared one for each column."""
    row_of = np.tile(np.arange(len(seen), len(seen) + width, dtype=np.int32), (contexts, 1))
    row_of.ravel()[seen] = np.arange(len(seen))
    return row_of
