"""The cursor and its values, laid over lines that are drawn once for each view."""

from bisect import bisect_right
from functools import cache
from itertools import accumulate

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

from hmm_tui.views.columns import shorten
from hmm_tui.views.plot.picture import Margins, PlotLine
from hmm_tui.views.plot.track import PLAIN, Row

_REVERSE = Style(reverse=True)


class Overlay:
    """`base` is the pane's style, and `cursor` has a colour for the line and a background."""

    def __init__(self, lines: list[PlotLine], margins: Margins, base: Style, cursor: Style) -> None:
        self._lines, self._margins, self._cursor = lines, margins, cursor
        self._on_base = cache(base.__add__)
        self._rows = [
            [Segment(text, self._on_base(style)) for text, style, _ in (*line.label, *line.plot)]
            for line in lines
        ]
        self._stops = [list(accumulate(cell_len(part.text) for part in row)) for row in self._rows]

    def __len__(self) -> int:
        return len(self._lines)

    def line(self, y: int, frame: int, cell: int) -> Row:
        row, stops, line = self._rows[y], self._stops[y], self._lines[y]
        x = self._margins.left + cell
        at = bisect_right(stops, x)
        before, rest = row[at].split_cells(x - stops[at - 1])
        under, after = rest.split_cells(1)
        own_style = line.plot[at - len(line.label)].style or PLAIN
        cursor = self._mark_cursor(under.text, own_style, is_axis=y == len(self) - 1)
        return [*row[:at], before, cursor, after, *row[at + 1 :], *self._value(line.value(frame))]

    def _mark_cursor(self, text: str, style: Style, *, is_axis: bool) -> Segment:
        cursor = self._cursor
        if is_axis and text in "─┴":
            text, style = "▲", Style(color=cursor.color)
        elif text in " ▏":
            text, style = ("┃", style) if style.bgcolor else ("│", cursor)
        else:
            style += _REVERSE if style.bgcolor else cursor.background_style
        return Segment(text, self._on_base(style))

    def _value(self, value: Segment) -> Row:
        room, blank = self._margins.right - 1, self._on_base(PLAIN)
        text = shorten(value.text, room) if room else ""
        padding = Segment(" " * (room - cell_len(text)), blank)
        return [Segment(" ", blank), Segment(text, self._on_base(value.style)), padding]
