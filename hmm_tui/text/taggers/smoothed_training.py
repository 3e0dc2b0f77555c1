"""Trains a smoothed tagger: counts the corpus, and chooses the smoothing on a part held out."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import compress, count
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from hmm_tui.support.arrays import Floats, Ints, offsets_of
from hmm_tui.support.progress import Progress, Step
from hmm_tui.text.taggers import tuning, unknown_words
from hmm_tui.text.taggers.counts import SparseCounts
from hmm_tui.text.taggers.letter_case import LOWER, NO_CASE
from hmm_tui.text.taggers.lexicon import Lexicon, WordCounts
from hmm_tui.text.taggers.vocabulary import Vocabulary, index_listed_words, index_tokens, tags_of
from hmm_tui.text.training_data import TaggedSentences, TrainingData

if TYPE_CHECKING:
    from hmm_tui.text.taggers.smoothed import SmoothedTagger

T = TypeVar("T", bound="SmoothedTagger")

_LEARNING_TICKS = 7 + unknown_words.ITERATIONS


def train_smoothed(kind: type[T], data: TrainingData, progress: Progress) -> T:
    tags = tags_of(data.sentences)
    weights = data.smoothing or kind.default_weights
    if not data.smoothing and (parts := _hold_out(data)):
        total = _LEARNING_TICKS + len(weights) * tuning.SWEEPS
        tick = _make_ticker(progress, "Choosing the smoothing", total)
        weights = choose_smoothing(_learn(kind, tags, parts[0], weights, tick), parts[1], tick)
    tick = _make_ticker(progress, "Learning the words", _LEARNING_TICKS)
    tagger = _learn(kind, tags, data, weights, tick)
    progress(Step("Learning the words", _LEARNING_TICKS, _LEARNING_TICKS))
    return tagger


def choose_smoothing(
    tagger: "SmoothedTagger", held_out: TaggedSentences, tick: Callable[[], None]
) -> dict[str, float]:
    """The search starts from the tagger's own weights, and stays near them."""
    lexicon, tables = tagger.lexicon, tagger.tables
    words = [word for sentence in held_out for word, _ in sentence]
    encoded = lexicon.encode(words, offsets_of(map(len, held_out)))
    truth = np.array([tagger.tags.index(tag) for sentence in held_out for _, tag in sentence])

    def merit(weights: dict[str, float]) -> float:
        lattice = type(tagger)(lexicon, tables, weights).fill_lattice(encoded)
        return tuning.pseudo_likelihood(lattice, truth)

    return tuning.climb(tagger.weights, merit, tick)


def _hold_out(data: TrainingData) -> tuple[TrainingData, TaggedSentences] | None:
    """From the heaviest sentences, since they are the most trusted."""
    weights = data.sentence_weights * np.array(list(map(bool, data.sentences)))
    is_heavy = weights == weights.max()
    parts = tuning.hold_out(list(compress(data.sentences, is_heavy)))
    if not parts:
        return None
    kept, held_out = parts
    sentences = [*kept, *compress(data.sentences, ~is_heavy)]
    kept_weights = [weights.max()] * len(kept) + data.sentence_weights[~is_heavy].tolist()
    return replace(data, sentences=sentences, weights=kept_weights), held_out


def _learn(
    kind: type[T],
    tags: tuple[str, ...],
    data: TrainingData,
    weights: Mapping[str, float],
    tick: Callable[[], None],
) -> T:
    tick()
    vocabulary, tokens = index_tokens(data.sentences, tags, Vocabulary(caseless=True))
    vocabulary, *listed = index_listed_words(data.word_list, tags, vocabulary)
    counting = (tokens, len(vocabulary), len(tags), data.token_weights)
    tick()
    tables = kind.count_tables(*counting)
    tick()
    words = WordCounts.of(*counting)
    if len(listed[0]):
        words = words._replace(tags=words.tags.add(SparseCounts.of(words.tags.shape, *listed)))
    kept, pruned_tokens = np.arange(len(vocabulary)), None
    if data.min_count > 1:
        kept, pruned_tokens = _prune_words(vocabulary, words, data.min_count)
        vocabulary, words = vocabulary.select(kept), words.select(kept)
    tick()
    lexicon = Lexicon.fit(tags, vocabulary, words, pruned_tokens, tick)
    return kind(lexicon, kind.prune_tables(tables, kept, data.min_count), weights)


def _prune_words(vocabulary: Vocabulary, words: WordCounts, min_count: int) -> tuple[Ints, Floats]:
    """The words to keep, and each tag's tokens among the rest.

    Rare names and numbers are left out, because their spelling tells their tag.
    """
    counts = words.tags.dense()
    is_kept = counts.sum(axis=1) >= min_count
    ids, _, cases = np.unravel_index(words.inside.cells, (*counts.shape, NO_CASE))
    is_word = np.array([key.replace("_", "").isalpha() for key in vocabulary.keys])
    is_kept[ids[(cases == LOWER) & is_word[ids]]] = True
    is_kept[counts.sum(axis=1).argmax()] = True  # A tagger needs at least one word.
    return is_kept.nonzero()[0], counts[~is_kept].sum(axis=0)


def _make_ticker(progress: Progress, stage: str, total: int) -> Callable[[], None]:
    ticks = count()
    return lambda: progress(Step(stage, min(next(ticks), total), total))
