"""Trains a text model from corpus files, adds them to one, or re-estimates one on untagged text."""

import dataclasses
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import PurePath

from msgspec.structs import replace

from hmm_tui.formats.corpora.corpus import Corpus
from hmm_tui.formats.text_source import TextSource
from hmm_tui.hmm.baum_welch import Report
from hmm_tui.support.errors import InputError
from hmm_tui.support.phrasing import format_count
from hmm_tui.support.progress import Progress, Step, silently
from hmm_tui.support.record import Provenance
from hmm_tui.text.frontend.corpus_input import open_corpus
from hmm_tui.text.frontend.tagging import TextInput
from hmm_tui.text.frontend.word_list import read_word_list
from hmm_tui.text.model import CountSource, TextModel
from hmm_tui.text.retraining import Retraining
from hmm_tui.text.taggers.baum_welch import ITERATIONS, reestimate
from hmm_tui.text.taggers.kinds import DEFAULT_KIND
from hmm_tui.text.training_data import require_weights


def train_from_corpora(
    sources: Sequence[TextSource],
    kind: str = DEFAULT_KIND,
    tag_column: str = "upos",
    provenance: Provenance | None = None,
    progress: Progress = silently,
) -> TextModel:
    corpora, _ = read_corpora(sources, partial(open_corpus, tags=tag_column), progress)
    return train_model(corpora, kind, tag_column, provenance, progress)


def read_corpora(
    sources: Sequence[TextSource],
    read: Callable[[TextSource], tuple[Corpus, str]],
    progress: Progress,
) -> tuple[list[Corpus], str]:
    """Also gives the column of CoNLL-U that the first one's tags are from."""
    found = []
    for done, source in enumerate(sources):
        progress(Step(f"Reading {source.name}", done, len(sources)))
        found.append(read(source))
    corpora = [corpus for corpus, _ in found]
    _require_one_tag_set(corpora)
    return corpora, found[0][1] if found else "upos"


def train_model(
    corpora: Sequence[Corpus],
    kind: str,
    tag_column: str,
    provenance: Provenance | None,
    progress: Progress,
    weights: Sequence[float] | None = None,
    word_list: TextSource | None = None,
) -> TextModel:
    """`weights` has one for each corpus. What it was trained on is added to the provenance."""
    sentences = [sentence for corpus in corpora for sentence in corpus.sentences]
    sources = _list_sources(corpora, weights)
    trained_on, listed = _describe(corpora, sentences), {}
    if word_list:
        tags = sorted({tag for sentence in sentences for _, tag in sentence})
        listed = read_word_list(word_list, tags)
        trained_on += f"; {_describe_word_list(word_list, len(listed))}"
    method = "counts from tagged sentences"
    model = TextModel.train(
        sentences,
        kind,
        progress,
        replace(provenance or Provenance(), trained_on=trained_on, method=method),
        tag_column,
        [text for corpus in corpora for text in corpus.given_texts],
        (each for corpus in corpora for found in corpus.contractions for each in found),
        weights=_weigh_sentences(corpora, sources),
        word_list=listed,
    )
    return dataclasses.replace(model, sources=sources if weights else ())


def add_corpora(
    corpora: Sequence[Corpus],
    start: TextModel,
    provenance: Provenance,
    progress: Progress,
    weights: Sequence[float] | None = None,
) -> Retraining:
    sentences = [sentence for corpus in corpora for sentence in corpus.sentences]
    sources = _list_sources(corpora, weights)
    result = start.add_sentences(sentences, progress, _weigh_sentences(corpora, sources))
    provenance = _inherit(start, provenance, _describe(corpora, sentences), "sentences added")
    sources = (*start.sources, *sources) if start.sources else ()
    model = dataclasses.replace(result.model, provenance=provenance, sources=sources, replaces="")
    return result._replace(model=model)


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
    trained_on = _describe(sources, sentences) + ", untagged"
    method = f"Baum-Welch, {format_count(report.iterations, 'iteration')}"
    provenance = _inherit(start, provenance or Provenance(), trained_on, method)
    return dataclasses.replace(start, tagger=tagger, provenance=provenance), report


def _inherit(start: TextModel, given: Provenance, trained_on: str, method: str) -> Provenance:
    """The new model still holds the start's counts, so it owes the same credit."""
    old = start.provenance
    return Provenance(
        given.description,
        trained_on=_join_distinct(old.trained_on, trained_on),
        method=_join_distinct(old.method, method),
        credit=_join_distinct(old.credit, given.credit),
        licence=_join_distinct(old.licence, given.licence),
    )


def _list_sources(
    corpora: Sequence[Corpus], weights: Sequence[float] | None
) -> tuple[CountSource, ...]:
    weights = weights or [1.0] * len(corpora)
    if len(weights) != len(corpora):
        raise InputError(
            f"Give one weight for each corpus. There are {format_count(len(weights), 'weight')} "
            f"and {format_count(len(corpora), 'corpus', 'corpora')}.",
            option="--weights",
        )
    require_weights(weights)
    return tuple(
        CountSource(_file_name(corpus), sum(map(len, corpus.sentences)), weight / min(weights))
        for corpus, weight in zip(corpora, weights, strict=True)
    )


def _weigh_sentences(corpora: Sequence[Corpus], sources: Sequence[CountSource]) -> list[float]:
    pairs = zip(corpora, sources, strict=True)
    return [source.weight for corpus, source in pairs for _ in corpus.sentences]


def _join_distinct(first: str, second: str) -> str:
    return "; ".join(dict.fromkeys(filter(None, (first, second))))


def _file_name(source: TextSource | Corpus) -> str:
    """No folders: a model that is passed on shouldn't tell of its maker's disk."""
    return PurePath(source.name).name


def _describe_word_list(source: TextSource, words: int) -> str:
    return f"{_file_name(source)}: a list of {format_count(words, 'word')}"


def _describe(sources: Sequence[TextSource | Corpus], sentences: Sequence[Sequence[object]]) -> str:
    names = ", ".join(map(_file_name, sources))
    words = sum(map(len, sentences))
    return f"{names}: {format_count(len(sentences), 'sentence')}, {format_count(words, 'word')}"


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
