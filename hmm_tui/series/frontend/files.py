"""From a file to the recording that a model reads, and from its decoding back to a file."""

from collections.abc import Iterator

import numpy as np

from hmm_tui.formats.sniff import read_series
from hmm_tui.formats.tables.table import ANY_DIALECT, Codes, Dialect, Table
from hmm_tui.formats.tables.write_back import with_columns
from hmm_tui.formats.tables.writing import Values, csv_text
from hmm_tui.formats.text_source import TextSource
from hmm_tui.series.classes import ClassModel
from hmm_tui.series.decoded import Decoded
from hmm_tui.series.frontend.results import posterior_columns, segment_columns
from hmm_tui.series.model import SeriesModel
from hmm_tui.series.recording import Recording, recording_of
from hmm_tui.support.arrays import Floats
from hmm_tui.support.errors import InputError
from hmm_tui.support.phrasing import counted


def read_recording(
    source: TextSource,
    model: SeriesModel | ClassModel,
    *,
    time: str = "",
    sequence: str = "",
    dialect: Dialect = ANY_DIALECT,
    keep_text: bool = False,
) -> Recording:
    """`keep_text` lets `written_back` give the file as it was."""
    schema = model.schema
    table = read_series(
        source, schema.expected_columns, schema.symbols, dialect=dialect, keep_text=keep_text
    )
    require_frames(table)
    recording = recording_of(table, schema, model.labels)
    if (model.models[0] if isinstance(model, ClassModel) else model).kind == "poisson":
        recording.require_counts()
    if isinstance(model, ClassModel) and not schema.sequence_column:
        return recording.cut_at_labels()
    return recording


def require_frames(table: Table) -> None:
    if len(table) == 0:
        raise InputError(f"There are no readings in {table.origin.name}.")


def notes_on(recording: Recording, model: SeriesModel | ClassModel) -> Iterator[str]:
    """What a user should know about how the input was read."""
    yield from recording.notes
    if not model.schema.columns and len(recording.table.columns) > len(recording.columns):
        yield f"Columns used: {', '.join(column.name for column in recording.columns)}."
    if recording.sequence_column and recording.sequences > 1 and not model.schema.sequence_column:
        yield f"Each '{recording.sequence_column.name}' is taken as a sequence."
    if gaps := recording.gaps:
        yield gaps_note(gaps)


def gaps_note(gaps: int) -> str:
    return f"{counted(gaps, 'gap')}: a missing reading is marginalised, and its frame stays."


def written_back(decoded: Decoded, posteriors: Floats | None = None) -> Iterator[str]:
    """The input's table in pieces, with the state and its confidence added, or else the class."""
    recording = decoded.recording
    frames = slice(None) if recording.rows is None else np.argsort(recording.rows)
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


def segments_text(decoded: Decoded) -> Iterator[str]:
    return csv_text(segment_columns(decoded))
