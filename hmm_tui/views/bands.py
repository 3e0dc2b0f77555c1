"""Words or frames side by side, with rows of labels under them, wrapped into bands."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

from hmm_tui.analysis.decoding import Decoding
from hmm_tui.views.colours import chip_style
from hmm_tui.views.columns import shorten
from hmm_tui.views.printable import printable

DOUBTFUL, UNKNOWN, PINNED, DIFFERS = "?", "*", "●", "≠"
BOLD, DIM = Style(bold=True), Style(dim=True)

_WIDEST_CELL = 30
_UNDERLINED = Style(underline=True)


class Cell(NamedTuple):
    """One word or frame. Its `key` is the character at which it starts."""

    key: int
    rows: Sequence[Sequence[Segment]]


class PlacedCell(NamedTuple):
    cell: Cell
    left: int
    width: int


def token_row(decoding: Decoding, position: int) -> list[Segment]:
    token = shorten(printable(decoding.scored.token(position)), _WIDEST_CELL)
    return [Segment(token, _UNDERLINED if decoding.scored.is_unknown(position) else None)]


def label_row(label: str, labels: Sequence[str], marks: str = "") -> list[Segment]:
    return [Segment(printable(label), chip_style(label, labels)), Segment(marks, BOLD)]


def marks_of(decoding: Decoding, position: int) -> str:
    marks = {
        PINNED: position in decoding.pins,
        DOUBTFUL: decoding.is_doubtful(position),
        UNKNOWN: decoding.scored.is_unknown(position),
    }
    return "".join(mark for mark, applies in marks.items() if applies)


def wrap_cells(
    groups: Iterable[Sequence[Cell]], width: int, gap: int = 2
) -> Iterator[list[PlacedCell]]:
    """Each group starts a band. The selection's marks go in the gaps."""
    for group in groups:
        band: list[PlacedCell] = []
        left = 1
        for cell in group:
            size = gap + max(map(_length, cell.rows))
            if band and left + size > width:
                yield band
                band, left = [], 1
            band.append(PlacedCell(cell, left, size))
            left += size
        yield band


def band_line(band: Sequence[PlacedCell], row: int, selected: int, style: Style) -> list[Segment]:
    """`style` is that of the selected cell's first row."""
    line: list[Segment] = []
    used = 0
    for cell, left, _ in band:
        parts = cell.rows[row] if row < len(cell.rows) else ()
        if cell.key == selected and row == 0:
            marked = Segment.apply_style([Segment("▸"), *parts, Segment("◂")], post_style=style)
            parts, left = list(marked), left - 1
        line += [Segment(" " * (left - used)), *parts]
        used = left + _length(parts)
    return line


def _length(parts: Sequence[Segment]) -> int:
    return sum(cell_len(part.text) for part in parts)
