"""Which columns of a table say when each row was observed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hmm_tui.formats.tables.table import Column, ColumnKind
from hmm_tui.formats.tables.times import DAY, month_number, unwrap
from hmm_tui.series import patterns
from hmm_tui.series.column_names import Hint, hint_of, is_id_of_a_thing, says
from hmm_tui.series.patterns import count_distinct, id_codes, numbers_in, runs_one_way, steps_within
from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.support.errors import AmbiguousInputError, InputError, Meaning
from hmm_tui.support.quoting import quoted

_RANGES = {Hint.YEAR: (1000, 2999), Hint.MONTH: (0, 12), Hint.HOUR: (0, 24), Hint.MINUTE: (0, 60)}
_COMPACT_DATE = re.compile(r"(18|19|20)\d\d(0[1-9]|1[0-2])(([0-2]\d|3[01])(\d\d){0,3})?")
_UNIX_TIME = re.compile(r"([6-9]|1\d|2[01])\d{8}(\d{3}){0,3}")  # from seconds to nanoseconds
_DAY_LENGTHS = (24, 1440, 2400, DAY)  # in hours, minutes, HHMM and seconds


@dataclass(frozen=True, eq=False)
class Clock:
    """One column, or several such as a year and a month. Only the order of `times` is exact."""

    columns: tuple[Column, ...]
    times: Floats  # (rows,)
    is_dated: bool

    @property
    def name(self) -> str:
        return " ".join(column.name for column in self.columns)

    @cached_property
    def is_regular(self) -> bool:
        """Whether there is one row for each tick, as in a single series."""
        return patterns.is_even(np.diff(np.sort(self.times)))

    @property
    def has_whole_days(self) -> bool:
        return self.is_dated and not (self.times % DAY).any()

    def text(self, row: int) -> str:
        return " ".join(column.text(row) for column in self.columns)


def clock_of(columns: Sequence[Column]) -> Clock:
    """One time for each row, from columns given coarsest first, such as year, month and day."""
    times = _times_in(columns[0])
    for finer in map(_times_in, columns[1:]):
        tick, step = (np.diff(np.unique(each)).min(initial=DAY) for each in (times, finer))
        times = times + tick * (finer - finer.min()) / (np.ptp(finer) + step)
    is_dated = holds_dates(columns[0]) or hint_of(columns[0].name) is Hint.YEAR
    if columns[0].kind is ColumnKind.DURATIONS:  # 23:59 is read as minutes and seconds.
        times = unwrap(times, DAY if times.max() >= DAY / 60 else DAY / 60)
    elif not is_dated and hint_of(columns[0].name) in (Hint.MONTH, Hint.HOUR):
        times = unwrap(times, np.floor(times.max()) - np.floor(times.min()) + 1)
    return Clock(tuple(columns), times, is_dated)


def find_clock(columns: Sequence[Column], ids: list[Column]) -> Clock | None:
    """Dates if there are any, and then each column that orders the rows which share a time."""
    columns = [c for c in columns if _may_tell_time(c) and not _is_attribute(c, ids)]
    others = sorted((column for column in columns if not holds_dates(column)), key=_rank)
    clock = _choose_dates([column for column in columns if column not in others])
    has_calendar = sum(map(is_calendar_part, others)) > 1
    for column in others:
        keys = [id_codes(each) for each in ids if each is not column]
        if clock is None:
            begins_calendar = _rank(column)[0] <= (Hint.DAY if has_calendar else Hint.YEAR)
            if (begins_calendar and is_calendar_part(column)) or _orders_rows(column, keys):
                clock = clock_of([column])
        elif _divides_ticks(column, clock, keys):
            clock = clock_of([column] if _is_stopwatch(column) else [*clock.columns, column])
    return clock


def holds_dates(column: Column) -> bool:
    """As text, as numbers such as 20240131, or as Unix times."""
    is_named = hint_of(column.name) <= Hint.TIMED or says(column.name, "epoch")
    if (values := numbers_in(column, whole=not is_named)) is None:
        return column.kind is ColumnKind.DATES
    cells = [f"{value:.0f}" for value in values[:: len(values) // 100 + 1]]
    if all(map(_COMPACT_DATE.fullmatch, cells)):
        return is_named or len(set(cells)) > 3
    return all(map(_UNIX_TIME.fullmatch, cells)) and (
        is_named or (np.ptp(values) < values.min() / 20 and len(set(cells)) > len(cells) / 2)
    )


def is_calendar_part(column: Column) -> bool:
    """A year, a month, an hour and so on, by both its name and its cells."""
    if (hint := hint_of(column.name)) > Hint.MINUTE:
        return False
    if column.kind is ColumnKind.SYMBOLS:
        return None not in map(_ordinal, column.codes().symbols)
    values = numbers_in(column, whole=hint is not Hint.YEAR)
    # `Ca` is a shift in Vietnamese, and also calcium.
    low, high = (0, 4) if says(column.name, "shift|ca") else _RANGES.get(hint, (0, np.inf))
    return values is not None and low <= values.min() and values.max() <= high


def _choose_dates(columns: list[Column]) -> Clock | None:
    """Of several date columns, prefers a name like `time`, many values, then sorted rows."""
    columns = [column for column in columns if hint_of(column.name) <= Hint.TIME] or columns
    clocks = [clock_of([column]) for column in columns]
    if len(clocks) < 2:
        return next(iter(clocks), None)
    ticks = [count_distinct(clock.times) for clock in clocks]
    clocks = [clock for clock, count in zip(clocks, ticks, strict=True) if 2 * count > max(ticks)]
    best = max(clocks, key=lambda clock: abs(np.sign(np.diff(clock.times)).sum()))
    rows = np.argsort(best.times, kind="stable")
    agreement = min(np.mean(np.diff(clock.times[rows]) >= 0) for clock in clocks)
    if agreement < (0.5 if runs_one_way(np.diff(best.times)) else 0.9):
        question = "Several columns hold dates, and they put the rows in different orders."
        raise _doubt([clock.name for clock in clocks], question)
    return best


def _is_attribute(column: Column, ids: list[Column]) -> bool:
    """Whether each subject has one value, such as a birthday, over several rows."""
    subjects = (id_codes(each) for each in ids if hint_of(each.name) is Hint.SUBJECT)
    owners = (codes for codes in subjects if 0 < codes.max() < len(codes) / 2)
    return any(not steps_within(_times_in(column), [codes]).any() for codes in owners)


def _may_tell_time(column: Column) -> bool:
    if column.kind is ColumnKind.DURATIONS or holds_dates(column) or is_calendar_part(column):
        return True
    hint = _rank(column)[0]
    if (values := numbers_in(column, whole=Hint.TIMED < hint < Hint.NONE)) is None:
        return False
    if column.is_row_names or says(column.name, "index|idx|row|stt|unnamed"):
        return not (np.diff(values) > 0).all()  # Or it says no more than the file's order does.
    return hint <= Hint.PART or (hint is Hint.NONE and patterns.is_ramp(values, rising=True))


def _rank(column: Column) -> tuple[Hint, int]:
    """The order of trial. `T` may be a temperature, so only its cells count."""
    hint = Hint.NONE if column.name == "T" else hint_of(column.name)
    if hint is Hint.PART or column.is_row_names:  # Trials are better ticks than their blocks.
        return Hint.PART, -len(column.codes().symbols)
    return hint, not says(column.name, "f?(quarter|qtr)|quý|week|wk|tuần|min(ute)?|mm|phút")


def _orders_rows(column: Column, keys: list[Ints]) -> bool:
    """Whether it is in order within each id or, in shuffled rows, repeats no time for an id."""
    hint, times = _rank(column)[0], clock_of([column]).times
    if _is_ordered(times, keys, hint):
        return True
    ticks, uses = np.unique(times, return_counts=True)
    if hint is Hint.TIMED or len(ticks) < 2:
        return False
    # In panel data, every time has the same number of rows. So has each lap of a race, so a
    # counter must also have more values than rows per value.
    is_panel = uses.min() == uses.max() > 1 and hint < Hint.PART
    if is_panel and len(ticks) > (uses[0] if hint is Hint.COUNTER else 2):
        return True
    if count_distinct(times, *keys) < 0.95 * len(times):
        return False
    is_grid = patterns.is_even(np.diff(ticks))
    if column.is_row_names or (says(column.name, "t|time") and not is_grid):
        raise _doubt([column.name], f"The rows are not in the order of {quoted(column.name)}.")
    return is_grid or hint <= Hint.DAY or says(column.name, r"\w*stamp|ts|elapsed|date|clock")


def _divides_ticks(column: Column, clock: Clock, keys: list[Ints]) -> bool:
    """Whether it orders the rows that share a time, as hours or trials do within a day."""
    hint, above, times = _rank(column)[0], _rank(clock.columns[-1])[0], _times_in(column)
    is_coarse = clock.is_dated or above < Hint.TIME
    if not is_coarse or hint is Hint.YEAR or count_distinct(clock.times) == len(times):
        return False
    if hint is Hint.PART and not _numbers_turns(column, clock):
        return False
    if column.kind is ColumnKind.DURATIONS:
        return hint <= Hint.TIME or runs_one_way(np.diff(times))
    if is_calendar_part(column) and (hint <= Hint.HOUR or above in (Hint.HOUR, Hint.MINUTE)):
        return count_distinct(clock.times, times) > count_distinct(clock.times)
    keys = [*keys, patterns.combine(clock.times)]
    ticks, before, after = (
        count_distinct(times),
        count_distinct(*keys),
        count_distinct(times, *keys),
    )
    if hint is Hint.NONE or after < 1.5 * before or (hint >= Hint.COUNTER and ticks == len(times)):
        return False
    fills_grid = after >= 0.95 * len(times) and 2 * after >= ticks * before
    return fills_grid or _is_ordered(times, keys, hint)


def _numbers_turns(column: Column, clock: Clock) -> bool:
    """Whether it counts trials within each day, and doesn't name things recorded side by side."""
    times = _times_in(column)
    lies_in_blocks = patterns.count_runs(times) == count_distinct(times)
    has_time_of_day = holds_dates(clock.columns[0]) and not clock.has_whole_days
    is_numbering = column.is_row_names or times.min() <= 1
    return is_numbering and not (lies_in_blocks or has_time_of_day or is_id_of_a_thing(column.name))


