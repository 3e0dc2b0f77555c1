"""Trains a text model from corpus files, or re-estimates one on untagged text."""

import dataclasses
from collections.abc import Sequence
from pathlib import PurePath

from msgspec.structs import replace

from hmm_tui.formats.corpora.corpus import Corpus
from hmm_tui.formats.corpora.reader import read_corpus
from hmm_tui.formats.text_source import TextSource
from hmm_tui.hmm.baum_welch import Report
from hmm_tui.support.errors import InputError
from hmm_tui.support.phrasing import counted
from hmm_tui.support.progress import Progress, Step, silently
from hmm_tui.support.record import Provenance
from hmm_tui.text.frontend.tagging import TextInput
from hmm_tui.text.model import TextModel
from hmm_tui.text.taggers.baum_welch import ITERATIONS, reestimate
from hmm_tui.text.taggers.kinds import DEFAULT_KIND


def train_from_corpora(
    sources: Sequence[TextSource],
    kind: str = DEFAULT_KIND,
    tag_column: str = "upos",
    provenance: Provenance | None = None,
    progress: Progress = silently,
) -> TextModel:
    """What it was trained on, and how, is added to the provenance."""
    corpora = []
    for done, source in enumerate(sources):
        progress(Step(f"Reading {source.name}", done, len(sources)))
        corpora.append(read_corpus(source, tag_column))
    _require_one_tag_set(corpora)
    sentences = [sentence for corpus in corpora for sentence in corpus.sentences]
    provenance = replace(
        provenance or Provenance(),
        trained_on=_described(sources, sentences),
        method="counts from tagged sentences",
    )
    texts = [text for corpus in corpora for text in corpus.given_texts]
    contractions = (each for corpus in corpora for found in corpus.contractions for each in found)
    return TextModel.train(sentences, kind, progress, provenance, tag_column, texts, contractions)


def reestimate_on_text(
    sources: Sequence[TextSource],
    start: TextModel,
    iterations: int | None = None,
    provenance: Provenance | None = None,
    progress: Progress = silently,
) -> tuple[TextModel, Report]:
    """Baum-Welch from a textbook tagger. If a source is a corpus, its tags go unread."""
    sentences: list[list[str]] = []
    for done, source in enumerate(sources):
        progress(Step(f"Reading {source.name}", done, len(sources)))
        for batch in TextInput(source, start).batches():
            sentences += (words for passage in batch for words in passage.sentences)
    iterations = ITERATIONS if iterations is None else iterations
    tagger, report = reestimate(start.tagger, sentences, iterations, progress)
    # The new model still holds the start's counts, so it owes the same credit.
    given, old = provenance or Provenance(), start.provenance
    provenance = Provenance(
        given.description,
        trained_on=_both(old.trained_on, _described(sources, sentences) + ", untagged"),
        method=_both(old.method, f"Baum-Welch, {counted(report.iterations, 'iteration')}"),
        credit=_both(old.credit, given.credit),
        licence=_both(old.licence, given.licence),
    )
    return dataclasses.replace(start, tagger=tagger, provenance=provenance), report


def _both(first: str, second: str) -> str:
    return "; ".join(dict.fromkeys(filter(None, (first, second))))


def _described(sources: Sequence[TextSource], sentences: Sequence[Sequence[object]]) -> str:
    # No folders: a model that is passed on shouldn't tell of its maker's disk.
    names = ", ".join(PurePath(source.name).name for source in sources)
    words = sum(map(len, sentences))
    return f"{names}: {counted(len(sentences), 'sentence')}, {counted(words, 'word')}"


def _require_one_tag_set(corpora: Sequence[Corpus]) -> None:
    """Mixing N and NOUN would give a model that guesses which corpus a sentence is from."""
    largest = max(corpora, key=lambda corpus: len(corpus.sentences), default=None)
    if largest is None or len(corpora) == 1:
        return
    known = {tag for sentence in largest.sentences for _, tag in sentence}
    for corpus in corpora:
        tags = [tag for sentence in corpus.sentences for _, tag in sentence]
        if len(set(tags)) > 2 and known.isdisjoint(tags):
            raise InputError(
                f"{corpus.name} and {largest.name} have no tag in common. "
                "Train on corpora that use one tag set."
            )
