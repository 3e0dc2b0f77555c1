"""A table's observations, as the sequences that one model reads."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from hmm_tui.formats.tables.table import MISSING, Codes, Column, ColumnKind, Table
from hmm_tui.hmm.emissions.base import gaps_in
from hmm_tui.hmm.sequences import Frames, Sequences
from hmm_tui.series.clock import Clock
from hmm_tui.series.order import RowOrder, order_rows
from hmm_tui.series.patterns import fill_down, run_starts
from hmm_tui.series.roles import Roles, resolve_roles
from hmm_tui.series.schema import Schema
from hmm_tui.series.symbols import frames_of, holds_mostly, recode_symbols
from hmm_tui.support.arrays import Ints
from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import MAX_COUNT, MAX_OBSERVATION
from hmm_tui.support.phrasing import format_count
from hmm_tui.support.quoting import listed, quoted


@dataclass(frozen=True, eq=False)
class Recording:
    """The observations (`data`), and the rows and columns of `table` that they came from.

    A frame's number runs on through all the sequences.
    """

    table: Table
    data: Sequences
    sequence_names: tuple[str, ...]
    columns: tuple[Column, ...]  # one for each channel
    label_column: Column | None = None
    model_labels: tuple[str, ...] = ()
    rows: Ints | None = None  # each frame's row of the table, where the orders differ
    clock: Clock | None = None
    ids: tuple[Column, ...] = ()
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.data.frames)

    @property
    def frames(self) -> Frames:
        return self.data.frames

    @property
    def offsets(self) -> Ints:
        return self.data.offsets

    @property
    def lengths(self) -> Ints:
        return self.data.lengths

    @property
    def sequences(self) -> int:
        return self.data.sequences

    @property
    def gaps(self) -> int:
        return int(np.count_nonzero(gaps_in(self.frames)))

    @cached_property
    def labels(self) -> Codes | None:
        """Each frame's true label. The symbols are the model's labels, then any others found."""
        # A model that was written by hand, or renamed after training, remembers no label column.
        texts = (c for c in self.table.columns if c.kind is ColumnKind.SYMBOLS)
        fitting = (c for c in texts if c not in self.columns and holds_mostly(c, self.model_labels))
        if (column := self.label_column or next(fitting, None)) is None:
            return None
        codes, names = recode_symbols(column.codes(), self.model_labels)
        return Codes(codes if self.rows is None else codes[self.rows], names)

    def span(self, sequence: int) -> slice:
        return slice(int(self.offsets[sequence]), int(self.offsets[sequence + 1]))

    def sequence(self, index: int) -> Frames:
        return self.frames[self.span(index)]

    def row_of(self, frame: int) -> int:
        return frame if self.rows is None else int(self.rows[frame])

    def place(self, frame: int) -> str:
        return self.table.origin.place(self.row_of(frame))

    def in_row_order(self, by_frame: NDArray[Any]) -> NDArray[Any]:
        return by_frame if self.rows is None else by_frame[np.argsort(self.rows)]

    def sequence_labels(self) -> Codes | None:
        """The one true label of each sequence, as a class model needs them."""
        if self.labels is None:
            return None
        codes, names = self.labels
        found = np.maximum.reduceat(codes, self.offsets[:-1])
        clashes = (codes != np.repeat(found, self.lengths)) & (codes != MISSING)
        if clashes.any():
            frame = int(clashes.argmax())
            sequence = int(np.searchsorted(self.offsets, frame, side="right")) - 1
            raise InputError(
                f"{self.place(frame)}: the sequence {quoted(self.sequence_names[sequence])} has "
                f"both {quoted(names[codes[frame]])} and {quoted(names[found[sequence]])}. A class "
                "is that of a whole sequence; for states that change within one, train with a "
                "label column instead."
            )
        return Codes(found, names)

    def cut_at_labels(self) -> Self:
        """A new sequence begins wherever the true label changes."""
        if self.labels is None:
            return self
        codes = self.labels.codes
        offsets = np.union1d(self.offsets, run_starts(fill_down(codes, codes == MISSING)))
        if len(offsets) == len(self.offsets):
            return self
        names = tuple(map(str, range(1, len(offsets))))
        notes = (*self.notes, "Each run of one class is taken as a sequence.")
        data = self.data._replace(offsets=offsets)
        return replace(self, data=data, sequence_names=names, ids=(), notes=notes)


def recording_of(
    table: Table,
    schema: Schema,
    labels: Sequence[str] = (),
    *,
    order: RowOrder | None = None,
    are_counts: bool = False,
) -> Recording:
    """Picks the schema's columns, and cuts their rows into sequences in time order.

    `labels` are the model's. The schema's label, id and time columns may be absent from the table.
    """
    is_wide = len(table.columns) > 1
    label = table.find(schema.label_column) if schema.label_column and is_wide else None
    columns = observed_columns(table, schema)
    order = order or order_rows(
        table,
        [*columns, *filter(None, [label])],
        table.keep_present(schema.time_column),
        table.keep_present(schema.sequence_column),
    )
    frames = frames_in(table, columns, schema.symbols, are_counts=are_counts)
    return Recording(
        table,
        Sequences(frames if order.rows is None else frames[order.rows], order.offsets),
        order.names,
        tuple(columns),
        label,
        tuple(labels),
        order.rows,
        order.clock,
        order.ids,
        (*table.notes, *order.notes),
    )


def observed_columns(table: Table, schema: Schema) -> list[Column]:
    """The column for each of the model's channels."""
    if schema.columns:
        return table.select(schema.columns)
    if len(table.columns) == schema.channels and (schema.channels == 1 or not table.has_header):
        return list(table.columns)
    label, sequence, time = map(
        table.keep_present, (schema.label_column, schema.sequence_column, schema.time_column)
    )
    free = [
        c
        for c in table.columns
        if c not in (*table.find_listed(label), *table.find_listed(sequence))
    ]
    if schema.symbols:
        fitting = [column for column in free if holds_mostly(column, schema.symbols)]
    else:
        asked = Roles(label=label, sequence=sequence, time=time)
        fitting = table.select(resolve_roles([table], asked, may_ask=False).roles.columns)
        if len(fitting) != schema.channels:
            fitting = [column for column in fitting if column.kind.holds_numbers]
    if len(fitting) == schema.channels:
        return fitting
    wanted = f"the symbols {listed(schema.symbols)}" if schema.symbols else "numbers"
    raise InputError(
        f"The model reads {format_count(schema.channels, 'column')} of {wanted}, and "
        f"{table.origin.name} has {len(fitting) or 'none'} among {listed(table.names)}. Keep only "
        'those that it should read, or name them in the model\'s file: columns = ["a", "b"].'
    )


