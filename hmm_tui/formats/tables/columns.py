"""Columns that keep their cells as text, and parse them when they are asked for."""

import re
import unicodedata
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, count, islice

import numpy as np

from hmm_tui.formats.tables import times
from hmm_tui.formats.tables.cells import (
    BETWEEN_CELLS,
    FLAGS,
    NO_SYMBOL,
    SCALES,
    from_spreadsheet_text,
    is_missing,
    is_number,
    numeral,
)
from hmm_tui.formats.tables.numbers import (
    OTHER_MARK,
    CellError,
    NumberParser,
    has_hundreds,
    looks_like_thousands,
    proven_decimal_mark,
)
from hmm_tui.formats.tables.splitting import ONE_COLUMN
from hmm_tui.formats.tables.table import (
    ANY_DIALECT,
    MISSING,
    Codes,
    Column,
    ColumnKind,
    Dialect,
    Origin,
    kind_of_numbers,
)
from hmm_tui.support.arrays import Floats
from hmm_tui.support.errors import AmbiguousInputError, InputError, Meaning
from hmm_tui.support.labels import label_key
from hmm_tui.support.quoting import quoted

_SAMPLE_PIECES = 4
_SAMPLE_CELLS = 40
_FEWEST_SYMBOLS = 8
_DOTTED_TIME = re.compile(r"([01]?\d|2[0-3])\.([0-5]\d)\.([0-5]\d)")
# Not 1.000, which may be a thousand.
_WHOLE_WITH_DECIMALS = re.compile(r"-?\d{1,15}([.,](0{1,2}|0{4,})|(\.\d+)?[eE][-+]\d\d)")


@dataclass
class Notation:
    """What the columns of one file share: the evidence for its decimal mark."""

    separator: str
    dialect: Dialect = ANY_DIALECT
    columns: list["TextColumn"] = field(default_factory=list)
    proven_mark: str | None = None

    @property
    def usual_mark(self) -> str:
        return "," if self.separator == ";" else "."

    @property
    def stated_mark(self) -> str | None:
        return {"point": ".", "comma": ","}.get(self.dialect.decimal)

    def mark_of_neighbours(self) -> str | None:
        self.proven_mark = self.stated_mark or self.proven_mark
        if self.proven_mark is None:
            marks = (column.proven_mark for column in self.columns if column.holds_numbers)
            self.proven_mark = next(filter(None, marks), None)
        return self.proven_mark


