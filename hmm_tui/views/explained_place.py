"""The answer of `explain`, for any kind of model that can find a place in its input."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from hmm_tui.analysis.decoding import Decoding
from hmm_tui.analysis.explanation import Explanation, explain
from hmm_tui.jobs.places import Place
from hmm_tui.jobs.results import Note, Piece, Result, Results
from hmm_tui.support.arrays import Ints
from hmm_tui.views.reason import reason


@dataclass(frozen=True)
class ExplainedPlace(Result):
    explanation: Explanation
    sequence: int
    with_details: bool

    def as_json(self) -> Iterator[dict[str, Any]]:
        explanation = self.explanation
        yield {
            "sequence": self.sequence + 1,
            "position": explanation.position + 1,
            "path": self._name_states(explanation.path),
            "rival": self._name_states(explanation.rival),
            "margin": explanation.margin,
            "terms": [
                term._asdict() | {"position": term.position + 1} for term in explanation.terms
            ],
            "confidence": float(explanation.posteriors[explanation.label]),
            "reason": reason(explanation),
        }

    def as_plain(self) -> Iterator[Piece]:
        from hmm_tui.views.explanation import whole_explanation

        yield whole_explanation(self.explanation, with_facts=self.with_details)

    def _name_states(self, path: Ints | None) -> Any:
        names = np.array(self.explanation.scored.labels, dtype=object)
        return None if path is None else names.take(path, mode="wrap")


def explain_place(
    place: Place, instead: str | None, *, details: bool, sequence_was_given: bool
) -> Results:
    decoding = Decoding(place.scored)
    rival_label = None if instead is None else decoding.label_named(instead)
    explanation = explain(decoding, place.position, rival_label)
    if place.sequence and not sequence_was_given:
        where = place.scored.terminology.place_in_sequence
        yield Note(where.format(number=place.position + 1, sequence=place.sequence + 1))
    yield ExplainedPlace(explanation, place.sequence, details)
