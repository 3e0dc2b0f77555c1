"""Many cells as numbers, with a decimal point or comma and with or without thousands marks."""

import math
import re
from collections.abc import Iterable

import msgspec
import numpy as np

from hmm_tui.formats.tables.cells import BETWEEN_CELLS, SCALES, is_missing, is_number, numeral
from hmm_tui.support.arrays import Floats

OTHER_MARK = {".": ",", ",": "."}

_decode = msgspec.json.Decoder(list[float | None]).decode
_ONLY_NUMBERS = re.compile(r"[-+.,0-9eE ]*")
_COMMON_GAPS = ("", "NA", "NaN", "nan")


def _decimal_proof(mark: str) -> re.Pattern[str]:
    """Matches only where `mark` can't be a thousands mark, or the other mark must be one."""
    this, other = re.escape(mark), re.escape(OTHER_MARK[mark])
    return re.compile(
        rf"{this}(?:(?!\d{{3}}(?![\deE]))\d+(?![\d.,])|(?<!\d{this})\d|(?<=(?<!\d)0{this})\d"
        rf"|(?<=\d{{4}}{this})\d|(?<=[{other} \xa0\u202f'’]\d{{3}}{this})(?<=\d.....)\d)"
        rf"|{other}\d{{3}}{other}\d{{3}}"
    )


def _grouping_pattern(mark: str) -> re.Pattern[str]:
    group = rf"[{OTHER_MARK[mark]} '’]"
    whole = rf"\d*|[1-9]\d{{0,2}}(?:{group}\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}"
    return re.compile(rf"({whole})(?:{re.escape(mark)}(\d*))?")


_PROOFS = {mark: _decimal_proof(mark) for mark in OTHER_MARK}
_GROUPED = {mark: _grouping_pattern(mark) for mark in OTHER_MARK}
_HUNDREDS = re.compile(r"(?:^|\0) *[-−]?[1-9]\d\d *(?![^\0])")


class CellError(Exception):
    """The cell at `index` is no number, for the reason given."""

    def __init__(self, index: int, reason: str) -> None:
        self.index = index
        self.reason = reason


def proven_decimal_mark(pieces: Iterable[str]) -> str | None:
    """The mark that some cell shows to be the decimal one. `1.234` shows nothing; `1.23` does."""
    for piece in pieces:
        if "." in piece or "," in piece:
            proofs = [
                (found.start(), mark) for mark in OTHER_MARK if (found := _proof(piece, mark))
            ]
            if proofs:
                return min(proofs)[1]
    return None


def _proof(piece: str, mark: str) -> re.Match[str] | None:
    # Without the mark, only `1,234,567` can match, and its first cells will show that.
    return _PROOFS[mark].search(piece, 0, len(piece) if mark in piece else 2_000)


def has_hundreds(pieces: list[str]) -> bool:
    """Whether a number such as `987` is there, which suggests that `1.125` is the next size up."""
    return any(map(_HUNDREDS.search, pieces))


def looks_like_thousands(pieces: list[str], mark: str) -> bool:
    """Whether `987` stands beside `1.120`: as decimals, one lost its zeros and one kept them."""
    ends_in_zero = re.compile(rf"{re.escape(mark)}\d\d0")
    return any(map(ends_in_zero.search, pieces)) and has_hundreds(pieces)


class NumberParser:
    """Parses one column, piece by piece. A unit may follow the numbers if it is always the same."""

    def __init__(self, decimal_mark: str, *, is_scaled: bool = False) -> None:
        self._mark = decimal_mark
        self._scales = SCALES if is_scaled else {}
        self._unit: str | None = None

    def parse(self, piece: str) -> Floats:
        plain = self._parse_plain(piece)
        if plain is not None:
            return plain
        cells = piece.split(BETWEEN_CELLS)
        values = {}
        for cell in dict.fromkeys(cells):
            try:
                values[cell] = self._parse_cell(cell)
            except ValueError as error:
                raise CellError(cells.index(cell), str(error)) from None
        return np.fromiter(map(values.__getitem__, cells), np.float64, len(cells))

    def _parse_plain(self, piece: str) -> Floats | None:
        """A short cut for numbers with no unit and no thousands marks."""
        if self._unit or OTHER_MARK[self._mark] in piece:
            return None
        text = piece.replace(",", ".").replace(BETWEEN_CELLS, ",")
        values = _as_json(text)
        if values is None:
            text = "," + text.replace("−", "-") + ","
            for gap in _COMMON_GAPS * 2:  # Twice, because neighbours share a comma.
                text = text.replace(f",{gap},", ",null,")
            values = _as_json(text[1:-1])
            if values is None:
                values = _as_floats(text[1:-1])
        if values is not None and not np.isnan(values).all():
            self._unit = ""
        return values

    def _parse_cell(self, cell: str) -> float:
        found = numeral(cell)
        if found is None:
            if is_missing(cell):
                return math.nan
            raise ValueError("isn't finite" if is_number(cell) else "isn't a number")
        parts = _GROUPED[self._mark].fullmatch(found.digits)
        if parts is None:
            mark = "point" if self._mark == "." else "comma"
            raise ValueError(f"isn't a number with a decimal {mark}, as the others are")
        unit = "" if found.unit in self._scales else found.unit
        if self._unit not in (None, unit):
            above = f"are in {self._unit!r}" if self._unit else "have none"
            has = "has another unit" if found.unit else "has no unit"
            raise ValueError(f"{has}: the numbers above it {above}")
        self._unit = unit
        whole = parts[1] if parts[1].isdigit() else re.sub(r"\D", "", parts[1])
        value = float(f"0{whole}.{parts[2] or 0}{found.exponent}") * self._scales.get(found.unit, 1)
        if math.isinf(value):
            raise ValueError("isn't finite")
        return -value if found.is_negative else value


def _as_json(text: str) -> Floats | None:
    """Most numbers are spelt as in JSON, whose parser is several times faster than `float`."""
    try:
        values = _decode(f"[{text}]")
    except msgspec.DecodeError:
        return None
    return np.fromiter(values, np.float64, len(values)) if values else None


def _as_floats(text: str) -> Floats | None:
    """`+1`, `.5` and `007` too, but not all that `float` takes, such as `1_0` and `inf`."""
    if not _ONLY_NUMBERS.fullmatch(text.replace("null", "")):
        return None
    try:
        values = np.array(text.replace("null", "nan").split(","), dtype=np.float64)
    except ValueError:
        return None
    return None if np.isinf(values).any() else values
