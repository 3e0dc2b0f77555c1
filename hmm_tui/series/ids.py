"""Which columns of a table say what sequence each row belongs to."""

import re
from collections.abc import Sequence
from enum import IntEnum
from itertools import combinations

import numpy as np

from hmm_tui.formats.tables.table import MISSING, Column, ColumnKind, join_names
from hmm_tui.series.clock import Clock
from hmm_tui.series.column_names import Hint, hint_of, is_named_like_id, says, says_identifier
from hmm_tui.series.patterns import combine, count_distinct, count_runs, id_codes, numbers_in
from hmm_tui.support.arrays import Ints
from hmm_tui.support.errors import AmbiguousInputError, Meaning
from hmm_tui.support.quoting import listed, quoted

SHORTEST_MEAN_RUN = 3  # below it, the rows of several sequences are taking turns
_PARTS_OF_A_DAY = "morning|afternoon|evening|night|breakfast|lunch|dinner|sáng|trưa|chiều|tối"
_MOST_TRIED = 8


class _Likeness(IntEnum):
    """How much a column looks like an id, apart from where its values lie."""

    NUMBERS = 0
    NAMES = 1  # text, long numbers, or a numbering from 1
    SERIALS = 2  # text such as s01 or A69-1601
    NAMED = 3  # under a name such as `trial`
    SUBJECT = 4  # under a name such as `patient`, and not a count of patients
    NEVER = 5


def find_ids(
    columns: Sequence[Column], clock: Clock | None, given: Sequence[Column], *, may_ask: bool
) -> list[Column]:
    """Columns named as ids, plus any that separate rows of one time; or else by their cells."""
    ids = list(given)
    named = [] if given else list(filter(is_named_like_id, columns))
    for column in sorted(named, key=lambda c: (-hint_of(c.name), -id_codes(c).max())):
        if _is_id(column, ids, clock, may_ask=False):
            ids.append(column)
    if not (clock and clock.is_regular):
        others = [column for column in columns if column not in ids and _could_be_id(column)]
        others.sort(key=lambda c: (c not in named, c.kind.holds_numbers, c.name))
        ids += _find_tie_breakers(others, ids, clock) if clock else []
        ids = ids or _find_by_cells(others, clock, may_ask)
    return ids or [column for column in named if not id_codes(column).any()][:1]


def check_nesting(ids: list[Column], clock: Clock) -> None:
    """Raises AmbiguousInputError if an id could as well be a part of the time.

    Two nested counters may be recording and sample, or lap and step within one sequence.
    """
    hint = hint_of(clock.columns[-1].name)
    is_calendar = hint <= Hint.DAY or clock.has_whole_days
    column = max(ids, key=lambda column: count_runs(id_codes(column)))
    values = numbers_in(column, whole=True) if hint_of(column.name) is Hint.NONE else None
    if values is None or values.min() > 1 or np.ptp(values) < 2:
        return
    is_inner = len(values) < SHORTEST_MEAN_RUN * count_runs(values)
    is_counter = hint is Hint.NONE and not clock.is_dated
    if is_counter or (is_calendar and is_inner):
        parts = [*clock.columns, column] if is_inner else [column, *clock.columns]
        time = join_names([part.name for part in parts])
        as_time = Meaning(f"The rows run on, in the order of {quoted(time)}.", {"--time": time})
        raise AmbiguousInputError(
            f"{quoted(column.name)} could number the sequences, or be a part of the time.",
            [_meaning_of([each.name for each in ids]), as_time],
        )


def _find_by_cells(columns: list[Column], clock: Clock | None, may_ask: bool) -> list[Column]:
    """The first column that surely is an id. Those that only might be bring a question."""
    doubtful = []
    for column in columns:
        codes, symbols = column.codes()
        if column.kind is ColumnKind.NUMBERS or len(codes) < SHORTEST_MEAN_RUN * len(symbols):
            continue
        if verdict := _is_id(column, [], clock, may_ask=may_ask):
            return [column]
        if verdict is None:
            doubtful.append(column.name)
    if doubtful:
        raise AmbiguousInputError(
            f"{listed(doubtful)} could tell one sequence from another, or describe the rows "
            "of one.",
            [*(_meaning_of([name]) for name in doubtful), _meaning_of([])],
        )
    return []


