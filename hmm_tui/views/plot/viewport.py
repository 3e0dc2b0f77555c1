"""Which frames are in view, and which of them each cell of the plot stands for."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from hmm_tui.support.arrays import Ints
from hmm_tui.views.chart import DOTS_ACROSS

BLOCK = 32  # Far out, dots start at multiples of this, so that summaries of blocks are exact.
_LEAST_BLOCKS_A_DOT = 4
_MOST_CELLS_A_FRAME = 8
_FRAMES_OF_CONTEXT = 24


@dataclass(frozen=True)
class Viewport:
    """Cells lie on a grid that only a zoom changes, so that a pan moves the picture unchanged."""

    frames: int
    cells: int
    zoom: int = 0  # Each step shows half as many frames.
    origin: int = 0  # the grid's first cell in view

    @property
    def frames_a_cell(self) -> float:
        return self.frames / self._grid_cells

    @cached_property
    def dots(self) -> Ints:
        """The first frame of each column of dots, and then the end. Close in, frames repeat."""
        return self._frames_at(self.origin * DOTS_ACROSS + np.arange(self.cells * DOTS_ACROSS + 1))

    @property
    def edges(self) -> Ints:
        """As `dots`, for cells."""
        return self.dots[::DOTS_ACROSS]

    @property
    def first(self) -> int:
        return int(self.dots[0])

    @property
    def stop(self) -> int:
        return max(int(self.dots[-1]), int(self.edges[-2]) + 1)

    @property
    def is_in_blocks(self) -> bool:
        return self.frames_a_cell >= DOTS_ACROSS * BLOCK * _LEAST_BLOCKS_A_DOT

    def frame_at(self, cell: int) -> int:
        """The middle one of the cell's frames."""
        cell = max(0, min(cell, self.cells - 1))
        first, stop = int(self.edges[cell]), int(self.edges[cell + 1])
        return max((first + stop - 1) // 2, first)

    def cell_of(self, frame: int) -> int:
        """Outside 0 to `cells` for a frame out of view. The middle cell, if the frame has many."""
        if self.frames_a_cell < 1:
            first, stop = (-(-at * self._grid_cells // self.frames) for at in (frame, frame + 1))
            return (first + stop - 1) // 2 - self.origin
        if self.is_in_blocks:
            frame = min(frame // BLOCK * BLOCK + BLOCK, self.frames) - 1
        return -(-(frame + 1) * self._grid_cells // self.frames) - 1 - self.origin

    def shows(self, frame: int) -> bool:
        return 0 <= self.cell_of(frame) < self.cells

    def pan(self, cells: int) -> Self:
        return replace(self, origin=max(0, min(self.origin + cells, self._grid_cells - self.cells)))

    def place(self, frame: int, cell: int) -> Self:
        """With the frame at the cell, or as near to it as the ends allow."""
        return self.pan(self.cell_of(frame) - cell)

    def follow(self, frame: int) -> Self:
        """Scrolls just enough after a small step, and puts a frame further off in the middle."""
        cell, margin = self.cell_of(frame), self.cells // 10
        if not -margin <= cell < self.cells + margin:
            return self.place(frame, self.cells // 2)
        return self.place(frame, max(0, min(cell, self.cells - 1)))

    def zoom_by(self, steps: int, frame: int) -> Self:
        """The frame keeps its place."""
        closest = max(math.ceil(math.log2(self.frames * _MOST_CELLS_A_FRAME / self.cells / 2)), 0)
        zoom = max(0, min(self.zoom + steps, closest))
        return replace(self, zoom=zoom).place(frame, self.cell_of(frame))

    def zoom_to(self, first: int, stop: int) -> Self:
        """The closest zoom that shows these frames, with some on either side."""
        zoom = math.floor(math.log2(self.frames / (1.5 * (stop - first) + _FRAMES_OF_CONTEXT)))
        middle = (first + stop - 1) // 2
        return self.zoom_by(zoom - self.zoom, middle).place(middle, self.cells // 2)

    def resize(self, cells: int, frame: int) -> Self:
        if cells == self.cells:
            return self
        cell = int((self.cell_of(frame) + 0.5) * cells / self.cells)
        return replace(self, cells=cells).zoom_by(0, frame).place(frame, cell)

    @property
    def _grid_cells(self) -> int:
        return self.cells << self.zoom

    def _frames_at(self, dots: Ints) -> Ints:
        frames = dots * self.frames // (self._grid_cells * DOTS_ACROSS)
        if self.is_in_blocks:
            return np.where(frames < self.frames, frames // BLOCK * BLOCK, frames)
        return frames
