"""The frames of a file, or of typed text, as one model reads them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from hmm_tui.formats.tables.table import MISSING, Codes, Column, ColumnKind, Table
from hmm_tui.hmm.emissions.base import gaps_in
from hmm_tui.hmm.emissions.poisson import not_counts
from hmm_tui.hmm.sequences import Frames, Sequences
from hmm_tui.series.schema import Schema
from hmm_tui.series.sequences import (
    clock_among,
    filled_down,
    grouping,
    likely_sequence_column,
    run_starts,
)
from hmm_tui.series.symbols import frames_of, recoded
from hmm_tui.series.time_order import is_newest_first
from hmm_tui.support.arrays import Ints
from hmm_tui.support.errors import InputError
from hmm_tui.support.labels import UNKNOWN, indices_in
from hmm_tui.support.phrasing import counted
from hmm_tui.support.quoting import listed, quoted


@dataclass(frozen=True, eq=False)
class Recording:
    """Sequences end to end."""

    table: Table
    frames: Frames
    offsets: Ints
    sequence_names: tuple[str, ...]
    columns: tuple[Column, ...]  # one for each channel
    sequence_column: Column | None = None
    label_column: str = ""  # as the model remembers it
    model_labels: tuple[str, ...] = ()
    rows: Ints | None = None  # each frame's row of the table, where the orders differ
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.frames)

    @property
    def data(self) -> Sequences:
        return Sequences(self.frames, self.offsets)

    @property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    @property
    def sequences(self) -> int:
        return len(self.offsets) - 1

    @property
    def gaps(self) -> int:
        return int(np.count_nonzero(gaps_in(self.frames)))

    @cached_property
    def labels(self) -> Codes | None:
        """Each frame's true label. The symbols are the model's labels, then any others found."""
        if self.label_column:
            column = _remembered(self.table, self.label_column)
        else:
            column = _column_of_labels(self.table, self.model_labels, self.columns)
        if column is None:
            return None
        codes, names = recoded(column.codes(), self.model_labels)
        return Codes(codes if self.rows is None else codes[self.rows], names)

    @property
    def clock(self) -> Column | None:
        """The column that says when, to show beside a frame's number."""
        return clock_among([c for c in self.table.columns if c not in self.columns])

    def span(self, sequence: int) -> slice:
        return slice(int(self.offsets[sequence]), int(self.offsets[sequence + 1]))

    def sequence(self, index: int) -> Frames:
        return self.frames[self.span(index)]

    def row_of(self, frame: int) -> int:
        """`frame` counts through all the sequences."""
        return frame if self.rows is None else int(self.rows[frame])

    def sequence_labels(self) -> Codes | None:
        """The one true label of each sequence, as a class model needs them."""
        if self.labels is None:
            return None
        codes, names = self.labels
        found = np.full(self.sequences, MISSING)
        filled = self.lengths > 0
        found[filled] = np.maximum.reduceat(codes, self.offsets[:-1][filled])
        clashes = (codes != np.repeat(found, self.lengths)) & (codes != MISSING)
        for frame in np.flatnonzero(clashes)[:1].tolist():
            sequence = int(np.searchsorted(self.offsets, frame, side="right")) - 1
            raise InputError(
                f"{self.table.origin.place(self.row_of(frame))}: the sequence "
                f"{quoted(self.sequence_names[sequence])} has both {quoted(names[codes[frame]])} "
                f"and {quoted(names[found[sequence]])}. A class is that of a whole sequence; for "
                "states that change within one, train with a label column instead."
            )
        return Codes(found, names)

    def cut_at_labels(self) -> Self:
        """A new sequence begins wherever the true label changes."""
        if self.labels is None:
            return self
        offsets = np.union1d(self.offsets, run_starts(filled_down(self.labels).codes))
        if len(offsets) == len(self.offsets):
            return self
        names = tuple(map(str, range(1, len(offsets))))
        note = "No column names the sequences, so each run of one class is taken as a sequence."
        return replace(self, offsets=offsets, sequence_names=names, notes=(*self.notes, note))

    def oldest_first(self) -> Self:
        """With each sequence turned round, if its dates run backwards."""
        clock = self.clock
        if clock is None or not len(self):
            return self
        rows = np.arange(len(self)) if self.rows is None else self.rows
        if not is_newest_first(clock, rows[self.span(int(self.lengths.argmax()))]):
            return self
        mirrors = self.offsets[:-1] + self.offsets[1:] - 1
        order = np.repeat(mirrors, self.lengths) - np.arange(len(self))
        note = f"{quoted(clock.name)} runs backwards, so frames count from the bottom row up."
        notes = (*self.notes, note)
        return replace(self, frames=self.frames[order], rows=rows[order], notes=notes)

    def require_counts(self) -> None:
        for frame, channel in np.argwhere(not_counts(self.frames))[:1].tolist():
            row, column = self.row_of(frame), self.columns[channel]
            raise InputError(
                f"{self.table.origin.place(row)}: {quoted(column.text(row))} is not a count. A "
                "Poisson model reads whole numbers from 0 up."
            )


