"""`score`: each sequence's log-likelihood, under one HMM or under each class's."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Unpack

from hmm_tui.formats.tables.writing import csv_text
from hmm_tui.jobs.inputs import Input
from hmm_tui.jobs.results import Note, Piece, Result, Results
from hmm_tui.series.classes import ClassModel
from hmm_tui.series.decoded import Classified
from hmm_tui.series.frontend.files import TableOptions, notes_on, read_recording
from hmm_tui.series.frontend.results import class_columns, class_object
from hmm_tui.series.model import SeriesModel
from hmm_tui.series.recording import Recording
from hmm_tui.support.phrasing import format_count
from hmm_tui.views.log_scores import format_log_score
from hmm_tui.views.printable import printable


@dataclass(frozen=True)
class SequenceScores(Result):
    recording: Recording
    log_likelihoods: list[float]

    def as_json(self) -> Iterator[dict[str, Any]]:
        names, lengths = self.recording.sequence_names, self.recording.lengths.tolist()
        for name, frames, score in zip(names, lengths, self.log_likelihoods, strict=True):
            yield {"sequence": name, "frames": frames, "log_likelihood": score}

    def as_plain(self) -> Iterator[bytes]:
        if len(self.log_likelihoods) == 1:
            yield f"{format_log_score(self.log_likelihoods[0])}\n".encode()
        else:
            rows = zip(self.log_likelihoods, self.recording.sequence_names, strict=True)
            yield "".join(
                f"{format_log_score(score)}\t{printable(name)}\n" for score, name in rows
            ).encode()

    def as_rich(self) -> Iterator[Piece]:
        yield from self.as_plain()
        total, frames = sum(self.log_likelihoods), len(self.recording)
        size = format_count(frames, "frame")
        whole, each = format_log_score(total), format_log_score(total / frames)
        yield Note(f"Log-likelihood of {size}: {whole}, or {each} a frame.")


@dataclass(frozen=True)
class ClassScores(Result):
    recording: Recording
    classified: Classified

    def as_json(self) -> Iterator[dict[str, Any]]:
        for index, name in enumerate(self.recording.sequence_names):
            yield {"sequence": name, **class_object(self.classified, index)}

    def as_plain(self) -> Iterator[bytes]:
        columns = class_columns(self.classified, self.recording.sequence_names)
        return map(str.encode, csv_text(columns))

    def as_rich(self) -> Iterator[Piece]:
        from hmm_tui.series.frontend.reports import classes_report

        names, truth = self.recording.sequence_names, self.recording.sequence_labels()
        return classes_report(self.classified, names, truth)


def score_series(model: SeriesModel, given: Input, **table: Unpack[TableOptions]) -> Results:
    recording = read_recording(given.open_text(), model, **table)
    yield from map(Note, notes_on(recording, model))
    scores = model.score_recording(recording)
    yield SequenceScores(recording, scores.tolist())


def score_classes(model: ClassModel, given: Input, **table: Unpack[TableOptions]) -> Results:
    recording = read_recording(given.open_text(), model, **table)
    yield from map(Note, notes_on(recording, model))
    yield ClassScores(recording, model.classify_recording(recording))
