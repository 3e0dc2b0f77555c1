"""Which columns of a table say when each row was observed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hmm_tui.formats.tables.table import Column, ColumnKind
from hmm_tui.formats.tables.times import DAY, month_number, unwrap
from hmm_tui.series.column_names import Hint, hint_of, says, words_of
from hmm_tui.series.patterns import (
    combine,
    count_distinct,
    fill_down,
    is_even,
    is_ramp,
    numbers_in,
    runs_one_way,
)
from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.support.errors import AmbiguousInputError, InputError, Meaning
from hmm_tui.support.quoting import quoted

_RANGES = {Hint.YEAR: (1000, 2999), Hint.QUARTER: (1, 4), Hint.HOUR: (0, 24)}
_PERIODS = {Hint.QUARTER: 4, Hint.MONTH: 12, Hint.HOUR: 24}
_DAY_LENGTHS = (24, 1440, 2400, DAY)  # in hours, minutes, HHMM and seconds
_TIME_OR_TEMPERATURE = "T"  # It is a clock only in even steps, and if there is no other.
_UNIX_SECONDS = (0.6e9, 2.2e9)


@dataclass(frozen=True, eq=False)
class Clock:
    """One column, or several such as a year and a month. Only the order of `times` is exact."""

    columns: tuple[Column, ...]
    times: Floats  # (rows,)
    is_dated: bool

    @property
    def name(self) -> str:
        return " ".join(column.name for column in self.columns)

    def text(self, row: int) -> str:
        return " ".join(column.text(row) for column in self.columns)

    @property
    def is_coarse(self) -> bool:
        """Whether it is a calendar, which another column may divide further."""
        return self.is_dated or hint_of(self.columns[-1].name) < Hint.TIME

    @cached_property
    def is_regular(self) -> bool:
        """Whether there is one row for each tick, as in a single series."""
        return is_even(np.diff(np.sort(self.times)))

    def refine(self, column: Column, finer: Floats) -> "Clock":
        """With `finer` to order the rows that share a time."""
        tick, step = (np.diff(np.unique(v)).min(initial=np.inf) for v in (self.times, finer))
        share = (finer - finer.min()) / (np.ptp(finer) + step)
        times = self.times + share * (tick if np.isfinite(tick) else 1)
        return Clock((*self.columns, column), times, self.is_dated)


def clock_of(columns: Sequence[Column]) -> Clock:
    """The clock that a user names, with its coarsest column first."""
    parts = [_times_in(column) for column in columns]
    clock = _start_clock(columns[0], parts[0])
    for column, finer in zip(columns[1:], parts[1:], strict=True):
        clock = clock.refine(column, finer)
    return clock


def find_clock(columns: Sequence[Column], ids: dict[Column, Ints]) -> Clock | None:
    """Dates if there are any, or else the first column that behaves as its name suggests.

    Finer columns are added while they part rows that share a time. `ids` are the codes of the
    columns that are named like ids.
    """
    columns = [column for column in columns if not _numbers_the_rows(column)]
    dates = _choose_dates([c for c in columns if holds_dates(c) and not _is_attribute(c, ids)])
    clock = clock_of([dates]) if dates else None
    named = [column for column in columns if _may_tell_time(column) and not holds_dates(column)]
    named.sort(key=lambda column: (hint_of(column.name), column.name == _TIME_OR_TEMPERATURE))
    for column in named:
        hint = hint_of(column.name)
        if clock and (hint is Hint.YEAR or count_distinct(clock.times) == len(clock.times)):
            continue
        times = _times_in(column)
        owners = [codes for other, codes in ids.items() if other is not column]
        if clock is None:
            is_calendar = hint <= Hint.DAY and sum(map(is_calendar_part, named)) > 1
            if hint is Hint.YEAR or is_calendar or _acts_as_clock(column, times, owners):
                clock = _start_clock(column, times)
        elif _is_finer_part(column, clock):
            if count_distinct(clock.times, times) > count_distinct(clock.times):
                clock = clock.refine(column, times)
        elif clock.is_coarse and _parts_ties(column, clock, owners, columns):
            ends_a_day = any(0.9 * day < times.max() <= day for day in _DAY_LENGTHS)
            is_stopwatch = hint <= Hint.TIMED and times.min() == 0 and not ends_a_day
            clock = clock_of([column]) if is_stopwatch else clock.refine(column, times)
    if clock:
        return clock
    unnamed = (c for c in columns if hint_of(c.name) is Hint.NONE and _is_axis(c, c is columns[0]))
    return next((clock_of([column]) for column in unnamed), None)


def holds_dates(column: Column) -> bool:
    """As text, as numbers such as 20240131, or as Unix times under a name that allows it."""
    if column.kind is ColumnKind.DATES:
        return True
    is_named = hint_of(column.name) <= Hint.TIMED or says(column.name, "epoch")
    if (values := numbers_in(column, whole=not is_named)) is None:
        return False
    digits = len(f"{values.max():.0f}")
    if digits in (6, 8, 10, 12, 14) and (is_named or len(values) > 5):
        years, rest = np.divmod(
            values[:10_000] // 10 ** max(digits - 8, 0), 10 ** min(digits - 4, 4)
        )
        months, days = np.divmod(rest, 100) if digits > 6 else (rest, np.ones(1))
        bounds = ((years, 1800, 2100), (months, 1, 12), (days, 1, 31))
        if all(low <= part.min() and part.max() <= high for part, low, high in bounds):
            return is_named or bool(np.ptp(values))
    return is_named and _is_unix_time(values)


def is_calendar_part(column: Column) -> bool:
    """A year, a month, an hour and so on, by both its name and its cells."""
    hint = hint_of(column.name)
    if hint > Hint.SECOND:
        return False
    if column.kind is ColumnKind.SYMBOLS:
        return None not in map(_ordinal, column.codes().symbols)
    values = numbers_in(column, whole=hint is not Hint.YEAR)
    low, high = _RANGES.get(hint, (0, np.inf))
    return values is not None and low <= values.min() and values.max() <= high


def _numbers_the_rows(column: Column) -> bool:
    """Such an index says no more than the file's order does."""
    is_index = column.is_row_names or says(column.name, "index|idx|row|stt|tt|no|unnamed")
    values = numbers_in(column, whole=True) if is_index else None
    return values is not None and bool((np.diff(values) > 0).all())


