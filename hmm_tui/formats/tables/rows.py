"""Takes a table's text block by block, and gives the cells of its rows of data."""

import re
from array import array
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from hmm_tui.formats.tables.cells import BETWEEN_CELLS, is_note, is_summary, is_word
from hmm_tui.formats.tables.layout import Layout
from hmm_tui.formats.tables.splitting import (
    Row,
    is_empty,
    is_remark,
    split_plain,
    split_rows,
    unclosed_quote,
    with_line_feeds,
    without_needless_quotes,
)
from hmm_tui.formats.text_source import split_lines
from hmm_tui.support.arrays import Ints
from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import MAX_CELL_CHARACTERS
from hmm_tui.support.phrasing import format_count
from hmm_tui.support.quoting import quoted


class RowBatch(NamedTuple):
    """A piece for each column, and the line on which each row starts."""

    pieces: list[str]
    lines: Ints


class RowReader:
    """Leaves out empty rows, comments, notes, subtotals, and the header where it comes again."""

    def __init__(self, layout: Layout, name: str) -> None:
        self.first_empty_row: int | None = None
        self.summary_rows: list[int] = []
        # For each row that spans lines or isn't as wide as the table, three numbers: its first
        # line, its last, and how many cells it has too many.
        self.odd_rows = array("q")
        self._layout = layout
        self._name = name
        # Some loggers end every row, but not the header, with a separator.
        self._padding = max(min(map(len, layout.body), default=0) - layout.width, 0)
        self._header = _unmistakable_header(layout)
        # A word can't be data where the other rows have a date or a number.
        self._may_have_summaries = layout.width > 1 and 0 in layout.value_columns
        odd_start = r"[#`]|[^\W\d]" if self._may_have_summaries else "[#`]"
        blank = rf"[\s{re.escape(layout.separator)}]*?\n"
        self._odd_line = re.compile(rf"\n(?![-\d])(?: *(?:{odd_start})|{blank})")

    def batches(self, blocks: Iterable[str]) -> Iterator[RowBatch]:
        line, held = 1, ""
        to_skip = self._layout.first_data_line
        for block in blocks:
            text, held = held + block, ""
            if to_skip:
                lines = split_lines(text)
                skipped = min(to_skip, len(lines))
                text, line, to_skip = "".join(lines[skipped:]), line + skipped, to_skip - skipped
            if not text:
                continue
            if pieces := self._plain_pieces(text):
                count = pieces[0].count(BETWEEN_CELLS) + 1
                numbers = np.arange(line, line + count)
                if self._padding:
                    odd_rows = np.column_stack([numbers, numbers, np.full(count, self._padding)])
                    self.odd_rows.frombytes(odd_rows.tobytes())
                yield RowBatch(pieces, numbers)
                line += count
                continue
            lines = split_lines(text)
            rows = list(split_rows(lines, self._layout.separator, self._name, line))
            kept = [row for row in rows if self._keep(row, lines, line)]
            if kept:
                columns = zip(*(row.cells for row in kept), strict=True)
                starts = np.array([row.start for row in kept], dtype=np.int64)
                yield RowBatch([BETWEEN_CELLS.join(cells) for cells in columns], starts + line)
            done = rows[-1].end if rows else 0
            line, held = line + done, "".join(lines[done:])
        if held:
            raise unclosed_quote(self._name, line)

    def _plain_pieces(self, text: str) -> list[str] | None:
        """None if any line may need a closer look."""
        layout, half = self._layout, MAX_CELL_CHARACTERS // 2
        if any(text.find("\n", at, at + half) < 0 for at in range(0, len(text) - half, half)):
            return None
        plain = without_needless_quotes("\n" + with_line_feeds(text), layout.separator)
        if plain is None or self._odd_line.search(plain):
            return None
        pieces = split_plain(plain[1:-1], layout.separator, layout.width + self._padding)
        if not pieces or any(piece.strip(BETWEEN_CELLS) for piece in pieces[layout.width :]):
            return None
        if self._header and all(map(str.__contains__, pieces, self._header)):
            return None
        return pieces[: layout.width]

    def _keep(self, row: Row, lines: list[str], first_line: int) -> bool:
        """Also brings a row that is kept to the table's width."""
        cells, layout, line = row.cells, self._layout, first_line + row.start
        if is_empty(cells):
            self.first_empty_row = self.first_empty_row or line
            return False
        if (len(cells) == 1 < layout.width and not cells[0]) or is_remark(cells, layout.width):
            return False
        if len(cells) >= min(2, layout.width) and cells == self._header[: len(cells)]:
            return False
        if self._may_have_summaries and cells[0][:1].isalpha() and _is_total_or_note(cells):
            self.summary_rows.append(line)
            return False
        if row.end - row.start > 1:
            self._check_line_breaks(lines[row.start : row.end], cells, line)
        if row.end - row.start > 1 or len(cells) != layout.width:
            self.odd_rows.extend((line, first_line + row.end - 1, len(cells) - layout.width))
            self._check_width(cells, line)
            cells[:] = (cells + [""] * layout.width)[: layout.width]
        return True

    def _check_line_breaks(self, lines: list[str], cells: list[str], line: int) -> None:
        """Two stray quotes, such as ditto marks, would make one cell of the rows between them."""
        separator, width = self._layout.separator, self._layout.width
        if separator and any(text.count(separator) != width - 1 for text in lines):
            return
        after_ditto = ("\r", "\n", separator or "\n")
        if len(lines) > 2 or any(cell.startswith(after_ditto) for cell in cells):
            raise unclosed_quote(self._name, line)

    def _check_width(self, cells: list[str], line: int) -> None:
        layout = self._layout
        if len(cells) > layout.width:
            if not "".join(cells[layout.width :]).strip():
                return
            advice = f"Put quotes around a cell that holds {quoted(layout.separator)}."
        else:
            # Spreadsheets and editors drop empty cells from a row's end. A lost number is a fault,
            # since nothing says which one it was.
            lost = layout.value_columns.intersection(range(len(cells), layout.width))
            is_aligned = layout.separator.startswith(" ")
            if _is_total_or_note(cells) or not (lost or is_aligned):
                return
            advice = "Write NA for a missing value."
        raise InputError(
            f"{self._name}, line {line}: this row has {format_count(len(cells), 'cell')}, "
            f"and the table has {format_count(layout.width, 'column')}. {advice}"
        )


def _is_total_or_note(cells: list[str]) -> bool:
    return is_summary(cells[0]) or is_note(cells)


def _unmistakable_header(layout: Layout) -> list[str]:
    """The header's cells, or none if a row of data could be the same."""
    names = layout.header.cells if layout.header else []
    others = [cells for cells in layout.body if cells != names]
    has_own_word = any(
        is_word(name) and not any(cells[column : column + 1] == [name] for cells in others)
        for column, name in enumerate(names)
    )
    return names if has_own_word and (layout.width > 1 or layout.value_columns) else []
