"""Which columns of a table say what sequence each row belongs to."""

import re
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from hmm_tui.formats.tables.table import MISSING, Column, ColumnKind
from hmm_tui.series.clock import Clock
from hmm_tui.series.column_names import Hint, hint_of, says, says_identifier
from hmm_tui.series.patterns import (
    combine,
    count_distinct,
    fill_down,
    is_even,
    numbers_in,
    run_starts,
)
from hmm_tui.support.arrays import Ints
from hmm_tui.support.errors import AmbiguousInputError, Meaning
from hmm_tui.support.quoting import listed, quoted

SHORTEST_MEAN_RUN = 3  # below it, the rows of several sequences are taking turns
_NAMED = (Hint.SUBJECT, Hint.SESSION, Hint.TRIAL)  # from the widest to the narrowest
_NUMBERED = re.compile(r"\D+\d+")
_PARTS_OF_A_DAY = "morning|afternoon|evening|night|breakfast|lunch|dinner|sáng|trưa|chiều|tối"
_MOST_TRIED = 8


def id_codes(column: Column) -> Ints:
    """An empty cell continues the id above it."""
    codes = column.codes().codes
    return fill_down(codes, codes == MISSING)


def named_like_ids(columns: Sequence[Column]) -> dict[Column, Ints]:
    kinds = (ColumnKind.SYMBOLS, ColumnKind.COUNTS)
    return {c: id_codes(c) for c in columns if hint_of(c.name) in _NAMED and c.kind in kinds}


def find_ids(
    columns: Sequence[Column], clock: Clock | None, given: Sequence[Column], *, may_ask: bool
) -> list[Column]:
    """The ids that are `given` or else named so, and then any that part rows with one time."""
    ids = list(given)
    named = {} if given else named_like_ids(columns)
    for column in sorted(named, key=lambda c: (_NAMED.index(hint_of(c.name)), -named[c].max())):
        if named[column].max() > 0 and _parts_sequences(column, ids, clock):
            ids.append(column)
    others = [c for c in columns if c not in ids and _could_be_id(c)]
    others.sort(key=lambda c: (hint_of(c.name), c.kind is not ColumnKind.SYMBOLS, c.name))
    if clock and not clock.is_regular:
        ids += _parting_ties(others, ids, clock)
    for column in () if given else others:
        if hint_of(column.name) is Hint.ID and column not in ids:
            is_long = 5 * count_distinct(id_codes(column)) <= len(id_codes(column))
            if (not ids or is_long) and _never_returns(column, ids, clock):
                ids.append(column)
    unsure = [c for c in others if hint_of(c.name) in (*_NAMED, Hint.ID, Hint.NONE)]
    if not ids:
        verdicts = {column: _is_id_by_cells(column, columns, clock, may_ask) for column in unsure}
        ids = [column for column in unsure if verdicts[column]][:1]
        if not ids and None in verdicts.values():
            raise _doubt([column for column in unsure if verdicts[column] is None])
    return ids or [column for column in named if not named[column].any()][:1]


def _parts_sequences(column: Column, ids: list[Column], clock: Clock | None) -> bool:
    """For a column that is named like an id."""
    codes = _in_time_order(column, ids, clock)
    values, runs = count_distinct(codes), len(run_starts(codes))
    if values > 0.8 * len(codes) or (ids and values == count_distinct(*map(id_codes, ids))):
        return False
    if runs == values or len(run_starts(id_codes(column))) == count_distinct(id_codes(column)):
        return True
    is_plain = (
        says_identifier(column.name)
        or _is_numbered(column)
        or (len(column.text(0)) > 4 and column.kind is ColumnKind.COUNTS)
    )
    if len(codes) < SHORTEST_MEAN_RUN * runs:
        may_be_measured = column.kind is ColumnKind.COUNTS or (clock and clock.is_regular)
        return not ids and (is_plain or not may_be_measured or _rotates(codes))
    if clock:  # It comes back after a long stretch, while the clock runs on.
        return is_plain and hint_of(column.name) is Hint.SUBJECT
    return set(column.codes().symbols) != {"0", "1"}


def _parting_ties(columns: list[Column], ids: list[Column], clock: Clock) -> list[Column]:
    """The fewest columns within which times repeat far less often than they would by chance."""
    keys = [clock.times, *map(id_codes, ids)]
    ticks = count_distinct(*keys)
    if ticks > 0.98 * len(clock.times):
        return []
    moments = combine(*keys)
    for size in (1, 2, 3):
        for chosen in combinations(columns[:_MOST_TRIED], size):
            codes = combine(*map(id_codes, chosen))
            by_chance = _pairs(moments) * _pairs(codes) / _pairs(np.zeros_like(codes))
            are_names = all(
                c.kind is ColumnKind.SYMBOLS or hint_of(c.name) in _NAMED for c in chosen
            )
            is_dense = codes.max() < 4 * len(codes) / ticks
            is_telling = by_chance >= (2 if are_names and ticks < 0.6 * len(codes) else 6) and (
                is_dense or are_names
            )
            if is_telling and _pairs(combine(moments, codes)) <= 0.05 * by_chance:
                return list(chosen)
    return []