def frames_in(
    table: Table,
    columns: Sequence[Column],
    symbols: Sequence[str],
    frames_before: int = 0,
    *,
    are_counts: bool = False,
) -> Frames:
    """In the table's order. `frames_before` have come already, in a stream."""

    def place(row: int) -> str:
        sequence = int(np.searchsorted(table.offsets, row, side="right")) - 1
        position = frames_before + row + 1 - (0 if frames_before else table.offsets[sequence])
        return f"position {position} ({table.origin.place(row)})"

    if symbols:
        return frames_of(columns[0].codes(), symbols, place)
    frames = np.column_stack([column.numbers() for column in columns])
    wrong = np.abs(frames) > MAX_OBSERVATION
    rule = f"is beyond {MAX_OBSERVATION:g}, the limit. If it marks a gap, write NA."
    if are_counts:
        wrong = (frames < 0) | (frames > np.floor(frames)) | (frames > MAX_COUNT)
        rule = "is not a count. The model reads whole numbers from 0 up."
    if wrong.any():
        row, channel = divmod(int(wrong.argmax()), len(columns))
        cell, name = quoted(columns[channel].text(row)), quoted(columns[channel].name)
        raise InputError(f"{table.origin.place(row)}: {cell} in the column {name} {rule}")
    return frames
