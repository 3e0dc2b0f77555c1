"""A square table of labels by labels, laid out so that many columns fit a screen.

Every cell prints its number, so the shading is never all that tells two cells apart.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from rich.cells import cell_len, set_cell_size

from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.views.columns import shorten
from hmm_tui.views.printable import printable

_MOST_HEADER_ROWS = 3
_WIDEST_CELL = 12
_WIDEST_LABEL = 18
_ROOMY_CELL = 6


@dataclass(frozen=True, eq=False)
class HeatGrid:
    """`text` spells a value, given whether its cell is roomy. Shades run from 0 to 1."""

    labels: Sequence[str]
    palette: Sequence[str]  # all the model's labels, which decide the colours
    values: Floats
    shades: Floats
    text: Callable[[float, bool], str]
    narrowest: int  # of a cell, with its gap
    has_errors: bool = False  # The cells off the diagonal are errors.

    @cached_property
    def widest_label(self) -> int:
        return min(max(cell_len(printable(label)) for label in self.labels), _WIDEST_LABEL)

    @property
    def ideal_width(self) -> int:
        return self.widest_label + 1 + len(self.labels) * self.ideal_cell

    @property
    def ideal_cell(self) -> int:
        return min(max(self.widest_label + 1, _ROOMY_CELL + 1), _WIDEST_CELL)


class HeatLayout(NamedTuple):
    """Column names that can't be told apart in a cell's width take turns on several rows."""

    margin: int
    cell: int
    columns: int
    header_rows: int
    names: list[str]

    @property
    def is_roomy(self) -> bool:
        return self.cell >= _ROOMY_CELL


@lru_cache(maxsize=16)
def lay_out(grid: HeatGrid, width: int) -> HeatLayout:
    margin = min(grid.widest_label, max(width // 4, 4)) + 1
    count = len(grid.labels)
    cell = max(min((width - margin) // count, grid.ideal_cell), grid.narrowest)
    columns = max(min((width - margin) // cell, count), 1)
    for rows in range(1, _MOST_HEADER_ROWS + 1):
        room = min(cell * rows, margin + cell) - 1
        starts = [set_cell_size(printable(label), room).rstrip() for label in grid.labels]
        for names in (starts, [shorten(printable(label), room) for label in grid.labels]):
            is_legible = room >= min(grid.widest_label, 3 if names is starts else 5)
            if is_legible and len(set(names)) == count:
                return HeatLayout(margin, cell, columns, rows, names)
    return HeatLayout(margin, cell, columns, rows, names)


def transition_grid(labels: Sequence[str], transitions: Floats) -> HeatGrid:
    return HeatGrid(labels, labels, transitions, np.sqrt(transitions), _percentage, 3)


def confusion_grid(labels: Sequence[str], palette: Sequence[str], counts: Ints) -> HeatGrid:
    """Errors are shaded against the commonest error, and right answers against their row."""
    errors = counts - np.diag(counts.diagonal())
    shades = np.sqrt(errors / max(errors.max(), 1))
    np.fill_diagonal(shades, 0.5 * counts.diagonal() / np.maximum(counts.sum(axis=1), 1))
    return HeatGrid(labels, palette, counts.astype(np.float64), shades, _count, 4, has_errors=True)


def _percentage(chance: float, is_roomy: bool) -> str:
    if not chance:
        return ""
    if is_roomy:
        return "100" if chance == 1 else f"{min(100 * chance, 99.9):.1f}" if chance >= 5e-4 else "·"
    return "·" if chance < 0.005 else str(min(round(100 * chance), 99))


def _count(count: float, is_roomy: bool) -> str:
    if not count:
        return "·"
    if count < (100_000 if is_roomy else 1000):
        return f"{count:.0f}"
    if count < (10**7 if is_roomy else 99_500):
        return f"{count / 1000:.0f}k"
    return f"{count / 1e6:.1f}M"[1:] if count < 950_000 else f"{count / 1e6:.0f}M"
