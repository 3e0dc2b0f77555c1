"""Finds what stands between a table's cells."""

import re
from collections import Counter
from collections.abc import Sequence

from hmm_tui.formats.tables.cells import is_value, is_word
from hmm_tui.formats.tables.headers import has_names
from hmm_tui.formats.tables.splitting import ONE_COLUMN, SPACES, WIDE_SPACES, is_remark, split_rows
from hmm_tui.formats.tables.times import is_time

# In order of preference, where two fit equally.
_MARKS = ("\t", ";", "|", ",")
_NOT_A_DECIMAL_COMMA = re.compile(r"(?<!\d),|,(?!\d)")
_THOUSANDS = re.compile(r"-?\d{1,3}(,\d{3})+(\.\d+)?")
_LINES_AT_EACH_END = 30
_REGULAR = 0.8


def find_separator(lines: list[str], name: str, columns: Sequence[str]) -> str:
    """The one that gives rows of one width, and cells that are numbers or times."""
    lines = [line for line in lines if line.strip().strip('"')]
    lines = [line for line in lines if not is_remark([line.strip().strip('"')], 0)] or lines
    if len(lines) > 2 * _LINES_AT_EACH_END:
        lines = lines[:_LINES_AT_EACH_END] + lines[-_LINES_AT_EACH_END:]
    text = "".join(lines)

    def split(separator: str) -> list[list[str]]:
        return [row.cells for row in split_rows(lines, separator, name)]

    splits = {mark: split(mark) for mark in _MARKS if mark in text}
    regular = {
        mark for mark, rows in splits.items() if _regularity(rows[len(rows) // 2 :]) >= _REGULAR
    }
    if regular == {","} and not _NOT_A_DECIMAL_COMMA.search(text):
        regular.clear()
    if not regular and (" " in text or "\t" in text):
        splits |= {spaces: split(spaces) for spaces in (WIDE_SPACES, SPACES)}
    fits = {separator: _fit(rows, separator) for separator, rows in splits.items()}
    best = max(fits, key=fits.__getitem__, default=ONE_COLUMN)
    if not fits.get(best) or (best in (",", SPACES) and _is_one_column(lines, best, columns)):
        return ONE_COLUMN
    return best


def usual_width(rows: list[list[str]]) -> int:
    """Later rows count for more, since titles come first."""
    votes: Counter[int] = Counter()
    for rank, cells in enumerate(rows, len(rows)):
        votes[len(cells)] += rank
    if len(rows) == 2 and len(rows[1]) == 1:  # A header, and a row that is cut short.
        return len(rows[0])
    return max(votes, key=votes.__getitem__, default=1)


def _regularity(rows: list[list[str]]) -> float:
    width = usual_width(rows)
    return sum(len(cells) == width for cells in rows) / len(rows) if width > 1 else 0


def _fit(rows: list[list[str]], separator: str) -> float:
    cells = [cell for row in rows[-5:] for cell in row[:50] if cell.strip()]
    value_share = sum(map(is_value, cells)) / max(len(cells), 1)
    if usual_width(rows) < 2 or (separator == SPACES and not value_share):
        return 0
    return _regularity(rows) + value_share


def _is_one_column(lines: list[str], separator: str, columns: Sequence[str]) -> bool:
    """Whether a line such as `1,5`, `1 234` or `12 kg` is one cell."""
    wholes = [line.strip() for line in lines]
    first = next((at for at, line in enumerate(wholes) if not is_word(line)), len(wholes))
    data = wholes[first:]
    if not data or 5 * sum(map(is_word, data)) > len(data):
        return False
    if any(line.count(",") > 1 and not _THOUSANDS.fullmatch(line) for line in data):
        return False
    if first == 0:
        has_decimals = any(re.search(r",0\d", line) for line in data)
        return any(map(is_time, data)) or (has_decimals and len(columns) < 2)
    above = wholes[first - 1]
    if not any(map(is_word, above.split())):
        return False
    if separator == SPACES and any(is_word(line.split()[-1]) for line in data if line):
        return True
    return separator not in above or has_names([above], columns)
