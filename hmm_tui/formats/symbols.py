"""A sequence a line: `slow slow fast`, `1.2, 3.4` or `ACGT`."""

import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from hmm_tui.formats.tables.cells import BETWEEN_CELLS, is_missing, is_number
from hmm_tui.formats.tables.columns import Notation, TextColumn
from hmm_tui.formats.tables.table import ANY_DIALECT, Dialect, Origin, Table
from hmm_tui.support.arrays import offsets_of
from hmm_tui.support.errors import InputError

_BASES = re.compile(r"[ACGTUN-]{12,}", re.IGNORECASE)
_SPACES = "\t\xa0\u202f\u3000"
_PIECE_CHARACTERS = 1 << 18
_GLANCE = 200
_LONGEST_WORD = 20
_SHORTEST_RUN = 8  # of a few letters, such as ACGTACGT or 01101001


def is_remark(line: str) -> bool:
    return line.isspace() or line.startswith(("# ", "```"))


def cells_of(line: str, symbols: Sequence[str] = ()) -> str:
    """The line's symbols as one piece. `symbols` are those of the model that will read it."""
    line = line.strip().replace("\u200b", "")
    if line[:1] + line[-1:] == "[]" and "[" not in symbols:  # A pasted list.
        line = line[1:-1].replace('"', "").replace("'", "").strip()
    if _is_letters(line, symbols):
        letters = line.replace(" ", "")
        has_lower_case = any(symbol.islower() for symbol in symbols)
        return (letters if has_lower_case else letters.upper()).replace("", BETWEEN_CELLS)[1:-1]
    for space in _SPACES:
        line = line.replace(space, " ")
    while "  " in line:
        line = line.replace("  ", " ")
    mark = _mark(line, symbols)
    if mark:
        line = line.replace(f" {mark}", mark).replace(f"{mark} ", mark).rstrip(mark)
        line = line.replace(mark, BETWEEN_CELLS)
        if any(" " in symbol for symbol in symbols):
            return line
    return line.replace(" ", BETWEEN_CELLS)


def locate_cells(line: str, symbols: Sequence[str] = ()) -> list[tuple[int, int]]:
    """Where each of `cells_of` starts and stops in the line."""
    spans, stop = [], 0
    plain = re.sub(f"[{_SPACES}]", " ", line)
    for cell in cells_of(line, symbols).split(BETWEEN_CELLS):
        found = re.compile(re.escape(cell).replace(r"\ ", " +"), re.IGNORECASE).search(plain, stop)
        start, stop = found.span() if found else (stop, stop + len(cell))
        spans.append((start, stop))
    return spans


def find_letters(head: list[str]) -> tuple[str, ...]:
    """The symbols of lines such as HHTHTTHH..., which would else be taken for a word each."""
    lines = [line for line in map(str.strip, head) if line]
    text = "".join(lines)
    if not (text.isalpha() or text.isdigit()):
        return ()
    longest, letters = max(map(len, lines)), tuple(sorted(set(text)))
    are_few = longest >= _SHORTEST_RUN and len(letters) <= (2 if text.isdigit() else 4)
    are_new = 2 * len(set(lines)) > len(lines)
    return letters if longest > _LONGEST_WORD or (are_few and are_new) else ()


def _is_letters(line: str, symbols: Sequence[str]) -> bool:
    """Whether each character is a symbol, as in `ACGT` or `HTTH`."""
    if not symbols:
        return _BASES.fullmatch(line[:_GLANCE]) is not None
    if any(len(symbol) != 1 for symbol in symbols) or "," in line or "\t" in line:
        return False
    words = line[:_GLANCE].split()
    if "".join(symbols).isdigit():  # `10` among other numbers is not 1 and 0.
        return len(words) == 1 and len(line) > 3 and line.isdigit()
    known = set("".join(symbols).upper())
    letters = "".join(words).upper()
    return (
        min(map(len, words[:2]), default=0) > 1
        and 2 * sum(map(known.__contains__, letters)) > len(letters)
    ) or (_BASES.fullmatch(letters) is not None and len(words) == 1)


def _mark(line: str, symbols: Sequence[str]) -> str:
    """What separates the symbols besides spaces. In `1,5 2,5` the commas don't."""
    if ";" in line and ";" not in symbols:
        return ";"
    if "," not in line or "," in symbols:
        return ""
    words = line[:_GLANCE].split()
    are_numbers = all(
        (is_number(word) or is_missing(word)) and "," not in (word[0], word[-1])
        for word in words[:20]
    )
    return "" if len(words) > 1 and are_numbers else ","


def read_symbols(
    lines: Iterable[str],
    name: str,
    symbols: Sequence[str] = (),
    first_line: int = 1,
    dialect: Dialect = ANY_DIALECT,
) -> Table:
    numbers, sequences = [], []
    for number, line in enumerate(lines, first_line):
        if not (is_remark(line) and line[0] not in symbols):
            numbers.append(number)
            sequences.append(cells_of(line, symbols))
    if not sequences:
        raise InputError(f"There is nothing to read in {name}.")
    offsets = offsets_of(cells.count(BETWEEN_CELLS) + 1 for cells in sequences)
    origin = Origin(name, np.array(numbers, dtype=np.int64), offsets[:-1])
    pieces = list(_pieces(BETWEEN_CELLS.join(sequences)))
    # The notation doesn't list the column: such a circle would keep a live stream's cells alive.
    column = TextColumn("symbol", pieces, origin, Notation("", dialect))
    return Table((column,), origin, offsets, has_header=False)


def _pieces(cells: str) -> Iterator[str]:
    start = 0
    while (end := cells.find(BETWEEN_CELLS, start + _PIECE_CHARACTERS)) >= 0:
        yield cells[start:end]
        start = end + 1
    yield cells[start:]
