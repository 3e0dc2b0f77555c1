"""`decode`, for a series model and for a model of classes."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Unpack

from hmm_tui.formats.tables.writing import csv_text
from hmm_tui.formats.text_source import TextSource
from hmm_tui.jobs.inputs import Input
from hmm_tui.jobs.results import Note, Piece, Result, Results
from hmm_tui.jobs.running import refuse_beside
from hmm_tui.series.classes import ClassModel
from hmm_tui.series.decoded import Decoded
from hmm_tui.series.frontend import results
from hmm_tui.series.frontend.files import (
    TableOptions,
    add_states_to_table,
    encode_for,
    notes_on,
    read_recording,
    segments_text,
)
from hmm_tui.series.model import SeriesModel
from hmm_tui.views.log_scores import format_log_score


@dataclass(frozen=True)
class DecodedRecording(Result):
    model: SeriesModel | ClassModel
    decoded: Decoded
    source: TextSource
    segments: bool
    summary: bool
    output: Path | None  # If its table goes to a file, a pipe doesn't get it as well.

    def as_json(self) -> Iterator[dict[str, Any]]:
        return results.decoded_objects(self.decoded, with_segments=self.segments)

    def as_plain(self) -> Iterator[Piece]:
        if self.summary:
            yield from self._report()
        elif self.output is None:
            yield from self._table()

    def as_rich(self) -> Iterator[Piece]:
        is_table_wanted = self.segments or self.decoded.posteriors is not None
        return self._table() if is_table_wanted and self.output is None else self._report()

    def as_file(self) -> Iterator[bytes]:
        if self.segments:
            pieces = segments_text(self.decoded)
        else:
            pieces = add_states_to_table(self.decoded, self.decoded.posteriors)
        return encode_for(self.output, pieces, self.source)

    def _table(self) -> Iterator[Piece]:
        decoded = self.decoded
        if self.segments:
            columns = results.segment_columns(decoded)
        elif decoded.classified:
            columns = results.class_columns(decoded.classified, decoded.recording.sequence_names)
        else:
            columns = results.frame_columns(decoded)
            columns |= results.posterior_columns(decoded.names, decoded.posteriors)
        yield from map(str.encode, csv_text(columns))
        if visits := decoded.repetitions:
            yield Note(f"Repetitions: {len(visits.states):,}. --summary lists them.")
        if not decoded.classified:
            score = format_log_score(decoded.log_probabilities.sum())
            yield Note(
                f"Log probability {score}; confidence is smoothed. "
                "--summary gives the time in each state, and the entries."
            )

    def _report(self) -> Iterator[Piece]:
        from hmm_tui.series.frontend import reports

        if not self.decoded.classified:
            return reports.series_report(self.decoded, self.model.member_for(self.decoded, 0))
        recording = self.decoded.recording
        return reports.classes_report(
            self.decoded.classified, recording.sequence_names, recording.sequence_labels()
        )


def decode_series(
    model: SeriesModel,
    given: Input,
    *,
    method: str = "viterbi",
    posteriors: bool = False,
    segments: bool = False,
    summary: bool = False,
    best: int | None = None,
    live: bool = False,
    lag: int | None = None,
    output: Path | None = None,
    **table: Unpack[TableOptions],
) -> Results:
    whole_input = {"method": method != "viterbi", "segments": segments, "summary": summary}
    if live or lag is not None:
        from hmm_tui.series.frontend.live_job import decode_live

        refuse_beside("live", best=best, output=output, **whole_input)
        yield from decode_live(model, given, lag or 0, posteriors, table)
        return
    if best is not None:
        refuse_beside("best", posteriors=posteriors, output=output, **whole_input)
        yield from _find_best_paths(model, given, best, table)
        return
    if summary:
        refuse_beside("summary", segments=segments, posteriors=posteriors)
    if segments:
        refuse_beside("segments", posteriors=posteriors)
    source = given.open_text()
    recording = read_recording(source, model, keep_text=bool(output) and not segments, **table)
    yield from map(Note, notes_on(recording, model))
    decoded = model.decode_recording(recording, method, with_posteriors=posteriors)
    yield DecodedRecording(model, decoded, source, segments, summary, output)


def decode_classes(
    model: ClassModel,
    given: Input,
    *,
    method: str = "viterbi",
    segments: bool = False,
    summary: bool = False,
    output: Path | None = None,
    **table: Unpack[TableOptions],
) -> Results:
    if summary:
        refuse_beside("summary", segments=segments)
    source = given.open_text()
    recording = read_recording(source, model, keep_text=bool(output) and not segments, **table)
    yield from map(Note, notes_on(recording, model))
    decoded = model.decode_recording(recording, method)
    yield DecodedRecording(model, decoded, source, segments, summary, output)


def _find_best_paths(model: SeriesModel, given: Input, count: int, table: TableOptions) -> Results:
    from hmm_tui.support.capacity import require_room_for_paths
    from hmm_tui.views.best_paths import BestPaths

    recording = read_recording(given.open_text(), model, **table)
    yield from map(Note, notes_on(recording, model))
    require_room_for_paths(count, int(recording.lengths.max()), len(model.states))
    model.hmm.score(recording.data)  # Its error names an impossible sequence.
    lattice = model.hmm.lattice(recording.data)
    names = recording.sequence_names
    for index, name in enumerate(names):
        show_name = len(names) > 1 or name != "1"
        yield BestPaths(lattice.sequence(index), model.states, count, name, show_name=show_name)
