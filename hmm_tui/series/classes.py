"""One HMM for each class of sequences. The forward algorithm picks the class."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from hmm_tui.hmm.sequences import Frames
from hmm_tui.series.model import SeriesModel
from hmm_tui.series.schema import Schema, provenance_record, read_names, read_provenance
from hmm_tui.series.scored_frames import ScoredFrames
from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.support.errors import ImpossibleInputError
from hmm_tui.support.phrasing import counted
from hmm_tui.support.record import Provenance, Record


@dataclass(frozen=True, eq=False)
class ClassModel:
    """`x` is one sequence, as `SeriesModel` takes it. Beforehand, all classes are as likely."""

    classes: tuple[str, ...]
    models: tuple[SeriesModel, ...]
    provenance: Provenance = field(default_factory=Provenance)

    kind = "classes"

    @classmethod
    def from_record(cls, record: Record) -> Self:
        tables = record.value("classes", list[dict[str, Any]])
        if not tables:
            raise record.refuse("classes", "is empty")
        parts = [Record(table, f"classes[{at + 1}].") for at, table in enumerate(tables)]
        names = Record({"classes": [part.value("name", str) for part in parts]})
        models = [SeriesModel.from_record(part) for part in parts]
        schema = Schema.from_record(record, parts[0].part("emission"), models[0].hmm.emission)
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
    def summary(self) -> str:
        return f"{counted(len(self.classes), 'class', 'classes')} · each a {self.models[0].summary}"

    def log_likelihoods(self, frames: Frames, lengths: Ints) -> Floats:
        """(sequences, classes). A sequence that no class can give is an error."""
        scores = np.column_stack(
            [model.hmm.score_many(frames, lengths, allow_impossible=True) for model in self.models]
        )
        for sequence in np.flatnonzero(np.isneginf(scores).all(axis=1))[:1]:
            raise self._last_to_fail(frames, lengths, int(sequence))
        return scores

    def scores(self, x: Any) -> dict[str, float]:
        frames = self.models[0].frames(x)
        scores = self.log_likelihoods(frames, np.array([len(frames)]))[0]
        return dict(zip(self.classes, scores.tolist(), strict=True))

    def classify(self, x: Any) -> str:
        scores = self.scores(x)
        return max(scores, key=scores.__getitem__)

    def reading(self, x: Any) -> ScoredFrames:
        """As the winning class reads it."""
        return self.models[self.classes.index(self.classify(x))].reading(x)

    def _last_to_fail(self, frames: Frames, lengths: Ints, sequence: int) -> ImpossibleInputError:
        first, position = int(lengths[:sequence].sum()), 0
        for model in self.models:
            try:
                model.hmm.score(frames[first : first + lengths[sequence]])
            except ImpossibleInputError as error:
                position = max(position, error.position)
        return ImpossibleInputError(position, sequence, among_several=len(lengths) > 1)


def class_chances(log_likelihoods: Floats) -> Floats:
    """(sequences, classes): the posterior of each class."""
    weights = np.exp(log_likelihoods - log_likelihoods.max(axis=1, keepdims=True))
    chances: Floats = weights / weights.sum(axis=1, keepdims=True)
    return chances