def _is_attribute(dates: Column, ids: dict[Column, Ints]) -> bool:
    """Whether each subject has one date, such as a birthday, over several rows."""
    for column, codes in ids.items():
        if hint_of(column.name) is Hint.SUBJECT and 0 < codes.max() < len(codes) / 2:
            times, of_subject = _times_in(dates), np.zeros(codes.max() + 1)
            of_subject[codes] = times
            if (of_subject[codes] == times).all():
                return True
    return False


def _may_tell_time(column: Column) -> bool:
    hint = hint_of(column.name)
    is_index = column.is_row_names and column.kind is ColumnKind.COUNTS
    if is_index or column.kind is ColumnKind.DURATIONS or is_calendar_part(column):
        return True
    return (
        Hint.YEAR < hint <= Hint.SESSION and numbers_in(column, whole=hint > Hint.TIMED) is not None
    )


def _is_finer_part(column: Column, clock: Clock) -> bool:
    hint, above = hint_of(column.name), hint_of(clock.columns[-1].name)
    if column.kind is ColumnKind.DURATIONS:
        return hint <= Hint.TIME or runs_one_way(np.diff(_times_in(column)))
    if hint is Hint.WEEK and above is Hint.MONTH:  # A week may lie in two months.
        return False
    follows_hour = Hint.HOUR <= above < hint or (above is Hint.SECOND and says(column.name, "ms"))
    return (hint <= Hint.HOUR and is_calendar_part(column)) or (follows_hour and hint <= Hint.TIME)


def _parts_ties(
    column: Column, clock: Clock, owners: list[Ints], columns: Sequence[Column]
) -> bool:
    """Whether it orders each owner's rows that share a time, as trials do within a day."""
    hint, times, keys = hint_of(column.name), _times_in(column), [*owners, combine(clock.times)]
    only_numbers_rows = hint >= Hint.TICK and count_distinct(times) == len(times)
    if only_numbers_rows or column.name == _TIME_OR_TEMPERATURE:
        return False
    if hint is Hint.TIME and not runs_one_way(np.diff(times)):  # Text may tell the rows apart.
        keys = [*keys, *(c.codes().codes for c in columns if c.kind is ColumnKind.SYMBOLS)]
    is_finer = count_distinct(times, *keys) > 1.5 * count_distinct(*keys)
    return is_finer and (hint is Hint.TIME or _acts_as_clock(column, times, keys))


def _acts_as_clock(column: Column, times: Floats, owners: list[Ints]) -> bool:
    """It runs one way for each owner or, if the rows are shuffled, gives each a time only once."""
    hint, steps = Hint.TICK if column.is_row_names else hint_of(column.name), np.diff(times)
    is_ordered = _is_ordered(unwrap(times, _PERIODS[hint]) if hint in _PERIODS else times, owners)
    is_counter = Hint.TICK <= hint <= Hint.SESSION
    if is_ordered and not is_counter and column.name != _TIME_OR_TEMPERATURE:
        return True
    ticks, repeats = np.unique(times, return_counts=True)
    is_unique = count_distinct(times, *owners) >= 0.95 * len(times)
    # In a panel every tick has the same few rows, one for each owner.
    is_panel = (
        hint <= Hint.ROUND
        and np.ptp(repeats) == 0
        and len(ticks) > max(2, repeats[0] * (hint is Hint.ROUND))
    )
    if is_ordered and is_counter:
        return bool(is_unique or is_panel or 2 * np.count_nonzero(steps) > len(steps))
    if hint in (Hint.TIMED, Hint.NONE) or not (is_unique or is_panel) or len(ticks) < 2:
        return False
    is_grid = is_even(np.diff(ticks))
    if column.name != _TIME_OR_TEMPERATURE and (
        column.is_row_names or (says(column.name, "t|time") and not is_grid)
    ):
        raise _doubt([column], f"The rows are not in the order of {quoted(column.name)}.")
    return is_grid or hint <= Hint.HOUR or says(column.name, r"\w*stamp|ts|elapsed|date|clock")


