"""What the trigram and word-aware taggers share: a lexicon, tables of counts, smoothing weights."""

import copy
from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

import numpy as np

from hmm_tui.lattice.dense import DenseLattice
from hmm_tui.support.arrays import Floats, Ints, offsets_of
from hmm_tui.support.errors import InputError
from hmm_tui.support.progress import Progress
from hmm_tui.support.record import Record
from hmm_tui.text.doubt import Proposals
from hmm_tui.text.taggers.base import Tagger
from hmm_tui.text.taggers.counts import SparseCounts
from hmm_tui.text.taggers.emissions import LABEL_NOISE, WordEmissions, is_compiled
from hmm_tui.text.taggers.lexicon import Encoded, Found, Lexicon, WordCounts
from hmm_tui.text.taggers.misspelt import SpellingCheck, WordRespeller
from hmm_tui.text.taggers.sums import Sums
from hmm_tui.text.taggers.vocabulary import (
    UNKNOWN,
    Tokens,
    Vocabulary,
    index_tokens,
    require_lists,
    require_text,
)
from hmm_tui.text.training_data import TaggedSentences, TrainingData

if TYPE_CHECKING:
    from hmm_tui.text.evidence.sentence import ScoredSentence

_LIGHTEST, _HEAVIEST = 1e-4, 1e4  # weights, far beyond where the search can go
_LARGE_VOCABULARY = 10_000  # From here on, scoring every word would be felt at start-up.
_NARROWING_COST = 300  # that of making a narrowed tagger, in words scored

Tables = Mapping[str, SparseCounts]


class EncodedSentence(NamedTuple):
    """All that explaining a sentence starts from."""

    words: Sequence[str]
    read_as: Sequence[str]  # the words that they were taken for
    lattice: DenseLattice
    encoded: Encoded


