"""What each column of a table is for, in training."""

import re
from dataclasses import dataclass, replace

import numpy as np

from hmm_tui.formats.tables.table import MISSING, Column, ColumnKind, Table, name_key
from hmm_tui.series.sequences import (
    clock_among,
    finest,
    grouping,
    likely_sequence_column,
    run_starts,
)
from hmm_tui.series.symbols import recoded
from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import MAX_STATES
from hmm_tui.support.quoting import quoted

_LABEL_NAMES = re.compile(
    r"(true|hidden|decoded)?(state|target|category|regime|activity|.*(label|class|truth))"
    r"(true|code|no|num(ber)?|index|idx|encoded)?|ytrue"
)
_ADDED_BY_DECODING = re.compile(r"(decoded)*(class)?confidence|p\(.+\)")
_CODE_NAMES = re.compile(r".*code|status|(event)?type")
_NUMERIC = (ColumnKind.NUMBERS, ColumnKind.COUNTS)
_MOST_CODES = 32
_MANY_LABELS = 20
_FEW_ROWS = 4
_LONG_RUN = 10
_WHY_NOT = {
    ColumnKind.TIME: "dates or times",
    ColumnKind.INDEX: "a running index",
    ColumnKind.ID: "ids or numbering",
    ColumnKind.EMPTY: "empty",
    ColumnKind.SYMBOLS: "text",
}


@dataclass(frozen=True)
class Roles:
    """Columns by name. Training fills in `columns` and `sequence` where they are left empty."""

    columns: tuple[str, ...] = ()
    label: str = ""
    class_column: str = ""
    sequence: str = ""
    time: str = ""


def suggested_roles(table: Table) -> Roles:
    """A first guess, for a user to correct. It has no `columns` if none holds readings."""
    sequence = likely_sequence_column(table)
    free = [column for column in table.columns if column is not sequence]
    texts = [column for column in free if column.kind is ColumnKind.SYMBOLS]
    named = [column for column in free if _is_named_as_labels(column)]
    label = next(reversed(named or texts), None)
    if label is None or not _readings([column for column in free if column is not label]):
        label = None
    readings = _readings([column for column in free if column is not label])
    readings = _without_ids(readings, table, sequence)
    if readings and readings[0].kind is ColumnKind.SYMBOLS:
        readings = readings[:1]
    roles = Roles(tuple(c.name for c in readings), sequence=sequence.name if sequence else "")
    if label and sequence and _is_constant_within(label, sequence):
        return replace(roles, class_column=label.name)
    return replace(roles, label=label.name if label else "")


def settled_roles(table: Table, asked: Roles, family: str | None = None) -> Roles:
    """Complete, and spelt as the table spells them."""
    if asked.label and asked.class_column:
        raise InputError("Give a label column or a class column, not both.")
    truth_name = asked.label or asked.class_column
    truth = table.column(truth_name) if truth_name else None
    sequence = table.column(asked.sequence) if asked.sequence else None
    columns = [table.column(name) for name in asked.columns]
    taken = [*columns, *filter(None, (truth, sequence))]
    for column in taken:
        if taken.count(column) > 1:
            raise InputError(f"The column {quoted(column.name)} is named twice. Give it one role.")
    sequence = sequence or likely_sequence_column(table, taken)
    free = [column for column in table.columns if column not in (truth, sequence)]
    columns = columns or _without_ids(_chosen_readings(table, free, family), table, sequence)
    if asked.class_column and not asked.sequence and truth:
        ids = [c for c in free if c.kind is ColumnKind.ID and c not in columns]
        named = [*filter(None, [sequence]), *ids]
        sequence = finest([column for column in named if _is_constant_within(truth, column)])
    return Roles(
        tuple(column.name for column in columns),
        truth.name if truth and asked.label else "",
        truth.name if truth and asked.class_column else "",
        sequence.name if sequence else "",
    )


def left_out(table: Table, roles: Roles) -> dict[str, str]:
    """Each column that has no role, and why."""
    used = {*roles.columns, roles.label, roles.class_column, roles.sequence}
    unused = [column for column in table.columns if column.name not in used]
    ids = _ids(unused, table, table.find(roles.sequence) if roles.sequence else None)
    return {
        c.name: _why_not(c) or (_WHY_NOT[ColumnKind.ID] if c in ids else "not chosen")
        for c in unused
    }


def are_codes(column: Column) -> bool:
    """A few whole numbers: named as codes, or with none skipped and no tail, as a die gives."""
    if column.kind is not ColumnKind.COUNTS or "count" in name_key(column.name):
        return False
    numbers = column.numbers()
    values, times = np.unique(numbers[~np.isnan(numbers)], return_counts=True)
    if not 2 <= len(values) <= _MOST_CODES:
        return False
    if _CODE_NAMES.fullmatch(name_key(column.name)):
        return True
    are_consecutive = values[0] <= 1 and np.ptp(values) < len(values)
    return bool(are_consecutive and times[-1] >= max(5, times.mean() / 3))


