"""A file of readings, decoded by a model that suits it or else read as it is."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from hmm_tui.formats.atomic import atomic_write
from hmm_tui.formats.sniff import read_series
from hmm_tui.formats.tables.table import Column, ColumnKind, Table
from hmm_tui.formats.text_source import TextSource
from hmm_tui.jobs import store
from hmm_tui.jobs.model_file import Model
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
from hmm_tui.series.model import SeriesModel
from hmm_tui.series.recording import Recording, recording_of
from hmm_tui.series.roles import suggested_roles
from hmm_tui.series.schema import Schema
from hmm_tui.series.symbols import alphabet_of
from hmm_tui.support.errors import InputError
from hmm_tui.support.progress import Progress, Step
from hmm_tui.tui.series.landmarks import Landmarks


class Fit(NamedTuple):
    name: str
    model: SeriesModel | ClassModel
    is_certain: bool  # Names match, and not just the number of columns.


@dataclass(frozen=True, eq=False)
class Result:
    model: SeriesModel | ClassModel
    model_name: str
    method: str
    decoded: Decoded
    landmarks: Landmarks


@dataclass(frozen=True, eq=False)
class Opened:
    """Where there is no `result`, `problem` says why and `fits` are the models that would do."""

    path: Path
    source: TextSource
    recording: Recording
    schema: Schema
    notes: tuple[str, ...]  # on how it was read
    result: Result | None = None
    problem: str = ""
    fits: tuple[Fit, ...] = ()

    @cached_property
    def clock(self) -> Column | None:
        return self.recording.clock


def open_series(
    path: Path, model: Model, name: str, method: str, progress: Progress, *, may_switch: bool
) -> Opened:
    """With `may_switch`, a file that doesn't suit the model gets one that plainly fits it."""
    problem = f"{name} is a tagger: it reads text."
    if isinstance(model, SeriesModel | ClassModel):
        try:
            return _decoded_by(path, model, name, method, progress)
        except InputError as error:
            problem = str(error)
    progress(Step("reading", 0, 0))
    source = TextSource.of_path(path)
    table = read_series(source)
    require_frames(table)
    schema = _plain_schema(table)
    recording = recording_of(table, schema)
    progress(Step("looking for a model", 0, 0))
    fits = tuple(fit for fit in _fits(table) if fit.name != name)
    for fit in fits:
        if may_switch and fit.is_certain:
            try:
                return _decoded_by(path, fit.model, fit.name, method, progress)
            except InputError as error:
                problem = f"{fit.name} has the right columns, but can't decode them. {error}"
    problem = problem.replace(source.name, path.name)  # A long path would crowd out the cause.
    return Opened(path, source, recording, schema, recording.notes, problem=problem, fits=fits)


def decoded_again(opened: Opened, method: str, progress: Progress) -> Opened:
    assert opened.result
    model, name = opened.result.model, opened.result.model_name
    return replace(opened, result=_result(opened.recording, model, name, method, progress))


def save_decoded(
    opened: Opened, path: Path, progress: Progress, *, overwrite: bool, as_segments: bool
) -> None:
    """The file as it was read, with the states added; or else a row for each segment."""
    assert opened.result
    pieces = (segments_text if as_segments else written_back)(opened.result.decoded)
    with atomic_write(path, overwrite=overwrite) as file:
        for index, piece in enumerate(pieces):
            progress(Step("writing", 0, 0))
            file.write(opened.source.encode(piece, first=not index))


def _decoded_by(
    path: Path, model: SeriesModel | ClassModel, name: str, method: str, progress: Progress
) -> Opened:
    progress(Step("reading", 0, 0))
    source = TextSource.of_path(path)
    recording = read_recording(source, model, keep_text=True)
    result = _result(recording, model, name, method, progress)
    said = set(notes_on(recording, model)) - {gaps_note(recording.gaps)}  # The plot shows gaps.
    return Opened(path, source, recording, model.schema, tuple(sorted(said)), result)


def _result(
    recording: Recording,
    model: SeriesModel | ClassModel,
    name: str,
    method: str,
    progress: Progress,
) -> Result:
    progress(Step("decoding", 0, 0))
    decoded = decode(model, recording, method)
    return Result(model, name, method, decoded, Landmarks(decoded))


def _plain_schema(table: Table) -> Schema:
    """The columns that training would suggest."""
    roles = suggested_roles(table)
    rising = tuple(column.name for column in table.columns if column.kind is ColumnKind.INDEX)
    if not (names := roles.columns or rising[-1:]):
        kinds = ", ".join(sorted({column.kind for column in table.columns}))
        raise InputError(f"{table.origin.name} has no column of readings to plot, only {kinds}.")
    first = table.column(names[0])
    symbols = alphabet_of(first.codes().symbols) if first.kind is ColumnKind.SYMBOLS else ()
    return Schema(len(names), names, symbols, roles.sequence, roles.label or roles.class_column)


def _fits(table: Table) -> Iterator[Fit]:
    """The user's own models before the bundled ones, and the newest first."""
    entries = [entry for entry in store.entries() if entry.path.suffix == ".toml"]
    for entry in sorted(entries, key=lambda entry: (entry.bundled, -_saved_at(entry))):
        with suppress(InputError):
            model = store.load(entry.path)
            if isinstance(model, SeriesModel | ClassModel):
                schema = model.schema
                recording_of(table, schema)
                is_certain = bool(schema.symbols or (schema.columns and table.has_header))
                yield Fit(entry.name, model, is_certain)


def _saved_at(entry: store.Entry) -> float:
    return entry.path.stat().st_mtime if entry.path.exists() and not entry.bundled else 0
