"""Tables of figures that stay whole at any width."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions
from rich.table import Table
from rich.text import Text

from hmm_tui.views.printable import printable

Cell = Text | str

_GUTTER = 2


def grid(*headings: Cell, names: int = 1) -> Table:
    """The first `names` columns are set to the left, and the figures after them to the right."""
    table = Table(box=None, pad_edge=False, header_style="dim")
    for index, title in enumerate(headings):
        table.add_column(safe(title), justify="left" if index < names else "right", overflow="fold")
    return table


def safe(cell: Cell) -> Text:
    return cell if isinstance(cell, Text) else Text(printable(cell))


@dataclass(frozen=True)
class WideGrid:
    """Columns that don't fit go on in another block, which repeats the first column."""

    headings: Sequence[Cell]
    rows: Sequence[Sequence[Cell]]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Table | Text]:
        lines = [list(map(safe, line)) for line in (self.headings, *self.rows)]
        widths = [max(cell.cell_len for cell in cells) for cells in zip(*lines, strict=True)]
        blocks: list[list[int]] = [[0]]
        for column in range(1, len(widths)):
            used = sum(widths[at] + _GUTTER for at in blocks[-1])
            if len(blocks[-1]) > 1 and used + widths[column] > options.max_width:
                blocks.append([0])
            blocks[-1].append(column)
        for block in blocks:
            if block is not blocks[0]:
                yield Text()
            table = grid(*(lines[0][column] for column in block))
            for line in lines[1:]:
                table.add_row(*(line[column] for column in block))
            yield table