def _is_id_by_cells(
    column: Column, columns: Sequence[Column], clock: Clock | None, may_ask: bool
) -> bool | None:
    """Its values each fill one block of the file, or take turns as devices would. None in doubt."""
    is_plain = hint_of(column.name) is Hint.ID or _is_numbered(column)
    if column.kind is ColumnKind.NUMBERS or (clock and clock.is_regular and not is_plain):
        return False
    codes, in_time = id_codes(column), _in_time_order(column, [], clock)
    values, runs = count_distinct(codes), len(run_starts(in_time))
    if values < 2 or SHORTEST_MEAN_RUN * values > len(codes) or codes[0] == MISSING:
        return False
    is_in_blocks = len(run_starts(codes)) == values
    if clock is None:
        if is_plain:
            return is_in_blocks or _rotates(codes)
        is_numbering = column.codes().symbols[:3] == ("1", "2", "3")
        is_doubtful = is_in_blocks and (column.kind is ColumnKind.SYMBOLS or is_numbering)
    elif runs == values:
        return False
    elif (is_in_blocks and (is_plain or not clock.is_dated)) or (is_plain and _rotates(in_time)):
        return True
    else:
        takes_turns = may_ask and len(codes) < SHORTEST_MEAN_RUN * runs and not clock.is_regular
        is_id_like = hint_of(column.name) <= Hint.ID or _looks_like_serials(column)
        is_doubtful = is_in_blocks or (
            takes_turns and (is_id_like or _evens_out(column, columns, clock))
        )
    return None if is_doubtful and (may_ask or clock) else False


def _doubt(columns: list[Column]) -> AmbiguousInputError:
    names = [column.name for column in columns]
    meanings = [
        Meaning(f"Each {quoted(n)} is a sequence of its own.", {"--sequence": n}) for n in names
    ]
    return AmbiguousInputError(
        f"{listed(names)} could tell one sequence from another, or describe the rows of one.",
        [*meanings, Meaning("The rows are one sequence.", {"--sequence": "none"})],
    )


def _evens_out(column: Column, columns: Sequence[Column], clock: Clock) -> bool:
    """Whether the clock steps more evenly, or a measurement more smoothly, within its values."""
    codes = id_codes(column)
    by_time, gathered = np.argsort(clock.times), np.lexsort((clock.times, codes))
    is_within = np.diff(codes[gathered]) == 0
    if is_even(np.diff(clock.times[gathered])[is_within], 0.9):
        return True
    if column.kind is not ColumnKind.SYMBOLS:
        return False
    measured = (c.numbers() for c in columns if numbers_in(c) is not None and not _could_be_id(c))
    return any(
        2 * np.nansum(abs(np.diff(x[gathered]))[is_within]) < np.nansum(abs(np.diff(x[by_time])))
        for x in measured
    )


def _could_be_id(column: Column) -> bool:
    if hint_of(column.name) in (Hint.CYCLE, Hint.TICK) or column.kind is ColumnKind.FLAGS:
        return False
    if (values := numbers_in(column)) is not None:
        return 2 * count_distinct(values[:10_000]) <= len(values[:10_000])
    is_text = column.kind in (ColumnKind.SYMBOLS, ColumnKind.DATES)
    return is_text and not says(column.text(0), _PARTS_OF_A_DAY)


def _never_returns(column: Column, ids: list[Column], clock: Clock | None) -> bool:
    codes = _in_time_order(column, ids, clock)
    before = count_distinct(*map(id_codes, ids)) if ids else 1
    is_filled = id_codes(column)[0] != MISSING
    return is_filled and before < len(run_starts(codes)) == count_distinct(codes) <= 0.8 * len(
        codes
    )


def _in_time_order(column: Column, ids: list[Column], clock: Clock | None) -> Ints:
    """The codes of the column and the ids together, by those ids and then by time."""
    outer = list(map(id_codes, ids))
    codes = combine(*outer, id_codes(column)) if ids else id_codes(column)
    keys = [clock.times, *outer] if clock else outer
    return codes[np.lexsort(keys)] if keys else codes


def _rotates(codes: Ints) -> bool:
    """Whether a value follows itself far less often than it would by chance."""
    by_chance = (len(codes) - 1) * _pairs(codes + 1) / _pairs(np.zeros_like(codes))
    return by_chance >= 4 and len(codes) - len(run_starts(codes)) < 0.2 * by_chance


def _pairs(codes: Ints) -> float:
    """How many pairs of rows have the same code."""
    counts = np.bincount(codes).astype(np.float64)
    return float(counts @ (counts - 1) / 2)


def _looks_like_serials(column: Column) -> bool:
    """Whether every value has a digit among other characters, as `A69-1601` has."""
    symbols = column.codes().symbols
    return column.kind is ColumnKind.SYMBOLS and all(re.search(r"\d", each) for each in symbols)


def _is_numbered(column: Column) -> bool:
    """As `s01` and `s02` are."""
    return column.kind is ColumnKind.SYMBOLS and all(
        map(_NUMBERED.fullmatch, column.codes().symbols)
    )
