"""The lanes fitted to a height, between their names and their values at the cursor."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

from hmm_tui.views.columns import shortened
from hmm_tui.views.plot.bands import Band
from hmm_tui.views.plot.time_axis import TimeAxis
from hmm_tui.views.plot.track import DIM, PLAIN, Canvas, Drawing, Ink, Lane, Row
from hmm_tui.views.plot.viewport import Viewport

_BOLD = Style(bold=True)
_ROWS_FOR_ALL_CURVES = 12  # Past this, the posteriors come before more channels.


@dataclass(frozen=True, eq=False)
class Lanes:
    """All that can be drawn of one sequence. `favourites` ranks the signals, by their index."""

    axis: TimeAxis
    signals: Sequence[Lane]
    favourites: Sequence[int]
    spelling: Lane | None = None
    states: Band | None = None
    truth: Lane | None = None
    errors: Lane | None = None
    alone: Lane | None = None
    chances: Lane | None = None
    doubt: Lane | None = None

    @property
    def most_rows(self) -> int:
        return sum(
            lane.most_rows for lane in (*self.signals, *self.strips, *_present(self.chances))
        )

    @property
    def strips(self) -> list[Lane]:
        """The lanes of one row, from the top down."""
        return _present(self.spelling, self.states, self.truth, self.errors, self.alone, self.doubt)


class Options(NamedTuple):
    signals: frozenset[int] | None = None  # by default, as many as fit
    chances: bool | None = None  # a row for each state; by default, if all fit


class Margins(NamedTuple):
    left: int
    cells: int
    right: int


class Line(NamedTuple):
    label: Row
    plot: Row
    value: Callable[[int], Segment]


def margins(lanes: Lanes, width: int) -> Margins:
    """The same at every zoom, so that nothing shifts."""
    every = [*lanes.signals, *lanes.strips, *_present(lanes.chances)]
    names = max([5, *(max(cell_len(lane.name), lane.scale_width) for lane in every)])
    values = max([lanes.axis.value_width, *(lane.value_width for lane in every)])
    left, right = min(names, width // 6, 24) + 2, min(values, width // 7, 20) + 1
    return Margins(left, max(width - left - right, 1), right)


def heights(lanes: Lanes, options: Options, height: int) -> dict[Lane, int]:
    """The lanes that fit above the axis, from the top down."""
    chosen = [at for at in lanes.favourites if options.signals is None or at in options.signals]
    wanted = sum(lanes.signals[at].fair_rows for at in chosen)
    usable = sum(lanes.signals[at].most_rows for at in chosen)
    by_worth = lanes.states, lanes.truth, lanes.errors, lanes.doubt, lanes.spelling, lanes.alone
    kept = _present(*by_worth)[: max(height - 1 - min(wanted, 3), 1)]
    below = {lane: 1 for lane in lanes.strips if lane in kept}
    room = height - 1 - len(below)
    if lanes.chances and lanes.doubt in kept and options.chances is not False:
        least = min(max(min(wanted, _ROWS_FOR_ALL_CURVES), 5), usable)
        least = min(wanted, max(height // 4, 2)) if options.chances else least
        rows = min(lanes.chances.most_rows, room + 1 - least)
        if options.chances or rows == lanes.chances.most_rows:
            below.popitem()
            below[lanes.chances], room = rows, room + 1 - rows
    most = room if options.signals else max(room // lanes.signals[0].fair_rows, 1)
    shown = [lanes.signals[at] for at in sorted(chosen[:most])] if room > 0 else []
    above = {
        lane: min((room + at) // len(shown), lane.most_rows)
        for at, lane in zip(reversed(range(len(shown))), shown, strict=True)
    }
    return above | below


def lines(lanes: Lanes, rows: dict[Lane, int], view: Viewport, left: int, ink: Ink) -> list[Line]:
    pens = lanes.states.pens(view, ink) if lanes.states else [PLAIN] * view.cells
    canvas, found = Canvas(view, ink, pens), []
    for lane, count in rows.items():
        drawing = lane.draw(canvas, count)
        labels = _labels(lane.name, drawing, left - 2)
        for row, (label, plot) in enumerate(zip(labels, drawing.rows, strict=True)):
            found.append(Line(label, plot, _value_in(drawing, row)))
    name = [Segment(_right_aligned(lanes.axis.name, left - 2) + " └", DIM)]
    rule = [Segment(lanes.axis.rule(view), DIM)]
    return [*found, Line(name, rule, lambda frame: Segment(lanes.axis.at(frame), _BOLD))]


def _right_aligned(name: str, width: int) -> str:
    name = shortened(name, width) if width else ""
    return " " * (width - cell_len(name)) + name


def _present(*lanes: Lane | None) -> list[Lane]:
    return [lane for lane in lanes if lane]


def _labels(name: str, drawing: Drawing, width: int) -> Iterator[Row]:
    rows, names = len(drawing.rows), drawing.names or [name]
    texts = {(rows - len(names)) // 2 + row: (each, PLAIN) for row, each in enumerate(names)}
    if drawing.scale and rows > 1:
        bottom, top = drawing.scale
        scale = {0: top, rows - 1: bottom} if rows > 2 else {1: f"{bottom}…{top}"}
        texts |= {row: (text, DIM) for row, text in scale.items() if len(text) <= width}
    brackets = {0: "╭", rows - 1: "╰"} if rows > len(names) else {}
    for row in range(rows):
        text, style = texts.get(row, ("", PLAIN))
        yield [
            Segment(_right_aligned(text, width), style),
            Segment(f" {brackets.get(row, '│')}", DIM),
        ]


def _value_in(drawing: Drawing, row: int) -> Callable[[int], Segment]:
    def value(frame: int) -> Segment:
        values = drawing.values(frame)
        at = row - (len(drawing.rows) - len(values)) // 2
        return values[at] if 0 <= at < len(values) else Segment("", PLAIN)

    return value
