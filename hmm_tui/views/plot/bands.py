"""A row of labels in their colours, named in place."""

import string
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby, takewhile

import numpy as np
from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style

from hmm_tui.support.arrays import Ints
from hmm_tui.views.colours import chip_style, colour_of
from hmm_tui.views.plot.summary import CellSummary, CodeCounts
from hmm_tui.views.plot.track import DIM, PLAIN, Canvas, Drawing, Ink, Track
from hmm_tui.views.plot.viewport import Viewport
from hmm_tui.views.printable import printable

_SHARES = "▁▂▃▄"
_MIXED = "▒"
_CLEAR_SHARE = 0.75


class LabelTrack(Track):
    """A cell of several segments is split by height, so that even a short one stays visible.

    `labels` are the model's, which decide the colours; `names` may have more.
    """

    def __init__(self, name: str, codes: Ints, names: Sequence[str], labels: Sequence[str]) -> None:
        self.name, self._names = name, tuple(map(printable, names))
        self.value_width = max(map(cell_len, self._names), default=0)
        self._colours = [colour_of(each, labels) for each in names]
        self._styles = [*(chip_style(each, labels) for each in names), DIM]
        self._counts = CodeCounts(codes, len(names))
        self._starts = CellSummary(np.add, np.diff(codes, prepend=codes[0]) != 0)
        self._totals = np.bincount(codes % len(self._styles), minlength=len(self._styles))

    def draw(self, canvas: Canvas, rows: int) -> Drawing:
        counts = self._counts.by_cell(canvas.view)
        leaders, hidden = self._leaders(canvas.view, counts)
        rests = (1 - counts.max(axis=1) / counts.sum(axis=1)).tolist()
        row, cell = [], 0
        for (leader, other), run in groupby(zip(leaders.tolist(), hidden.tolist(), strict=True)):
            width = len(list(run))
            if other < 0:
                row.append(Segment(self._caption(leader, width, canvas.ink), self._styles[leader]))
            else:
                row.append(self._draw_mixed(rests[cell : cell + width], leader, other, canvas.ink))
            cell += width
        return Drawing([row], self._values)

    def _values(self, frame: int) -> list[Segment]:
        code = int(self._counts.codes[frame])
        return [Segment("none" if code < 0 else self._names[code], self._styles[code])]

    def pens(self, view: Viewport, ink: Ink) -> list[Style]:
        """The colour of each cell's label, unless the cell mixes several segments."""
        counts = self._counts.by_cell(view)
        pens = [*map(ink.pen, self._colours), PLAIN]
        is_clear = self._changes(view) <= 1
        is_clear |= counts.max(axis=1) >= _CLEAR_SHARE * counts.sum(axis=1)
        return [pens[code] for code in np.where(is_clear, counts.argmax(axis=1), -1).tolist()]

    def _changes(self, view: Viewport) -> Ints:
        inside: Ints = self._starts.by_cell(view) - self._starts.values[view.edges[:-1]]
        return inside

    def _leaders(self, view: Viewport, counts: Ints) -> tuple[Ints, Ints]:
        """Each cell's commonest label; and the label that showing only that would lose, or -1."""
        leaders = counts.argmax(axis=1)
        is_other = counts > 0
        is_other[np.arange(len(counts)), leaders] = False
        rarest = np.where(is_other, self._totals, np.inf).argmin(axis=1)
        codes, firsts = self._counts.codes, view.edges[:-1]
        # One change is only a boundary, if the lesser part goes on to lead the next cell.
        is_first = codes[firsts] % counts.shape[1] == rarest
        beside = np.clip(np.arange(len(counts)) + np.where(is_first, -1, 1), 0, len(counts) - 1)
        is_boundary = (self._changes(view) == 1) & (leaders[beside] == rarest)
        return leaders, np.where(is_other.any(axis=1) & ~is_boundary, rarest, -1)

    def _draw_mixed(self, rests: list[float], leader: int, other: int, ink: Ink) -> Segment:
        """`rests` are the shares of the cells that aren't the leader's."""
        if not ink.has_colour:
            return Segment(_MIXED * len(rests), self._styles[leader])
        marks = (_MIXED if rest > 0.5 else _SHARES[max(round(rest * 8), 1) - 1] for rest in rests)
        return Segment("".join(marks), _split(self._styles[other], self._styles[leader]))

    def _caption(self, code: int, width: int, ink: Ink) -> str:
        if code == len(self._names):
            return "·" * width
        name = self._names[code]
        if cell_len(name) > width - (not ink.has_colour):  # Without colour, only ▏ parts them.
            name = _short_names(self._names, max(width - 1 - (width > 3), 1))[code]
        return set_cell_size(("▏" if cell_len(name) < width else "") + name, width)


@lru_cache(maxsize=1024)
def _split(lower: Style, upper: Style) -> Style:
    return Style(color=lower.bgcolor, bgcolor=upper.bgcolor)


@lru_cache(maxsize=16)
def initials(names: tuple[str, ...]) -> list[str]:
    """A character of its own for each name, while they last: its first, where that is free."""
    stems = _stems(names)
    found, taken = [""] * len(names), set()
    for is_first_choice in (True, False):
        for index, stem in enumerate(stems):
            later = stem.replace("_", " ").split()[1:]
            others = "".join(word[0] for word in later) + stem[:1].swapcase()
            others += stem if not stem.isdigit() else ""
            choices = stem[:1] if is_first_choice else others + string.ascii_letters + string.digits
            free = (c for c in choices if c not in taken and c.isalnum() and cell_len(c) == 1)
            found[index] = found[index] or next(free, "")
            taken.add(found[index])
    return [initial or "*" for initial in found]


def _stems(names: tuple[str, ...]) -> list[str]:
    """Without the first words that all share, as "state 1" and "state 2" do."""
    alike = takewhile(lambda letters: len(set(letters)) == 1, zip(*names, strict=False))
    shared = len(names[0][: len(list(alike))].rstrip(string.digits))
    if not all(name[shared:].isdigit() for name in names):
        shared = len(names[0][:shared].rstrip(string.ascii_letters))
    return [name[shared:] or name for name in names] if len(names) > 1 else list(names)


@lru_cache(maxsize=256)
def _short_names(names: tuple[str, ...], width: int) -> list[str]:
    """Cut to the width where that still tells a name from the others; or else its initial."""
    cut = [set_cell_size(stem, width).rstrip() for stem in _stems(names)]
    return [
        short if width > 1 and cut.count(short) == 1 else initial
        for short, initial in zip(cut, initials(names), strict=True)
    ]