class SmoothedTagger(Tagger):
    """Scores are derived from the counts when they are first needed.

    Until it has had enough work to repay that, a large tagger hands each input to a *narrowed*
    copy of itself, which knows only the input's words and gives the same scores.
    """

    caseless = True
    default_weights: ClassVar[Mapping[str, float]]
    tag_axes: ClassVar[Mapping[str, tuple[int, ...]]]  # of each table

    def __init__(
        self,
        lexicon: Lexicon,
        tables: Tables,
        weights: Mapping[str, float],
        sums: Sums | None = None,
    ) -> None:
        super().__init__(lexicon.tags, lexicon.vocabulary, lexicon.tag_counts)
        self.lexicon, self.tables, self.weights = lexicon, tables, weights
        self.sums = sums or Sums()
        self._spelling: SpellingCheck | None = None
        self._narrowing_allowance = len(self.vocabulary) if self._is_large else 0

    @classmethod
    @abstractmethod
    def table_shapes(cls, words: int, tags: int) -> dict[str, tuple[int, ...]]:
        """It refuses a size that this kind can't serve."""

    @classmethod
    @abstractmethod
    def count_tables(cls, tokens: Tokens, words: int, tags: int, weights: Floats) -> Tables: ...

    @classmethod
    def prune_tables(cls, tables: Tables, words: Ints, min_count: int) -> Tables:
        """Those of a tagger that knows only these words, and forgets what is rarer."""
        return tables

    def _narrow_tables(self, words: Ints) -> Tables:
        return self.tables

    @abstractmethod
    def fill_lattice(self, encoded: Encoded) -> DenseLattice: ...

    @abstractmethod
    def _score_sentence(self, sentence: EncodedSentence) -> "ScoredSentence": ...

    @classmethod
    def train(cls, data: TrainingData, progress: Progress) -> Self:
        from hmm_tui.text.taggers.smoothed_training import train_smoothed

        if data.smoothing and (problem := cls._find_fault(data.smoothing)):
            raise InputError(f"The smoothing weights {problem}.")
        return train_smoothed(cls, data, progress)

    @classmethod
    def _find_fault(cls, weights: Mapping[str, float]) -> str | None:
        if weights.keys() - {LABEL_NOISE} != cls.default_weights.keys():
            return f"must hold {', '.join(cls.default_weights)}"
        if not all(_LIGHTEST <= weight <= _HEAVIEST for weight in weights.values()):
            return f"must all be from {_LIGHTEST:g} to {_HEAVIEST:g}"
        return None

    @classmethod
    def from_record(cls, record: Record, tags: Sequence[str], vocabulary: Vocabulary) -> Self:
        weights = record.value("weights", dict[str, float])
        if problem := cls._find_fault(weights):
            raise record.refuse("weights", problem)
        shapes = cls.table_shapes(len(vocabulary), len(tags))
        tables = {
            name: SparseCounts.from_record(record.part(name), shapes[name]) for name in shapes
        }
        lexicon = Lexicon.from_record(record.part("lexicon"), tags, vocabulary)
        tagger = cls(lexicon, tables, weights, Sums.from_record(record))
        # Both check fields that would else be refused only when they are used.
        if tagger.sums.are_saved != lexicon.sums.are_saved:
            raise record.refuse("sums", "must be given both here and in the lexicon, or in neither")
        if tagger.sums.are_saved:
            tagger.narrow(np.zeros(1, np.int64))._complete_sums()
        else:
            tagger._complete_sums()
        return tagger

    @cached_property
    def word_counts(self) -> Floats:  # type: ignore[override]
        return self.lexicon.counts

    @cached_property
    def emissions(self) -> WordEmissions:
        return WordEmissions(self.lexicon, self.weights, self.sums)

    @property
    def needs_format_2(self) -> bool:
        is_pruned = self.lexicon.pruned_tokens is not None
        return (
            is_pruned or LABEL_NOISE in self.weights or self.lexicon.unknown_words.has_merged_tags
        )

    def narrow(self, words: Ints) -> Self:
        """A copy that knows only these words, given as rising indices, and scores them alike."""
        if not self.sums.are_saved:
            self._complete_sums()
        narrowed = type(self)(
            self.lexicon.narrow(words), self._narrow_tables(words), self.weights, self.sums
        )
        narrowed.listed = self.listed
        return narrowed

    def merge_tags(self, names: Mapping[str, str]) -> Self:
        """The tagger that the same corpus gives if each tag is renamed, some to the same name."""
        tags = sorted(set(names.values()))
        # The last place is the sentence's start.
        places = np.array([*(tags.index(names[tag]) for tag in self.tags), len(tags)])
        shapes = self.table_shapes(len(self.vocabulary), len(tags))
        tables = {
            name: table.merge(shapes[name], self.tag_axes[name], places)
            for name, table in self.tables.items()
        }
        return type(self)(self.lexicon.merge_tags(tags, places[:-1]), tables, self.weights)

    def with_respeller(self, respeller: WordRespeller | None) -> Self:
        if respeller is (self._spelling and self._spelling.respeller):
            return self
        tagger = copy.copy(self)
        tagger._spelling = SpellingCheck(respeller, self.vocabulary) if respeller else None
        return tagger

    def respell(self, words: Sequence[str]) -> list[str]:
        return list(self._find(words, offsets_of([len(words)]))[0])

    def reading(self, words: Sequence[str]) -> "ScoredSentence":
        require_lists([words])
        require_text(words)
        offsets = offsets_of([len(words)])
        read_as, found = self._find(words, offsets)
        tagger, found = self._narrow_to(found)
        encoded = tagger.lexicon.encode_found(found, offsets)
        lattice = self._pin_listed(tagger.fill_lattice(encoded), read_as)
        return tagger._score_sentence(EncodedSentence(words, read_as, lattice, encoded))

    def _lattice(self, words: Sequence[str], offsets: Ints) -> DenseLattice:
        if self._narrowing_allowance > 0:
            self._narrowing_allowance -= _NARROWING_COST + len(words)
            if is_compiled():  # A process that has paid for the compiler has much to tag.
                self._narrowing_allowance = 0
        if self._narrowing_allowance <= 0:
            self.lexicon.code_usual_spellings()
        read_as, found = self._find(words, offsets)
        tagger, found = self._narrow_to(found)
        lattice = tagger.fill_lattice(tagger.lexicon.encode_found(found, offsets))
        return self._pin_listed(lattice, read_as)

    def _find(self, words: Sequence[str], offsets: Ints) -> tuple[Sequence[str], Found]:
        """The words that these are taken for, and their places in the lexicon."""
        found = self.lexicon.find(words)
        if self._spelling and (
            meant := self._spelling.respell(words, offsets, found, self._choose)
        ):
            if self.listed:
                pairs = zip(words, meant, strict=True)
                meant = [word if self.listed_tags(word) else other for word, other in pairs]
            return meant, self.lexicon.find(meant)
        return words, found

    def _choose(self, proposals: Proposals, offsets: Ints) -> Ints:
        """One of the proposals for each word."""
        return proposals.offsets[:-1]

    def _narrow_to(self, found: Found) -> tuple[Self, Found]:
        """The tagger that is to score these words, and their places in its lexicon."""
        if self._narrowing_allowance <= 0:
            return self, found
        words, places = np.unique(found.words, return_inverse=True)
        known = words[words < len(self.vocabulary)]
        return self.narrow(known), found._replace(words=places)

    @property
    def _is_large(self) -> bool:
        return len(self.vocabulary) >= _LARGE_VOCABULARY

    def _complete_sums(self) -> None:
        """Makes whatever has a sum over the vocabulary in it."""
        _ = self.emissions

    def with_counts(self, sentences: TaggedSentences, weights: Floats) -> Self:
        vocabulary, tokens = index_tokens(sentences, self.tags, self.vocabulary)
        counting = (tokens, len(vocabulary), len(self.tags), weights)
        added = self.count_tables(*counting)
        tables = {name: table.add(self.tables[name]) for name, table in added.items()}
        lexicon = self.lexicon.add(vocabulary, WordCounts.of(*counting))
        tagger = type(self)(lexicon, tables, self.weights)
        return tagger.with_respeller(self._spelling.respeller if self._spelling else None)

    def _tag_once(self, sentences: Sequence[Sequence[str]]) -> Iterable[list[str]]:
        if not self._is_large:
            return self.tag_many(sentences)
        words = self.vocabulary.find_all([word for sentence in sentences for word in sentence])
        return self.narrow(np.unique(words[words != UNKNOWN])).tag_many(sentences)

    def _parameters(self) -> dict[str, Any]:
        parameters = {
            "weights": dict(self.weights),
            "lexicon": self.lexicon.to_record(),
            **{name: table.to_record() for name, table in self.tables.items()},
        }
        if self._is_large:
            self._complete_sums()
            parameters["sums"] = dict(sorted(self.sums.arrays.items()))
            parameters["lexicon"]["sums"] = dict(sorted(self.lexicon.sums.arrays.items()))
        return parameters

    def _tag_probabilities(self, word: str) -> Floats:
        found = self.vocabulary.find(word)
        if found != UNKNOWN:
            return self.narrow(np.array([found])).emissions.tag_probabilities(0)
        logs = self.lexicon.unknown_words.log_probabilities([self.vocabulary.key(word)])
        by_spelling: Floats = np.exp(logs[0])
        return by_spelling