def refuse_ids(table: Table, column: Column, *, as_classes: bool) -> None:
    """Labels recur, and ids don't."""
    codes, names = recoded(column.codes(), ())
    codes = codes[codes != MISSING]
    is_many = len(names) > _MANY_LABELS
    never_recurs = len(run_starts(codes)) == len(names)
    are_ids = (
        len(names) > MAX_STATES
        or len(table) == len(names) > _FEW_ROWS
        or (is_many and (len(codes) < 3 * len(names) or column.kind is ColumnKind.NUMBERS))
        or (is_many and never_recurs and column.kind is ColumnKind.ID and not as_classes)
        or (never_recurs and column is likely_sequence_column(table) and not as_classes)
    )
    if are_ids:
        raise InputError(
            f"{quoted(column.name)} has {len(names):,} different values in {len(codes):,} rows: "
            f"they look like ids or readings, not {'classes' if as_classes else 'labels'}. Choose "
            "a column whose values recur; one that names recordings is the sequence column."
        )


def _chosen_readings(table: Table, free: list[Column], family: str | None) -> list[Column]:
    texts = [column for column in free if column.kind is ColumnKind.SYMBOLS]
    texts = [column for column in texts if not _is_named_as_labels(column)] or texts
    readings = texts if texts and family == "categorical" else _readings(free)
    if len(table.columns) == 1 and free and free[0].kind is not ColumnKind.EMPTY:
        return free
    if not readings:  # What rises evenly beside the clock is a reading after all.
        readings = [c for c in free if c.kind is ColumnKind.INDEX and c is not clock_among(free)]
        readings = [column for column in readings if column is not table.columns[0]]
    if not readings:
        reasons = ", ".join(f"{quoted(c.name)} is {_why_not(c)}" for c in free[:10])
        raise InputError(
            f"{table.origin.name} has no column of readings{': ' * bool(reasons)}{reasons}. "
            "Name the columns to use (--columns)."
        )
    return readings


def _readings(free: list[Column]) -> list[Column]:
    """Numbers if there are any, or else symbols; a column named like labels comes last."""
    numbers = [column for column in free if not _why_not(column)]
    others = [column for column in free if column.kind.is_reading]
    texts = [c for c in others if c.kind is ColumnKind.SYMBOLS and not _is_named_as_labels(c)]
    return numbers or texts or others


def _without_ids(readings: list[Column], table: Table, sequence: Column | None) -> list[Column]:
    ids = _ids(readings, table, sequence) if len(readings) > 1 else []
    return [column for column in readings if column not in ids] or readings


def _ids(columns: list[Column], table: Table, sequence: Column | None) -> list[Column]:
    """Those that say whose rows they are, or which repetition's, under whatever name.

    They keep one value for each sequence, or else are whole numbers that change seldom and never
    come back within one.
    """
    offsets, _, rows, _ = grouping(table, sequence)
    sequences = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))

    def is_id(column: Column) -> bool:
        try:
            values = column.numbers() if rows is None else column.numbers()[rows]
        except InputError:
            return False
        changes = np.flatnonzero(values[1:] != values[:-1]) + 1
        if len(changes) == 0 or len(values) < _LONG_RUN * len(changes):
            return False
        starts = np.union1d(changes, offsets[:-1])
        if len(starts) < len(offsets):
            return True
        runs = np.column_stack([sequences[starts], values[starts]])
        is_whole = column.kind is ColumnKind.COUNTS
        return is_whole and len(changes) > 1 and len(np.unique(runs, axis=0)) == len(runs)

    return [column for column in columns if column.kind in _NUMERIC and is_id(column)]


def _why_not(column: Column) -> str:
    if _is_named_as_labels(column):
        return "labels, by its name"
    if _ADDED_BY_DECODING.fullmatch(name_key(column.name)) and _holds_shares(column):
        return "a decoder's output, by its name"
    return _WHY_NOT.get(column.kind, "")


def _holds_shares(column: Column) -> bool:
    """As `P(walk)` does, and `P (kW)` doesn't."""
    return column.kind in _NUMERIC and not (np.abs(column.numbers() - 0.5) > 0.5).any()


def _is_named_as_labels(column: Column) -> bool:
    return (
        bool(_LABEL_NAMES.fullmatch(name_key(column.name)))
        and column.kind not in (ColumnKind.NUMBERS, ColumnKind.EMPTY)
        and len(column.codes().symbols) <= _MANY_LABELS
    )


def _is_constant_within(label: Column, sequence: Column) -> bool:
    labels, sequences = recoded(label.codes(), ()).codes, sequence.codes().codes
    is_known = (labels != MISSING) & (sequences != MISSING)
    labels, sequences = labels[is_known], sequences[is_known]
    return bool(np.isin(run_starts(labels), run_starts(sequences)).all())
