"""Judges a model on a labelled file, or a kind of tagger by cross-validation."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise

import numpy as np

from hmm_tui.analysis.evaluation import Evaluation
from hmm_tui.analysis.scored_input import ScoredInput
from hmm_tui.analysis.spans import SpanScores, letters_of, score_spans
from hmm_tui.formats.corpora.corpus import Corpus, WordsAndTags, spaced
from hmm_tui.formats.corpora.reader import read_corpus
from hmm_tui.formats.sniff import FileKind, sniff
from hmm_tui.formats.text_source import TextSource
from hmm_tui.jobs.model_file import Model
from hmm_tui.series.classes import ClassModel
from hmm_tui.series.decoded import classify, decode
from hmm_tui.series.frontend.files import notes_on, read_recording
from hmm_tui.series.model import SeriesModel
from hmm_tui.series.recording import Recording
from hmm_tui.support.arrays import offsets_of
from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import MAX_TAGS
from hmm_tui.support.phrasing import counted
from hmm_tui.support.progress import Progress, Step, silently
from hmm_tui.support.quoting import listed, quoted
from hmm_tui.text.contractions import Part
from hmm_tui.text.model import TextModel
from hmm_tui.text.taggers.kinds import DEFAULT_KIND

_SENTENCES_PER_STEP = 2_000


@dataclass(frozen=True, eq=False)
class Trial:
    """An evaluation, and all that is needed to open any of its items again.

    Items are in the file's order. `reading(n)` is of sentence or sequence n, by the model that
    judged it. For a model of classes an item is a sequence, so item n is read by `reading(n)`.
    """

    evaluation: Evaluation
    test: Corpus | Recording
    reading: Callable[[int], ScoredInput]
    spans: SpanScores | None = None  # from raw text
    notes: tuple[str, ...] = ()


def evaluate(
    model: Model, source: TextSource, *, raw: bool = False, progress: Progress = silently
) -> Trial:
    progress(Step(f"Reading {source.name}", 0, 0))
    kind = sniff(source)
    if isinstance(model, TextModel):
        if kind in (FileKind.TABLE, FileKind.FASTA):
            raise InputError(f"{source.name} is a {kind}, and the model is a tagger of text.")
        corpus = read_corpus(source, model.tag_column)
        notes = _notes_on_strangers(_tags_in(corpus.sentences), model.labels, source.name, "tag")
        trial = _judge_taggers(corpus, [(0, model)], raw, progress)
        return replace(trial, notes=notes + trial.notes)
    if kind in (FileKind.CONLLU, FileKind.SLASHED):
        raise InputError(f"{source.name} is a {kind}, and the model is one of series.")
    if raw:
        raise InputError("Only a tagger can be judged on raw text.")
    return _judge_series(model, read_recording(source, model), progress)


def cross_validate(
    source: TextSource,
    folds: int,
    kind: str = DEFAULT_KIND,
    tag_column: str = "upos",
    *,
    raw: bool = False,
    progress: Progress = silently,
) -> Trial:
    """Each stretch of the corpus is tagged by a model trained on the rest.

    Folds are not shuffled: neighbouring sentences share their rare words, which would flatter it.
    """
    if (found := sniff(source)) in (FileKind.TABLE, FileKind.FASTA):
        raise InputError(f"{source.name} is a {found}. Cross-validation takes a tagged corpus.")
    corpus = read_corpus(source, tag_column)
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
        model = TextModel.train(rest, kind, report, None, tag_column, texts, contractions)
        models.append((first, model))
    return _judge_taggers(corpus, models, raw, progress)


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


def _judge_series(
    model: SeriesModel | ClassModel, recording: Recording, progress: Progress
) -> Trial:
    name = recording.table.origin.name
    truth = recording.sequence_labels() if isinstance(model, ClassModel) else recording.labels
    if truth is None or not (truth.codes >= 0).any():
        column = model.schema.label_column
        wanted = f"a column {quoted(column)}" if column else f"a column of {listed(model.labels)}"
        raise InputError(f"{name} has no true labels to compare with. The model needs {wanted}.")
    labels = [truth.symbols[code] for code in truth.codes[truth.codes >= 0].tolist()]
    notes = (*notes_on(recording, model), *_notes_on_strangers(labels, model.labels, name, "label"))
    progress(Step("Decoding", 0, 0))
    if isinstance(model, ClassModel):
        classified = classify(model, recording)
        noun, offsets = "sequence", np.arange(recording.sequences + 1)
        answers, confidence = classified.winners, classified.confidence
    else:
        decoded = decode(model, recording)
        noun, offsets = "frame", recording.offsets
        answers, confidence = decoded.states, decoded.confidence
    evaluation = Evaluation(noun, truth.symbols, truth.codes, answers, confidence, offsets)
    return Trial(
        evaluation, recording, lambda at: model.reading(recording.sequence(at)), None, notes
    )


def _tags_in(sentences: Sequence[WordsAndTags]) -> list[str]:
    return [tag for sentence in sentences for _, tag in sentence]


def _notes_on_strangers(
    truth: Sequence[str], known: Sequence[str], file: str, noun: str
) -> tuple[str, ...]:
    """An error where the file has another set of labels, and a note where it has a few more."""
    counts = Counter(truth)
    strangers = [label for label, _ in counts.most_common() if label not in known]
    share = sum(counts[label] for label in strangers) / len(truth)
    if share >= 0.5 or len(strangers) > MAX_TAGS:
        raise InputError(
            f"{file} uses another {noun} set than the model: {share:.0%} of its {noun}s are among "
            f"{listed(strangers)}, and the model has {listed(known)}."
        )
    note = (
        f"The {noun} sets differ: the model lacks {listed(strangers)}, which are {share:.1%} of "
        f"the file's {noun}s and count as errors."
    )
    return (note,) if strangers else ()
