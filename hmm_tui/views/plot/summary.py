"""The least, the greatest, the sum or the counts in each cell, quickly at any zoom."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from hmm_tui.support.arrays import Ints
from hmm_tui.views.plot.viewport import BLOCK, Viewport


class CellSummary:
    """Reduces values along their first axis. Every frame in view counts: none is sampled."""

    def __init__(self, reduce: np.ufunc, values: NDArray[Any]) -> None:
        self.values, self._reduce = values, reduce
        self._type = np.int32 if values.dtype == bool else values.dtype
        self._blocks = reduce.reduceat(values, np.arange(0, len(values), BLOCK), dtype=self._type)

    def by_cell(self, view: Viewport) -> NDArray[Any]:
        return self._between(view, view.edges)

    def by_dot(self, view: Viewport) -> NDArray[Any]:
        return self._between(view, view.dots)

    def _between(self, view: Viewport, edges: Ints) -> NDArray[Any]:
        values, size = (self._blocks, BLOCK) if view.is_in_blocks else (self.values, 1)
        first, stop = view.first // size, -(-max(view.stop, int(edges[-2]) + 1) // size)
        starts = edges[:-1] // size - first
        reduced: NDArray[Any] = self._reduce.reduceat(values[first:stop], starts, dtype=self._type)
        return reduced


class CodeCounts:
    """How often each code occurs in each cell. The last column is for -1, a missing one."""

    def __init__(self, codes: Ints, kinds: int) -> None:
        self.codes, self._columns = codes, kinds + 1
        self._blocks = self._count(np.arange(len(codes)) // BLOCK, codes).astype(np.int8)

    def by_cell(self, view: Viewport) -> Ints:
        if view.is_in_blocks:
            blocks = self._blocks[view.first // BLOCK : -(-view.stop // BLOCK)]
            return np.add.reduceat(blocks, (view.edges[:-1] - view.first) // BLOCK, dtype=np.int64)
        if view.frames_a_cell < 1:
            return self._count(np.arange(view.cells), self.codes[view.edges[:-1]])
        cells = np.repeat(np.arange(view.cells), np.diff(view.edges))
        return self._count(cells, self.codes[view.first : view.stop])

    def _count(self, groups: Ints, codes: Ints) -> Ints:
        size = (int(groups[-1]) + 1) * self._columns
        places = groups * self._columns + codes % self._columns
        return np.bincount(places, minlength=size).reshape(-1, self._columns)


def frames_in_cells(view: Viewport) -> Ints:
    sizes: Ints = np.maximum(np.diff(view.edges), 1)
    return sizes
