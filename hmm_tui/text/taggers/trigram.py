"""The trigram tagger: P(tag | the two tags before) × P(word | tag), decoded exactly."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType

import numpy as np

from hmm_tui.lattice.dense import Edges, EdgeTable, Lattice
from hmm_tui.support.arrays import Floats
from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import MAX_TRIGRAM_TAGS
from hmm_tui.text.evidence.trigram import TrigramSentence
from hmm_tui.text.taggers.add_one import add_one
from hmm_tui.text.taggers.backoff import BackOff
from hmm_tui.text.taggers.counts import SparseCounts
from hmm_tui.text.taggers.emissions import DEFAULT_WEIGHTS
from hmm_tui.text.taggers.lexicon import Encoded, Lexicon
from hmm_tui.text.taggers.smoothed import SmoothedTagger
from hmm_tui.text.taggers.vocabulary import Tokens


class TrigramTagger(SmoothedTagger):
    """State = previous tag × tags + tag. The tag past the last is the sentence's start."""

    kind = "trigram"
    default_weights = MappingProxyType({**DEFAULT_WEIGHTS, "triples": 4.0})

    def __init__(
        self, lexicon: Lexicon, tables: Mapping[str, SparseCounts], weights: Mapping[str, float]
    ) -> None:
        super().__init__(lexicon, tables, weights)
        size = len(self.tags)
        self.triples = BackOff(tables["triples"], weights["triples"])
        scores = np.log(self.triples.rows())[self.triples.row_of()[:-1].ravel()]
        self._edges = Edges(EdgeTable(scores))
        self._next_block = np.arange(self.states) % size
        self.start_counts = tables["starts"].dense()
        self._start = np.full(self.states, -np.inf)
        self._start[-size:] = np.log(add_one(self.start_counts))
        self._word_scores = np.log(self.emissions.probabilities)

    @property
    def states(self) -> int:
        return (len(self.tags) + 1) * len(self.tags)

    @classmethod
    def _shapes(cls, words: int, tags: int) -> dict[str, tuple[int, ...]]:
        if tags > MAX_TRIGRAM_TAGS:
            raise InputError(
                f"A trigram tagger can have at most {MAX_TRIGRAM_TAGS} tags, not {tags:,}. "
                "Use the word-aware kind."
            )
        return {"starts": (tags,), "triples": (tags + 1, tags, tags)}

    @classmethod
    def _count(
        cls, tokens: Tokens, words: int, tags: int, repeats: Floats
    ) -> dict[str, SparseCounts]:
        shapes, firsts = cls._shapes(words, tags), tokens.offsets[:-1]
        before = tokens.before(tokens.tags, tags)
        later = (before < tags).nonzero()[0]
        triples = before[later - 1], before[later], tokens.tags[later]
        return {
            "starts": SparseCounts.of(
                shapes["starts"], tokens.tags[firsts], counts=repeats[firsts]
            ),
            "triples": SparseCounts.of(shapes["triples"], *triples, counts=repeats[later - 1]),
        }

    def transition_matrix(self) -> Floats:
        """The trigram rows, averaged over the tag before as often as it came there."""
        size = len(self.tags)
        pairs = self.triples.table.dense().sum(axis=2) + 1e-9
        rows = self._edges.table.weights.reshape(size + 1, size, size)
        averaged: Floats = np.einsum("ab,abc->bc", pairs / pairs.sum(axis=0), rows)
        return averaged

    def _fill(self, encoded: Encoded) -> Lattice:
        return Lattice(
            encoded.offsets,
            self._start,
            self._edges,
            self.emissions.scores(encoded, self._word_scores),
            next_block=self._next_block,
        )

    def _reading(self, words: Sequence[str]) -> TrigramSentence:
        read_as = self.respell(words)
        return TrigramSentence(self, words, read_as, self.lattice([read_as]))