def _is_ordered(times: Floats, owners: list[Ints]) -> bool:
    """In the whole file, for each owner, or in short runs that all begin at the same time."""
    steps = np.diff(times)
    restarts = times[1:][steps < 0]
    if 1 < len(restarts) <= (steps > 0).sum() / 2 and (restarts == times[0]).all():
        return True
    if runs_one_way(steps) or not owners:
        return runs_one_way(steps)
    order = np.lexsort(owners)
    is_within = np.all([np.diff(codes[order]) == 0 for codes in owners], axis=0)
    return runs_one_way(np.diff(times[order])[is_within])


def _choose_dates(columns: list[Column]) -> Column | None:
    """The one that is named only for time, or else the one that the rows follow."""
    plain = [column for column in columns if hint_of(column.name) <= Hint.TIME]
    if len(plain or columns) < 2:
        return next(iter(plain or columns), None)
    filled = [c for c in plain or columns if np.isnan(c.numbers()).mean() < 0.1] or columns
    times = {column: _times_in(column) for column in filled}
    counts = {column: count_distinct(times[column]) for column in filled}
    finest = sorted(
        (column for column in filled if 2 * counts[column] > max(counts.values())),
        key=lambda column: (not says(column.name, "start|begin|from|open"), -counts[column]),
    )
    followed = [column for column in finest if runs_one_way(np.diff(times[column]))]
    first = max(followed, key=lambda c: abs(np.sign(np.diff(times[c])).sum()), default=finest[0])
    order = np.argsort(times[first], kind="stable")
    agreement = [np.mean(np.diff(times[column][order]) >= 0) for column in finest]
    if min(agreement) < (0.5 if followed else 0.9):
        raise _doubt(
            finest, "Several columns hold dates, and they put the rows in different orders."
        )
    return first


def _start_clock(column: Column, times: Floats) -> Clock:
    if column.kind is ColumnKind.DURATIONS:  # 23:59 is read as minutes and seconds.
        times = unwrap(times, DAY if times.max() >= DAY / 60 else DAY / 60)
    elif period := _PERIODS.get(hint_of(column.name)):
        times = unwrap(times, period)
    return Clock((column,), times, holds_dates(column) or hint_of(column.name) is Hint.YEAR)


def _times_in(column: Column) -> Floats:
    """An empty cell has the time above it. A countdown is made to rise."""
    if column.kind is ColumnKind.SYMBOLS and is_calendar_part(column):
        codes, names = column.codes()
        times = np.array([*map(_ordinal, names), np.nan], dtype=np.float64)[codes]
    else:
        times = column.numbers()
    is_missing = np.isnan(times)
    if is_missing.all():
        raise InputError(f"The column {quoted(column.name)} has no times.", option="--time")
    times = np.nan_to_num(fill_down(times, is_missing), nan=times[is_missing.argmin()])
    is_countdown = says(column.name, "left|remaining|clock|ago|bp|to|until|before")
    return -times if is_countdown and np.sign(np.diff(times)).sum() < 0 else times


def _ordinal(name: str) -> int | None:
    """For `March`, `Q1` and `Tháng 3`."""
    digits = "".join(filter(str.isdecimal, words_of(name)))
    return int(digits[:9]) if digits else month_number(name)


def _is_axis(column: Column, is_first: bool) -> bool:
    if (values := numbers_in(column)) is None:
        return False
    if _is_unix_time(values) and column.kind is ColumnKind.COUNTS:
        return bool(np.ptp(values) < 0.05 * values.min() or runs_one_way(np.diff(values)))
    return is_ramp(values, is_first) and runs_one_way(np.diff(values), rising=True)


def _is_unix_time(values: Floats) -> bool:
    low, high = _UNIX_SECONDS
    return any(
        low * unit < values.min() and values.max() < high * unit for unit in (1, 1e3, 1e6, 1e9)
    )


def _doubt(columns: Sequence[Column], question: str) -> AmbiguousInputError:
    meanings = [
        Meaning(f"{quoted(column.name)} says when each row was observed.", {"--time": column.name})
        for column in columns
    ]
    as_saved = Meaning("The rows are in the right order already.", {"--time": "none"})
    return AmbiguousInputError(question, [*meanings, as_saved])
