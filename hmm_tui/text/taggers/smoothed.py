"""What the trigram and word-aware taggers share: a lexicon, tables, and weights from the data."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from itertools import count
from typing import Any, ClassVar, Self

import numpy as np

from hmm_tui.lattice.dense import Lattice
from hmm_tui.support.arrays import Floats, Ints, offsets_of
from hmm_tui.support.progress import Progress, Step
from hmm_tui.support.record import Record
from hmm_tui.text.taggers import tuning, unknown_words
from hmm_tui.text.taggers.base import Tagger
from hmm_tui.text.taggers.counts import SparseCounts
from hmm_tui.text.taggers.emissions import WordEmissions
from hmm_tui.text.taggers.lexicon import Encoded, Lexicon, WordCounts
from hmm_tui.text.taggers.vocabulary import (
    UNKNOWN,
    TaggedSentences,
    Tokens,
    Vocabulary,
    index_tokens,
    tags_of,
)

_LIGHTEST, _HEAVIEST = 1e-4, 1e4  # weights, far beyond where the search can go
_LEARNING_TICKS = 7 + unknown_words.ITERATIONS


class SmoothedTagger(Tagger):
    caseless = True
    default_weights: ClassVar[Mapping[str, float]]

    def __init__(
        self, lexicon: Lexicon, tables: Mapping[str, SparseCounts], weights: Mapping[str, float]
    ) -> None:
        super().__init__(lexicon.tags, lexicon.vocabulary, lexicon.counts)
        self.lexicon, self.tables, self.weights = lexicon, tables, weights
        self.emissions = WordEmissions(lexicon, weights)

    @classmethod
    @abstractmethod
    def _shapes(cls, words: int, tags: int) -> dict[str, tuple[int, ...]]:
        """The shape of each table. It refuses a size that this kind can't serve."""

    @classmethod
    @abstractmethod
    def _count(
        cls, tokens: Tokens, words: int, tags: int, repeats: Floats
    ) -> dict[str, SparseCounts]: ...

    @abstractmethod
    def _fill(self, encoded: Encoded) -> Lattice: ...

    @classmethod
    def train(cls, sentences: TaggedSentences, progress: Progress) -> Self:
        tags = tags_of(sentences)
        sentences = [sentence for sentence in sentences if sentence]
        weights = cls.default_weights
        if parts := tuning.hold_out(sentences):
            total = _LEARNING_TICKS + len(weights) * tuning.SWEEPS
            weights = cls._tune(tags, *parts, _ticker(progress, "Choosing the smoothing", total))
        tick = _ticker(progress, "Learning the words", _LEARNING_TICKS)
        tagger = cls(*cls._learn(tags, sentences, tick), weights)
        progress(Step("Learning the words", _LEARNING_TICKS, _LEARNING_TICKS))
        return tagger

    @classmethod
    def from_record(cls, record: Record, tags: Sequence[str], vocabulary: Vocabulary) -> Self:
        weights = record.value("weights", dict[str, float])
        if weights.keys() != cls.default_weights.keys():
            raise record.refuse("weights", f"must hold {', '.join(cls.default_weights)}")
        if not all(_LIGHTEST <= weight <= _HEAVIEST for weight in weights.values()):
            raise record.refuse("weights", f"must all be from {_LIGHTEST:g} to {_HEAVIEST:g}")
        shapes = cls._shapes(len(vocabulary), len(tags))
        tables = {
            name: SparseCounts.from_record(record.part(name), shapes[name]) for name in shapes
        }
        return cls(Lexicon.from_record(record.part("lexicon"), tags, vocabulary), tables, weights)

    @classmethod
    def _tune(
        cls,
        tags: Sequence[str],
        kept: TaggedSentences,
        held_out: TaggedSentences,
        tick: Callable[[], None],
    ) -> dict[str, float]:
        lexicon, tables = cls._learn(tags, kept, tick)
        words = [word for sentence in held_out for word, _ in sentence]
        encoded = lexicon.encode(words, offsets_of(map(len, held_out)))
        truth = np.array([tags.index(tag) for sentence in held_out for _, tag in sentence])

        def merit(weights: dict[str, float]) -> float:
            return tuning.pseudo_likelihood(cls(lexicon, tables, weights)._fill(encoded), truth)

        return tuning.climb(cls.default_weights, merit, tick)

    @classmethod
    def _learn(
        cls, tags: Sequence[str], sentences: TaggedSentences, tick: Callable[[], None]
    ) -> tuple[Lexicon, dict[str, SparseCounts]]:
        tick()
        vocabulary, tokens = index_tokens(sentences, tags, Vocabulary(caseless=True))
        counting = (tokens, len(vocabulary), len(tags), np.ones(len(tokens.words)))
        tick()
        tables = cls._count(*counting)
        tick()
        words = WordCounts.of(*counting)
        tick()
        return Lexicon.fit(tags, vocabulary, words, tick), tables

    def _with_counts(self, sentences: TaggedSentences, repeats: Floats) -> Self:
        vocabulary, tokens = index_tokens(sentences, self.tags, self.vocabulary)
        counting = (tokens, len(vocabulary), len(self.tags), repeats)
        added = self._count(*counting)
        tables = {name: table.add(self.tables[name]) for name, table in added.items()}
        return type(self)(
            self.lexicon.add(vocabulary, WordCounts.of(*counting)), tables, self.weights
        )

    def _parameters(self) -> dict[str, Any]:
        return {
            "weights": dict(self.weights),
            "lexicon": self.lexicon.to_record(),
            **{name: table.to_record() for name, table in self.tables.items()},
        }

    def _lattice(self, words: list[str], offsets: Ints) -> Lattice:
        return self._fill(self.lexicon.encode(words, offsets))

    def _tag_probabilities(self, word: str) -> Floats:
        found = self.vocabulary.find(word)
        if found != UNKNOWN:
            return self.emissions.tag_probabilities(found)
        guessed: Floats = np.exp(
            self.lexicon.unknown_words.log_probabilities([self.vocabulary.key(word)])[0]
        )
        return guessed


def _ticker(progress: Progress, stage: str, total: int) -> Callable[[], None]:
    ticks = count()
    return lambda: progress(Step(stage, min(next(ticks), total), total))
