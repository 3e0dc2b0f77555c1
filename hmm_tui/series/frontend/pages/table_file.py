"""A file of observations, decoded by a model that suits it or else read as it is."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from hmm_tui.formats.sniff import read_series
from hmm_tui.formats.tables.table import Column, ColumnKind, Table
from hmm_tui.formats.text_source import TextSource
from hmm_tui.jobs import store
from hmm_tui.series.classes import ClassModel
from hmm_tui.series.decoded import Decoded, decode
from hmm_tui.series.frontend.files import (
    gaps_note,
    notes_on,
    read_recording,
    require_frames,
    segments_text,
    written_back,
)
from hmm_tui.series.frontend.pages.landmarks import Landmarks
from hmm_tui.series.model import SeriesModel
from hmm_tui.series.recording import Recording, recording_of
from hmm_tui.series.roles import suggested_roles
from hmm_tui.series.schema import Schema
from hmm_tui.series.symbols import alphabet_of
from hmm_tui.support.errors import InputError
from hmm_tui.support.progress import Progress, Step
from hmm_tui.views.pages.series import FittingModel


@dataclass(frozen=True, eq=False)
class DecodedTable:
    model: SeriesModel | ClassModel
    model_name: str
    method: str
    decoded: Decoded
    landmarks: Landmarks


@dataclass(frozen=True, eq=False)
class TableFile:
    """Where there is no `result`, `fits` are the models that would do."""

    path: Path
    source: TextSource
    recording: Recording
    schema: Schema
    notes: tuple[str, ...]  # on how it was read
    result: DecodedTable | None = None
    fits: tuple[FittingModel, ...] = ()

    @cached_property
    def clock(self) -> Column | None:
        return self.recording.clock


def read_plain(path: Path, progress: Progress) -> TableFile:
    """With no model to say which columns to read."""
    progress(Step("reading", 0, 0))
    source = TextSource.of_path(path)
    table = read_series(source)
    require_frames(table)
    schema = _plain_schema(table)
    recording = recording_of(table, schema)
    progress(Step("looking for a model", 0, 0))
    return TableFile(path, source, recording, schema, recording.notes, fits=tuple(_fits(table)))


def decode_again(file: TableFile, method: str, progress: Progress) -> TableFile:
    assert file.result
    model, name = file.result.model, file.result.model_name
    return replace(file, result=_decode(file.recording, model, name, method, progress))


def encode_result(file: TableFile, path: Path, *, as_segments: bool) -> Iterator[bytes]:
    """The file as it was read, with the states added; or else a row for each segment."""
    assert file.result
    pieces = (segments_text if as_segments else written_back)(file.result.decoded)
    for index, piece in enumerate(pieces):
        yield file.source.encode(piece, first=not index)


def read_and_decode(
    path: Path, model: SeriesModel | ClassModel, name: str, method: str, progress: Progress
) -> TableFile:
    progress(Step("reading", 0, 0))
    source = TextSource.of_path(path)
    recording = read_recording(source, model, keep_text=True)
    result = _decode(recording, model, name, method, progress)
    said = set(notes_on(recording, model)) - {gaps_note(recording.gaps)}  # The plot shows gaps.
    return TableFile(path, source, recording, model.schema, tuple(sorted(said)), result)


def _decode(
    recording: Recording,
    model: SeriesModel | ClassModel,
    name: str,
    method: str,
    progress: Progress,
) -> DecodedTable:
    progress(Step("decoding", 0, 0))
    decoded = decode(model, recording, method)
    return DecodedTable(model, name, method, decoded, Landmarks(decoded))


def _plain_schema(table: Table) -> Schema:
    """The columns that training would suggest."""
    roles = suggested_roles(table)
    rising = tuple(column.name for column in table.columns if column.kind is ColumnKind.INDEX)
    if not (names := roles.columns or rising[-1:]):
        kinds = ", ".join(sorted({column.kind for column in table.columns}))
        raise InputError(
            f"{table.origin.name} has no column of observations to plot, only {kinds}."
        )
    first = table.column(names[0])
    symbols = alphabet_of(first.codes().symbols) if first.kind is ColumnKind.SYMBOLS else ()
    return Schema(len(names), names, symbols, roles.sequence, roles.label or roles.class_column)


def _fits(table: Table) -> Iterator[FittingModel]:
    """The user's own models before the bundled ones, and the newest first."""
    entries = [entry for entry in store.entries() if entry.path.suffix == ".toml"]
    for entry in sorted(entries, key=lambda entry: (entry.bundled, -_saved_at(entry))):
        with suppress(InputError):
            model = store.load(entry.path)
            if isinstance(model, SeriesModel | ClassModel):
                schema = model.schema
                recording_of(table, schema)
                is_certain = bool(schema.symbols or (schema.columns and table.has_header))
                yield FittingModel(entry.name, model, is_certain)


def _saved_at(entry: store.Entry) -> float:
    return entry.path.stat().st_mtime if entry.path.exists() and not entry.bundled else 0
