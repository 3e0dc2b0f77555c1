"""Tells a table's header from the titles above it, and from the units and data below."""

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from hmm_tui.formats.tables.cells import NO_SYMBOL, UNIT, is_value, is_word, numeral
from hmm_tui.formats.tables.splitting import Row
from hmm_tui.formats.tables.table import name_key
from hmm_tui.formats.tables.times import is_time

_BRACKETS_OR_RULE = re.compile(r"[(\[].*[)\]]|:?[-=–—]+:?")
_UNIT = re.compile(
    rf"{UNIT}|1/\w+|[ymdhs]{{2,4}}([-/:. ][ymdhs]{{2,4}})+"
    r"|(milli)?seconds|minutes|hours|days|years?|degrees|met(er|re)s|counts?|units?|a\.u\.",
    re.IGNORECASE,
)
_NUMBER_AMONG_WORDS = re.compile(r"(?<![\w^/(\[])\d")
_PLAIN_NUMBER = re.compile(r"[0-9]+(\.[0-9]+)?")
_ROWS_BELOW = 30
_MOST_HEADER_ROWS = 5
_ENOUGH_ROWS = 5
_SHORTEST_AXIS = 3


class Top(NamedTuple):
    """Indexes of rows."""

    header: int | None
    first_data: int


def find_top(
    rows: list[Row], values: frozenset[int], columns: Sequence[str], symbols: Sequence[str]
) -> Top:
    """`values` are the columns of numbers, dates or times; `columns` and `symbols` a model's."""
    table = [row.cells for row in rows]
    if not table:
        return Top(None, 0)
    named = (at for at, cells in enumerate(table) if has_names(cells, columns))
    # Data could be taken for the names of columns that go by number.
    header = next(named, None) if any(map(is_word, columns)) else None
    if header is None and not values:
        header = _header_above_symbols(rows, symbols)
        return Top(None, 0) if header is None else Top(header, header + 1)
    if header is None:
        header, first_data = _top_above_values(rows, values)
        if header is None:
            return Top(None, first_data)
    first_data = header + 1
    may_have_units = values or not symbols
    while may_have_units and first_data < len(table) and _is_units(table[first_data], values):
        first_data += 1
    return Top(header, first_data)


def has_names(cells: Sequence[str], names: Sequence[str]) -> bool:
    return bool(names) and set(map(name_key, cells)).issuperset(map(name_key, names))


def join_headings(rows: list[list[str]]) -> list[str]:
    """One name for each column from several header rows, as in `nose x`.

    A row that says the same above every column, such as one ticker, is left out.
    """
    columns = [list(parts) for parts in zip(*rows, strict=True)]
    stacked = [parts for parts in columns if len(_drop_empty(parts)) > 1]
    telling = [at for at in range(len(rows)) if len({parts[at] for parts in stacked}) > 1] or [0]
    return [
        " ".join(_drop_empty([parts[at] for at in telling]) or _drop_empty(parts)).strip()
        for parts in columns
    ]


