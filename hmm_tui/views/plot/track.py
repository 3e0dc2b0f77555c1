"""What the plot asks of a track, and the colours that tracks draw in."""

import colorsys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from rich.color import Color
from rich.segment import Segment
from rich.style import Style

from hmm_tui.views.plot.viewport import Viewport

PLAIN, DIM = Style(), Style(dim=True)
Row = list[Segment]


class Ink(NamedTuple):
    is_dark: bool = True  # the background
    has_colour: bool = True

    def pen(self, colour: str) -> Style:
        """For thin lines in a label's colour, which is pale."""
        return _pen(colour, self.is_dark) if self.has_colour else PLAIN


class Drawing(NamedTuple):
    rows: list[Row]
    values: Callable[[int], Sequence[Segment]]  # for the cursor's frame: one, or one for each row
    scale: tuple[str, str] | None = None  # the values at the bottom and the top
    names: Sequence[str] = ()  # one for each row, in place of the track's


class Canvas(NamedTuple):
    view: Viewport
    ink: Ink
    pens: Sequence[Style]  # for each cell, that of its state


class Track(ABC):
    name: str
    readable_rows = most_rows = 1  # enough to be read, and all that it can use
    value_width = scale_width = 0

    @abstractmethod
    def draw(self, canvas: Canvas, rows: int) -> Drawing: ...


def rows_of(lines: Iterable[str], styles: Iterable[Style]) -> Iterator[Row]:
    """With a style for each column. Blanks join the run before, as each segment takes time."""
    runs, stop = [], 0
    for style, run in groupby(styles):
        runs.append((stop, stop := stop + len(list(run)), style))
    for line in lines:
        row, start, pen = [], 0, runs[0][2]
        for first, stop, style in runs[1:]:
            if pen.underline or not line[first:stop].isspace():
                row.append(Segment(line[start:first], pen))
                start, pen = first, style
        yield [*row, Segment(line[start:], pen)]


@lru_cache(maxsize=2048)
def _pen(colour: str, is_dark: bool) -> Style:
    if is_dark:
        return Style(color=colour)
    hue, _, saturation = colorsys.rgb_to_hls(*Color.parse(colour).get_truecolor().normalized)
    deep = colorsys.hls_to_rgb(hue, 0.38, min(saturation, 0.8))
    return Style(color=Color.from_rgb(*(255 * channel for channel in deep)))
