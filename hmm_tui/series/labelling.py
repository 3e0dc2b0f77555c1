"""The symbols and labels that one or more tables give a new model."""

from collections.abc import Sequence

import numpy as np

from hmm_tui.formats.tables.table import MISSING, Column, ColumnKind, Table
from hmm_tui.series.column_names import is_named_like_id, says
from hmm_tui.series.patterns import numbers_in, run_starts
from hmm_tui.series.recording import Recording
from hmm_tui.series.roles import Roles
from hmm_tui.series.symbols import alphabet_of
from hmm_tui.support.arrays import Ints
from hmm_tui.support.errors import AmbiguousInputError, InputError, Meaning
from hmm_tui.support.labels import distinct
from hmm_tui.support.limits import MAX_STATES, MAX_SYMBOLS
from hmm_tui.support.quoting import listed, quoted

_MOST_CODES = 32
_MANY_LABELS = 20


def symbols_in(tables: Sequence[Table], roles: Roles, reads: str) -> tuple[str, ...]:
    """Those of a categorical model, or none for numbers. `reads` is the family's, if known."""
    columns = tables[0].select(roles.columns)
    has_text = any(column.kind is ColumnKind.SYMBOLS for column in columns)
    if reads != "symbols" and (
        reads or not (has_text or (len(columns) == 1 and _holds_codes(columns[0])))
    ):
        return ()
    if len(columns) > 1:
        raise AmbiguousInputError(
            "A model of symbols reads one column. Which one?",
            [Meaning(f"It reads {quoted(c.name)}.", {"--columns": c.name}) for c in columns[:10]],
        )
    found = [table.select(roles.columns)[0].codes() for table in tables]
    names = [name for each in found for name in each.symbols]
    if len(names) > MAX_SYMBOLS:
        raise InputError(f"There are more than {MAX_SYMBOLS:,} different symbols, the limit.")
    return alphabet_of(
        names, [n for each in found for n in np.bincount(each.codes + 1)[1:].tolist()]
    )


def labels_in(tables: Sequence[Table], roles: Roles) -> tuple[str, ...]:
    """The labels or classes, in order of first appearance. A table may have none."""
    name = roles.label or roles.class_column
    found: list[str] = []
    for table in tables if name else ():
        if column := table.column(name) if roles.class_column else table.find(name):
            _require_labels(column, as_classes=bool(roles.class_column))
            found += column.codes().symbols
    if name and not found:
        raise InputError(f"The column {quoted(name)} is empty, so there is nothing to learn from.")
    return distinct(found)


def frame_labels(recording: Recording) -> Ints:
    if recording.labels is None:
        return np.full(len(recording), MISSING)
    (codes, names), known = recording.labels, recording.model_labels
    if codes.max() >= len(known):
        frame = int(codes.argmax())
        raise InputError(
            f"{recording.place(frame)}: the label {quoted(names[codes[frame]])} is not one of the "
            f"model's states, {listed(known)}."
        )
    return codes


def sequence_classes(recording: Recording) -> Ints:
    found = recording.sequence_labels()
    assert found is not None
    if MISSING in found.codes:
        sequence = int(found.codes.argmin())
        raise InputError(
            f"{recording.place(int(recording.offsets[sequence]))}: the sequence "
            f"{quoted(recording.sequence_names[sequence])} has no class. Give it one other than NA "
            "or NULL, which mean none, or remove it."
        )
    return found.codes


def _holds_codes(column: Column) -> bool:
    """A few whole numbers: named as codes, or with none skipped and no tail, as a die gives."""
    numbers = numbers_in(column, whole=True)
    if numbers is None or says(column.name, r"\w*count\w*"):
        return column.kind is ColumnKind.FLAGS
    values, times = np.unique(numbers, return_counts=True)
    is_die = (
        values[0] <= 1 and np.ptp(values) < len(values) and times[-1] >= max(5, times.mean() / 3)
    )
    return 2 <= len(values) <= _MOST_CODES and bool(
        is_die or says(column.name, r"\w*code|status|type")
    )


def _require_labels(column: Column, *, as_classes: bool) -> None:
    """Labels recur, and ids don't."""
    codes, names = column.codes()
    codes = codes[codes != MISSING]
    is_sparse = len(codes) < 3 * len(names) or column.kind is ColumnKind.NUMBERS
    is_named_id = is_named_like_id(column) and not as_classes
    if (
        len(names) > MAX_STATES
        or len(column.codes().codes) == len(names) > 4
        or (len(names) > _MANY_LABELS and is_sparse)
        or (is_named_id and len(run_starts(codes)) == len(names))
    ):
        raise InputError(
            f"{quoted(column.name)} has {len(names):,} different values in {len(codes):,} rows: "
            "they look like ids or observations. Choose a column whose values recur; one that "
            "names recordings is the sequence column."
        )