class TextColumn(Column):
    """Each of `pieces` is many cells in one string, which takes a tenth of a list's memory."""

    def __init__(self, name: str, pieces: list[str], origin: Origin, notation: Notation) -> None:
        self.name = name
        self._pieces = pieces
        self._origin = origin
        self._notation = notation
        self._last_split: tuple[int, list[str]] = (-1, [])

    @cached_property
    def kind(self) -> ColumnKind:
        if not self._sample:
            return ColumnKind.EMPTY
        if self._has_dotted_times:
            return ColumnKind.DURATIONS
        if 2 * sum(map(times.is_time, self._sample)) > len(self._sample):
            is_dated = 2 * sum(map(times.is_date, self._sample)) > len(self._sample)
            return ColumnKind.DATES if is_dated else ColumnKind.DURATIONS
        if not self.holds_numbers:
            return ColumnKind.FLAGS if self._truths else ColumnKind.SYMBOLS
        try:
            return kind_of_numbers(self._numbers)
        except InputError:  # It is raised again if the column is used.
            return ColumnKind.NUMBERS

    @cached_property
    def holds_numbers(self) -> bool:
        """A few words among numbers are faults in it, and don't make it a column of symbols."""
        numbers = [cell for cell in self._sample if is_number(cell) and not times.is_time(cell)]
        units = {found.unit for found in map(numeral, numbers) if found}
        are_letters = all(len(unit) == 1 and unit.isupper() for unit in units)
        if len(units) > 1 and are_letters and not units <= SCALES.keys():  # Seats: 1A, 2C.
            return False
        words = set(self._sample).difference(numbers)
        is_wordy = 5 * (len(self._sample) - len(numbers)) >= len(self._sample) >= _FEWEST_SYMBOLS
        if is_wordy and len(set(numbers)) <= min(2 * len(words), 5):  # As in +, 0 and -.
            return False
        return 2 * len(numbers) >= len(self._sample) > 0 or len(set(numbers)) > 3 * len(words)

    @cached_property
    def proven_mark(self) -> str | None:
        return proven_decimal_mark(self._pieces)

    def numbers(self) -> Floats:
        if self.kind in (ColumnKind.DATES, ColumnKind.DURATIONS):
            return self._seconds
        if self.kind is ColumnKind.FLAGS:
            return np.array([*self._truths, np.nan])[self._codes.codes]
        return self._numbers

    def codes(self) -> Codes:
        return self._codes

    def text(self, row: int) -> str:
        piece = bisect_right(self._starts, row) - 1
        last, cells = self._last_split  # Callers mostly ask for neighbouring rows.
        if piece != last:
            cells = self._pieces[piece].split(BETWEEN_CELLS)
            self._last_split = piece, cells
        return cells[row - self._starts[piece]].strip()

    @cached_property
    def _truths(self) -> list[bool]:
        """What each symbol says, if they all say true or false."""
        for pair in FLAGS:
            if all(cell.strip().casefold() in pair for cell in self._sample):
                words = [symbol.casefold() for symbol in self._codes.symbols]
                # A column of only F, or only N, is more likely to be a code.
                if set(words) == set(pair) or (set(words) < set(pair) and len(pair[0]) > 1):
                    return [word == pair[1] for word in words]
        return []

    @cached_property
    def _has_dotted_times(self) -> bool:
        """18.30.00 has the shape of a date, but 30 is no month, and 18.05.45 is no likely day."""
        found = [match for cell in self._sample if (match := _DOTTED_TIME.fullmatch(cell.strip()))]
        is_most = 2 * len(found) > len(self._sample)
        return is_most and any(not 1 <= int(each[2]) <= 12 or int(each[3]) > 39 for each in found)

    @cached_property
    def _seconds(self) -> Floats:
        pieces = self._pieces
        if self._has_dotted_times:
            pieces = [piece.replace(".", ":") for piece in pieces]
        fields = times.read_fields(pieces, self._starts)
        for row in np.flatnonzero(np.isnan(fields["is_time"])).tolist():
            if not is_missing(self.text(row)):
                raise InputError(
                    f"{self._describe(row)} isn't a date or a time, as the others are. Correct it, "
                    "or write NA for a gap."
                )
        stated = self._notation.dialect.dates
        orders = [stated] if stated else times.possible_orders(fields)
        if len(orders) == 1:
            return times.to_seconds(fields, orders[0])
        row = int(np.nanargmax(fields["first"] != fields["second"]))
        raise AmbiguousInputError(
            f"{self._describe(row)} could start with the day or with the month, and the order of "
            "the rows depends on it.",
            [
                Meaning("The day comes first.", {"--dates": "day-first"}),
                Meaning("The month comes first.", {"--dates": "month-first"}),
            ],
        )

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(piece.count(BETWEEN_CELLS) + 1 for piece in self._pieces)]

    @cached_property
    def _sample(self) -> list[str]:
        """Cells that aren't empty, from all through the column."""
        spread = self._pieces[:: -(-len(self._pieces) // _SAMPLE_PIECES)]
        samples = (sample for sample in map(_sample_of, self._pieces) if sample)
        return [cell for piece in spread for cell in _sample_of(piece)] or next(samples, [])

    @cached_property
    def _numbers(self) -> Floats:
        parser = NumberParser(self._decimal_mark(), is_scaled=self._is_scaled())
        values = np.empty(self._starts[-1])
        for piece, start, end in self._spans():
            try:
                values[start:end] = parser.parse(piece)
            except CellError as error:
                raise InputError(
                    f"{self._describe(start + error.index)} {error.reason}. Correct it, or write "
                    "NA for a gap."
                ) from None
        return values

    @cached_property
    def _codes(self) -> Codes:
        spellings: defaultdict[str, int] = defaultdict(count().__next__)
        codes = np.empty(self._starts[-1], dtype=np.int64)
        for piece, start, end in self._spans():
            cells = piece.split(BETWEEN_CELLS)
            codes[start:end] = np.fromiter(map(spellings.__getitem__, cells), np.int64, end - start)
        found = list(map(_tidy, spellings))
        if "null" in found and self.holds_numbers:
            found = ["" if symbol == "null" else symbol for symbol in found]
        merged, symbols = _merge_spellings(found, np.bincount(codes).tolist())
        return Codes(np.array(merged, dtype=np.int64)[codes], symbols)

    def _is_scaled(self) -> bool:
        """As in 980K and 1.2M. A column of only K or B is in kelvins or bytes."""
        found = [numeral(cell) for cell in self._sample if cell.strip()[-1:] in SCALES]
        units = {each.unit for each in found if each}
        is_mixed = len(units) > 1 or (bool(units) and len(found) < len(self._sample))
        return units <= SCALES.keys() and (is_mixed or not units.isdisjoint("kM"))

    def _spans(self) -> Iterator[tuple[str, int, int]]:
        return zip(self._pieces, self._starts, islice(self._starts, 1, None), strict=False)

    def _decimal_mark(self) -> str:
        if early := proven_decimal_mark(self._pieces[:1]):
            return early
        if not self._notation.stated_mark and self._has_points_between_commas():
            return "."
        if self.proven_mark:
            return self.proven_mark
        if stated := self._notation.stated_mark:
            return stated
        doubtful = next(filter(None, map(self._first_with, OTHER_MARK)), None)
        if doubtful is None:
            return self._notation.usual_mark
        row, mark = doubtful
        if likely := self._likely_decimal_mark(mark):
            return likely
        cell, names = self.text(row), {".": "point", ",": "comma"}
        raise AmbiguousInputError(
            f"{self._describe(row)} could have a decimal mark or a thousands mark.",
            [
                Meaning(f"It is {cell.replace(mark, '')}.", {"--decimal": names[OTHER_MARK[mark]]}),
                Meaning("It has three decimals.", {"--decimal": names[mark]}),
            ],
        )

    def _has_points_between_commas(self) -> bool:
        """A short cut: plain CSV with three decimals throughout would be searched in vain."""
        numeric = (column for column in self._notation.columns if column.holds_numbers)
        return (
            self._notation.separator == ","
            and all(piece.count(".") == end - start for piece, start, end in self._spans())
            and not any("," in piece for column in numeric for piece in column._pieces)
        )

    def _likely_decimal_mark(self, mark: str) -> str | None:
        """For a column in which `mark` always has three digits after it, as in 1.234."""
        separator, usual = self._notation.separator, self._notation.usual_mark
        if self._origin.first_rows is not None and mark == usual:
            return mark  # Nobody types thousands points among symbols and spaces.
        proven = self._notation.mark_of_neighbours()
        expected = proven or usual
        if looks_like_thousands(self._pieces, mark):
            return None if mark == expected else expected
        if mark == expected == "," and not proven:
            return None  # Semicolons don't show that 3,214 is not three thousand.
        if mark == expected:
            could_be_european = not proven and separator in ("\t", ";", ONE_COLUMN)
            return None if could_be_european and has_hundreds(self._pieces) else mark
        # Between commas, a quoted "3,4" is too little to turn 1.234 into a thousand.
        return None if (mark, separator) == (".", ",") else proven

    def _first_with(self, mark: str) -> tuple[int, str] | None:
        pattern = re.compile(rf"{re.escape(mark)}\d{{3}}")
        for piece, start, _ in self._spans():
            if found := pattern.search(piece):
                return start + piece.count(BETWEEN_CELLS, 0, found.start()), mark
        return None

    def _describe(self, row: int) -> str:
        is_typed = self._origin.first_rows is not None
        column = "" if is_typed else f", column {quoted(self.name)}"
        return f"{self._origin.place(row)}{column}: {quoted(self.text(row))}"


def _sample_of(piece: str) -> list[str]:
    cells = piece.split(BETWEEN_CELLS)
    spread = cells[:: len(cells) // _SAMPLE_CELLS + 1]
    filled = [cell for cell in spread if not is_missing(cell)]
    if len(filled) < len(spread) / 2:
        filled = [cell for cell in dict.fromkeys(cells) if not is_missing(cell)]
    return filled[:_SAMPLE_CELLS]


def _merge_spellings(spellings: list[str], counts: list[int]) -> tuple[list[int], tuple[str, ...]]:
    """Each spelling's code, and the commonest spelling of each code."""
    codes: dict[str, int] = {}
    best: dict[int, tuple[int, str]] = {}
    merged = []
    for symbol, uses in zip(spellings, counts, strict=True):
        if symbol in NO_SYMBOL:
            merged.append(MISSING)
            continue
        code = codes.setdefault(label_key(symbol), len(codes))
        if uses > best.get(code, (0, ""))[0]:
            best[code] = uses, symbol
        merged.append(code)
    return merged, tuple(symbol for _, symbol in best.values())


def _tidy(cell: str) -> str:
    cell = " ".join(unicodedata.normalize("NFC", cell).replace("\u200b", "").split())
    if _WHOLE_WITH_DECIMALS.fullmatch(cell) and (value := float(cell.replace(",", "."))) % 1 == 0:
        return str(int(value))
    return from_spreadsheet_text(cell)
