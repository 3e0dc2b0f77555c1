"""`train` on text: counts tagged corpora, adds them to a tagger, or runs Baum-Welch."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from hmm_tui.formats.corpora.corpus import Corpus
from hmm_tui.formats.corpora.reader import describe_skipped
from hmm_tui.formats.sniff import sniff
from hmm_tui.formats.text_source import TextSource
from hmm_tui.jobs.inputs import Input
from hmm_tui.jobs.results import Piece, TrainingResult
from hmm_tui.support.errors import InputError
from hmm_tui.support.progress import Progress
from hmm_tui.support.record import Provenance
from hmm_tui.text.frontend.corpus_input import open_corpus
from hmm_tui.text.frontend.training import (
    add_corpora,
    read_corpora,
    reestimate_on_text,
    train_model,
)
from hmm_tui.text.model import TextModel
from hmm_tui.text.retraining import Place, Retraining
from hmm_tui.text.taggers.kinds import DEFAULT_KIND

_EXAMPLES = 3


@dataclass
class TaggerTraining(TrainingResult):
    model: TextModel
    notes: Sequence[str] = ()

    def as_json(self) -> Iterator[dict[str, Any]]:
        yield {"notes": self.notes}

    def as_plain(self) -> Sequence[Piece]:
        return ()

    def describe_saving(self, path: Path, quoted_name: str) -> Iterator[str]:
        yield f"Trained on {self.model.provenance.trained_on}."
        yield from self.notes
        segmenter = " · a segmenter" if self.model.segmenter else ""
        yield f"Saved {path} ({self.model.summary}{segmenter})."
        yield f"Try it: hmm-tui tag -m {quoted_name} TEXT"


def train_on_text(
    inputs: Sequence[Input],
    provenance: Provenance,
    progress: Progress,
    *,
    kind: str | None = None,
    tags: str | None = None,
    from_: TextModel | None = None,
    iterations: int | None = None,
    weights: str | None = None,
    word_list: Path | None = None,
    word_column: int | None = None,
    tag_column: str | None = None,
    skip_bad_lines: bool = False,
) -> TaggerTraining:
    sources = [each.open_text() for each in inputs]
    if from_ and (kind or tags):
        raise InputError("--from keeps that model's kind and tags: leave out --kind and --tags.")
    if from_ and word_list:
        raise InputError(
            "A word list is evidence for a new tagger: leave out --from or --word-list."
        )
    if from_ and (iterations is not None or not (tag_column or sniff(sources[0]).is_corpus)):
        if weights:
            raise InputError("Only tagged corpora have weights: leave out --weights.")
        model, report = reestimate_on_text(sources, from_, iterations, provenance, progress)
        scores = ", ".join(f"{score:,.3f}" for score in report.log_likelihoods)
        notes = [f"Log-likelihood as each iteration began: {scores}.", report.reason]
        return TaggerTraining(model, notes)
    if iterations is not None:
        raise InputError(
            "A tagged corpus is counted, with no iterations. For Baum-Welch on untagged text, "
            "add --from with a textbook tagger."
        )

    numbers = _parse_weights(weights) if weights else None
    read = partial(
        open_corpus,
        tags=from_.tag_column if from_ else tags,
        word_column=word_column,
        tag_column=tag_column,
        skip_bad_lines=skip_bad_lines,
        model_tags=from_.labels if from_ else (),
    )
    corpora, column = read_corpora(sources, read, progress)
    notes = [note for corpus in corpora for note in describe_skipped(corpus)]
    if from_:
        result = add_corpora(corpora, from_, provenance, progress, numbers)
        return TaggerTraining(result.model, [*notes, *_describe_retraining(result, corpora)])
    listed = TextSource.of_path(word_list) if word_list else None
    kind = kind or DEFAULT_KIND
    model = train_model(corpora, kind, column, provenance, progress, numbers, listed)
    if listed and not model.segmenter:
        notes.append("This tagger has no segmenter, so listed words with no tags were not used.")
    return TaggerTraining(model, notes)


def _parse_weights(text: str) -> list[float]:
    try:
        return [float(number) for number in text.split(",")]
    except ValueError:
        raise InputError("Give the weights as numbers, such as 8,1.", option="--weights") from None


def _describe_retraining(result: Retraining, corpora: Sequence[Corpus]) -> Iterator[str]:
    sentences = [sentence for corpus in corpora for sentence in corpus.sentences]

    def list_words(places: Sequence[Place]) -> str:
        words = dict.fromkeys(sentences[sentence][position][0] for sentence, position in places)
        return ", ".join(list(words)[:_EXAMPLES])

    total = result.words
    yield f"It now tags {total - len(result.mistagged):,} of the {total:,} added words as given."
    if result.mistagged:
        yield f"Among those that it tags otherwise: {list_words(result.mistagged)}."
    if result.model.segmenter:
        yield f"It finds {total - len(result.missegmented):,} of the {total:,} in raw text."
    if result.missegmented:
        yield f"Among those that it cuts otherwise: {list_words(result.missegmented)}."
