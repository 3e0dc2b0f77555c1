"""A sparse table of counts: all that a tagger keeps of its corpus."""

import math
from typing import Any, NamedTuple, Self

import numpy as np

from hmm_tui.support.arrays import Bools, Floats, Ints
from hmm_tui.support.record import Record, as_rises

_MOST = 1e15  # so that no sum overflows
_LEAST = 1e-100  # so that no share underflows


class SparseCounts(NamedTuple):
    shape: tuple[int, ...]
    cells: Ints  # flat indices, rising
    counts: Floats  # all above 0

    @classmethod
    def of(cls, shape: tuple[int, ...], *columns: Ints, counts: Floats | None = None) -> Self:
        """Counts the rows of the columns, each once unless `counts` says how often."""
        cells, which = np.unique(np.ravel_multi_index(columns, shape), return_inverse=True)
        return cls(shape, cells, np.bincount(which, counts).astype(np.float64))

    @classmethod
    def of_dense(cls, table: Floats) -> Self:
        cells = np.flatnonzero(table)
        return cls(table.shape, cells, table.ravel()[cells])

    @classmethod
    def from_record(cls, record: Record, shape: tuple[int, ...]) -> Self:
        cells = record.rising("steps", below=math.prod(shape))
        counts = record.floats("counts", cells.shape, least=_LEAST)
        if counts.max(initial=0) > _MOST:
            raise record.refuse("counts", f"holds a number above {_MOST:g}")
        return cls(shape, cells, counts)

    def to_record(self) -> dict[str, Any]:
        whole = self.counts.astype(np.int64)
        counts = whole if (whole == self.counts).all() else self.counts
        return {"steps": as_rises(self.cells), "counts": counts}

    def add(self, earlier: Self) -> Self:
        """The sum, in this table's shape, which may be larger than the earlier one's."""
        cells = earlier.cells
        if earlier.shape[1:] != self.shape[1:]:
            cells = np.ravel_multi_index(earlier.columns(), self.shape)
        counts = np.append(self.counts, earlier.counts)
        return self.sum_cells(self.shape, np.append(self.cells, cells), counts)

    def merge(self, shape: tuple[int, ...], axes: tuple[int, ...], places: Ints) -> Self:
        """With each index along these axes moved to its entry in `places`."""
        columns = [places[each] if at in axes else each for at, each in enumerate(self.columns())]
        return self.sum_cells(shape, np.ravel_multi_index(columns, shape), self.counts)

    @classmethod
    def sum_cells(cls, shape: tuple[int, ...], cells: Ints, counts: Floats) -> Self:
        order = cells.argsort(kind="stable")  # quick for cells that are nearly in order
        is_new = np.diff(cells[order], prepend=-1) > 0
        sums = np.bincount(is_new.cumsum() - 1, counts[order]).astype(np.float64)
        return cls(shape, cells[order][is_new], sums)

    def select(self, rows: Ints) -> Self:
        """Only these indices of the first axis, which rise, numbered again from 0."""
        width = math.prod(self.shape[1:])
        firsts = self.cells.searchsorted(rows * width)
        sizes = self.cells.searchsorted((rows + 1) * width) - firsts
        chosen = np.arange(sizes.sum()) + (firsts - sizes.cumsum() + sizes).repeat(sizes)
        cells = self.cells[chosen] + ((np.arange(len(rows)) - rows) * width).repeat(sizes)
        return type(self)((len(rows), *self.shape[1:]), cells, self.counts[chosen])

    def filter(self, is_kept: Bools) -> Self:
        return type(self)(self.shape, self.cells[is_kept], self.counts[is_kept])

    def find(self, *index: int) -> int | None:
        """Which of the cells this is, if it has a count."""
        cell = np.ravel_multi_index(index, self.shape)
        found = int(self.cells.searchsorted(cell))
        return found if cell in self.cells[found : found + 1] else None

    def row(self, *index: int) -> Floats:
        """The counts along the last axis."""
        width = self.shape[-1]
        start = int(np.ravel_multi_index((*index, 0), self.shape))
        first, stop = self.cells.searchsorted([start, start + width])
        counts = np.zeros(width)
        counts[self.cells[first:stop] - start] = self.counts[first:stop]
        return counts

    def columns(self) -> tuple[Ints, ...]:
        return np.unravel_index(self.cells, self.shape)

    def dense(self) -> Floats:
        table = np.zeros(self.shape)
        table.ravel()[self.cells] = self.counts
        return table
