"""Rows of shares: posteriors, errors, and the shares of symbols."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from rich.cells import cell_len
from rich.segment import Segment

from hmm_tui.analysis.scored_input import DOUBTFUL_BELOW
from hmm_tui.support.arrays import Bools, Floats, Ints
from hmm_tui.support.phrasing import percent
from hmm_tui.views.colours import colour_of
from hmm_tui.views.plot.summary import CellSummary, CodeCounts, frames_in_cells
from hmm_tui.views.plot.track import DIM, PLAIN, Canvas, Drawing, Track
from hmm_tui.views.printable import printable

_HEIGHTS = " ▁▂▃▄▅▆▇"  # Not the full block, which would run into the row above.
_ERROR_MARKS = " ·xX"
_ERROR_COLOUR, _DOUBT_COLOUR = "#ff7a66", "#ffd166"
_PERCENT_WIDTH = len(">99.9%")
_MOST_SYMBOLS = 24


def _bars(shares: Floats, must_show: Bools) -> str:
    heights = np.maximum(np.round(shares * (len(_HEIGHTS) - 1)), must_show).astype(int)
    return "".join(_HEIGHTS[height] for height in heights.tolist())


class PosteriorTrack(Track):
    """Each state's mean posterior; with too few rows, those of the states most in view."""

    value_width = _PERCENT_WIDTH

    def __init__(self, posteriors: Floats, states: Sequence[str]) -> None:
        self._names = [f"P({printable(state)})" for state in states]
        self._colours = [colour_of(state, states) for state in states]
        self.name, self.most_rows = max(self._names, key=cell_len), len(states)
        self._sums, self._peaks = (
            CellSummary(np.add, posteriors),
            CellSummary(np.maximum, posteriors),
        )

    def draw(self, canvas: Canvas, rows: int) -> Drawing:
        means = self._sums.by_cell(canvas.view).T / frames_in_cells(canvas.view)
        was_in_play = self._peaks.by_cell(canvas.view).T > 1 - DOUBTFUL_BELOW
        states = sorted(np.argsort(-means.sum(axis=1), kind="stable")[:rows].tolist())
        drawn = [
            [Segment(_bars(means[state], was_in_play[state]), canvas.ink.pen(self._colours[state]))]
            for state in states
        ]
        names = [self._names[state] for state in states]
        return Drawing(drawn, partial(self._values, states), names=names)

    def _values(self, states: list[int], frame: int) -> list[Segment]:
        posteriors = self._sums.values[frame, states].tolist()
        return [
            Segment(percent(posterior), DIM if posterior < 0.01 else PLAIN)
            for posterior in posteriors
        ]


class DoubtTrack(Track):
    """The posterior of all the states but the decoded one."""

    name, value_width = "doubt", _PERCENT_WIDTH

    def __init__(self, confidence: Floats) -> None:
        self._sums = CellSummary(np.add, np.maximum(1 - confidence, 0))
        self._doubtful = CellSummary(np.add, confidence < DOUBTFUL_BELOW)

    def draw(self, canvas: Canvas, rows: int) -> Drawing:
        view = canvas.view
        means = self._sums.by_cell(view) / frames_in_cells(view)
        bars = _bars(means, self._doubtful.by_cell(view) > 0)
        return Drawing([[Segment(bars, canvas.ink.pen(_DOUBT_COLOUR))]], self._values)

    def _values(self, frame: int) -> list[Segment]:
        return [Segment(percent(max(float(self._sums.values[frame]), 1e-9)), PLAIN)]


class ErrorTrack(Track):
    """Whether a few, some or most of a cell's frames have a state that is not their label."""

    name, value_width = "errors", len("wrong")

    def __init__(self, is_wrong: Bools) -> None:
        self._wrong = CellSummary(np.add, is_wrong)

    def draw(self, canvas: Canvas, rows: int) -> Drawing:
        wrong = self._wrong.by_cell(canvas.view)
        grades = np.searchsorted([0, 0.1, 0.5], wrong / frames_in_cells(canvas.view))
        marks = "".join(_ERROR_MARKS[grade] for grade in grades.tolist())
        return Drawing([[Segment(marks, canvas.ink.pen(_ERROR_COLOUR))]], self._values)

    def _values(self, frame: int) -> list[Segment]:
        return [Segment("wrong" if self._wrong.values[frame] else "", PLAIN)]


class SymbolShares(Track):
    """A row for each of the commonest symbols, in the order given, and one for gaps."""

    def __init__(self, codes: Ints, symbols: Sequence[str]) -> None:
        totals = np.bincount(codes[codes >= 0], minlength=len(symbols))
        kept = np.argsort(-totals, kind="stable")[: min(_MOST_SYMBOLS, np.count_nonzero(totals))]
        rank = np.full(len(symbols) + 1, len(kept))
        rank[kept], rank[-1] = np.arange(len(kept)), -1
        self._counts = CodeCounts(rank[codes], len(kept) + 1)
        self._kept, self._symbols = kept.tolist(), symbols
        self._has_gaps, self._kinds = bool((codes < 0).any()), int(np.count_nonzero(totals))
        self.readable_rows = self.most_rows = min(self._kinds, len(kept) + 1) + self._has_gaps
        self.name = max(self._rows(self.most_rows), key=lambda row: cell_len(row[0]))[0]

    def draw(self, canvas: Canvas, rows: int) -> Drawing:
        counts, sizes = self._counts.by_cell(canvas.view), frames_in_cells(canvas.view)
        names, drawn = [], []
        for name, columns in self._rows(rows):
            found = counts[:, columns].sum(axis=1)
            names.append(name)
            drawn.append([Segment(_bars(found / sizes, found > 0), PLAIN)])
        return Drawing(drawn, lambda frame: (), names=names)

    def _rows(self, rows: int) -> list[tuple[str, list[int]]]:
        """Each row's name, and the columns of the counts that it adds up."""
        room = rows - (self._has_gaps and rows > min(self._kinds, 2))
        shown = self._kinds if self._kinds <= min(room, len(self._kept)) else room - 1
        ranks = sorted(range(shown), key=self._kept.__getitem__)
        found = [(printable(self._symbols[self._kept[rank]]), [rank]) for rank in ranks]
        if shown < self._kinds:
            found.append(("others", list(range(shown, len(self._kept) + 1))))
        return [*found, ("gaps", [-1])][:rows]
