"""From tables to the sequences that training takes, with an account of how they were read."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from hmm_tui.formats.tables.table import MISSING, ColumnKind, Table, join_names
from hmm_tui.hmm.emissions.base import gaps_in
from hmm_tui.hmm.emissions.families import FAMILIES
from hmm_tui.hmm.sequences import Sequences
from hmm_tui.series.frontend.files import gaps_note, require_frames
from hmm_tui.series.frontend.options import SeriesOptions
from hmm_tui.series.frontend.units import compare_units
from hmm_tui.series.labelling import frame_labels, labels_in, sequence_classes, symbols_in
from hmm_tui.series.recording import Recording, observed_columns, recording_of
from hmm_tui.series.roles import Roles, resolve_roles
from hmm_tui.series.schema import Schema
from hmm_tui.support.arrays import Ints
from hmm_tui.support.errors import InputError
from hmm_tui.support.labels import natural_order
from hmm_tui.support.phrasing import format_count
from hmm_tui.support.quoting import listed, quoted

_ROWS_JUDGED = 20


class PreparedTables(NamedTuple):
    data: Sequences  # with each frame's label, if a column has them
    schema: Schema
    columns: tuple[str, ...]  # as the schema's, which has none if the table has no header
    labels: tuple[str, ...]  # the names of the states or the classes
    classes: Ints | None  # one for each sequence
    notes: tuple[str, ...]


def prepare_data(tables: Sequence[Table], options: SeriesOptions) -> PreparedTables:
    """No sequence runs on from one table into the next."""
    start, recipe = options.start, options.recipe
    for table in tables:
        require_frames(table)
    reads = start.reads if start else FAMILIES[recipe.family].reads if recipe.family else ""
    reads = reads or ("numbers" if recipe.covariance or options.repetitions else "")
    asked = _with_start(tables[0], options.roles, start.schema) if start else options.roles
    roles, orders, left_out = resolve_roles(tables, asked, wants_symbols=reads == "symbols")
    labels = labels_in(tables, roles)
    if roles.class_column or not recipe.is_left_to_right:
        labels = tuple(sorted(labels, key=lambda name: (natural_order(name), name)))
    labels = start.states if start else labels
    symbols = start.symbols if start else symbols_in(tables, roles, reads)
    truth = roles.label or roles.class_column
    schema = Schema(len(roles.columns), roles.columns, symbols, "", truth, roles.time)
    recordings = [
        recording_of(table, schema, labels, order=order, are_counts=reads == "counts")
        for table, order in zip(tables, orders, strict=True)
    ]
    if roles.class_column and not roles.sequence:
        recordings = [recording.cut_at_labels() for recording in recordings]
    data = Sequences.concatenate([recording.data for recording in recordings])
    is_empty = np.atleast_1d(gaps_in(data.frames).all(axis=0))
    if is_empty.any():
        raise InputError(f"The column {quoted(roles.columns[is_empty.argmax()])} has only gaps.")
    if roles.label:
        data = data._replace(labels=np.concatenate(list(map(frame_labels, recordings))))
    classes = (
        np.concatenate(list(map(sequence_classes, recordings))) if roles.class_column else None
    )
    ids = join_names([column.name for column in recordings[0].ids])
    schema = replace(schema, sequence_column=ids or roles.sequence)
    if not tables[0].has_header and roles.columns == tables[0].names:
        schema = replace(schema, columns=())
    notes = (*_describe(recordings, data, schema, left_out), *compare_units(recordings))
    return PreparedTables(data, schema, roles.columns, labels if truth else (), classes, notes)


def describe_extent(data: Sequences) -> str:
    return (
        f"{format_count(len(data.frames), 'frame')} in {format_count(data.sequences, 'sequence')}"
    )


def _with_start(table: Table, asked: Roles, schema: Schema) -> Roles:
    """What isn't asked for is as the starting model remembers it."""
    sequence = asked.sequence or table.keep_present(schema.sequence_column)
    time = asked.time or table.keep_present(schema.time_column)
    schema = replace(schema, label_column=asked.label, sequence_column=sequence, time_column=time)
    columns = asked.columns or tuple(column.name for column in observed_columns(table, schema))
    if len(columns) != schema.channels:
        wanted = format_count(schema.channels, "column")
        raise InputError(f"The starting model reads {wanted}, not {listed(columns)}.")
    return replace(asked, columns=columns, sequence=sequence, time=time)


def _describe(
    recordings: list[Recording], data: Sequences, schema: Schema, left_out: dict[str, str]
) -> Iterator[str]:
    first = recordings[0]
    if first.ids:
        yield f"Read {describe_extent(data)}, one for each {listed([c.name for c in first.ids])}."
    else:
        yield f"Read {describe_extent(data)}."
    yield from dict.fromkeys(note for recording in recordings for note in recording.notes)
    if schema.columns:
        yield f"Columns used: {', '.join(schema.columns)}."
    elif schema.channels > 1:
        yield f"There is no header: each line is a frame of {schema.channels} channels."
    if left_out:
        yield f"Left out: {', '.join(f'{name} ({why})' for name, why in left_out.items())}."
    if schema.symbols and first.columns[0].kind is ColumnKind.COUNTS:
        name = quoted(first.columns[0].name)
        yield f"The numbers in {name} are taken as symbols, like a die's faces."
    if column := first.label_column:
        rows = np.flatnonzero(column.codes().codes == MISSING)
        judged = rows[:: len(rows) // _ROWS_JUDGED + 1].tolist()
        if marks := sorted({*map(column.text, judged)} - {""}):
            yield f"{listed(marks)} is taken to mean no label; if it is one, rename it."
    if gaps := sum(recording.gaps for recording in recordings):
        yield gaps_note(gaps)
