"""The trigram tagger: P(tag | the two tags before) × P(word | tag), decoded exactly."""

from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING

import numpy as np

from hmm_tui.lattice.dense import DenseLattice, Edges, EdgeTable
from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import MAX_TRIGRAM_TAGS
from hmm_tui.text.taggers.add_one import add_one
from hmm_tui.text.taggers.backoff import BackOff
from hmm_tui.text.taggers.counts import SparseCounts
from hmm_tui.text.taggers.emissions import DEFAULT_WEIGHTS
from hmm_tui.text.taggers.lexicon import Encoded
from hmm_tui.text.taggers.smoothed import EncodedSentence, SmoothedTagger, Tables
from hmm_tui.text.taggers.sums import Sums
from hmm_tui.text.taggers.vocabulary import Tokens

if TYPE_CHECKING:
    from hmm_tui.text.evidence.trigram import TrigramSentence


class TrigramTagger(SmoothedTagger):
    """State = previous tag × tags + tag. The tag past the last is the sentence's start."""

    kind = "trigram"
    default_weights = MappingProxyType({**DEFAULT_WEIGHTS, "triples": 4.0})
    tag_axes = MappingProxyType({"starts": (0,), "triples": (0, 1, 2)})

    @cached_property
    def triples(self) -> BackOff:
        return BackOff(self.tables["triples"], self.weights["triples"], Sums(), "triples")

    @cached_property
    def start_counts(self) -> Floats:
        return self.tables["starts"].dense()

    @cached_property
    def _start(self) -> Floats:
        start = np.full(self.states, -np.inf)
        start[-len(self.tags) :] = np.log(add_one(self.start_counts))
        return start

    @cached_property
    def _edges(self) -> Edges:
        return Edges(EdgeTable(np.log(self.triples.rows())[self.triples.row_of()[:-1].ravel()]))

    @cached_property
    def _next_block(self) -> Ints:
        return np.arange(self.states) % len(self.tags)

    @cached_property
    def _word_scores(self) -> Floats:
        return np.log(self.emissions.probabilities)

    @property
    def states(self) -> int:
        return (len(self.tags) + 1) * len(self.tags)

    @classmethod
    def table_shapes(cls, words: int, tags: int) -> dict[str, tuple[int, ...]]:
        if tags > MAX_TRIGRAM_TAGS:
            raise InputError(
                f"A trigram tagger can have at most {MAX_TRIGRAM_TAGS} tags, not {tags:,}. "
                "Use the word-aware kind."
            )
        return {"starts": (tags,), "triples": (tags + 1, tags, tags)}

    @classmethod
    def count_tables(cls, tokens: Tokens, words: int, tags: int, weights: Floats) -> Tables:
        shapes, firsts = cls.table_shapes(words, tags), tokens.offsets[:-1]
        before = tokens.before(tokens.tags, tags)
        later = (before < tags).nonzero()[0]
        triples = before[later - 1], before[later], tokens.tags[later]
        return {
            "starts": SparseCounts.of(
                shapes["starts"], tokens.tags[firsts], counts=weights[firsts]
            ),
            "triples": SparseCounts.of(shapes["triples"], *triples, counts=weights[later - 1]),
        }

    def transition_matrix(self) -> Floats:
        """The trigram rows, averaged over the tag before as often as it came there."""
        size = len(self.tags)
        pairs = self.triples.table.dense().sum(axis=2) + 1e-9
        rows = self._edges.table.weights.reshape(size + 1, size, size)
        averaged: Floats = np.einsum("ab,abc->bc", pairs / pairs.sum(axis=0), rows)
        return averaged

    def fill_lattice(self, encoded: Encoded) -> DenseLattice:
        return DenseLattice(
            encoded.offsets,
            self._start,
            self._edges,
            self.emissions.scores(encoded, self._word_scores),
            next_block=self._next_block,
        )

    def _score_sentence(self, sentence: EncodedSentence) -> "TrigramSentence":
        from hmm_tui.text.evidence.trigram import TrigramSentence

        return TrigramSentence(self, *sentence)