def stack_header(
    rows: list[Row], at: int, values: frozenset[int]
) -> tuple[range, list[str]] | None:
    """The rows and the names of a header of several rows, as pandas writes one, if `at` is in one.

    Either its names repeat, or a last row names the index and nothing else.
    """
    width = len(rows[at].cells)

    def is_header_row(index: int) -> bool:
        cells = rows[index].cells if 0 <= index < len(rows) - 1 else []
        is_free = len(cells) == width and not any(map(is_value, cells))
        return is_free and any(is_word(cells[column]) for column in values if column < width)

    def has_repeats(names: list[str]) -> bool:
        return len(set(_drop_empty(names))) < len(_drop_empty(names))

    first, stop = at, at + 1
    while is_header_row(stop) and stop - at < _MOST_HEADER_ROWS:
        stop += 1
    last = rows[stop - 1].cells
    names_index = stop > at + 1 and bool(last[0]) and not _drop_empty(last[width // 2 :])
    if not names_index and not has_repeats(rows[at].cells):
        return None
    if stop - at - names_index == 1 and has_repeats(rows[at].cells) and is_header_row(at - 1):
        first -= 1
    if stop - first == 1:
        return None
    levels = [row.cells for row in rows[first : stop - names_index]]
    if first < at:  # A merged cell is saved in its first column alone.
        levels[0] = list(accumulate(levels[0], _fill_from_left))
    index = last if names_index else []
    count = len(_drop_empty(index)) or int(levels[0].count(levels[0][0]) == 1)
    leading = index[:count] or join_headings([cells[:count] for cells in levels[::-1]])
    return range(first, stop), [*leading, *join_headings([cells[count:] for cells in levels])]


def header_in_comment(comment: Row, width: int) -> Row | None:
    """numpy writes its header as `# x,y`."""
    first, *rest = comment.cells
    cells = [first.lstrip("# "), *rest] if first.strip("# ") else rest
    are_names = all(is_word(cell) and ":" not in cell for cell in cells)
    is_header = first.startswith("#") and are_names and len(cells) == width > 1
    return comment._replace(cells=cells) if is_header else None


def _header_above_symbols(rows: list[Row], symbols: Sequence[str]) -> int | None:
    """In a table of symbols, the header's words are those that no later row repeats."""
    filled = [[cell.strip().casefold() for cell in _drop_empty(row.cells)] for row in rows]
    width = max(map(len, filled[len(filled) // 2 :]))

    def has_new_words(at: int) -> bool:
        seen = {cell for cells in filled[at + 1 :] for cell in cells}
        seen.update(map(str.casefold, symbols))
        new = [cell for cell in filled[at] if cell not in seen]
        # In a tall table a name may be a symbol too, as `umbrella` is beside `weather`.
        is_enough = len(new) >= len(filled[at]) / (2 if len(rows) > 2 * width else 1)
        return is_enough and any(map(is_word, new))

    at = next(at for at, cells in enumerate(filled) if 2 * len(cells) > width or not width)
    if not has_new_words(at):
        return None
    below = next((below for below in range(at + 1, len(rows) - 1) if filled[below]), None)
    if below is not None and has_new_words(below):
        is_set_apart = rows[below].start > rows[at].end and width == 1
        if is_set_apart or len(filled[below]) > len(filled[at]):
            return below
    return at


def _top_above_values(rows: list[Row], values: frozenset[int]) -> Top:
    """Goes down to the first row of data. A header has words where that row has numbers."""
    table = [row.cells for row in rows]
    later = table[len(table) // 2 :]
    width = len({column for cells in later for column, cell in enumerate(cells) if cell.strip()})
    header = None
    for at, cells in enumerate(table):
        below = table[at + 1 : at + _ROWS_BELOW]
        numbers, words = [], []
        for column in sorted(values.intersection(range(len(cells)))):
            cell = cells[column]
            if is_word(cell) or (header is None and _stands_out(cell, _cells_in(below, column))):
                words.append(cell)
            elif is_value(cell):
                numbers.append(cell)
        filled = len(_drop_empty(cells))
        is_wide = 2 * (filled + (not cells[0].strip())) > width
        could_be_setting = words or 2 * len(cells) <= width
        if numbers and filled > width and _has_names_below(below, values):
            header = None  # A wider table above, such as a station's details.
        elif header is not None:
            if not filled or _is_units(cells, values):
                continue
            if numbers or not words or not _is_better_header(rows[at], rows[header]):
                return Top(header, at)
            header = at
        elif words and not numbers:
            if is_wide:
                header = at
        elif numbers and _has_numbers_for_names(cells, numbers, len(words), below):
            if not _has_names_below(below, values):
                return Top(at, at + 1)
        elif could_be_setting and (not is_wide or _has_names_below(below, values)):
            continue  # A setting above the table, such as `Rate,50`.
        elif numbers or filled == width or width == 1:
            # Too few names are still names: the rows below will be refused as too long.
            above = table[at - 1] if at else []
            return Top(at - 1 if len(above) > 1 and all(map(is_word, above)) else None, at)
    return Top(header, 0)


def _is_better_header(row: Row, above: Row) -> bool:
    """Whether the words above were only a title. If not, these are faulty cells."""
    names, title = _drop_empty(row.cells), _drop_empty(above.cells)
    if len(set(names)) < len(names) or len(names) < len(title):
        return False
    if len(names) > 1:
        return True
    is_title = " " in title[0].strip() or row.start > above.end
    return is_title and not _NUMBER_AMONG_WORDS.search(names[0])


def _stands_out(cell: str, below: list[str]) -> bool:
    """Whether it is a name such as `10 Hz` or `Jan 2020`, above plain numbers."""
    if len(below) < _ENOUGH_ROWS or not (_has_unit(cell) or is_time(cell)):
        return False
    return not any(_has_unit(other) or is_time(other) or is_word(other) for other in below)


def _has_unit(cell: str) -> bool:
    return bool((found := numeral(cell)) and found.unit)


def _has_numbers_for_names(
    cells: list[str], numbers: list[str], words: int, below: list[list[str]]
) -> bool:
    """As in `time,450,500`, `country,1960,1961,1962`, or pandas' `0,1,2`."""
    is_tall = len(below) >= _ENOUGH_ROWS
    has_own_name = is_tall and any(
        not is_value(cell) and cell not in _cells_in(below, column)
        for column, cell in enumerate(cells)
        if column == 0 or is_word(cell)
    )
    is_axis = is_tall and _is_axis(cells) and 4 * sum(map(_is_axis, below)) < len(below)
    if is_axis and has_own_name:
        return True
    if not all(number.isascii() and number.isdigit() for number in numbers):
        return False
    wholes = [int(number) for number in numbers]
    if words:
        rises = all(before < after for before, after in pairwise(wholes))
        return words > len(wholes) or (rises and (len(wholes) > 1 or wholes[0] <= 1))
    counts_up = wholes[0] <= 1 and wholes == list(range(wholes[0], wholes[0] + len(wholes)))
    if not counts_up or not below:
        return False
    if cells[0] == "" and wholes[0] == 0 and (below[0][0] == "0" or has_own_name):
        return True
    decimals = (sum("." in cell or "," in cell for cell in row) for row in below)
    has_decimals = len(wholes) > 1 and len(below) > 2 and min(decimals) >= len(wholes)
    return has_decimals or (is_axis and len(wholes) > _SHORTEST_AXIS)


def _is_axis(cells: list[str]) -> bool:
    """Whether the row's numbers rise in even steps."""
    numbers = [float(cell) for cell in cells if _PLAIN_NUMBER.fullmatch(cell)]
    steps = {round(after - before, 6) for before, after in pairwise(numbers)}
    return len(numbers) >= _SHORTEST_AXIS and len(steps) == 1 and min(steps) > 0


def _cells_in(rows: list[list[str]], column: int) -> list[str]:
    return [cells[column] for cells in rows if column < len(cells)]


def _has_names_below(below: list[list[str]], values: frozenset[int]) -> bool:
    return any(
        len(cells) > max(values) and all(is_word(cells[column]) for column in values)
        for cells in below
    )


def _fill_from_left(left: str, cell: str) -> str:
    return cell.strip() or left


def _drop_empty(cells: list[str]) -> list[str]:
    return [cell for cell in cells if cell.strip()]


def _is_units(cells: list[str], values: frozenset[int]) -> bool:
    """Or a rule under the header. A column of words has no unit: there, `A` is a label."""
    filled = {column: cell.strip() for column, cell in enumerate(cells) if cell.strip()}
    if not filled or cells in (["-"], ["null"]) or not NO_SYMBOL.isdisjoint(filled.values()):
        return False
    return all(
        _BRACKETS_OR_RULE.fullmatch(cell)
        or ((column in values or not values) and _UNIT.fullmatch(cell))
        for column, cell in filled.items()
    )
