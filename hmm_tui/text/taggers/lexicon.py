"""What a smoothed tagger has learnt about words, before any smoothing weight is chosen."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.support.record import Record
from hmm_tui.text.taggers.counts import SparseCounts
from hmm_tui.text.taggers.letter_case import (
    INSIDE,
    LOWER,
    NO_CASE,
    OPENER,
    OPENERS,
    OPENING,
    case_of,
    places_of,
)
from hmm_tui.text.taggers.unknown_words import UnknownWordModel
from hmm_tui.text.taggers.vocabulary import UNKNOWN, Tokens, Vocabulary

# The guesses for known words are saved, as steps below the likeliest tag's log, in a byte:
# finding their features again would take longer than the rest of loading.
_SPELLING_STEP = 1 / 8
_DEEPEST_STEP = 96


class WordCounts(NamedTuple):
    tags: SparseCounts  # (words, tags)
    inside: SparseCounts  # (words, tags, cases)
    opening: SparseCounts

    @classmethod
    def of(cls, tokens: Tokens, words: int, tags: int, repeats: Floats) -> Self:
        cases = np.array(list(map(case_of, tokens.spellings)), dtype=np.int64)[tokens.spelt]
        places = places_of(cases, tokens.offsets)
        inside, opening = (
            SparseCounts.of(
                (words, tags, NO_CASE),
                tokens.words[at],
                tokens.tags[at],
                cases[at],
                counts=repeats[at],
            )
            for at in (places == INSIDE, places == OPENING)
        )
        return cls(
            SparseCounts.of((words, tags), tokens.words, tokens.tags, counts=repeats),
            inside,
            opening,
        )


class Encoded(NamedTuple):
    """Sentences as a lexicon sees them. Unknown words are numbered on from the known ones."""

    offsets: Ints
    words: Ints
    cases: Ints
    places: Ints
    unknown_scores: Floats  # (unknown words, tags)


class Lexicon:
    def __init__(
        self,
        tags: Sequence[str],
        vocabulary: Vocabulary,
        tables: WordCounts,
        unknown_words: UnknownWordModel,
        spelling_steps: Ints,
    ) -> None:
        self.tags, self.vocabulary, self.tables, self.unknown_words = (
            tags,
            vocabulary,
            tables,
            unknown_words,
        )
        self._spelling_steps = spelling_steps
        self.counts = tables.tags.dense()
        self.totals: Floats = self.counts.sum(axis=1)
        self.by_spelling: Floats = np.exp(-_SPELLING_STEP * np.arange(_DEEPEST_STEP + 1)).take(
            spelling_steps
        )
        self.by_spelling /= self.by_spelling.sum(axis=1, keepdims=True)
        self.alternatives: Floats = self.counts @ self._alternation()
        self.alternatives /= self.totals[:, None]
        # The case of a word that comes spelt as its key is.
        is_lower = np.fromiter(map(str.islower, vocabulary.keys), bool, len(vocabulary))
        self._plain_cases = np.where(is_lower, LOWER, NO_CASE)
        self._plain_cases[
            [vocabulary.index[mark] for mark in OPENERS & vocabulary.index.keys()]
        ] = OPENER

    @classmethod
    def fit(
        cls,
        tags: Sequence[str],
        vocabulary: Vocabulary,
        tables: WordCounts,
        tick: Callable[[], None],
    ) -> Self:
        counts = tables.tags.dense()
        tick()
        unknown_words = UnknownWordModel.fit(
            vocabulary.keys, counts / counts.sum(axis=1, keepdims=True), tick
        )
        return cls(
            tags,
            vocabulary,
            tables,
            unknown_words,
            _as_steps(unknown_words.log_probabilities(vocabulary.keys)),
        )

    @classmethod
    def from_record(cls, record: Record, tags: Sequence[str], vocabulary: Vocabulary) -> Self:
        shape = (len(vocabulary), len(tags))
        tables = WordCounts(
            SparseCounts.from_record(record.part("tags"), shape),
            SparseCounts.from_record(record.part("inside"), (*shape, NO_CASE)),
            SparseCounts.from_record(record.part("opening"), (*shape, NO_CASE)),
        )
        if not np.bincount(tables.tags.cells // len(tags), minlength=len(vocabulary)).all():
            raise record.refuse("tags", "leaves a word without a count")
        unknown_words = UnknownWordModel.from_record(record.part("guess"), len(tags))
        steps = record.ints("known_guesses", shape, below=_DEEPEST_STEP + 1)
        return cls(tags, vocabulary, tables, unknown_words, steps)

    def to_record(self) -> dict[str, Any]:
        return {
            **{name: table.to_record() for name, table in self.tables._asdict().items()},
            "guess": self.unknown_words.to_record(),
            "known_guesses": self._spelling_steps.astype(np.uint8),
        }

    def add(self, vocabulary: Vocabulary, tables: WordCounts) -> Self:
        """With more counts, and the same guess. The vocabulary extends this one's."""
        new_steps = _as_steps(
            self.unknown_words.log_probabilities(vocabulary.keys[len(self.vocabulary) :])
        )
        summed = WordCounts(*map(SparseCounts.add, tables, self.tables))
        steps = np.vstack([self._spelling_steps, new_steps])
        return type(self)(self.tags, vocabulary, summed, self.unknown_words, steps)

    def encode(self, words: Sequence[str], offsets: Ints) -> Encoded:
        found, misses = self.vocabulary.find_spellings(words)
        cases = self._plain_cases.take(found)
        # The misses are capitals, unusual spellings and unknown words.
        unknown = [at for at, index in enumerate(misses.indices) if index == UNKNOWN]
        for index, at in enumerate(unknown, len(self.totals)):
            misses.indices[at] = index
        found[misses.places] = misses.spread(misses.indices)
        cases[misses.places] = misses.spread(list(map(case_of, misses.spellings)))
        unknown_scores = self.unknown_words.log_probabilities(
            list(map(misses.keys.__getitem__, unknown))
        )
        return Encoded(offsets, found, cases, places_of(cases, offsets), unknown_scores)

    def _alternation(self) -> Floats:
        """(tags, tags): given the tag of one token of a word, the tags that its others have.

        Each of a word's tags counts once, with one of its tokens left out of what predicts it.
        """
        words, tags = self.tables.tags.columns()
        repeated = self.totals[words] >= 2
        words, tags = words[repeated], tags[repeated]
        others = self.counts[words]
        others[np.arange(len(words)), tags] -= np.minimum(others[np.arange(len(words)), tags], 1)
        table = np.zeros((len(self.tags), len(self.tags)))
        np.add.at(table, tags, others / others.sum(axis=1, keepdims=True))
        overall = table.sum(axis=1) + 1
        smoothed: Floats = table.T + overall / overall.sum()
        smoothed /= smoothed.sum(axis=1, keepdims=True)
        return smoothed


def _as_steps(logs: Floats) -> Ints:
    depths = (logs.max(axis=1, keepdims=True) - logs) / _SPELLING_STEP
    # Depths are whole or halves; rounded to the nearest, a half would hang on its last bit.
    steps: Ints = np.minimum(depths + 0.25, _DEEPEST_STEP).astype(np.int64)
    return steps
