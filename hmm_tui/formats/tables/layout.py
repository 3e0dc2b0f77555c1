"""Finds, from a table's first lines, its separator, its header and where its data start."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from hmm_tui.formats.tables.cells import from_spreadsheet_text, is_summary, is_value, is_word
from hmm_tui.formats.tables.headers import find_top, has_names, header_in_comment, stack_header
from hmm_tui.formats.tables.separators import find_separator, usual_width
from hmm_tui.formats.tables.splitting import Row, is_empty, is_remark, split_rows

_SEPARATOR_LINE = re.compile(r'"?sep=([,;\t|:])"?[,;\t]*\s*', re.IGNORECASE)
_VOTING_ROWS = 30


@dataclass(frozen=True)
class Layout:
    """Lines count from 0. `preamble` is the titles and units, and `body` the first data."""

    separator: str
    width: int
    preamble: list[Row]
    header: Row | None
    headings: tuple[str, ...]
    first_data_line: int
    value_columns: frozenset[int]
    body: list[list[str]]
    more_header: list[int]  # the lines, from 1, of the header's other rows

    @property
    def regularity(self) -> float:
        """The share of rows that are as wide as the table."""
        return sum(len(cells) == self.width for cells in self.body) / max(len(self.body), 1)

    def has_columns(self, names: Sequence[str]) -> bool:
        return has_names(self.headings, names)


def find_layout(
    lines: list[str], name: str, columns: Sequence[str] = (), symbols: Sequence[str] = ()
) -> Layout:
    """`columns` and `symbols` are those of a model, if one is going to read the table."""
    if stated := _SEPARATOR_LINE.fullmatch(lines[0]):
        separator, lines = stated[1], ["\n", *lines[1:]]
    else:
        separator = find_separator(lines, name, columns)
    filled = [row for row in split_rows(lines, separator, name) if not is_empty(row.cells)]
    width = usual_width([row.cells for row in filled if not is_remark(row.cells, 0)])
    rows = [row for row in filled if not is_remark(row.cells, width)]
    values = _value_columns(rows)
    at, first = find_top(rows, values, columns, symbols)
    stacked = stack_header(rows, at, values) if at is not None else None
    header_rows, names = stacked or (range(0), [])
    first = header_rows.stop if stacked else first
    body = [row.cells for row in rows[first:]]
    first_data_line = rows[first].start if body else filled[-1].end if filled else 0
    header = None if at is None else rows[at]
    if header is None and (above := [row for row in filled if row.start < first_data_line]):
        header = header_in_comment(above[-1], width)
    headings = tuple(map(_heading, names or header.cells)) if header else ()
    if headings and _has_unnamed_row_numbers(len(headings), body):
        headings = ("", *headings)
    preamble = [
        row for index, row in enumerate(rows[:first]) if index != at and index not in header_rows
    ]
    more_header = [rows[index].end for index in header_rows if index != at]
    width = len(headings) or width
    return Layout(
        separator, width, preamble, header, headings, first_data_line, values, body, more_header
    )


def _heading(cell: str) -> str:
    return from_spreadsheet_text(" ".join(cell.split()))


def _value_columns(rows: list[Row]) -> frozenset[int]:
    """The columns of numbers, dates or times."""
    votes: Counter[int] = Counter()
    rows = [row for row in rows if not is_summary(row.cells[0])] or rows
    later = rows[len(rows) // 2 :]
    for row in later[:: len(later) // _VOTING_ROWS + 1]:
        for column, cell in enumerate(row.cells):
            votes[column] += 2 * is_value(cell) - is_word(cell)
    return frozenset(column for column, vote in votes.items() if vote > 0)


def _has_unnamed_row_numbers(names: int, body: list[list[str]]) -> bool:
    """R and pandas print a number before each row, and no header cell above it."""
    if len(body) < 2 or any(len(cells) != names + 1 or not cells[-1] for cells in body):
        return False
    numbers = [cells[0] for cells in body]
    return any(numbers == [str(start + row) for row in range(len(body))] for start in (0, 1))
