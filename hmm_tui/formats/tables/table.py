"""Frames in named columns: what a CSV file, a FASTA file and typed symbols are all read into."""

import csv
import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.support.errors import InputError
from hmm_tui.support.quoting import listed, quoted

MISSING = -1
NO_COLUMN = "none"  # as `--time` and `--sequence` take it


class ColumnKind(StrEnum):
    """A column's type, from its cells alone. The values read well in a message."""

    NUMBERS = "numbers"
    COUNTS = "counts"  # whole, and none below 0
    DATES = "dates"  # with or without a time of day
    DURATIONS = "times"  # 6:30, which may be a time of day too
    FLAGS = "true or false"
    SYMBOLS = "symbols"
    EMPTY = "empty"

    @property
    def holds_numbers(self) -> bool:
        return self in (ColumnKind.NUMBERS, ColumnKind.COUNTS)


def kind_of_numbers(values: Floats) -> ColumnKind:
    are_counts = not (values < 0).any() and not (values > np.floor(values)).any()
    return ColumnKind.COUNTS if are_counts else ColumnKind.NUMBERS


class Dialect(NamedTuple):
    """A user's answers on how a file is written. What is left empty is found from the cells."""

    decimal: str = ""  # "point" or "comma"
    dates: str = ""  # "day-first" or "month-first"
    sheet: str = ""  # of a workbook


ANY_DIALECT = Dialect()


class Codes(NamedTuple):
    """Each row's index into `symbols`, or MISSING. Symbols are in order of first appearance."""

    codes: Ints
    symbols: tuple[str, ...]


class Column(ABC):
    """A column of any kind gives both `numbers` and `codes`. The arrays may be shared."""

    name: str
    is_row_names = False  # The first column of pandas and R, which has no heading.

    @property
    @abstractmethod
    def kind(self) -> ColumnKind: ...

    @abstractmethod
    def numbers(self) -> Floats:
        """NaN for a gap, seconds for a time, and 1 for true. Any other word raises InputError."""

    @abstractmethod
    def codes(self) -> Codes:
        """The cells as symbols, labels or ids."""

    @abstractmethod
    def text(self, row: int) -> str:
        """One cell, as the file spells it."""


@dataclass(frozen=True, eq=False)
class Origin:
    """Where rows came from. If a line holds many rows, `first_rows` has each line's first."""

    name: str
    lines: Ints
    first_rows: Ints | None = None
    noun: str = "line"

    def line_of(self, row: int) -> int:
        if self.first_rows is not None:
            row = int(np.searchsorted(self.first_rows, row, side="right")) - 1
        return int(self.lines[row])

    def place(self, row: int) -> str:
        """The start of a message: "walk.csv, line 12"."""
        return f"{self.name}, {self.noun} {self.line_of(row)}"


@dataclass(frozen=True, eq=False)
class Table:
    """`offsets` bound the sequences that the file itself marks: one, for a CSV file.

    Without a header, the columns are named "1", "2" and so on. `notes` tell the user what the
    reader left out, such as a row of totals.
    """

    columns: tuple[Column, ...]
    origin: Origin
    offsets: Ints
    has_header: bool
    sequence_names: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return int(self.offsets[-1])

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    def find(self, name: str) -> Column | None:
        """The column of this name. An exact spelling wins, so that `t` and `T` can both exist."""
        for key in (str.strip, name_key, _name_key_without_unit):
            matches = [column for column in self.columns if key(column.name) == key(name)]
            if key is _name_key_without_unit and _UNIT.search(name):
                # "speed (mph)" is not "speed (km/h)".
                matches = [column for column in matches if not _UNIT.search(column.name)]
            if len(matches) > 1:
                raise InputError(
                    f"{self.origin.name} has {len(matches)} columns named {quoted(name)}. "
                    "Give each its own name."
                )
            if matches:
                return matches[0]
        return None

    def column(self, name: str) -> Column:
        column = self.find(name)
        if column is not None:
            return column
        if self.has_header:
            present = f"Its columns are {listed(self.names)}."
        else:
            present = f"It has no header, so its columns go by number: {listed(self.names)}."
        bare = _name_key_without_unit(name)
        if twin := next(
            (each for each in self.names if _name_key_without_unit(each) == bare), None
        ):
            raise InputError(
                f"{self.origin.name} has {quoted(twin)}, and {quoted(name)} is needed. "
                "Convert it to that unit."
            )
        raise InputError(f"{self.origin.name} has no column {quoted(name)}. {present}")

    def find_listed(self, names: str) -> list[Column]:
        """The columns that an option names, with commas between them."""
        if names == NO_COLUMN:
            return []
        return list(map(self.column, [names] if names and self.find(names) else split_names(names)))

    def keep_present(self, names: str) -> str:
        """An option's list of column names, without those that this table lacks."""
        if names in ("", NO_COLUMN) or self.find(names):
            return names
        return join_names([name for name in split_names(names) if self.find(name)])

    def select(self, names: Sequence[str]) -> list[Column]:
        """A model's columns: by name or, with no header and the right number of them, in order."""
        if not self.has_header and not all(name in self.names for name in names):
            if len(names) == len(self.columns):
                return list(self.columns)
            raise InputError(
                f"{self.origin.name} has {len(self.columns)} values a row and no header, and the "
                f"model reads {len(names)}: {listed(names)}. Name the columns in a first line."
            )
        return [self.column(name) for name in names]


_UNIT = re.compile(r"\s*[(\[（][^()\[\]]*[)\]）]\s*$")


def split_names(text: str) -> tuple[str, ...]:
    """Split at commas. A name with a comma in it goes in double quotes."""
    names = next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True))
    return tuple(filter(None, map(str.strip, names)))


def join_names(names: Sequence[str]) -> str:
    if len(names) == 1:
        return names[0]
    return ",".join('"{}"'.format(n.replace('"', '""')) if "," in n else n for n in names)


def unit_of(name: str) -> str:
    """`km/h` for `speed (km/h)`."""
    found = _UNIT.search(name)
    return found[0].strip()[1:-1] if found else ""


def name_key(name: str) -> str:
    """One key for `acc_x`, `Acc X` and `ACC-X`, and for composed and decomposed accents."""
    return re.sub(
        r"[\s_\u200b\ufeff]+|(?<=\w)-(?=\w)", "", unicodedata.normalize("NFKC", name).casefold()
    )


def _name_key_without_unit(name: str) -> str:
    return name_key(_UNIT.sub("", name) or name)
