"""Judges a tagger on a tagged corpus, or a kind of tagger by cross-validation."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, pairwise

import numpy as np

from hmm_tui.analysis.evaluation import Evaluation
from hmm_tui.analysis.spans import SpannedWord, find_spans, score_alignments, strip_spaces
from hmm_tui.formats.corpora.contractions import multiword_tokens
from hmm_tui.formats.corpora.corpus import Corpus, WordsAndTags, replace_underscores
from hmm_tui.formats.corpora.reader import describe_skipped
from hmm_tui.formats.sniff import FileKind, sniff
from hmm_tui.jobs.evaluation import LabelSetMessages, Trial, compare_label_sets
from hmm_tui.jobs.inputs import Input
from hmm_tui.support.arrays import offsets_of
from hmm_tui.support.errors import InputError
from hmm_tui.support.phrasing import format_count
from hmm_tui.support.progress import Progress, Step, silently
from hmm_tui.text.frontend.corpus_input import open_corpus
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
    model: TextModel,
    given: Input,
    progress: Progress = silently,
    *,
    raw: bool = False,
    word_column: int | None = None,
    tag_column: str | None = None,
    skip_bad_lines: bool = False,
) -> Trial:
    source = given.open_text()
    progress(Step(f"Reading {source.name}", 0, 0))
    if not tag_column and (found := sniff(source)) in (FileKind.TABLE, FileKind.FASTA):
        raise InputError(f"{source.name} is a {found}, and the model is a tagger of text.")
    corpus, _ = open_corpus(
        source,
        model.tag_column,
        word_column=word_column,
        tag_column=tag_column,
        skip_bad_lines=skip_bad_lines,
        model_tags=model.labels,
    )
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
    tags: str | None = None,
    raw: bool = False,
    word_column: int | None = None,
    tag_column: str | None = None,
    skip_bad_lines: bool = False,
) -> Trial:
    """Each stretch of the corpus is tagged by a model trained on the rest.

    Folds are not shuffled: neighbouring sentences share their rare words, which would flatter it.
    """
    source = given.open_text()
    if not tag_column and (found := sniff(source)) in (FileKind.TABLE, FileKind.FASTA):
        raise InputError(f"{source.name} is a {found}. Cross-validation takes a tagged corpus.")
    corpus, tags = open_corpus(
        source, tags, word_column=word_column, tag_column=tag_column, skip_bad_lines=skip_bad_lines
    )
    sentences = corpus.sentences
    if not 2 <= folds <= len(sentences):
        size = format_count(len(sentences), "sentence")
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

    notes: tuple[str, ...]
    texts, notes = _raw_texts(corpus, models[0][1]) if raw else ([], ())
    answers: list[str] = []
    confidence: list[float] = []
    unknown: list[bool] = []
    found: list[list[SpannedWord]] = []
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
    true_spans = map(find_spans, sentences, corpus.contractions, texts)
    spans = score_alignments(zip(true_spans, found, strict=True)) if raw else None
    notes = (*describe_skipped(corpus), *notes)
    return Trial(evaluation, corpus, lambda at: model_of(at).reading(words[at]), spans, notes)


def _raw_texts(corpus: Corpus, model: TextModel) -> tuple[list[str], tuple[str, ...]]:
    """Where a sentence's tokens don't spell its text, they stand in for it."""
    texts, unlike = [], 0
    for sentence, multiwords, text in zip(
        corpus.sentences, corpus.contractions, corpus.given_texts, strict=True
    ):
        tokens = [word for word, _ in sentence]
        for written, words, first in reversed(multiwords):
            tokens[first : first + len(words)] = [written]
        rebuilt = " ".join(tokens)
        if text and strip_spaces(text.replace("_", "")) != strip_spaces(rebuilt.replace("_", "")):
            text, unlike = None, unlike + 1
        texts.append(text or rebuilt)
    # Underscores that join syllables would give the answer away. Any others are the text's own.
    with_underscores = [text for text in texts if "_" in text]
    are_joints = 20 * len(with_underscores) > len(texts) or not any(corpus.given_texts)
    if model.segmenter and are_joints:
        texts = list(map(replace_underscores, texts))
    note = (
        f"In {unlike:,} of {format_count(len(texts), 'sentence')} the tokens don't spell the text. "
        "Those were given with spaces between their tokens, which flatters F1."
    )
    return texts, (note,) if unlike else ()


def _from_raw_text(model: TextModel, texts: Sequence[str]) -> list[list[SpannedWord]]:
    by_text = model.split_lines(texts, True)
    tags = iter(model.tag_many(chain.from_iterable(by_text)))
    found = []
    for text, sentences in zip(texts, by_text, strict=True):
        tagged = [pair for words in sentences for pair in zip(words, next(tags), strict=True)]
        found.append(find_spans(tagged, multiword_tokens([word for word, _ in tagged]), text))
    return found


def _tags_in(sentences: Sequence[WordsAndTags]) -> list[str]:
    return [tag for sentence in sentences for _, tag in sentence]
