"""A list under the Series page's plot. Only the rows in view are ever drawn."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text

from hmm_tui.views.columns import fit_to_width
from hmm_tui.views.pages.host import FramePlace
from hmm_tui.views.printable import printable

_NARROWEST_NAMES, _WIDEST_NAMES = 10, 48


class ListColumn(NamedTuple):
    title: str
    width: int
    cell: Callable[[int], str | Text]
    is_name: bool = False  # left-aligned


class SeriesList(NamedTuple):
    """`index_at` gives the row for the cursor's place, from that place and the present row.

    `go` gives the place for a row, from the row, the cursor's place and whether Enter was pressed.
    """

    title: str
    note: str
    rows: int
    columns: Sequence[ListColumn]
    index_at: Callable[[FramePlace, int], int] = lambda place, index: index
    go: Callable[[int, FramePlace, bool], FramePlace | None] = lambda index, place, is_chosen: None
    lead: str = ""  # in place of the columns' titles

    def heading(self, width: int) -> Text:
        return (
            Text(printable(self.lead))
            if self.lead
            else self._line(width, lambda column: column.title)
        )

    def row(self, index: int, width: int) -> Text:
        return self._line(width, lambda column: column.cell(index))

    def _line(self, room: int, content: Callable[[ListColumn], str | Text]) -> Text:
        """The first column shrinks for the next three. Any column that doesn't fit is left out."""
        widths = [max(column.width, cell_len(column.title)) for column in self.columns]
        widths[0] = min(widths[0], max(room - sum(widths[1:4]) - 6, _NARROWEST_NAMES))
        line = Text()
        for column, width in zip(self.columns, widths, strict=True):
            if line.cell_len + width > room and line:
                break
            cell = Text.assemble(content(column))
            if not column.is_name:
                cell.pad_left(max(width - cell.cell_len, 0))
            line.append_text(fit_to_width(cell, width)).append("  ")
        line.right_crop(2)
        return line


def name_width(names: Sequence[str]) -> int:
    return min(max(map(cell_len, names)), _WIDEST_NAMES)


def number_column(title: str, largest: int, number: Callable[[int], int]) -> ListColumn:
    return ListColumn(title, len(f"{largest:,}"), lambda row: f"{number(row):,}")
