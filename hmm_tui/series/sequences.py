"""Which rows of a table make up each sequence."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np

from hmm_tui.formats.tables.table import MISSING, Codes, Column, ColumnKind, Table, name_key
from hmm_tui.series.symbols import recoded
from hmm_tui.support.arrays import Ints
from hmm_tui.support.errors import InputError
from hmm_tui.support.quoting import quoted

# Not repetitions, laps or cycles: those number the parts of one recording.
_SEQUENCE_NAMES = re.compile(
    r"(seq(uence)?|subj(ect)?|user|person|participant|patient|session|trial|run|take|recording"
    r"|utterance|speaker|episode|device|unit|animal|track|series|exp(eriment)?|file)"
    r"(id|name|no|nr|num|number)?|id"
)
SHORTEST_MEAN_RUN = 3  # below it, the rows of several sequences are taking turns
_NAMES_JUDGED = 9


class Grouping(NamedTuple):
    offsets: Ints
    names: tuple[str, ...]
    rows: Ints | None = None  # each frame's row, where that isn't the file's order
    notes: tuple[str, ...] = ()


def likely_sequence_column(table: Table, taken: Collection[Column] = ()) -> Column | None:
    """A column that plainly names recordings: by its own name, or else by the clock."""
    free = [column for column in table.columns if column not in taken]
    named = [column for column in free if _SEQUENCE_NAMES.fullmatch(name_key(column.name))]
    if found := finest(named):
        return found
    clock = clock_among(free) if len(table) > 1 else None
    return finest([c for c in free if _restarts(clock, c)]) if clock else None


def finest(columns: Iterable[Column]) -> Column | None:
    """Of those that could name sequences, the one that gives the most."""
    fitting = filter(_could_name_sequences, columns)
    return max(fitting, key=lambda column: len(run_starts(column.codes().codes)), default=None)


def clock_among(columns: Collection[Column]) -> Column | None:
    kinds = (ColumnKind.TIME, ColumnKind.INDEX)
    return next((column for kind in kinds for column in columns if column.kind is kind), None)


def _could_name_sequences(column: Column) -> bool:
    if column.kind not in (ColumnKind.ID, ColumnKind.SYMBOLS):
        return False
    codes, names = column.codes()
    return SHORTEST_MEAN_RUN * len(names) <= len(codes)


def _restarts(clock: Column, column: Column) -> bool:
    """Whether most of the column's values begin together, and none has one time twice."""
    # The first rows share a name or a time. This spares sorting out a million different ids.
    is_promising = any(each.text(0) == each.text(1) for each in (column, clock))
    if not is_promising or not _could_name_sequences(column):
        return False
    codes, names = column.codes()
    beginnings = Counter(
        clock.text(int((codes == code).argmax())) for code in range(min(len(names), _NAMES_JUDGED))
    )
    if max(beginnings.values(), default=0) <= max(beginnings.total() / 2, 1):
        return False
    return len(np.unique(clock.codes().codes * (len(names) + 1) + codes)) == len(codes)


def run_starts(values: Ints) -> Ints:
    """Where each run of equal values begins."""
    return np.flatnonzero(np.append(len(values) > 0, values[1:] != values[:-1]))


def grouping(table: Table, column: Column | None) -> Grouping:
    if column is None or len(table) == 0:
        numbers = map(str, range(1, len(table.offsets)))
        return Grouping(table.offsets, table.sequence_names or tuple(numbers))
    codes, names = filled_down(recoded(column.codes(), ()))
    if codes[0] == MISSING:
        raise InputError(
            f"{table.origin.place(0)}: {quoted(column.name)} is empty, so the row belongs to no "
            "sequence. Give it a name."
        )
    starts, rows, notes = run_starts(codes), None, []
    if len(starts) > len(names) and len(codes) < SHORTEST_MEAN_RUN * len(starts):
        rows = np.argsort(codes, kind="stable")
        codes = codes[rows]
        starts = run_starts(codes)
        notes.append(f"The rows of each {quoted(column.name)} take turns, so they were gathered.")
    elif len(starts) > len(names):
        notes.append(
            f"Some values of {quoted(column.name)} come back after others. Each stretch of rows "
            "is a sequence of its own."
        )
    in_order = tuple(names[code] for code in codes[starts].tolist())
    return Grouping(np.append(starts, len(codes)), in_order, rows, tuple(notes))


def filled_down(found: Codes) -> Codes:
    """A spreadsheet's merged cell is saved in its first row alone."""
    if MISSING not in found.codes:
        return found
    rows = np.where(found.codes == MISSING, 0, np.arange(len(found.codes)))
    return Codes(found.codes[np.maximum.accumulate(rows)], found.symbols)
