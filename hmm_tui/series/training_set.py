"""One or more tables as the arrays that training takes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from hmm_tui.formats.tables.table import MISSING, Codes, ColumnKind, Table
from hmm_tui.hmm.emissions.base import gaps_in
from hmm_tui.hmm.sequences import Frames
from hmm_tui.series.recording import Recording, recording_of
from hmm_tui.series.roles import Roles, are_codes, refuse_ids
from hmm_tui.series.schema import Schema
from hmm_tui.series.symbols import alphabet_of
from hmm_tui.support.arrays import Ints
from hmm_tui.support.errors import InputError
from hmm_tui.support.labels import distinct
from hmm_tui.support.limits import MAX_SYMBOLS
from hmm_tui.support.quoting import listed, quoted

_ROWS_JUDGED = 20


@dataclass(frozen=True, eq=False)
class TrainingSet:
    schema: Schema
    recordings: tuple[Recording, ...]
    frames: Frames
    lengths: Ints
    truth: Codes | None  # a label for each frame, or a class for each sequence

    @classmethod
    def of(
        cls, tables: Sequence[Table], roles: Roles, symbols: Sequence[str], labels: Sequence[str]
    ) -> Self:
        """`roles` are settled. No sequence runs on from one table into the next."""
        schema = Schema(
            len(roles.columns),
            roles.columns,
            tuple(symbols),
            roles.sequence,
            roles.label or roles.class_column,
        )
        recordings = [recording_of(table, schema, labels) for table in tables]
        if roles.class_column and not roles.sequence:
            recordings = [recording.cut_at_labels() for recording in recordings]
        frames = np.concatenate([recording.frames for recording in recordings])
        for channel in np.flatnonzero(gaps_in(frames).all(axis=0)):
            raise InputError(f"The column {quoted(roles.columns[channel])} has no readings.")
        truth = None
        if roles.class_column:
            truth = Codes(np.concatenate(list(map(_classes_of, recordings))), tuple(labels))
        elif roles.label:
            truth = Codes(np.concatenate([_labels_of(r, labels) for r in recordings]), (*labels,))
        if not tables[0].has_header and roles.columns == tables[0].names:
            schema = replace(schema, columns=())
        lengths = np.concatenate([recording.lengths for recording in recordings])
        return cls(schema, tuple(recordings), frames, lengths, truth)

    def marks_for_no_label(self) -> list[str]:
        """What stands in unlabelled rows, such as NA, which may have been meant as a label."""
        table = self.recordings[0].table
        if not (column := table.find(self.schema.label_column)):
            return []
        rows = np.flatnonzero(column.codes().codes == MISSING)
        return sorted({*map(column.text, rows[:: len(rows) // _ROWS_JUDGED + 1].tolist())} - {""})


def symbols_in(tables: Sequence[Table], roles: Roles, family: str | None) -> tuple[str, ...]:
    """Those of a categorical model, or none if the readings are to be taken as numbers."""
    columns = tables[0].select(roles.columns)
    texts = [column.name for column in columns if column.kind is ColumnKind.SYMBOLS]
    looks_categorical = bool(texts) or (len(columns) == 1 and are_codes(columns[0]))
    if family != "categorical" and (family or not looks_categorical):
        return ()
    if len(columns) > 1:
        because = f", and {quoted(texts[0])} holds symbols" if texts else ""
        raise InputError(
            f"A categorical model reads one column{because}. Choose one of "
            f"{listed(roles.columns)} (--columns)."
        )
    names = [name for table in tables for name in table.select(roles.columns)[0].codes().symbols]
    if len(names) > MAX_SYMBOLS:
        raise InputError(f"There are more than {MAX_SYMBOLS:,} different symbols, the limit.")
    found = [table.select(roles.columns)[0].codes() for table in tables]
    counts = [n for codes, _ in found for n in np.bincount(codes + 1)[1:].tolist()]
    return alphabet_of(names, counts)


def labels_in(tables: Sequence[Table], roles: Roles) -> tuple[str, ...]:
    """The labels or classes, in order of first appearance. A table may have none."""
    name = roles.label or roles.class_column
    found: list[str] = []
    for table in tables if name else ():
        if column := table.column(name) if roles.class_column else table.find(name):
            refuse_ids(table, column, as_classes=bool(roles.class_column))
            found += column.codes().symbols
    if name and not found:
        raise InputError(f"The column {quoted(name)} is empty, so there is nothing to learn from.")
    return distinct(found)


def _labels_of(recording: Recording, known: Sequence[str]) -> Ints:
    if recording.labels is None:
        return np.full(len(recording), MISSING)
    codes, names = recording.labels
    for frame in np.flatnonzero(codes >= len(known))[:1].tolist():
        raise InputError(
            f"{recording.table.origin.place(recording.row_of(frame))}: the label "
            f"{quoted(names[codes[frame]])} is not one of the model's states, {listed(known)}."
        )
    return codes


def _classes_of(recording: Recording) -> Ints:
    found = recording.sequence_labels()
    assert found is not None
    for sequence in np.flatnonzero(found.codes == MISSING)[:1].tolist():
        place = recording.table.origin.place(recording.row_of(int(recording.offsets[sequence])))
        name = quoted(recording.sequence_names[sequence])
        raise InputError(
            f"{place}: the sequence {name} has no class. Give it one other than NA or NULL, which "
            "mean none, or remove it."
        )
    return found.codes
