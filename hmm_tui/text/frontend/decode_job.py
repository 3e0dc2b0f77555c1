"""`decode` and `score` with a tagger: each sentence is a sequence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from hmm_tui.analysis.paths import count_entries
from hmm_tui.jobs.inputs import Input
from hmm_tui.jobs.results import Result, Results
from hmm_tui.lattice.inference import log_likelihoods
from hmm_tui.support.errors import InputError
from hmm_tui.text.frontend.options import choose_rawness
from hmm_tui.text.frontend.tagging import TextInput
from hmm_tui.text.model import TextModel
from hmm_tui.text.taggers.base import Tagging
from hmm_tui.views.printable import printable


@dataclass(frozen=True)
class DecodedSentences(Result):
    sentences: list[list[str]]
    taggings: Sequence[Tagging]
    labels: tuple[str, ...]

    def as_json(self) -> Iterator[dict[str, Any]]:
        index_of = {tag: index for index, tag in enumerate(self.labels)}
        for words, (tags, confidence, score) in zip(self.sentences, self.taggings, strict=True):
            yield {
                "words": words,
                "states": tags,
                "confidence": confidence,
                "log_probability": score,
                "entries": count_entries(np.array([index_of[tag] for tag in tags]), self.labels),
            }

    def as_plain(self) -> Iterator[bytes]:
        yield "".join(
            _format_line(score, list(map("/".join, zip(words, tags, strict=True))))
            for words, (tags, _, score) in zip(self.sentences, self.taggings, strict=True)
        ).encode()


@dataclass(frozen=True)
class SentenceScores(Result):
    sentences: list[list[str]]
    log_likelihoods: list[float]

    def as_json(self) -> Iterator[dict[str, Any]]:
        for words, score in zip(self.sentences, self.log_likelihoods, strict=True):
            yield {"words": words, "log_likelihood": score}

    def as_plain(self) -> Iterator[bytes]:
        yield "".join(map(_format_line, self.log_likelihoods, self.sentences)).encode()


def decode_text(
    model: TextModel,
    given: Input,
    *,
    best: int | None = None,
    raw: bool = False,
    segmented: bool = False,
) -> Results:
    for sentences in _read_batches(model, given, choose_rawness(raw, segmented)):
        if best is None:
            yield DecodedSentences(sentences, model.tagger.decode_many(sentences), model.labels)
        else:
            from hmm_tui.views.best_paths import BestPaths

            for words in sentences:
                lattice = model.tagger.lattice([words])
                yield BestPaths(lattice, model.labels, best, " ".join(words), show_name=True)


def score_text(
    model: TextModel, given: Input, *, raw: bool = False, segmented: bool = False
) -> Results:
    for sentences in _read_batches(model, given, choose_rawness(raw, segmented)):
        scores = np.concatenate([*map(log_likelihoods, model.tagger.lattices(sentences))])
        yield SentenceScores(sentences, scores.tolist())


def _read_batches(model: TextModel, given: Input, raw: bool | None) -> Iterator[list[list[str]]]:
    if given.path and given.path.suffix.lower() in (".csv", ".fa", ".fasta"):
        raise InputError(f"{given.name} holds a series, and the model is a tagger, for text.")
    for batch in TextInput(given.open_text(), model, raw).batches():
        if sentences := [list(words) for passage in batch for words in passage.sentences]:
            yield sentences


def _format_line(score: float, words: list[str]) -> str:
    return f"{score:.6f}\t{printable(' '.join(words))}\n"
