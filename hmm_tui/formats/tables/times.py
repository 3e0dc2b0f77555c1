"""Dates, times of day and durations, as seconds.

A cell's shape is its text with every digit made 0. A column has few shapes, so each is matched
once, and the digits of all its cells are then read together.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import count, pairwise
from typing import Any

import numpy as np

from hmm_tui.support.arrays import Floats, Ints

DAY = 86_400
Fields = dict[str, Floats]  # by the names of the groups below; NaN where a cell has no such field

_MONTHS = "jan|feb|m[a?]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz]"
_NAME = rf"(?P<name>(?:{_MONTHS})[a-z]{{0,6}})\.?"
_YEAR, _ANY_YEAR = "(?P<year>0000)", "(?P<year>0000|00)"
_MONTH, _DAY = "(?P<month>00?)", "(?P<day>00?)(?:st|nd|rd|th)?"
# A character outside ASCII is `?` in a shape, as in `th?ng` for `tháng`.
_DATES = (
    rf"{_YEAR}(?P<mark>[-/.]){_MONTH}(?P=mark){_DAY}",
    rf"(?P<first>00?)(?P<mark>[-/.])(?P<second>00?)(?P=mark){_ANY_YEAR}",
    rf"{_YEAR}(?:[-/](?=00)|[- ]?m){_MONTH}",
    rf"(?:th\S\S?ng ?|t)?{_MONTH}(?:/|-(?=0000$)(?<=\b00-)){_YEAR}",
    rf"{_YEAR}[- ]?(?:q(?P<quarter>0)|w(?P<week>00?))",
    rf"(?:q|qu\S\S? )(?P<quarter>0)[-/ ]{_YEAR}",
    rf"{_YEAR}\?{_MONTH}\?(?:{_DAY}\?)?",
    rf"(?:ng\S\S?y )?{_DAY} th\S\S?ng {_MONTH},? (?:n\S\S?m )?{_YEAR}",
    rf"{_DAY}\.?[- /]?{_NAME}(?:[- /,]*{_ANY_YEAR})?",
    rf"{_NAME}(?:-|[ /](?=0000)){_ANY_YEAR}",
    rf"{_NAME}[- /]+{_DAY}(?:[-, /]+{_YEAR})?",
    rf"{_YEAR}[- ]{_NAME}(?:[- ]{_DAY})?",
    r"(?P<days>0+) days?",
)
_COMPACT_DATE = rf"{_YEAR}(?P<month>00)(?P<day>00)"
_ZONE = r"(?: ?(?:z|(?:utc|gmt)?(?P<sign>[-+])(?P<zone>00?):?(?P<zone_minute>00)?|[a-z]{3,4}\b))?"
_CLOCKS = (
    r"(?:(?<=0)[t_]|(?<=/0000):|(?<!0))(?P<hour>0{1,3}):(?P<minute>00)(?::(?P<seconds>00))?(?:[.,:](?P<fraction>0+))?"
    rf"(?:[ ?]?(?P<half>[ap]\.?m\.?|sa\b|ch\b))?{_ZONE}",
    rf"(?<=0)[t_ ](?P<hour>00)(?P<mark>[-.]?)(?P<minute>00)(?P=mark)(?P<seconds>00){_ZONE}$",
)
_AROUND_DATE = r"[\s,]*(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?:{})[\s,]*"
_DAY_FIRST, _MONTH_FIRST, _YEAR_FIRST = "day-first", "month-first", "year-first"
_ORDERS = {
    _DAY_FIRST: ("day", "month", "year"),
    _MONTH_FIRST: ("month", "day", "year"),
    _YEAR_FIRST: ("year", "month", "day"),
}
_TO_SHAPE = bytes.maketrans(b"123456789", b"0" * 9)
_LONGEST = 60
_MOST_DIGITS = 9


def is_time(cell: str) -> bool:
    return len(cell) <= _LONGEST and _match(_shape_of(cell)) is not None


def is_date(cell: str) -> bool:
    """And not a time of day or a duration."""
    return is_time(cell) and not {"year", "name"}.isdisjoint(_match(_shape_of(cell)) or ())


def month_number(name: str) -> int | None:
    """From 1, for `Jan` or `January`."""
    shape = _shape_of(name).decode().lower()
    return next(
        (n for n, start in enumerate(_MONTHS.split("|"), 1) if re.match(start, shape)), None
    )


def read_fields(pieces: list[str], starts: list[int]) -> Fields:
    """Each piece is cells with NUL between them, and `starts` are the rows that bound the pieces.

    The field `is_time` is NaN for a cell that is no time.
    """
    fields: Fields = defaultdict(lambda: np.full(starts[-1], np.nan))
    for piece, (first, stop) in zip(pieces, pairwise(starts), strict=True):
        text = piece.encode("ascii", "replace") + b"\0"
        digits = np.frombuffer(text, np.uint8) - np.uint8(ord("0"))
        for shape, rows, places in _group_by_shape(text, stop - first):
            for name, found in (_match(shape) or {}).items():
                value: Any = found
                if isinstance(found, range):
                    value = 0.0
                    for place in found:
                        value = 10 * value + digits[place:][places]
                    value /= 10 ** len(found) if name == "fraction" else 1
                fields[name][first:stop][rows] = value
    return fields


def _group_by_shape(text: bytes, size: int) -> Iterator[tuple[bytes, slice | Ints, slice | Ints]]:
    """Each shape, the cells that have it, and where those start in the text."""
    shapes = text.translate(_TO_SHAPE)
    first = shapes[: shapes.index(0) + 1]
    if len(first) * size == len(text) and shapes == first * size:
        yield first[:-1], slice(None), slice(None, None, len(first))
        return
    seen: dict[bytes, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(seen.__getitem__, shapes.split(b"\0")), np.int64, size)
    starts = np.append(0, np.flatnonzero(np.frombuffer(text, np.uint8) == 0) + 1)
    for shape, code in seen.items():
        if _match(shape):
            rows = np.flatnonzero(codes == code)
            yield shape, rows, starts[rows]


def possible_orders(fields: Fields) -> list[str]:
    """The ways to read dates such as 01/02/03 that remain, if they order the rows differently."""
    if "first" not in fields:
        return [_DAY_FIRST]
    first, second = np.nanmax(fields["first"]), np.nanmax(fields["second"])
    is_possible = {
        _DAY_FIRST: second <= 12 and first <= 31,
        _MONTH_FIRST: first <= 12 and "has_points" not in fields,
        _YEAR_FIRST: second <= 12 and np.nanmax(fields["year"]) <= 31,
    }
    candidates = {order: to_seconds(fields, order) for order in is_possible if is_possible[order]}
    if len(candidates) < 2:
        return list(candidates) or [_DAY_FIRST, _MONTH_FIRST]
    # The way in which the file is sorted is the right one, and then the shortest span.
    signs = {order: np.sign(np.nan_to_num(np.diff(each))) for order, each in candidates.items()}
    turns = {order: min((each > 0).sum(), (each < 0).sum()) for order, each in signs.items()}
    if 4 * min(turns.values()) < len(fields["first"]):
        candidates = {
            order: candidates[order] for order in turns if turns[order] == min(turns.values())
        }
    shortest = min(
        candidates, key=lambda order: np.nanmax(candidates[order]) - np.nanmin(candidates[order])
    )
    rivals = [each for order, each in candidates.items() if order != _YEAR_FIRST]
    rows = np.argsort(candidates[shortest], kind="stable")
    agree = shortest == _YEAR_FIRST or not any((np.diff(each[rows]) < 0).any() for each in rivals)
    return [shortest] if agree else [_DAY_FIRST, _MONTH_FIRST]


def to_seconds(fields: Fields, order: str) -> Floats:
    """Since 1970, for dates. With no date, `6:30` is 390, whether it means hours or minutes."""
    if "first" in fields:
        is_doubtful = ~np.isnan(fields["first"])
        fields = fields | {
            name: np.where(is_doubtful, fields[part], fields.get(name, np.nan))
            for name, part in zip(_ORDERS[order], ("first", "second", "year"), strict=True)
        }

    def field(name: str, default: float = 0) -> Floats:
        found = fields.get(name, np.full(1, float(default)))
        is_missing = np.isnan(found)
        return np.where(is_missing, default, found) if is_missing.any() else found

    hour = (
        field("hour")
        if "half" not in fields
        else np.where(np.isnan(fields["half"]), field("hour"), field("hour") % 12 + field("half"))
    )
    time = (hour * 3600 + field("minute") * 60) / field("scale", 1) + field("seconds")
    zone = field("sign") * (field("zone") * 3600 + field("zone_minute") * 60)
    time = time + (field("fraction") - zone + field("days") * DAY) + 0 * fields["is_time"]
    if "year" not in fields and "name" not in fields:
        return time
    month = field("month", 1) + (field("name", 1) + 3 * field("quarter", 1) - 5)
    if "day" not in fields and not 0 <= month.min() <= month.max() < 12:
        month = np.zeros(1)  # 1985-86 is a season.
    year = field("year", 1972)  # A leap year, so that a date with none may be 29 February.
    year = year + (year < 100) * 1900 + (year < 69) * 100
    months = (12 * (year - 1970) + month).astype(np.int64)
    firsts = np.arange(months.min(), months.max() + 1).astype("M8[M]").astype("M8[D]")
    days = firsts.astype(np.int64)[months - months.min()] + field("day", 1) - 1
    time = time + (days + 7 * (field("week", 1) - 1)) * DAY
    return time if "year" in fields else unwrap(time, 366 * DAY)


def unwrap(times: Floats, period: float) -> Floats:
    """Lets a clock run on where it passes midnight, or the end of a year, by an ordinary step."""
    steps = np.nan_to_num(np.diff(times))
    jumps = np.abs(steps) > period / 2
    ordinary = steps[~jumps]
    is_one_way = 10 * min((ordinary > 0).sum(), (ordinary < 0).sum()) <= len(ordinary)
    if not (jumps.any() and is_one_way) or np.nanmax(times) - np.nanmin(times) > period:
        return times
    passes = jumps & (period - np.abs(steps) <= 3 * np.abs(ordinary).max(initial=0))
    turns: Floats = np.append(0, np.cumsum(np.sign(steps) * passes))
    return times - period * turns


def _shape_of(cell: str) -> bytes:
    return cell.encode("ascii", "replace").translate(_TO_SHAPE)


@lru_cache(maxsize=4096)
def _match(shape: bytes) -> dict[str, range | float] | None:
    """Each field's digits in the shape, or else its value."""
    text = shape.decode().lower()
    if "0" not in text or len(text) > _LONGEST:
        return None
    clock = next(filter(None, (re.search(form, text) for form in _CLOCKS)), None)
    if clock:
        text = text[: clock.start()].ljust(clock.end()) + text[clock.end() :]
    forms = (*_DATES, _COMPACT_DATE) if clock else _DATES
    date = next(filter(None, (re.fullmatch(_AROUND_DATE.format(f), text) for f in forms)), None)
    if not date and (not clock or text.strip()):
        return None
    fields: dict[str, range | float] = {"is_time": 1}
    for found in filter(None, (date, clock)):
        for name, part in found.groupdict().items():
            if part and part[0] == "0":
                fields[name] = range(
                    found.start(name), found.start(name) + min(len(part), _MOST_DIGITS)
                )
            elif part and name == "name":
                fields[name] = month_number(part) or 0
            elif part and name == "half":
                fields[name] = 12 * (part[0] in "pc")
            elif part and name == "sign":
                fields[name] = -1 if part == "-" else 1
    if date and date.groupdict().get("mark") == ".":
        fields["has_points"] = 1
    if not date and "seconds" not in fields and "half" not in fields:
        fields["scale"] = 60
    return fields
