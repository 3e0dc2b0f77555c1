"""A table's rows, sequence by sequence and in time order. Training and decoding share this."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from hmm_tui.formats.tables.table import MISSING, NO_COLUMN, Column, ColumnKind, Table
from hmm_tui.formats.tables.times import DAY
from hmm_tui.series.clock import Clock, clock_of, find_clock
from hmm_tui.series.column_names import Hint, hint_of, is_named_like_id
from hmm_tui.series.ids import SHORTEST_MEAN_RUN, check_nesting, find_ids
from hmm_tui.series.patterns import combine, count_distinct, id_codes, is_even, run_starts
from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.support.errors import InputError
from hmm_tui.support.quoting import quoted


class RowOrder(NamedTuple):
    offsets: Ints
    names: tuple[str, ...]  # of the sequences
    rows: Ints | None = None  # each frame's row, where that isn't the file's order
    clock: Clock | None = None
    ids: tuple[Column, ...] = ()
    notes: tuple[str, ...] = ()


def order_rows(
    table: Table, taken: Collection[Column], time: str, sequence: str, *, may_ask: bool = False
) -> RowOrder:
    """Finds the clock and the id columns, and sorts the rows by them.

    `time` and `sequence` are the values of --time and --sequence; "" means find them. The columns
    in `taken` are observations or labels, so they are never chosen. With `may_ask`, as in
    training, a column that only might be an id raises AmbiguousInputError.
    """
    if len(table.columns) == 1:
        numbers = map(str, range(1, len(table.offsets)))
        return RowOrder(table.offsets, table.sequence_names or tuple(numbers))
    ids = table.find_listed(sequence)
    time_columns = table.find_listed(time)
    free = [column for column in table.columns if column not in (*taken, *ids, *time_columns)]
    clock = clock_of(time_columns) if time_columns else None
    if not time:
        clock = find_clock(free, [*ids, *filter(is_named_like_id, free)])
    if sequence != NO_COLUMN:
        free = [column for column in free if not clock or column not in clock.columns]
        ids = find_ids(free, clock, ids, may_ask=may_ask)
    if clock and ids and not time and not sequence:
        check_nesting(ids, clock)
    rows, starts, notes = _gather_sequences(table, ids, clock)
    if clock:
        rows, starts, more = _sort_by_time(clock, rows, starts, may_restart=sequence != NO_COLUMN)
        notes += more
    elif not time:
        unread = (c for c in free if c.kind is ColumnKind.SYMBOLS and hint_of(c.name) is Hint.TIME)
        notes += [
            f"{quoted(c.name)} can't be read as times, so the rows stay as they are."
            for c in unread
        ]
    names = tuple(map(str, range(1, len(starts) + 1)))
    if ids:
        spelt = (np.array(c.codes().symbols, dtype=object)[id_codes(c)[rows[starts]]] for c in ids)
        names = tuple(map(" / ".join, zip(*spelt, strict=True)))
    moved = None if (np.diff(rows) == 1).all() else rows
    return RowOrder(np.append(starts, len(table)), names, moved, clock, tuple(ids), tuple(notes))


def _gather_sequences(
    table: Table, ids: list[Column], clock: Clock | None
) -> tuple[Ints, Ints, list[str]]:
    """The rows with each sequence's together, and where each begins."""
    rows = np.arange(len(table))
    if not ids:
        return rows, rows[:1], []
    for column in ids:
        if column.codes().codes[0] == MISSING:
            raise InputError(
                f"{table.origin.place(0)}: {quoted(column.name)} is empty, so the row belongs to "
                "no sequence. Give it a name."
            )
    codes = id_codes(ids[0]) if len(ids) == 1 else combine(*map(id_codes, ids))
    starts, name = run_starts(codes), quoted(", ".join(column.name for column in ids))
    if len(starts) == codes.max() + 1:
        return rows, starts, []
    if clock is None and len(codes) >= SHORTEST_MEAN_RUN * len(starts):
        note = f"Some values of {name} come back. Each stretch of rows is a sequence of its own."
        return rows, starts, [note]
    rows = np.argsort(np.unique(codes, return_index=True)[1][codes], kind="stable")
    return (
        rows,
        run_starts(codes[rows]),
        [f"The rows of each {name} take turns, so they were gathered."],
    )


def _sort_by_time(
    clock: Clock, rows: Ints, starts: Ints, *, may_restart: bool
) -> tuple[Ints, Ints, list[str]]:
    times, name, notes = clock.times[rows], quoted(clock.name), list[str]()
    times = _undo_clock_changes(times) if clock.is_dated else times
    steps = np.diff(times)
    steps[starts[1:] - 1] = 0
    if 3 * (np.count_nonzero(steps == 0) - len(starts)) > len(steps):
        notes.append(f"Many rows share their {name}. Those stay in the order of the file.")
    if not (steps < 0).any():
        return rows, starts, notes
    direction = -1 if np.sign(steps).sum() < 0 else 1
    restarts = _find_restarts(clock, direction * times, direction * steps, starts)
    if may_restart and len(restarts):
        starts = np.union1d(starts, restarts)
        steps[restarts - 1] = 0
        notes.append(f"A new sequence begins wherever {name} starts again.")
    if not (steps > 0).any():
        notes.append(f"{name} runs backwards, so frames count from the bottom row up.")
    elif (steps < 0).any():
        notes.append(f"The rows were put in the order of {name}.")
    places = np.arange(len(rows))
    sequences = np.searchsorted(starts, places, side="right")
    return rows[np.lexsort((direction * places, times, sequences))], starts, notes


def _undo_clock_changes(times: Floats) -> Floats:
    """Where summer time ends, local times go back an hour while the rows go on in even steps."""
    steps = np.diff(times)
    if not is_even(steps):
        return times
    falls_back = (steps < 0) & (steps + 3600 == np.roll(steps, 1)) & (times[:-1] % DAY < 4 * 3600)
    hours: Ints = np.append(0, np.cumsum(falls_back))
    return times + 3600 * hours


def _find_restarts(clock: Clock, times: Floats, steps: Floats, starts: Ints) -> Ints:
    """Where the clock goes back to about where it began. Rows that are only out of order don't."""
    backs = np.flatnonzero(steps < 0) + 1
    if len(backs) == 0 or 1.5 * len(backs) > np.count_nonzero(steps > 0) + 1:
        return backs[:0]
    sequences = np.searchsorted(starts, np.arange(len(times)), side="right")
    has_repeats = count_distinct(times, sequences) < 0.95 * len(times)
    if not has_repeats and (clock.is_dated or is_even(np.diff(np.unique(times)), 0.95)):
        return backs[:0]
    bounds = np.append(np.union1d(starts, backs), len(times))
    at = np.searchsorted(bounds, backs)
    begun, reached = times[bounds[at - 1]], times[backs - 1]
    is_restart = (times[backs] <= begun + (reached - begun) / 4) & (reached > begun)
    # In shuffled rows, few of the steps back look like this, and those by chance.
    return (
        backs[is_restart] if is_restart.mean() > 0.5 or 20 * len(backs) < len(times) else backs[:0]
    )