def recording_of(table: Table, schema: Schema, labels: Sequence[str] = ()) -> Recording:
    """`labels` are the model's. The remembered sequence and label columns may be absent."""
    label = _remembered(table, schema.label_column)
    sequence = _remembered(table, schema.sequence_column)
    columns = reading_columns(table, schema, [column for column in (label, sequence) if column])
    sequence = sequence or likely_sequence_column(table, [*columns, *filter(None, [label])])
    offsets, names, rows, notes = grouping(table, sequence)
    frames = frames_in(table, columns, schema.symbols)
    recording = Recording(
        table,
        frames if rows is None else frames[rows],
        offsets,
        names,
        tuple(columns),
        sequence,
        schema.label_column,
        tuple(labels),
        rows,
        (*table.notes, *notes),
    )
    return recording.oldest_first()


def reading_columns(table: Table, schema: Schema, taken: Sequence[Column] = ()) -> list[Column]:
    """The column for each of the model's channels."""
    if schema.columns:
        return table.select(schema.columns)
    if len(table.columns) == schema.channels == 1:
        return list(table.columns)
    free = [column for column in table.columns if column not in taken]
    if schema.symbols:
        fitting = [column for column in free if _holds_mostly(column, schema.symbols)]
    elif not table.has_header and len(free) == schema.channels:
        fitting = free
    else:
        fitting = [c for c in free if c.kind in (ColumnKind.NUMBERS, ColumnKind.COUNTS)]
    if len(fitting) == schema.channels:
        return fitting
    wanted = f"the symbols {listed(schema.symbols)}" if schema.symbols else "numbers"
    raise InputError(
        f"The model reads {counted(schema.channels, 'column')} of {wanted}, and "
        f"{table.origin.name} has {len(fitting) or 'none'} among {listed(table.names)}. Keep only "
        'those that it should read, or name them in the model\'s file: columns = ["a", "b"].'
    )


def frames_in(
    table: Table, columns: Sequence[Column], symbols: Sequence[str], frames_before: int = 0
) -> Frames:
    """In the table's order. `frames_before` have come already, in a stream."""
    if not symbols:
        return np.column_stack([column.numbers() for column in columns])

    def place(row: int) -> str:
        sequence = int(np.searchsorted(table.offsets, row, side="right")) - 1
        position = frames_before + row + 1 - (0 if frames_before else table.offsets[sequence])
        return f"position {position} ({table.origin.place(row)})"

    return frames_of(columns[0].codes(), symbols, place)


def _remembered(table: Table, name: str) -> Column | None:
    return table.find(name) if name and len(table.columns) > 1 else None


def _column_of_labels(table: Table, labels: Sequence[str], used: Sequence[Column]) -> Column | None:
    """For a model that was written by hand, or whose states were named after training."""
    free = (c for c in table.columns if c not in used and c.kind is ColumnKind.SYMBOLS)
    return next((column for column in free if _holds_mostly(column, labels)), None)


def _holds_mostly(column: Column, known: Sequence[str]) -> bool:
    if column.kind not in (ColumnKind.SYMBOLS, ColumnKind.COUNTS):
        return False
    codes, symbols = column.codes()
    is_known = indices_in(known, symbols) != UNKNOWN
    present = codes[codes != MISSING]
    return bool(2 * np.count_nonzero(is_known[present]) > len(present))
