"""The tracks fitted to a height, between their names and their values at the cursor."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

from hmm_tui.views.columns import shorten
from hmm_tui.views.plot.bands import LabelTrack
from hmm_tui.views.plot.time_axis import TimeAxis
from hmm_tui.views.plot.track import DIM, PLAIN, Canvas, Drawing, Ink, Row, Track
from hmm_tui.views.plot.viewport import Viewport

_BOLD = Style(bold=True)
_ROWS_FOR_ALL_CURVES = 12  # Past this, the posteriors come before more channels.


@dataclass(frozen=True, eq=False)
class Tracks:
    """All that can be drawn of one sequence. `ranking` has the signals' indices, best first."""

    axis: TimeAxis
    signals: Sequence[Track] = ()
    ranking: Sequence[int] = ()
    spelling: Track | None = None
    states: LabelTrack | None = None
    truth: Track | None = None
    errors: Track | None = None
    alone: Track | None = None
    posteriors: Track | None = None
    doubt: Track | None = None
    annotations: Sequence[Track] = ()  # of one row each, above the states: words, genes, domains

    @property
    def most_rows(self) -> int:
        return sum(
            track.most_rows for track in (*self.signals, *self.strips, *_present(self.posteriors))
        )

    @property
    def strips(self) -> list[Track]:
        """The tracks of one row, from the top down."""
        decoded = self.states, self.truth, self.errors, self.alone, self.doubt
        return _present(self.spelling, *self.annotations, *decoded)


class PlotOptions(NamedTuple):
    signals: frozenset[int] | None = None  # by default, as many as fit
    posteriors: bool | None = None  # a row for each state; by default, if all fit


class Margins(NamedTuple):
    left: int
    cells: int
    right: int


class PlotLine(NamedTuple):
    label: Row
    plot: Row
    value: Callable[[int], Segment]


def fit_margins(tracks: Tracks, width: int) -> Margins:
    """The same at every zoom, so that nothing shifts."""
    every = [*tracks.signals, *tracks.strips, *_present(tracks.posteriors)]
    names = max([5, *(max(cell_len(track.name), track.scale_width) for track in every)])
    values = max([tracks.axis.value_width, *(track.value_width for track in every)])
    left, right = min(names, width // 6, 24) + 2, min(values, width // 7, 20) + 1
    return Margins(left, max(width - left - right, 1), right)


def fit_heights(tracks: Tracks, options: PlotOptions, height: int) -> dict[Track, int]:
    """The tracks that fit above the axis, from the top down."""
    chosen = [at for at in tracks.ranking if options.signals is None or at in options.signals]
    wanted = sum(tracks.signals[at].readable_rows for at in chosen)
    usable = sum(tracks.signals[at].most_rows for at in chosen)
    by_worth = (
        tracks.states,
        tracks.truth,
        tracks.errors,
        tracks.doubt,
        tracks.spelling,
        tracks.alone,
    )
    kept = _present(*tracks.annotations, *by_worth)[: max(height - 1 - min(wanted, 3), 1)]
    below = {track: 1 for track in tracks.strips if track in kept}
    room = height - 1 - len(below)
    if tracks.posteriors and tracks.doubt in kept and options.posteriors is not False:
        least = min(max(min(wanted, _ROWS_FOR_ALL_CURVES), 5), usable)
        least = min(wanted, max(height // 4, 2)) if options.posteriors else least
        rows = min(tracks.posteriors.most_rows, room + 1 - least)
        if options.posteriors or rows == tracks.posteriors.most_rows:
            below.popitem()
            below[tracks.posteriors], room = rows, room + 1 - rows
    if not chosen:
        return below
    most = room if options.signals else max(room // tracks.signals[0].readable_rows, 1)
    shown = [tracks.signals[at] for at in sorted(chosen[:most])] if room > 0 else []
    above = {
        track: min((room + at) // len(shown), track.most_rows)
        for at, track in zip(reversed(range(len(shown))), shown, strict=True)
    }
    return above | below


def draw_lines(
    tracks: Tracks, rows: dict[Track, int], view: Viewport, left: int, ink: Ink
) -> list[PlotLine]:
    pens = tracks.states.pens(view, ink) if tracks.states else [PLAIN] * view.cells
    canvas, found = Canvas(view, ink, pens), []
    for track, count in rows.items():
        drawing = track.draw(canvas, count)
        labels = _labels(track.name, drawing, left - 2)
        for row, (label, plot) in enumerate(zip(labels, drawing.rows, strict=True)):
            found.append(PlotLine(label, plot, _value_in(drawing, row)))
    name = [Segment(_align_right(tracks.axis.name, left - 2) + " └", DIM)]
    rule = [Segment(tracks.axis.rule(view), DIM)]
    return [*found, PlotLine(name, rule, lambda frame: Segment(tracks.axis.at(frame), _BOLD))]


def _align_right(name: str, width: int) -> str:
    name = shorten(name, width) if width else ""
    return " " * (width - cell_len(name)) + name


def _present(*tracks: Track | None) -> list[Track]:
    return [track for track in tracks if track]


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
            Segment(_align_right(text, width), style),
            Segment(f" {brackets.get(row, '│')}", DIM),
        ]


def _value_in(drawing: Drawing, row: int) -> Callable[[int], Segment]:
    def value(frame: int) -> Segment:
        values = drawing.values(frame)
        at = row - (len(drawing.rows) - len(values)) // 2
        return values[at] if 0 <= at < len(values) else Segment("", PLAIN)

    return value