def _is_id(column: Column, ids: list[Column], clock: Clock | None, *, may_ask: bool) -> bool | None:
    """Whether the column is an id, or None in doubt.

    The way its values are arranged sets two thresholds, `sure` and `doubtful`, on how much its
    name and cells must look like an id's.
    """
    own, outer = id_codes(column), list(map(id_codes, ids))
    codes = combine(*outer, own)
    rows, values = len(codes), codes.max() + 1
    if own[0] == MISSING or not (count_distinct(*outer) if ids else 1) < values <= 0.8 * rows:
        return False
    runs = count_runs(codes[np.lexsort([clock.times, *outer])] if clock else codes)
    doubtful = _Likeness.NEVER
    if clock and runs == values:  # One follows another, as phases do too.
        sure = _Likeness.NAMED
    elif count_runs(own) == own.max() + 1 and clock:  # Each has a block, and their times overlap.
        doubtful = _Likeness.NUMBERS
        sure = _Likeness.SERIALS if clock.is_dated else doubtful
    elif runs == values:  # Each has a block, and there is no clock.
        sure, doubtful = _Likeness.SERIALS, _Likeness.NAMES if may_ask else _Likeness.NEVER
    elif rows < SHORTEST_MEAN_RUN * runs:  # They take turns.
        sure = _Likeness.NEVER if ids else _Likeness.SUBJECT
        if may_ask and (clock is None or _could_interleave(codes, clock)):
            doubtful = _Likeness.NAMES if clock else _Likeness.SERIALS
    else:  # They come back after long stretches, as a flag's values do.
        is_flag = clock or set(column.codes().symbols) == {"0", "1"} or says_identifier(column.name)
        sure = _Likeness.SUBJECT if is_flag else _Likeness.NAMED
    likeness = _judge_likeness(column, clock)
    return None if doubtful <= likeness < sure else likeness >= sure


def _judge_likeness(column: Column, clock: Clock | None) -> _Likeness:
    symbols, is_text = column.codes().symbols, not column.kind.holds_numbers
    are_serials = all(re.search(r"\d" if is_text else r"^\d{5,}$", each) for each in symbols)
    if is_named_like_id(column):
        may_be_measured = not is_text or (clock and clock.is_regular)
        is_plain = are_serials or says_identifier(column.name) or not may_be_measured
        is_subject = is_plain and hint_of(column.name) is Hint.SUBJECT
        return _Likeness.SUBJECT if is_subject else _Likeness.NAMED
    if is_text or says(column.name, r"\w*id"):
        return _Likeness.SERIALS if are_serials else _Likeness.NAMES
    return _Likeness.NAMES if are_serials or symbols[:3] == ("1", "2", "3") else _Likeness.NUMBERS


def _find_tie_breakers(columns: list[Column], ids: list[Column], clock: Clock) -> list[Column]:
    """The fewest columns within which times repeat far less often than they would by chance."""
    moments = combine(clock.times, *map(id_codes, ids))
    rows, ticks = len(moments), moments.max() + 1
    for size in (1, 2, 3) if ticks < 0.98 * rows else ():
        for chosen in combinations(columns[:_MOST_TRIED], size):
            codes = combine(*map(id_codes, chosen))
            by_chance = _count_pairs(moments) * _count_pairs(codes) / (rows * (rows - 1) / 2)
            are_names = all(c.kind is ColumnKind.SYMBOLS or is_named_like_id(c) for c in chosen)
            is_telling = by_chance >= (2 if are_names and ticks < 0.6 * rows else 6)
            is_dense = codes.max() < (rows / 2 if are_names else 4 * rows / ticks)
            if is_telling and is_dense and _count_pairs(combine(moments, codes)) <= by_chance / 20:
                return list(chosen)
    return []


def _could_interleave(codes: Ints, clock: Clock) -> bool:
    """A sequence has each time once, and a diary with one row a day is a single sequence."""
    is_diary = clock.has_whole_days and count_distinct(clock.times) == len(codes)
    return not is_diary and count_distinct(clock.times, codes) >= 0.95 * len(codes)


def _could_be_id(column: Column) -> bool:
    """Whether its values recur."""
    if hint_of(column.name) in (Hint.DAY, Hint.COUNTER) or says(column.text(0), _PARTS_OF_A_DAY):
        return False
    if (values := numbers_in(column)) is not None:
        return 2 * count_distinct(values[:10_000]) <= len(values[:10_000])
    is_text = column.kind in (ColumnKind.SYMBOLS, ColumnKind.DATES)
    return is_text and 2 * len(column.codes().symbols) <= len(column.codes().codes)


def _count_pairs(codes: Ints) -> float:
    """How many pairs of rows have the same code."""
    counts = np.bincount(codes).astype(np.float64)
    return float(counts @ (counts - 1) / 2)


def _meaning_of(names: list[str]) -> Meaning:
    if not names:
        return Meaning("The rows are one sequence.", {"--sequence": "none"})
    return Meaning(
        f"Each {listed(names)} is a sequence of its own.", {"--sequence": join_names(names)}
    )
