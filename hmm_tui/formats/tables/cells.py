"""What one cell says: nothing, a number, a date or time, or a word."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from hmm_tui.formats.tables.times import is_time

# No cell holds this, since TextSource refuses it. Many cells are kept as one string with it.
BETWEEN_CELLS = "\0"

SPREADSHEET_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?", "#NULL!")
# Narrower than for numbers: `none`, `null`, `Na` and `-` are all good symbols.
NO_SYMBOL = frozenset(
    ("", "?", "NA", "N/A", "n/a", "<NA>", "NaN", "nan", "NULL", *SPREADSHEET_ERRORS)
)
_NO_NUMBER = frozenset(
    (*map(str.lower, NO_SYMBOL), "-nan", "n.a.", "none", "missing", "-", "--", "–", "—", ".", "..")
)

# Each pair is false, then true.
FLAGS = (("false", "true"), ("no", "yes"), ("off", "on"), ("n", "y"), ("f", "t"), ("không", "có"))
SCALES = {"": 1.0, "k": 1e3, "K": 1e3, "M": 1e6, "B": 1e9, "T": 1e12}  # as in 10.5M

_CURRENCY = "[$€£¥₫]"
UNIT = (
    rf"(?:%|‰|{_CURRENCY}|°[CFK]?|(?:[kcmμn]?[gmsVAW]|[kMG]?(?:Hz|Pa|B|Wh)|[mc]?[lL]|hPa|min|sec|h"
    r"|deg|rad|bpm|rpm|ppm|dB|mph|lbs?|ft|mi|bar|mmHg|kcal|lux|[NJKCFkMT])(?:/\w+)?(?:\^?[23])?)"
)
_NUMBER = re.compile(
    rf"(?P<sign>[-+]?)(?P<currency>{_CURRENCY} ?)?"
    r"(?P<digits>[0-9]+(?:(?:[.,]|[ '’](?=[0-9]{3}))[0-9]+)*(?:[.,](?![^eE]))?|[.,][0-9]+)"
    r"(?P<exponent>[eE][-+]?[0-9]+)?(?P<minus>-?)"
    rf"(?P<unit> ?{UNIT}| [^\W\d]{{1,8}})?"
)
_INFINITY = re.compile(r"[-+−]?(inf(inity)?|∞)", re.IGNORECASE)

_TOTAL = r"(grand |sub-?)?(totals?|totale|sum|summe|gesamt|tổng|cộng)"
_STATISTIC = (
    r"mean|average|avg|median|min(imum)?|max(imum)?|std|stdev|sd|count|overall|all|trung bình"
)
_SUMMARY = rf"({_TOTAL}|{_STATISTIC})( \S+){{0,4}}|(\S+ ){{1,3}}({_TOTAL}|mean|average)"
_FORMULA = re.compile(r"\s*(?!-\d+(\.\d+)?$)[-+=@＝＋－＠].")
_LONGEST_VALUE = 400


class Numeral(NamedTuple):
    """A number in pieces. What the marks in `digits` mean depends on the rest of the file."""

    is_negative: bool
    digits: str
    exponent: str
    unit: str


def numeral(cell: str) -> Numeral | None:
    cell = cell.strip()
    if len(cell) > _LONGEST_VALUE:
        return None
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell).replace("−", "-").replace("–", "-")
    in_brackets = cell[:1] == "(" and cell[-1:] == ")"  # An accountant's minus.
    match = _NUMBER.fullmatch(cell[1:-1] if in_brackets else cell)
    if match is None:
        return None
    minuses = in_brackets + (match["sign"] == "-") + (match["minus"] == "-")
    unit = (match["currency"] or match["unit"] or "").strip()
    return (
        Numeral(minuses == 1, match["digits"], match["exponent"] or "", unit)
        if minuses < 2
        else None
    )


def is_missing(cell: str) -> bool:
    """Whether the cell is a gap, in a column of numbers."""
    return cell.strip().lower() in _NO_NUMBER


def is_number(cell: str) -> bool:
    """Whether the cell is meant as a number, even one that will be refused."""
    return numeral(cell) is not None or _INFINITY.fullmatch(cell.strip()) is not None


@lru_cache(maxsize=4096)
def is_value(cell: str) -> bool:
    return is_number(cell) or is_time(cell)


def is_word(cell: str) -> bool:
    return not is_missing(cell) and not is_value(cell)


def is_summary(cell: str) -> bool:
    """Whether it is a label such as `Total sales` or `Mean:`."""
    return re.fullmatch(_SUMMARY, _plain_words(cell)) is not None


def is_total(cell: str) -> bool:
    return re.search(rf"\b{_TOTAL}\b", _plain_words(cell)) is not None


def _plain_words(cell: str) -> str:
    return unicodedata.normalize("NFC", cell[:_LONGEST_VALUE]).lower().strip().rstrip(":. ")


def is_note(cells: list[str]) -> bool:
    """Whether a row is only a few words in its first cell."""
    return " " in cells[0].strip() and not "".join(cells[1:]).strip() and is_word(cells[0])


def as_spreadsheet_text(text: str) -> str:
    """With an apostrophe before what a spreadsheet would run as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def from_spreadsheet_text(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell, 1) else cell
