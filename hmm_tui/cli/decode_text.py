"""`hmm-tui decode` and `score` with a tagger: each sentence is a sequence."""

from collections.abc import Iterator

import numpy as np

from hmm_tui.cli import output
from hmm_tui.cli.decode_paths import show_best_paths
from hmm_tui.formats.text_source import TextSource
from hmm_tui.lattice.inference import log_likelihoods
from hmm_tui.series.frontend.results import entries_of
from hmm_tui.support.errors import InputError
from hmm_tui.text.frontend.tagging import TextInput
from hmm_tui.text.model import TextModel
from hmm_tui.views.printable import printable


def decode_text(
    source: TextSource, model: TextModel, raw: bool | None, best: int | None, as_json: bool
) -> None:
    index_of = {tag: index for index, tag in enumerate(model.labels)}
    for sentences in _batches(source, model, raw):
        if best is not None:
            for words in sentences:
                lattice = model.tagger.lattice([words])
                show_best_paths(lattice, [" ".join(words)], model.labels, best, as_json)
            continue
        decoded = zip(sentences, model.tagger.decode_many(sentences), strict=True)
        if as_json:
            output.write_json(
                {
                    "words": words,
                    "states": tags,
                    "confidence": confidence,
                    "log_probability": score,
                    "entries": entries_of(np.array([*map(index_of.get, tags)]), model.labels),
                }
                for words, (tags, confidence, score) in decoded
            )
        else:
            output.write(
                "".join(
                    _line(score, list(map("/".join, zip(words, tags, strict=True))))
                    for words, (tags, _, score) in decoded
                )
            )


def score_text(source: TextSource, model: TextModel, raw: bool | None, as_json: bool) -> None:
    for sentences in _batches(source, model, raw):
        scores = np.concatenate([*map(log_likelihoods, model.tagger.lattices(sentences))])
        scored = zip(sentences, scores.tolist(), strict=True)
        if as_json:
            output.write_json({"words": words, "log_likelihood": score} for words, score in scored)
        else:
            output.write("".join(_line(score, words) for words, score in scored))


def _batches(source: TextSource, model: TextModel, raw: bool | None) -> Iterator[list[list[str]]]:
    if source.path and source.path.suffix.lower() in (".csv", ".fa", ".fasta"):
        raise InputError(f"{source.name} holds a series, and the model is a tagger, for text.")
    for batch in TextInput(source, model, raw).batches():
        if sentences := [list(words) for passage in batch for words in passage.sentences]:
            yield sentences


def _line(score: float, words: list[str]) -> str:
    return f"{score:.6f}\t{printable(' '.join(words))}\n"
