"""Judges a tagger on a tagged corpus, or a kind of tagger by cross-validation."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, pairwise

import numpy as np

from hmm_tui.analysis.evaluation import Evaluation
from hmm_tui.analysis.spans import letters_of, score_spans
from hmm_tui.formats.corpora.corpus import Corpus, WordsAndTags, spaced
from hmm_tui.formats.corpora.reader import read_corpus
from hmm_tui.formats.sniff import FileKind, sniff
from hmm_tui.jobs.evaluation import LabelSetMessages, Trial, compare_label_sets
from hmm_tui.jobs.inputs import Input
from hmm_tui.support.arrays import offsets_of
from hmm_tui.support.errors import InputError
from hmm_tui.support.phrasing import counted
from hmm_tui.support.progress import Progress, Step, silently
from hmm_tui.text.contractions import Part
from hmm_tui.text.model import TextModel
from hmm_tui.text.taggers.kinds import DEFAULT_KIND

_SENTENCES_PER_STEP = 2_000
_TAG_SETS = LabelSetMessages(
    error="{file} uses another tag set than the model: {share:.0%} of its tags are among "
    "{unknown}, and the model has {known}.",
    note="The tag sets differ: the model lacks {unknown}, which are {share:.1%} of the file's "
    "tags and count as errors.",
)


def evaluate(
    model: TextModel, given: Input, progress: Progress = silently, *, raw: bool = False
) -> Trial:
    source = given.open_text()
    progress(Step(f"Reading {source.name}", 0, 0))
    if (found := sniff(source)) in (FileKind.TABLE, FileKind.FASTA):
        raise InputError(f"{source.name} is a {found}, and the model is a tagger of text.")
    corpus = read_corpus(source, model.tag_column)
    counts = Counter(_tags_in(corpus.sentences))
    notes = compare_label_sets(counts, model.labels, source.name, _TAG_SETS)
    trial = _judge_taggers(corpus, [(0, model)], raw, progress)
    return replace(trial, notes=notes + trial.notes)


def cross_validate(
    given: Input,
    progress: Progress = silently,
    *,
    folds: int,
    kind: str = DEFAULT_KIND,
    tags: str = "upos",
    raw: bool = False,
) -> Trial:
    """Each stretch of the corpus is tagged by a model trained on the rest.

    Folds are not shuffled: neighbouring sentences share their rare words, which would flatter it.
    """
    source = given.open_text()
    if (found := sniff(source)) in (FileKind.TABLE, FileKind.FASTA):
        raise InputError(f"{source.name} is a {found}. Cross-validation takes a tagged corpus.")
    corpus = read_corpus(source, tags)
    sentences = corpus.sentences
    if not 2 <= folds <= len(sentences):
        size = counted(len(sentences), "sentence")
        raise InputError(f"Give at least 2 folds, and a sentence for each: the corpus has {size}.")
    models = []
    bounds = [len(sentences) * fold // folds for fold in range(folds + 1)]
    for fold, (first, stop) in enumerate(pairwise(bounds)):
        step = Step(f"Training fold {fold + 1} of {folds}", fold, folds)

        def report(_: Step, step: Step = step) -> None:
            progress(step)

        rest = sentences[:first] + sentences[stop:]
        texts = corpus.given_texts[:first] + corpus.given_texts[stop:]
        contractions = chain(*corpus.contractions[:first], *corpus.contractions[stop:])
        model = TextModel.train(rest, kind, report, None, tags, texts, contractions)
        models.append((first, model))
    return replace(_judge_taggers(corpus, models, raw, progress), name=kind)


def _judge_taggers(
    corpus: Corpus, models: Sequence[tuple[int, TextModel]], raw: bool, progress: Progress
) -> Trial:
    """Each model tags from its first sentence up to the next model's."""
    sentences = corpus.sentences
    words = [[word for word, _ in sentence] for sentence in sentences]
    model_from = dict(models)

    def model_of(sentence: int) -> TextModel:
        return model_from[max(first for first in model_from if first <= sentence)]

    texts, notes = _raw_texts(corpus, words) if raw else ([], ())
    answers: list[str] = []
    confidence: list[float] = []
    unknown: list[bool] = []
    found: list[WordsAndTags] = []
    cuts = {*model_from, *range(0, len(words), _SENTENCES_PER_STEP), len(words)}
    for first, stop in pairwise(sorted(cuts)):
        progress(Step("Tagging", first, len(words)))
        model = model_of(first)
        for decoded in model.tagger.decode_many(words[first:stop]):
            answers += decoded.tags
            confidence += decoded.confidence
        tokens = list(chain.from_iterable(words[first:stop]))
        is_unknown = {word: not model.tagger.knows(word) for word in set(tokens)}
        unknown += map(is_unknown.__getitem__, tokens)
        if raw:
            found += _from_raw_text(model, texts[first:stop])

    truth = _tags_in(sentences)
    labels = tuple(dict.fromkeys(chain(*(model.labels for _, model in models), truth)))
    index = {label: at for at, label in enumerate(labels)}
    evaluation = Evaluation(
        "word",
        labels,
        np.array([index[tag] for tag in truth]),
        np.array([index[tag] for tag in answers]),
        np.array(confidence),
        offsets_of(map(len, words)),
        np.array(unknown),
    )
    spans = score_spans(zip(sentences, found, strict=True)) if raw else None
    return Trial(
        evaluation, corpus, lambda at: model_of(at).tagger.reading(words[at]), spans, notes
    )


def _raw_texts(corpus: Corpus, words: Sequence[list[str]]) -> tuple[list[str], tuple[str, ...]]:
    """Words that aren't the text's letters have no spans in it, so they stand in for the text."""
    texts = list(corpus.texts)
    unlike = [
        at for at, text in enumerate(texts) if letters_of(text) != letters_of("".join(words[at]))
    ]
    for at in unlike:
        texts[at] = " ".join(words[at])
    note = (
        f"In {len(unlike):,} of {counted(len(texts), 'sentence')} the words aren't the text's "
        "letters (as French du is de le). Those were given with spaces between their words, "
        "which flatters F1."
    )
    return list(map(spaced, texts)), (note,) if unlike else ()


def _from_raw_text(model: TextModel, texts: Sequence[str]) -> list[WordsAndTags]:
    split = [[_as_written(words) for words in line] for line in model.split_lines(texts, True)]
    tags = iter(model.tag_many(chain.from_iterable(split)))
    return [
        [pair for words in line for pair in zip(words, next(tags), strict=True)] for line in split
    ]


def _as_written(words: list[str]) -> list[str]:
    """A contraction's words would put every later span out of step."""
    return [
        word.written if isinstance(word, Part) else word
        for word in words
        if not (isinstance(word, Part) and word.place)
    ]


def _tags_in(sentences: Sequence[WordsAndTags]) -> list[str]:
    return [tag for sentence in sentences for _, tag in sentence]