def _is_ordered(times: Floats, keys: list[Ints], hint: Hint) -> bool:
    """Whether the times run one way, through the file or within each id.

    A column that isn't named as a time must also change on most rows.
    """
    return any(
        runs_one_way(steps) and (hint <= Hint.TIMED or 2 * np.count_nonzero(steps) > len(steps))
        for steps in (np.diff(times), steps_within(times, keys))
    )


def _is_stopwatch(column: Column) -> bool:
    """It starts at 0 for each recording, and isn't the time of day."""
    times = _times_in(column)
    is_timed = hint_of(column.name) in (Hint.TIME, Hint.TIMED) and column.kind.holds_numbers
    ends_a_day = any(0.9 * length < times.max() <= length for length in _DAY_LENGTHS)
    return is_timed and times.min() == 0 and not ends_a_day


def _times_in(column: Column) -> Floats:
    """An empty cell has the time above it. A countdown is made to rise."""
    if column.kind is ColumnKind.SYMBOLS and None not in map(_ordinal, column.codes().symbols):
        codes, names = column.codes()
        times = np.array([*map(_ordinal, names), np.nan], dtype=np.float64)[codes]
    else:
        times = column.numbers()
    if (is_missing := np.isnan(times)).all():
        raise InputError(f"The column {quoted(column.name)} has no times.", option="--time")
    if is_missing.any():
        times = np.nan_to_num(patterns.fill_down(times, is_missing), nan=times[is_missing.argmin()])
    is_countdown = says(column.name, "left|remaining|clock|ago|bp|to|until|before")
    return -times if is_countdown and np.sign(np.diff(times)).sum() < 0 else times


def _ordinal(name: str) -> int | None:
    """For `March`, `Q1` and `Tháng 3`."""
    number = re.search(r"\d{1,9}", name)
    return int(number[0]) if number else month_number(name)


def _doubt(names: list[str], question: str) -> AmbiguousInputError:
    meanings = [
        Meaning(f"{quoted(n)} says when each row was observed.", {"--time": n}) for n in names
    ]
    as_saved = Meaning("The rows are in the right order already.", {"--time": "none"})
    return AmbiguousInputError(question, [*meanings, as_saved])
