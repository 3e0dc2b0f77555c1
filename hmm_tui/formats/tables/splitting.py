"""Lines into cells."""

import csv
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hmm_tui.formats.tables.cells import BETWEEN_CELLS, SPREADSHEET_ERRORS
from hmm_tui.support.errors import InputError

ONE_COLUMN = ""
SPACES = " "
WIDE_SPACES = "  "  # Two or more, so that a cell may hold single ones.

_SPACED_CELL = {
    SPACES: re.compile(r'(?:"[^"\r\n]*")+|[^ \t\r\n]+'),
    WIDE_SPACES: re.compile(r'(?:"[^"\r\n]*")+|[^ \t\r\n]+(?: [^ \t\r\n]+)*'),
}
_LONE_SPACE = re.compile(r" (?<=[^ \t\n] )[^ \t\n]")
_END = "\0"


class Row(NamedTuple):
    """`start` and `end` index the lines that were split. A quoted cell may span several."""

    cells: list[str]
    start: int
    end: int


def _unify_separators(lines: list[str], separator: str) -> tuple[list[str], str]:
    """The lines with one character between their cells, and that character."""
    if separator not in _SPACED_CELL:
        return lines, separator or BETWEEN_CELLS
    find = _SPACED_CELL[separator].findall
    return ["\t".join(find(line)) + "\n" for line in lines], "\t"


def split_rows(lines: list[str], separator: str, name: str, first_line: int = 1) -> Iterator[Row]:
    """Stops short of a last row whose quote is still open."""
    lines, delimiter = _unify_separators(lines, separator)
    reader = csv.reader([*lines, _END], delimiter=delimiter, skipinitialspace=True)
    start = 0
    try:
        for cells in reader:
            if reader.line_num > len(lines):
                return
            is_spaces = cells == [""] and '"' not in lines[start]
            yield Row([] if is_spaces else cells, start, reader.line_num)
            start = reader.line_num
    except csv.Error:
        if '"' in lines[start]:
            raise unclosed_quote(name, first_line + start) from None
        raise InputError(
            f"{name}, line {first_line + start}: a cell has over {csv.field_size_limit():,} "
            "characters, the limit."
        ) from None


def unclosed_quote(name: str, line: int) -> InputError:
    return InputError(
        f"{name}, line {line}: a cell opens with a quote (\") and doesn't close it. "
        "Close the quote, or remove it."
    )


def split_plain(text: str, separator: str, width: int) -> list[str] | None:
    """A short cut for lines that all have `width` cells and no quotes: each column as one piece."""
    if not separator:
        return [text.replace("\n", BETWEEN_CELLS)]
    if separator == WIDE_SPACES and _LONE_SPACE.search(text):
        lines, separator = _unify_separators(text.split("\n"), separator)
        text = "".join(lines)[:-1]
    if separator in _SPACED_CELL:
        cells = filter(None, text.replace("\t", " ").replace("\n", " \n ").split(" "))
        text, separator = " ".join(cells).replace(" \n ", "\n"), " "
    data = np.frombuffer(bytearray(text + "\n", "utf-8"), np.uint8)
    is_line_end = data == ord("\n")
    ends = np.flatnonzero(is_line_end | (data == ord(separator)))
    rows = np.count_nonzero(is_line_end)
    if len(ends) != rows * width or not is_line_end[ends[width - 1 :: width]].all():
        return None
    data[ends] = ord(BETWEEN_CELLS)
    # The bytes are put in the order of their columns, so that no cell becomes a string.
    lengths = np.diff(ends, prepend=-1).reshape(rows, width).T.ravel()
    new_ends = np.cumsum(lengths)
    shifts = ends.reshape(rows, width).T.ravel() + 1 - new_ends
    moved = data.take(np.repeat(shifts, lengths) + np.arange(len(data))).tobytes()
    bounds = [0, *new_ends[rows - 1 :: rows].tolist()]
    return [moved[start : stop - 1].decode() for start, stop in pairwise(bounds)]


def with_line_feeds(text: str) -> str:
    """With a line feed at the end of every line, the last too."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text if text.endswith("\n") else text + "\n"


def without_needless_quotes(text: str, separator: str) -> str | None:
    """None if any quote matters. `text` starts and ends with a line feed."""
    if '"' not in text:
        return text
    if separator in _SPACED_CELL:
        return None
    parts, bounds = text.split('"'), {separator or "\n", "\n"}
    inside = "".join(parts[1::2])
    opening = sum(text.count(f'{bound}"') for bound in bounds)
    closing = sum(text.count(f'"{bound}') for bound in bounds)
    if any(bound in inside for bound in bounds) or "" in parts[::2]:
        return None
    return "".join(parts) if 2 * opening == 2 * closing == len(parts) - 1 else None


def is_empty(cells: list[str]) -> bool:
    """A lone `""` is how a gap is written in a table of one column, and isn't an empty row."""
    return not "".join(cells).strip() and cells != [""]


def is_remark(cells: list[str], width: int) -> bool:
    """A comment or a code fence. `#N/A` and `#1` can start a row that has `width` cells."""
    first = cells[0]
    if first.startswith(("# ", "##", "```")):
        return True
    return (
        first.startswith("#") and len(cells) != width and not first.startswith(SPREADSHEET_ERRORS)
    )
