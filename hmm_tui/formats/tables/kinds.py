"""Tells readings from the columns that only say when, where or whose they are."""

import re
import unicodedata

import numpy as np

from hmm_tui.formats.tables.table import MISSING, Codes, ColumnKind
from hmm_tui.support.arrays import Floats

# These names settle it. Those below them could name a reading, so the values must agree.
_TIME_NAMES = re.compile(
    r"(.* )?(timestamp|time stamp|datetime|date)|year|quarter|month|week ?day|ngày|năm|tháng"
    r"|(hour|day|week) ?of ?(day|week|month|year)"
)
_ID_NAMES = re.compile(
    r"(.* )?(id|u?uid|identifier)|id .*|subject|participant|patient|file ?(name)?"
)
_TIME_UNIT = re.compile(r"(?:[(\[]|_)(s|ms|µs|us|sec|min|h)[)\]]?$")
_TIME_HINTS = re.compile(
    r"\b(t|ts|time\w*|\w*stamp|epoch|elapsed|clock|years?|yr|month|week|days?|hours?|minutes?"
    r"|sec(ond)?s?|ms|(milli|micro|nano)s\w*|utc|unix|(up|run)time|thời (gian|điểm)|giờ|giây"
    r"|zeit|datum|jahr|temps|tiempo|fecha|时间)\b"
)
# `speed_ms` and `temp_min` end as a time does.
_READING_HINTS = re.compile(r"\b(per|speed|vel(ocity)?|km|temp(erature)?|rate|latency)\b")
_INDEX_NAMES = re.compile(r"index|idx|unnamed 0|stt|row (names?|number)")
_INDEX_HINTS = re.compile(
    r"(.* )?(frame|sample|step|row|index|idx|no|nr|num|number|position|pos|tick|obs)|[ink]"
)
_ID_HINTS = re.compile(
    r"(seq(uence)?|subj(ect)?|user|person|session|trial|run|rep(etition)?|recording|record|group"
    r"|episode|segment|batch|block|take|lap|cycle|track|device|unit|speaker|utterance|animal"
    r"|participant|patient|exp(eriment)?|series|set)( (no|nr|num|number|name))?"
)
_NUMBERED_NAME = re.compile(r"\D+\d+")
_SECONDS_SINCE_1970 = (0.9e9, 2.2e9)
_ENOUGH_ROWS = 8
_JUDGED_ROWS = 200_000


def kind_from_name(name: str) -> ColumnKind | None:
    if _TIME_NAMES.fullmatch(_words(name)):
        return ColumnKind.TIME
    return ColumnKind.ID if _ID_NAMES.fullmatch(_words(name)) else None


def reading_kind(values: Floats) -> ColumnKind:
    are_counts = not (values < 0).any() and not (values > np.floor(values)).any()
    return ColumnKind.COUNTS if are_counts else ColumnKind.NUMBERS


def kind_of_numbers(name: str, values: Floats, *, is_first: bool) -> ColumnKind:
    """For a column that has others beside it."""
    reading = reading_kind(values)
    values = values[:_JUDGED_ROWS][~np.isnan(values[:_JUDGED_ROWS])]
    words = _words(name)
    with np.errstate(over="ignore"):
        steps = np.diff(values)
    is_one_way = _runs_one_way(steps)
    if (_hints_at_time(name) and is_one_way) or (words == "time" and not steps.any()):
        return ColumnKind.TIME
    if reading is ColumnKind.COUNTS:
        if _INDEX_NAMES.fullmatch(words):
            return ColumnKind.INDEX
        is_numbering = is_one_way and (steps.all() or _is_even(steps, share=0.6))
        if _INDEX_HINTS.fullmatch(words) and is_numbering:
            return ColumnKind.INDEX
        changes = np.count_nonzero(steps)
        if _ID_HINTS.fullmatch(words) and (2 * changes < len(values) or is_one_way):
            return ColumnKind.ID
        if changes >= 2 and len(values) > 5 * changes and _numbers_its_runs(values, steps):
            return ColumnKind.ID
    if len(values) < _ENOUGH_ROWS or not is_one_way:
        return reading
    # A reading may be a perfect ramp too, so even steps alone don't settle it.
    counts_up = reading is ColumnKind.COUNTS and np.median(steps) == 1
    if (is_first or counts_up or values[0] == 0) and _is_even(steps, share=0.95):
        return ColumnKind.INDEX
    return ColumnKind.TIME if _is_unix_time(values) else reading


def kind_of_words(name: str, found: Codes) -> ColumnKind:
    codes = found.codes[found.codes != MISSING]
    distinct = len(found.symbols)
    if len(codes) > 20 and distinct > 0.9 * len(codes):
        return ColumnKind.ID
    runs = 1 + np.count_nonzero(np.diff(codes))
    if runs == distinct and _ID_HINTS.fullmatch(_words(name)):
        return ColumnKind.ID
    are_numbered = runs == distinct < len(codes) and all(
        map(_NUMBERED_NAME.fullmatch, found.symbols)
    )
    return ColumnKind.ID if are_numbered else ColumnKind.SYMBOLS


def _words(name: str) -> str:
    """`Time (s)` is `time`, and `subjectID` is `subject id`."""
    name = re.sub(r"(?<=\S)\s*[(\[].*", "", unicodedata.normalize("NFKC", name[:100]))
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return " ".join(re.findall(r"[^\W_]+", name.lower()))


def _hints_at_time(name: str) -> bool:
    words = _words(name)
    has_hint = _TIME_UNIT.search(name) or _TIME_HINTS.search(words)
    return bool(has_hint) and not _READING_HINTS.search(words) and "°" not in name


def _runs_one_way(steps: Floats) -> bool:
    """Whether it only rises or only falls, apart from starting again for each sequence."""
    rises, falls = steps[steps > 0], steps[steps < 0]
    onward, back = (rises, falls) if len(rises) >= len(falls) else (falls, rises)
    if len(back) == 0:
        return len(onward) > 0
    if len(onward) < 2 * len(back):
        return False
    return len(onward) >= 8 * len(back) or _is_even(onward, share=0.95)


def _is_even(steps: Floats, share: float) -> bool:
    """Whether this share of the steps is one size, apart from rounding and from starting again."""
    usual = np.sort(steps[:10_000])[len(steps[:10_000]) // 2]
    if usual == 0 or not np.isfinite(usual):
        return False
    with np.errstate(over="ignore"):
        sizes = np.round(steps[np.sign(steps) == np.sign(usual)] / usual, 4)
    near = sizes[np.abs(sizes - 1) < 0.07]
    # 30 frames a second, to three decimals, steps by 0.033 and 0.034.
    if len(near) > 2 * _ENOUGH_ROWS and ((near == near.min()) | (near == near.max())).all():
        even = len(near)
    else:
        even = int(np.count_nonzero(near == 1))
    return bool(even >= share * len(sizes) and 2 * even > len(steps))


def _numbers_its_runs(values: Floats, steps: Floats) -> bool:
    """1 1 1 2 2 2 3 3 3, with no run much shorter than the rest, as a tally's would be."""
    changes = np.flatnonzero(steps)
    lengths = np.diff(changes, prepend=-1, append=len(steps))
    return bool(
        values[0] <= 1 and (steps[changes] == 1).all() and 3 * lengths.min() > lengths.mean()
    )


def _is_unix_time(values: Floats) -> bool:
    low, high = _SECONDS_SINCE_1970
    return any(
        low * scale < values.min() and values.max() < high * scale for scale in (1, 1e3, 1e6, 1e9)
    )
