"""What a smoothed tagger has learnt about words, before any smoothing weight is chosen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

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
from hmm_tui.text.taggers.sums import Sums
from hmm_tui.text.taggers.unknown_words import UnknownWordModel
from hmm_tui.text.taggers.vocabulary import UNKNOWN, Tokens, Vocabulary, find_misses

# P(tag | spelling) is saved for the known words, since finding their features again would take
# longer than the rest of loading. Each is a number of steps below the log of the likeliest tag's.
_SPELLING_STEP = 1 / 8
_DEEPEST_STEP = 96

_CASE_BITS = 3  # A spelling's code is its word's index, with its letter case in these low bits.
# As arrays, which numpy takes in half the time that it needs for an int.
_CASE_SHIFT, _CASE_MASK = np.array(_CASE_BITS), np.array(2**_CASE_BITS - 1)
_MOST_SPELLINGS = 300_000


class WordCounts(NamedTuple):
    tags: SparseCounts  # (words, tags)
    inside: SparseCounts  # (words, tags, cases)
    opening: SparseCounts

    @classmethod
    def of(cls, tokens: Tokens, words: int, tags: int, weights: Floats) -> Self:
        cases = np.array(list(map(case_of, tokens.spellings)), dtype=np.int64)[tokens.spelt]
        places = places_of(cases, tokens.offsets)
        inside, opening = (
            SparseCounts.of(
                (words, tags, NO_CASE),
                tokens.words[at],
                tokens.tags[at],
                cases[at],
                counts=weights[at],
            )
            for at in (places == INSIDE, places == OPENING)
        )
        return cls(
            SparseCounts.of((words, tags), tokens.words, tokens.tags, counts=weights),
            inside,
            opening,
        )

    def select(self, words: Ints) -> Self:
        return type(self)(*(table.select(words) for table in self))


class Found(NamedTuple):
    """Words looked up in a lexicon. Unknown ones are numbered on from the known."""

    words: Ints
    cases: Ints
    unknown_keys: list[str]


class Encoded(NamedTuple):
    """Sentences as the kernels take them. Words are numbered as in `Found`."""

    offsets: Ints
    words: Ints
    cases: Ints
    places: Ints
    unknown_scores: Floats  # (unknown words, tags)


class _Codes(dict[str, int]):
    """Those of the spellings met so far. Any other is UNKNOWN, unless it only adds capitals."""

    def __missing__(self, spelling: str) -> int:
        code = self.get(spelling.lower(), UNKNOWN)
        return code if code == UNKNOWN else self.remember(spelling, code >> _CASE_BITS)

    def remember(self, spelling: str, word: int) -> int:
        code = word << _CASE_BITS | case_of(spelling)
        if len(self) < _MOST_SPELLINGS:
            self[spelling] = code
        return code


@dataclass(frozen=True, eq=False)
class Lexicon:
    tags: Sequence[str]
    vocabulary: Vocabulary
    tables: WordCounts
    unknown_words: UnknownWordModel
    spelling_steps: NDArray[np.uint8]  # (words, tags)
    pruned_tokens: Floats | None = None  # (tags,): those of the words left out for being rare
    sums: Sums = field(default_factory=Sums)
    _codes: _Codes = field(default_factory=_Codes, init=False)

    @classmethod
    def fit(
        cls,
        tags: Sequence[str],
        vocabulary: Vocabulary,
        tables: WordCounts,
        pruned_tokens: Floats | None,
        tick: Callable[[], None],
    ) -> Self:
        counts = tables.tags.dense()
        tick()
        shares = counts / counts.sum(axis=1, keepdims=True)
        unknown_words = UnknownWordModel.fit(vocabulary.keys, shares, tick)
        steps = _as_steps(unknown_words.log_probabilities(vocabulary.keys))
        return cls(tags, vocabulary, tables, unknown_words, steps, pruned_tokens)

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
        steps = record.small_ints("known_guesses", shape, below=_DEEPEST_STEP + 1)
        pruned = record.floats("pruned", (len(tags),), least=0) if "pruned" in record else None
        return cls(tags, vocabulary, tables, unknown_words, steps, pruned, Sums.from_record(record))

    def to_record(self) -> dict[str, Any]:
        return {
            **{name: table.to_record() for name, table in self.tables._asdict().items()},
            "guess": self.unknown_words.to_record(),
            "known_guesses": self.spelling_steps,
            **({} if self.pruned_tokens is None else {"pruned": self.pruned_tokens}),
        }

    @cached_property
    def counts(self) -> Floats:
        """(words, tags)"""
        return self.tables.tags.dense()

    @cached_property
    def totals(self) -> Floats:
        """(words,)"""
        totals: Floats = self.counts.sum(axis=1)
        return totals

    @property
    def tag_counts(self) -> Floats:
        return self.sums.find("tags", (len(self.tags),), lambda: self.counts.sum(axis=0))

    @cached_property
    def by_spelling(self) -> Floats:
        """(words, tags): P(tag | spelling), as if the word were unknown."""
        odds: Floats = np.exp(-_SPELLING_STEP * np.arange(_DEEPEST_STEP + 1))[self.spelling_steps]
        odds /= odds.sum(axis=1, keepdims=True)
        return odds

    @cached_property
    def alternatives(self) -> Floats:
        """(words, tags): the tags of other words that share a tag with this one."""
        alternation = self.sums.find("alternation", (len(self.tags),) * 2, self._count_alternation)
        shares: Floats = self.counts @ alternation
        shares /= self.totals[:, None]
        return shares

    def expect_new_tokens(self) -> Floats:
        """(tags,). As in Good-Turing: as many as the rarest words had, and spelt like them."""

        def count() -> Floats:
            tokens: Floats = self.by_spelling[self.totals == self.totals.min()].sum(axis=0)
            return tokens if self.pruned_tokens is None else tokens + self.pruned_tokens

        return self.sums.find("new_tokens", (len(self.tags),), count)

    def narrow(self, words: Ints) -> Self:
        """With only these words. It shares the sums, which must be complete."""
        return replace(
            self,
            vocabulary=self.vocabulary.select(words),
            tables=self.tables.select(words),
            spelling_steps=self.spelling_steps[words],
        )

    def add(self, vocabulary: Vocabulary, tables: WordCounts) -> Self:
        """With more counts, and the same unknown-word model. The vocabulary extends this one's."""
        logs = self.unknown_words.log_probabilities(vocabulary.keys[len(self.vocabulary) :])
        return replace(
            self,
            vocabulary=vocabulary,
            tables=WordCounts(*map(SparseCounts.add, tables, self.tables)),
            spelling_steps=np.vstack([self.spelling_steps, _as_steps(logs)]),
            sums=Sums(),
        )

    def merge_tags(self, tags: Sequence[str], places: Ints) -> Self:
        """`places` gives each old tag's place among the new ones."""
        tables = (
            table.merge((table.shape[0], len(tags), *table.shape[2:]), (1,), places)
            for table in self.tables
        )
        # A merged tag is told from its spelling as that old tag was which had the most words.
        words = np.bincount(self.tables.tags.cells % len(self.tags), minlength=len(self.tags))
        columns = np.array([((words + 1) * (places == tag)).argmax() for tag in range(len(tags))])
        unknown_words = self.unknown_words.select_tags(columns, places)
        pruned = self.pruned_tokens
        if pruned is not None:
            pruned = np.bincount(places, pruned).astype(np.float64)
        steps = self.spelling_steps.take(columns, axis=1)
        return type(self)(tags, self.vocabulary, WordCounts(*tables), unknown_words, steps, pruned)

    def find(self, words: Sequence[str]) -> Found:
        codes = np.fromiter(map(self._codes.__getitem__, words), np.int64, len(words))
        unknown_keys: list[str] = []
        missed, spellings, which = find_misses(codes, words)
        if spellings:
            new_codes, unknown_keys = self._code_spellings(spellings)
            codes[missed] = np.array(new_codes, np.int64)[which]
        return Found(codes >> _CASE_SHIFT, codes & _CASE_MASK, unknown_keys)

    def encode(self, words: Sequence[str], offsets: Ints) -> Encoded:
        return self.encode_found(self.find(words), offsets)

    def encode_found(self, found: Found, offsets: Ints) -> Encoded:
        places = places_of(found.cases, offsets)
        unknown_scores = self.unknown_words.log_probabilities(found.unknown_keys)
        return Encoded(offsets, found.words, found.cases, places, unknown_scores)

    def code_usual_spellings(self) -> None:
        """Makes `find` quick for words that it hasn't met yet. Worth it for much text."""
        if len(self._codes) >= len(self.vocabulary):
            return
        keys, index = self.vocabulary.keys, self.vocabulary.index
        cases = np.where(np.fromiter(map(str.islower, keys), bool, len(keys)), LOWER, NO_CASE)
        cases[[index[mark] for mark in OPENERS if mark in index]] = OPENER
        codes = np.arange(len(keys)) << _CASE_BITS | cases
        self._codes.update(self.vocabulary.map_usual_spellings(codes.tolist()))

    def _code_spellings(self, spellings: list[str]) -> tuple[list[int], list[str]]:
        """Their codes, and the keys of the unknown ones. The others' codes are remembered."""
        keys, size = self.vocabulary.make_keys(spellings), len(self.vocabulary)
        codes: list[int] = []
        unknown_keys: list[str] = []
        for spelling, key, word in zip(
            spellings, keys, self.vocabulary.find_keys(keys), strict=True
        ):
            if word == UNKNOWN:
                codes.append(size + len(unknown_keys) << _CASE_BITS | case_of(spelling))
                unknown_keys.append(key)
            else:
                codes.append(self._codes.remember(spelling, word))
        return codes, unknown_keys

    def _count_alternation(self) -> Floats:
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


def _as_steps(logs: Floats) -> NDArray[np.uint8]:
    depths = (logs.max(axis=1, keepdims=True) - logs) / _SPELLING_STEP
    # Depths are whole numbers or halves. Adding a quarter rounds halves down, despite float error.
    steps: NDArray[np.uint8] = np.minimum(depths + 0.25, _DEEPEST_STEP).astype(np.uint8)
    return steps
