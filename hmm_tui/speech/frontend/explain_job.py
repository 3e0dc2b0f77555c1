"""`explain`, for a word of a recording."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from hmm_tui.jobs.inputs import Input
from hmm_tui.jobs.results import Piece, Result, Results
from hmm_tui.speech.explanation import WordComparison, WordExplanation
from hmm_tui.speech.frontend.recordings import decode_any, read_sound
from hmm_tui.speech.frontend.reports import explanation_lines, state_reason
from hmm_tui.speech.model import Recogniser
from hmm_tui.speech.vocabulary import index_words
from hmm_tui.support.errors import InputError
from hmm_tui.support.phrasing import format_count

_WIDTH = 80


@dataclass(frozen=True)
class ExplainedWord(Result):
    explanation: WordExplanation
    vocabulary: tuple[str, ...]

    def as_json(self) -> Iterator[dict[str, Any]]:
        found = self.explanation
        stretches = [{**each._asdict(), "difference": each.difference} for each in found.stretches]
        yield {**found._asdict(), "stretches": stretches, "reason": state_reason(found)}

    def as_plain(self) -> Iterator[Piece]:
        return explanation_lines(self.explanation, self.vocabulary, _WIDTH)


def explain(model: Recogniser, given: Input, *, at: int, instead: str | None = None) -> Results:
    rival = None if instead is None else index_words(model.words, [instead])[0]
    transcript = decode_any(model, read_sound(model, given))
    if at > len(transcript.words):
        found = format_count(len(transcript.words), "word")
        raise InputError(f"There is no word {at:,}: {given.name} has {found}.", option="--at")
    yield ExplainedWord(WordComparison(model, transcript, at - 1).explain(rival), model.words)
