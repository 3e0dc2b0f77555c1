"""From a file to the recording that a model reads, and from its decoding back to a file."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TypedDict, Unpack

import numpy as np

from hmm_tui.formats.containers import pack_output
from hmm_tui.formats.sniff import read_series
from hmm_tui.formats.tables.table import Codes, ColumnKind, Dialect, Table
from hmm_tui.formats.tables.write_back import with_columns
from hmm_tui.formats.tables.writing import Values, csv_text
from hmm_tui.formats.text_source import TextSource
from hmm_tui.series.classes import ClassModel
from hmm_tui.series.decoded import Decoded
from hmm_tui.series.frontend.fit_notes import describe_fit
from hmm_tui.series.frontend.results import posterior_columns, segment_columns
from hmm_tui.series.model import SeriesModel
from hmm_tui.series.recording import Recording, recording_of
from hmm_tui.series.roles import suggest_roles
from hmm_tui.series.schema import Schema
from hmm_tui.series.symbols import alphabet_of
from hmm_tui.support.arrays import Floats
from hmm_tui.support.errors import AmbiguousInputError, InputError
from hmm_tui.support.phrasing import format_count
from hmm_tui.support.quoting import listed, quoted


class TableOptions(TypedDict, total=False):
    """The options that answer a question about a table."""

    time: str
    sequence: str
    decimal: str
    dates: str
    sheet: str


def dialect_in(options: TableOptions) -> Dialect:
    return Dialect(options.get("decimal", ""), options.get("dates", ""), options.get("sheet", ""))


def read_recording(
    source: TextSource,
    model: SeriesModel | ClassModel,
    *,
    keep_text: bool = False,
    label: str = "",
    **options: Unpack[TableOptions],
) -> Recording:
    """`keep_text` lets `add_states_to_table` give the file as it was."""
    schema = model.schema
    table = read_series(
        source,
        schema.expected_columns,
        schema.symbols,
        dialect=dialect_in(options),
        keep_text=keep_text,
    )
    return recording_for(table, model, options.get("time", ""), options.get("sequence", ""), label)


def recording_for(
    table: Table,
    model: SeriesModel | ClassModel,
    time: str = "",
    sequence: str = "",
    label: str = "",
) -> Recording:
    """The model's observations in the table, with notes on any poor fit.

    `time`, `sequence` and `label` name columns, in place of those that the model was trained with.
    """
    require_frames(table)
    for names in (time, sequence):
        table.find_listed(names)  # Raises if a column that the user named is missing.
    schema = replace(
        model.schema,
        label_column=table.column(label).name if label else model.schema.label_column,
        time_column=time or model.schema.time_column,
        sequence_column=sequence or model.schema.sequence_column,
    )
    recording = recording_of(table, schema, model.labels, are_counts=model.reads == "counts")
    if model.labels_sequences and not schema.sequence_column:
        recording = recording.cut_at_labels()
    faults = describe_fit(model, recording.data, [column.name for column in recording.columns])
    return replace(recording, notes=(*recording.notes, *faults))


def preview_recording(table: Table) -> tuple[Schema, Recording]:
    """The columns that training would suggest, for a plot. In doubt, the rows stay as they are."""
    roles = suggest_roles(table)
    if not roles.columns:
        kinds = ", ".join(sorted({column.kind for column in table.columns}))
        raise InputError(
            f"{table.origin.name} has no column of observations to plot, only {kinds}."
        )
    first = table.column(roles.columns[0])
    symbols = alphabet_of(first.codes().symbols) if first.kind is ColumnKind.SYMBOLS else ()
    label = roles.label or roles.class_column
    schema = Schema(len(roles.columns), roles.columns, symbols, roles.sequence, label, roles.time)
    with suppress(AmbiguousInputError):
        return schema, recording_of(table, schema)
    return schema, recording_of(table, replace(schema, sequence_column="none", time_column="none"))


def require_frames(table: Table) -> None:
    if len(table) == 0:
        raise InputError(f"There are no observations in {table.origin.name}.")


def notes_on(recording: Recording, model: SeriesModel | ClassModel) -> Iterator[str]:
    """What a user should know about how the input was read."""
    yield from recording.notes
    if not model.schema.columns and len(recording.table.columns) > len(recording.columns):
        yield f"Columns used: {', '.join(column.name for column in recording.columns)}."
    if recording.ids and recording.sequences > 1 and not model.schema.sequence_column:
        yield f"Each {listed([column.name for column in recording.ids])} is taken as a sequence."
    if gaps := recording.gaps:
        yield gaps_note(gaps)


def gaps_note(gaps: int) -> str:
    return (
        f"{format_count(gaps, 'gap')}: a missing observation is marginalised, and its frame stays."
    )


def add_states_to_table(decoded: Decoded, posteriors: Floats | None = None) -> Iterator[str]:
    """The input's table in pieces, with the state and its confidence added, or else the class."""
    recording = decoded.recording
    frames = recording.in_row_order(np.arange(len(recording)))
    added: dict[str, Values] = {}
    if found := decoded.classified:
        sequences = np.repeat(np.arange(recording.sequences), recording.lengths)[frames]
        added["class"] = Codes(found.winners[sequences], found.classes)
        added["class_confidence"] = found.confidence[sequences]
    added["state"] = Codes(decoded.states[frames], decoded.names)
    added["confidence"] = decoded.confidence[frames]
    for name, column in posterior_columns(decoded.names, posteriors).items():
        added[name] = column[frames]
    return with_columns(recording.table, added)


def encode_for(target: Path | None, pieces: Iterator[str], source: TextSource) -> Iterator[bytes]:
    """In the source's encoding, and packed as the target's name says."""
    encoded = (source.encode(piece, first=index == 0) for index, piece in enumerate(pieces))
    return pack_output(encoded, target)


def segments_text(decoded: Decoded) -> Iterator[str]:
    return csv_text(segment_columns(decoded))


def matching_note(column: str, matching: Mapping[str, str]) -> str:
    pairs = ", ".join(f"{state} = {label}" for state, label in matching.items())
    return f"The states are matched to the labels in {quoted(column)}, one to one: {pairs}."
