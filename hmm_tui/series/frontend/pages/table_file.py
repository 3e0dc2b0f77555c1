"""A file of observations, decoded by a model that suits it or else read as it is."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from hmm_tui.formats.sniff import read_series
from hmm_tui.formats.tables.table import Column, Table
from hmm_tui.formats.text_source import TextSource
from hmm_tui.jobs import store
from hmm_tui.series.classes import ClassModel
from hmm_tui.series.clock import Clock
from hmm_tui.series.decoded import Decoded
from hmm_tui.series.frontend.files import (
    add_states_to_table,
    encode_for,
    gaps_note,
    matching_note,
    notes_on,
    preview_recording,
    read_recording,
    require_frames,
    segments_text,
)
from hmm_tui.series.frontend.pages.landmarks import Landmarks
from hmm_tui.series.matching import match_states
from hmm_tui.series.model import SeriesModel
from hmm_tui.series.recording import Recording, recording_of
from hmm_tui.series.roles import suggest_roles
from hmm_tui.series.schema import Schema
from hmm_tui.support.errors import InputError
from hmm_tui.support.progress import Progress, Step
from hmm_tui.views.pages.series import FittingModel

_MOST_LABELS = 50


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
    def clock(self) -> Clock | None:
        return self.recording.clock


def read_plain(path: Path, progress: Progress) -> TableFile:
    """With no model to say which columns to read."""
    progress(Step("reading", 0, 0))
    source = TextSource.of_path(path)
    table = read_series(source)
    require_frames(table)
    schema, recording = preview_recording(table)
    progress(Step("looking for a model", 0, 0))
    return TableFile(path, source, recording, schema, recording.notes, fits=tuple(_fits(table)))


def decode_again(file: TableFile, method: str, progress: Progress) -> TableFile:
    assert file.result
    model, name = file.result.model, file.result.model_name
    return replace(file, result=_decode(file.recording, model, name, method, progress))


def encode_result(file: TableFile, path: Path, *, as_segments: bool) -> Iterator[bytes]:
    """The file as it was read, with the states added; or else a row for each segment."""
    assert file.result
    pieces = (segments_text if as_segments else add_states_to_table)(file.result.decoded)
    return encode_for(path, pieces, file.source)


def read_and_decode(
    path: Path, model: SeriesModel | ClassModel, name: str, method: str, progress: Progress
) -> TableFile:
    progress(Step("reading", 0, 0))
    source = TextSource.of_path(path)
    recording = read_recording(source, model, keep_text=True)
    said = set(notes_on(recording, model)) - {gaps_note(recording.gaps)}  # The plot shows gaps.
    result = _decode(recording, model, name, method, progress)
    if column := _find_foreign_labels(recording, model):
        truth = replace(recording, label_column=column).labels
        assert truth
        matching = match_states(model.labels, result.decoded.states, truth)
        labels = tuple(matching.get(state, state) for state in model.labels)
        recording = replace(recording, label_column=column, model_labels=labels)
        decoded = replace(result.decoded, recording=recording)
        result = replace(result, decoded=decoded, landmarks=Landmarks(decoded))
        said.add(matching_note(column.name, matching))
    return TableFile(path, source, recording, model.schema, tuple(sorted(said)), result)


def _find_foreign_labels(recording: Recording, model: SeriesModel | ClassModel) -> Column | None:
    """The column that training would suggest as labels, if the model was trained without any."""
    table, schema = recording.table, model.schema
    taken = (
        *recording.columns,
        *recording.ids,
        *(recording.clock.columns if recording.clock else ()),
    )
    if schema.label_column or schema.repetitions or model.labels_sequences or recording.labels:
        return None
    name = len(table.columns) > len(taken) and suggest_roles(table).label
    column = table.column(name) if name else None
    is_usable = column and column not in taken and 1 < len(column.codes().symbols) <= _MOST_LABELS
    return column if is_usable else None


def _decode(
    recording: Recording,
    model: SeriesModel | ClassModel,
    name: str,
    method: str,
    progress: Progress,
) -> DecodedTable:
    progress(Step("decoding", 0, 0))
    decoded = model.decode_recording(recording, method)
    return DecodedTable(model, name, method, decoded, Landmarks(decoded))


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
