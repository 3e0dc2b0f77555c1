"""The observations themselves: curves of numbers, the share of G and C, and symbols spelt out."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby

import numpy as np
from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style

from hmm_tui.support.arrays import Bools, Floats, Ints
from hmm_tui.support.phrasing import figure
from hmm_tui.views.chart import DOTS_ACROSS, curve, range_labels
from hmm_tui.views.plot.summary import CellSummary, frames_in_cells
from hmm_tui.views.plot.track import DIM, PLAIN, Canvas, Drawing, Row, Track, rows_of
from hmm_tui.views.plot.viewport import Viewport
from hmm_tui.views.printable import printable

_GAP = "░"
_UNDERLINE = Style(underline=True)
_NARROWEST_WINDOW = 50  # bases


class _CurveTrack(Track):
    """Scaled to what is in view. A cell of gaps is shaded, and one with some is marked below."""

    readable_rows, most_rows = 2, 1000

    def __init__(self, name: str, is_gap: Bools) -> None:
        self.name, self._gaps = printable(name), CellSummary(np.add, is_gap)

    def _rows(self, canvas: Canvas, rows: int, low: Floats, high: Floats) -> list[Row]:
        gaps = self._gaps.by_cell(canvas.view)
        lines = [list(line) for line in curve(low, high, *_range(low, high), rows)]
        upper, lowest = list(canvas.pens), list(canvas.pens)
        is_empty = (gaps == frames_in_cells(canvas.view)).tolist()
        for cell in np.flatnonzero(gaps).tolist():
            if is_empty[cell]:
                upper[cell] = lowest[cell] = DIM
                for line in lines:
                    line[cell] = _GAP
            elif lines[-1][cell] == " ":
                lines[-1][cell], lowest[cell] = _GAP, DIM
            else:
                lowest[cell] += _UNDERLINE
        *above, last = map("".join, lines)
        return [*rows_of(above, upper), *rows_of([last], lowest)]


def _range(low: Floats, high: Floats) -> tuple[float, float]:
    return float(np.fmin.reduce(low)), float(np.fmax.reduce(high))


class ChannelTrack(_CurveTrack):
    def __init__(self, name: str, observations: Floats) -> None:
        super().__init__(name, np.isnan(observations))
        self._lows, self._highs = (
            CellSummary(np.fmin, observations),
            CellSummary(np.fmax, observations),
        )
        bottom, top = _range(observations, observations)
        some = (bottom, top, *observations[:: len(observations) // 200 + 1].tolist())
        self.value_width = max(len("gap"), *(len(figure(value)) for value in some))
        self.scale_width = 0 if np.isnan(top) else len("…".join(range_labels(bottom, top))) + 1

    def draw(self, canvas: Canvas, rows: int) -> Drawing:
        view = canvas.view
        low, high = self._lows.by_dot(view), self._highs.by_dot(view)
        bottom, top = _range(low, high)
        if view.frames_a_cell < DOTS_ACROSS:
            low = high = self._interpolate(view, low)
        scale = None if np.isnan(top) else range_labels(bottom, top)
        return Drawing(self._rows(canvas, rows, low, high), self._values, scale)

    def _values(self, frame: int) -> list[Segment]:
        value = float(self._lows.values[frame])
        return [Segment("gap", DIM) if np.isnan(value) else Segment(figure(value), PLAIN)]

    def _interpolate(self, view: Viewport, steps: Floats) -> Floats:
        """Straight lines between the frames, where each has several dots, and its own at one."""
        frames = view.dots[:-1]
        firsts = np.flatnonzero(np.diff(frames, prepend=-1))
        middles = (firsts + np.append(firsts[1:], len(frames)) - 1) // 2
        line = np.interp(np.arange(len(frames)), middles, steps[middles])
        return np.where(np.isnan(line), steps, line)


class GcShare(_CurveTrack):
    """In a window of two cells, or of a few dozen bases if that is more."""

    value_width, scale_width = len("100%"), len("per 10,000")

    def __init__(self, is_gc: Bools, is_gap: Bools) -> None:
        super().__init__("GC share", is_gap)
        self._gc, self._known = (np.append(0, mask.cumsum()) for mask in (is_gc, ~is_gap))

    def draw(self, canvas: Canvas, rows: int) -> Drawing:
        view = canvas.view
        narrowest = min(_NARROWEST_WINDOW, max(view.frames // 10, 5))
        window = max(round(2 * view.frames_a_cell), narrowest)
        shares = self._shares((view.dots[:-1] + view.dots[1:] - 1).clip(0) // 2, window)
        bottom, top = _range(shares, shares)
        scale = None if np.isnan(top) else (f"{bottom:.0%}", f"{top:.0%}")
        names = ["GC share", f"per {window:,}"] if rows > 3 else []
        values = partial(self._values, window)
        return Drawing(self._rows(canvas, rows, shares, shares), values, scale, names)

    def _values(self, window: int, frame: int) -> list[Segment]:
        share = float(self._shares(np.array([frame]), window)[0])
        return [Segment("gap" if np.isnan(share) else f"{share:.0%}", PLAIN)]

    def _shares(self, middles: Ints, window: int) -> Floats:
        frames = len(self._gc) - 1
        first = (middles - window // 2).clip(0, max(frames - window, 0))
        stop = np.minimum(first + window, frames)
        known = self._known[stop] - self._known[first]
        shares: Floats = (self._gc[stop] - self._gc[first]) / np.where(known > 0, known, np.nan)
        return shares


class SpellingTrack(Track):
    """Each frame's symbol, once a frame has a cell to itself."""

    def __init__(self, name: str, codes: Ints, symbols: Sequence[str]) -> None:
        self.name, self._codes, self._symbols = printable(name), codes, symbols
        self.value_width = max([3, *map(cell_len, symbols[:1000])])

    def draw(self, canvas: Canvas, rows: int) -> Drawing:
        view = canvas.view
        if view.frames_a_cell > 1:
            hint = "Zoom in to read them one by one.".center(view.cells)
            return Drawing([[Segment(set_cell_size(hint, view.cells), DIM)]], self._values)
        row, cell = [], 0
        for frame, run in groupby(view.edges[:-1].tolist()):
            width = len(list(run))
            name = self._symbol_at(frame, _GAP)
            name = set_cell_size(name, min(cell_len(name), max(width - 1, 1)))
            text = set_cell_size(" " * ((width - cell_len(name)) // 2) + name, width)
            row.append(Segment(text, canvas.pens[cell]))
            cell += width
        return Drawing([row], self._values)

    def _values(self, frame: int) -> list[Segment]:
        return [Segment(self._symbol_at(frame, "gap"), PLAIN)]

    def _symbol_at(self, frame: int, gap: str) -> str:
        code = int(self._codes[frame])
        return gap if code < 0 else printable(self._symbols[code])
