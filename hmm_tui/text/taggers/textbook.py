"""The bigram tagger of the textbooks, simple enough to check by hand."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from hmm_tui.lattice.dense import DenseLattice, Edges, EdgeTable
from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.support.progress import Progress, Step
from hmm_tui.support.record import Record
from hmm_tui.text.taggers.add_one import add_one
from hmm_tui.text.taggers.base import Tagger
from hmm_tui.text.taggers.counts import SparseCounts
from hmm_tui.text.taggers.vocabulary import (
    Vocabulary,
    index_listed_words,
    index_tokens,
    tags_of,
)
from hmm_tui.text.training_data import TaggedSentences, TrainingData

if TYPE_CHECKING:
    from hmm_tui.text.evidence.textbook import TextbookSentence

UNSEEN_PAIR = 1e-6


class TextbookTagger(Tagger):
    """Counts may be fractional: Baum-Welch fills them with expected counts."""

    kind = "textbook"

    def __init__(
        self, tags: Sequence[str], vocabulary: Vocabulary, word_counts: Floats, pair_counts: Floats
    ) -> None:
        """`pair_counts` is (previous tags and then the start, tags)."""
        super().__init__(tags, vocabulary, word_counts.sum(axis=0))
        self.word_counts = word_counts
        self.pair_counts = pair_counts
        # The row after the last word is that of UNKNOWN.
        emissions = np.full((len(vocabulary) + 1, len(tags)), UNSEEN_PAIR)
        np.divide(word_counts, self.tag_counts, out=emissions[:-1], where=word_counts > 0)
        self._emissions = np.log(emissions)
        self._transitions = add_one(pair_counts)
        self._start = np.log(self._transitions[-1])
        self._edges = Edges(EdgeTable(np.log(self._transitions[:-1])))

    @classmethod
    def train(cls, data: TrainingData, progress: Progress) -> Self:
        progress(Step("Counting", 0, 1))
        tags = tags_of(data.sentences)
        vocabulary, words, pairs = _count(data.sentences, tags, Vocabulary(), data.token_weights)
        vocabulary, *listed = index_listed_words(data.word_list, tags, vocabulary)
        words = np.pad(words, ((0, len(vocabulary) - len(words)), (0, 0)))
        np.add.at(words, tuple(listed), 1)
        progress(Step("Counting", 1, 1))
        return cls(tags, vocabulary, words, pairs)

    @classmethod
    def from_record(cls, record: Record, tags: Sequence[str], vocabulary: Vocabulary) -> Self:
        words = SparseCounts.from_record(record.part("word_counts"), (len(vocabulary), len(tags)))
        if not len(words.cells):
            raise record.refuse("word_counts", "is empty")
        pairs = SparseCounts.from_record(record.part("pair_counts"), (len(tags) + 1, len(tags)))
        return cls(tags, vocabulary, words.dense(), pairs.dense())

    def transition_matrix(self) -> Floats:
        return self._transitions[:-1].copy()

    def _parameters(self) -> dict[str, Any]:
        return {
            "word_counts": SparseCounts.of_dense(self.word_counts).to_record(),
            "pair_counts": SparseCounts.of_dense(self.pair_counts).to_record(),
        }

    def with_counts(self, sentences: TaggedSentences, weights: Floats) -> Self:
        vocabulary, words, pairs = _count(sentences, self.tags, self.vocabulary, weights)
        words[: len(self.vocabulary)] += self.word_counts
        return type(self)(self.tags, vocabulary, words, pairs + self.pair_counts)

    def _lattice(self, words: Sequence[str], offsets: Ints) -> DenseLattice:
        emissions = self._emissions[self.vocabulary.find_all(words)]
        lattice = DenseLattice(offsets, self._start, self._edges, emissions)
        return self._pin_listed(lattice, words)

    def reading(self, words: Sequence[str]) -> "TextbookSentence":
        from hmm_tui.text.evidence.textbook import TextbookSentence

        return TextbookSentence(self, words, words, self.lattice([words]))

    def _tag_probabilities(self, word: str) -> Floats:
        joint: Floats = np.exp(self._emissions[self.vocabulary.find(word)]) * self.tag_counts
        return joint


def _count(
    sentences: TaggedSentences,
    tags: Sequence[str],
    known: Vocabulary,
    weights: Floats,
) -> tuple[Vocabulary, Floats, Floats]:
    vocabulary, tokens = index_tokens(sentences, tags, known)
    previous = tokens.before(tokens.tags, len(tags))
    words = SparseCounts.of((len(vocabulary), len(tags)), tokens.words, tokens.tags, counts=weights)
    pairs = SparseCounts.of((len(tags) + 1, len(tags)), previous, tokens.tags, counts=weights)
    return vocabulary, words.dense(), pairs.dense()
