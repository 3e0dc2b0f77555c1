"""The grid of a trellis, a line at a time: shaded cells, back-pointers, and a path through them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style

from hmm_tui.analysis.trellis_steps import Values
from hmm_tui.analysis.walk import Walk
from hmm_tui.support.arrays import Ints
from hmm_tui.views.bands import BOLD, DIM, PINNED
from hmm_tui.views.colours import chip_style
from hmm_tui.views.columns import shorten
from hmm_tui.views.printable import printable
from hmm_tui.views.trellis import figure

HEADING_LINES = 2
_GUTTER = 3
_WIDEST_NAME, _WIDEST_TOKEN = 12, 16
_WIDTH_PER_POINTER_LETTER = 19  # In less, a back-pointer is an arrow with no name.
_NATS_OF_SHADE = 10  # A cell this far below its column's best has none.


class TrellisStyles(NamedTuple):
    shades: Sequence[Style]  # from the weakest cell to the strongest
    line: Style
    cursor: Style


class TrellisGrid:
    """The columns from `first` on that fit the width. `path` holds labels."""

    def __init__(
        self,
        walk: Walk,
        path: Ints,
        first: int,
        width: int,
        cell_styles: TrellisStyles,
        *,
        in_logs: bool,
    ) -> None:
        self._walk, self._table, self._path, self._cell_styles = walk, walk.table, path, cell_styles
        self._in_logs = in_logs
        self._scored = walk.table.decoding.scored
        longest = max(map(cell_len, self._table.labels))
        self._names = min(longest, _WIDEST_NAME)
        is_viterbi = self._table.values is Values.VITERBI
        has_room = longest <= min(width // _WIDTH_PER_POINTER_LETTER, _WIDEST_NAME)
        self._pointer = (2 + longest * has_room) * is_viterbi
        in_view = len(self._fit_columns(range(min(first, len(path) - 1), len(path)), width))
        if not first - 1 <= walk.position <= first + in_view:  # A jump lands in the middle.
            first = max(walk.position - in_view // 2, 0)
        first = min(first, walk.position)
        self.columns = self._fit_columns(range(first, len(path)), width)
        if walk.position not in self.columns or (first and len(path) - 1 in self.columns):
            last = max(walk.position, *self.columns)
            self.columns = dict(reversed(self._fit_columns(range(last, -1, -1), width).items()))

    @property
    def first(self) -> int:
        return next(iter(self.columns))

    def position_at(self, x: int) -> int:
        right = self._names + 1
        for position, width in self.columns.items():
            right += _GUTTER + width
            if x < right:
                return position
        return position

    def heading(self, line: int) -> list[Segment]:
        """The tokens, and under them the path's labels."""
        parts = [Segment(" " * (self._names + 1))]
        for position, width in self.columns.items():
            style: Style | None = BOLD if position == self._walk.position else None
            text = printable(self._scored.token(position)) if line == 0 else ""
            if line and self._walk.is_traced(position):
                name = self._table.labels[self._path[position]]
                text = printable(name) + (PINNED if position in self._table.decoding.pins else "")
                style = chip_style(name, self._table.labels)
            text = shorten(text, width)
            parts += [Segment(" " * _GUTTER), Segment(text, style)]
            parts.append(Segment(" " * (width - cell_len(text))))
        return parts

    def row(self, row: int) -> list[Segment]:
        labels, label = self._table.labels, self._table.rows[row]
        name = shorten(printable(labels[label]), self._names)
        parts = [Segment(" "), Segment(name, chip_style(labels[label], labels))]
        parts.append(Segment(" " * (self._names - cell_len(name))))
        for position, width in self.columns.items():
            parts.append(Segment(self._link(position, row), self._cell_styles.line))
            parts += self._cell(position, row, width)
        return parts

    def _fit_columns(self, positions: range, width: int) -> dict[int, int]:
        columns: dict[int, int] = {}
        room = width - self._names - 1
        for position in positions:
            token = min(cell_len(self._scored.token(position)), _WIDEST_TOKEN)
            # The lowest cell has the longest exponent.
            cells = self._table.cells[position]
            lowest = float(cells[cells > -math.inf].min(initial=0))
            digits = len(figure(lowest, in_logs=True))
            digits = digits if self._in_logs else max(6, 5 + len(str(int(1 - lowest / 2.302))))
            size = max(token, self._names + 1, digits + 1 + self._pointer * (position > 0))
            room -= _GUTTER + size
            if room < 0 and columns:
                break
            columns[position] = size
        return columns

    def _cell(self, position: int, row: int, width: int) -> list[Segment]:
        walk, table, label = self._walk, self._table, self._table.rows[row]
        if not walk.is_filled(position, row):
            return [Segment(" ·".ljust(width), DIM)]
        value = float(table.cells[position, label])
        below = float(table.cells[position].max()) - value
        shades = self._cell_styles.shades
        style = shades[round((len(shades) - 1) * max(1 - below / _NATS_OF_SHADE, 0) ** 2)]
        if walk.is_traced(position) and self._path[position] == label:
            style += BOLD
        is_cursor = (position, row) == (walk.position, walk.row)
        style = self._cell_styles.cursor if is_cursor else style
        pointer = ""
        if (source := table.back_pointer(position, label)) is not None:
            source_row = table.rows.index(source)
            pointer = "↖" if source_row < row else "↙" if source_row > row else "←"
            pointer = set_cell_size(pointer + printable(table.labels[source]), self._pointer - 1)
        text = ("▸" if is_cursor else " ") + figure(value, in_logs=self._in_logs)
        return [Segment(set_cell_size(text, width - cell_len(pointer)) + pointer, style)]

    def _link(self, position: int, row: int) -> str:
        """The piece, in this row, of the line that leads into the position."""
        walk, rows = self._walk, self._table.rows
        source: int | None = None
        if position and walk.is_traced(position - 1):
            source, target = int(self._path[position - 1]), int(self._path[position])
        elif walk.phase == "filling" and position == walk.position:
            source, target = self._table.back_pointer(position, walk.label), walk.label
        if source is None:
            return " " * _GUTTER
        start, end = rows.index(source), rows.index(target)
        if row == start:
            return "──▶" if row == end else "─╮ " if end > row else "─╯ "
        if row == end:
            return " ╰▶" if start < row else " ╭▶"
        return " │ " if min(start, end) < row < max(start, end) else " " * _GUTTER
