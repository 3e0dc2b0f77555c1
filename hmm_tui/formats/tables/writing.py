"""Columns as the cells of a CSV file."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import msgspec
import numpy as np

from hmm_tui.formats.tables.cells import as_spreadsheet_text
from hmm_tui.formats.tables.table import Codes
from hmm_tui.support.arrays import Floats, Ints

Values = Codes | Floats | Ints

_ROWS_PER_PIECE = 20_000
DECIMALS = 4  # of a confidence
_STEPS = 10**DECIMALS
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


class Style(NamedTuple):
    separator: str = ","
    decimal_mark: str = "."
    quotes_text: bool = False
    quotes_numbers: bool = False

    def text(self, text: str) -> str:
        text = as_spreadsheet_text(_CONTROL.sub(lambda found: repr(found[0])[1:-1], text))
        # Spreadsheets may split at any of these, whatever the file uses.
        needs_quotes = any(mark in text for mark in f'",;{self.separator[0]}') or text[:1] == "#"
        return '"' + text.replace('"', '""') + '"' if needs_quotes or self.quotes_text else text

    def numbers(self, values: Floats | Ints) -> list[str]:
        text = msgspec.json.encode(values.tolist()).decode()[1:-1].replace("null", "NA")
        cells = text.replace(",", " ").replace(".", self.decimal_mark).split()
        if self.quotes_numbers or self.decimal_mark == self.separator:
            return [f'"{cell}"' for cell in cells]
        return cells


class Cells:
    """Formats a column a stretch at a time."""

    def __init__(self, values: Values, style: Style) -> None:
        self._style = style
        self._values = values.codes if isinstance(values, Codes) else values
        self._symbols = None
        if isinstance(values, Codes):
            # The code of a missing symbol, -1, picks the last of these.
            self._symbols = np.array([*map(style.text, values.symbols), "NA"], dtype=object)
        elif len(values) > _STEPS and _are_rounded_shares(values):
            self._symbols = np.array(style.numbers(np.arange(_STEPS + 1) / _STEPS), dtype=object)
            self._values = np.rint(values * _STEPS).astype(np.int16)

    def __len__(self) -> int:
        return len(self._values)

    def __getitem__(self, rows: slice) -> list[str]:
        if self._symbols is None:
            return self._style.numbers(self._values[rows])
        cells: list[str] = self._symbols[self._values[rows].astype(np.int64)].tolist()
        return cells


def _are_rounded_shares(values: Floats | Ints) -> bool:
    """As confidences are, which then have few enough spellings to look them up."""
    are_shares = values.dtype.kind == "f" and 0 <= values.min() <= values.max() <= 1
    return are_shares and np.array_equal(values, values.round(DECIMALS))


def csv_text(columns: Mapping[str, Values]) -> Iterator[str]:
    """A new file in pieces. Numbers are written in full."""
    style = Style()
    cells = [Cells(values, style) for values in columns.values()]
    yield ",".join(map(style.text, columns)) + "\n"
    for start in range(0, len(cells[0]), _ROWS_PER_PIECE):
        yield "\n".join(rows_of(cells, slice(start, start + _ROWS_PER_PIECE), ",")) + "\n"


def rows_of(cells: list[Cells], rows: slice, separator: str) -> Iterator[str]:
    return map(separator.join, zip(*(column[rows] for column in cells), strict=True))
