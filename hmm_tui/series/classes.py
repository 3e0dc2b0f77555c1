"""One HMM for each class of sequences. The forward algorithm picks the class."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from hmm_tui.hmm.decoding import DecodedSequences
from hmm_tui.hmm.sequences import Sequences
from hmm_tui.series.decoded import Classified, Decoded
from hmm_tui.series.model import SeriesModel
from hmm_tui.series.named_path import NamedPath
from hmm_tui.series.recording import Recording
from hmm_tui.series.schema import (
    Schema,
    format_record,
    provenance_record,
    read_names,
    read_provenance,
)
from hmm_tui.series.scored_frames import ScoredFrames
from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.support.errors import ImpossibleInputError
from hmm_tui.support.labels import distinct, indices_in
from hmm_tui.support.phrasing import format_count
from hmm_tui.support.record import Provenance, Record


@dataclass(frozen=True, eq=False)
class ClassModel:
    """`x` is one sequence, as `SeriesModel` takes it. Beforehand, all classes are as likely."""

    classes: tuple[str, ...]
    models: tuple[SeriesModel, ...]
    provenance: Provenance = field(default_factory=Provenance)

    kind = "classes"
    labels_sequences = True

    @classmethod
    def from_record(cls, record: Record) -> Self:
        parts = record.parts("classes")
        if not parts:
            raise record.refuse("classes", "is empty")
        names = Record({"classes": [part.value("name", str) for part in parts]})
        models = [SeriesModel.from_record(part) for part in parts]
        schema = Schema.from_record(record, parts[0].part("emission"), models[0].hmm)
        for part, model in zip(parts, models, strict=True):
            if (model.kind, model.schema) != (models[0].kind, models[0].schema):
                raise part.refuse(
                    "emission", "must have the first class's kind, and its symbols or channels"
                )
        return cls(
            read_names(names, "classes", len(parts)),
            tuple(replace(model, schema=schema) for model in models),
            read_provenance(record),
        )

    def to_record(self) -> dict[str, Any]:
        pairs = zip(self.classes, self.models, strict=True)
        return {
            **format_record(self.schema.file_format, *(m.hmm.file_format for m in self.models)),
            **self.schema.to_record(),
            **provenance_record(self.provenance),
            "classes": [{"name": name, **model.parameters()} for name, model in pairs],
        }

    def __repr__(self) -> str:
        return f"<ClassModel: {self.summary}>"

    @property
    def labels(self) -> tuple[str, ...]:
        return self.classes

    @property
    def schema(self) -> Schema:
        return self.models[0].schema

    @property
    def reads(self) -> str:
        return self.models[0].reads

    @property
    def members(self) -> tuple[SeriesModel, ...]:
        return self.models

    @property
    def summary(self) -> str:
        classes = format_count(len(self.classes), "class", "classes")
        return f"{classes} · each a {self.models[0].summary}"

    def classify_sequences(self, data: Sequences) -> Classified:
        """A sequence that no class can give is an error."""
        scores = np.column_stack(
            [model.hmm.score_many(data, allow_impossible=True) for model in self.models]
        )
        impossible = np.flatnonzero(np.isneginf(scores).all(axis=1))
        if len(impossible):
            raise self._last_to_fail(data, int(impossible[0]))
        return Classified(self.classes, scores)

    def classify_recording(self, recording: Recording) -> Classified:
        return self.classify_sequences(recording.data)

    def score_recording(self, recording: Recording) -> Floats:
        """(sequences,): the log-likelihood under the winning class."""
        best: Floats = self.classify_recording(recording).log_likelihoods.max(axis=1)
        return best

    def label_recording(self, recording: Recording) -> tuple[Ints, Floats]:
        """For each sequence, an index into `labels`, and its posterior."""
        classified = self.classify_recording(recording)
        return classified.winners, classified.confidence

    def decode_recording(
        self, recording: Recording, method: str = "viterbi", *, with_posteriors: bool = False
    ) -> Decoded:
        return Decoded(recording, *self._decode(recording.data, method, with_posteriors))

    def decode(self, x: Any, *, method: str = "viterbi") -> NamedPath:
        data, row_order = self.models[0].read_sequences(x, cuts_at_labels=True)
        names, result, classified = self._decode(data, method, False)
        path = NamedPath.from_result(result, names, row_order, x)
        winners = np.repeat(classified.winners, data.lengths)[row_order]
        path.classes = np.array(self.classes, dtype=object)[winners].tolist()
        return path

    def _decode(
        self, data: Sequences, method: str, with_posteriors: bool
    ) -> tuple[tuple[str, ...], DecodedSequences, Classified]:
        """Each sequence is decoded by its winning class. States of one name count as one."""
        classified = self.classify_sequences(data)
        names = distinct([name for member in self.models for name in member.states])
        steps = len(data.frames)
        states, confidence = np.zeros(steps, dtype=np.int64), np.zeros(steps)
        log_probabilities = np.zeros(data.sequences)
        posteriors = np.zeros((steps, len(names))) if with_posteriors else None
        for winner in np.unique(classified.winners):
            member, won = self.models[winner], classified.winners == winner
            own = member.hmm.decode_sequences(
                data.select(won), method, with_posteriors=with_posteriors
            )
            rows, columns = np.repeat(won, data.lengths), indices_in(names, member.states)
            states[rows], confidence[rows] = columns[own.states], own.confidence
            log_probabilities[won] = own.log_probabilities
            if posteriors is not None:
                posteriors[np.ix_(rows, columns)] = own.posteriors
        best = classified.log_likelihoods.max(axis=1)
        result = DecodedSequences(states, confidence, log_probabilities, best, posteriors)
        return names, result, classified

    def member_for(self, decoded: Decoded, sequence: int) -> SeriesModel:
        """The one of `members` that decoded this sequence."""
        assert decoded.classified is not None
        return self.models[int(decoded.classified.winners[sequence])]

    def scores(self, x: Any) -> dict[str, float]:
        classified = self.classify_sequences(Sequences.single(self.models[0].frames(x)))
        return dict(zip(self.classes, classified.log_likelihoods[0].tolist(), strict=True))

    def classify(self, x: Any) -> str:
        scores = self.scores(x)
        return max(scores, key=scores.__getitem__)

    def reading(self, x: Any) -> ScoredFrames:
        """As the winning class reads it."""
        return self.models[self.classes.index(self.classify(x))].reading(x)

    def _last_to_fail(self, data: Sequences, sequence: int) -> ImpossibleInputError:
        position = 0
        for model in self.models:
            try:
                model.hmm.score(data.select(np.array([sequence])))
            except ImpossibleInputError as error:
                position = max(position, error.position)
        return ImpossibleInputError(position, sequence, among_several=data.sequences > 1)
