"""The default tagger: a word and its tag both depend on the word and the tag before them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from hmm_tui.compute.jit import Kernel, natural
from hmm_tui.compute.lookup import Index
from hmm_tui.lattice.dense import Edges, EdgeTable, Lattice
from hmm_tui.support.arrays import Floats, Ints, RowIndices
from hmm_tui.support.limits import require_memory
from hmm_tui.text.evidence.word_aware import WordAwareSentence
from hmm_tui.text.taggers.add_one import add_one
from hmm_tui.text.taggers.backoff import BackOff
from hmm_tui.text.taggers.counts import SparseCounts
from hmm_tui.text.taggers.emissions import DEFAULT_WEIGHTS
from hmm_tui.text.taggers.lexicon import Encoded, Lexicon
from hmm_tui.text.taggers.phrases import Phrases, pair_context
from hmm_tui.text.taggers.previous_tag import PreviousTagFactor
from hmm_tui.text.taggers.smoothed import SmoothedTagger
from hmm_tui.text.taggers.vocabulary import Tokens


class _Links(NamedTuple):
    """What ties a word to the one before it, or to the start of its sentence."""

    phrases: Index
    opening_rows: Floats  # (any, tags)
    opening_row_of: RowIndices  # (words,)


class WordAwareTagger(SmoothedTagger):
    """Among the tags before a word, the one past the last is the sentence's start."""

    kind = "word-aware"
    default_weights = MappingProxyType(
        {**DEFAULT_WEIGHTS, "following": 3.0, "softening": 0.2, "preceding": 4.0, "phrases": 4.0}
    )

    def __init__(
        self, lexicon: Lexicon, tables: Mapping[str, SparseCounts], weights: Mapping[str, float]
    ) -> None:
        super().__init__(lexicon, tables, weights)
        self.following = BackOff(tables["following"], weights["following"])
        self.preceding = BackOff(tables["preceding"], weights["preceding"])
        self.phrases = Phrases(tables["phrases"], self.following, weights["phrases"])
        self.tables = {**tables, "phrases": self.phrases.table}

        _, tags, before = self.preceding.table.columns()
        opens = before == len(self.tags)
        counts = self.preceding.table.counts
        self.start_counts = SparseCounts.of(
            (len(self.tags),), tags[opens], counts=counts[opens]
        ).dense()
        self._start = np.log(add_one(self.start_counts))

        # What phrases leave over belongs to the emission, but has the transition's context. So it
        # rides with the transition, and `split_edge_scores` moves it back for an explanation.
        rows = self._soften(self.following.rows())
        self._transitions = EdgeTable(rows, self.following.row_of())
        self.phrases.add_left_over(self._transitions.rows)

        factor = PreviousTagFactor(self.emissions, self.preceding)
        self.previous_given_tag, self._word_scores = factor.previous_given_tag, factor.word_scores
        self._pairs = self.phrases.pair_table(factor)
        self._links = _Links(self.phrases.pairs, self._pairs.rows, factor.row_of[:, -1].copy())

    @classmethod
    def _shapes(cls, words: int, tags: int) -> dict[str, tuple[int, ...]]:
        return {
            "following": (words, tags, tags),
            "preceding": (words, tags, tags + 1),
            "phrases": (words, tags, tags, words),
        }

    @classmethod
    def _count(
        cls, tokens: Tokens, words: int, tags: int, repeats: Floats
    ) -> dict[str, SparseCounts]:
        shapes = cls._shapes(words, tags)
        before = tokens.before(tokens.tags, tags)
        later = (before < tags).nonzero()[0]
        phrases = (tokens.words[later - 1], before[later], tokens.tags[later], tokens.words[later])
        own = (tokens.words, tokens.tags)
        return {
            "following": SparseCounts.of(
                shapes["following"], *phrases[:3], counts=repeats[later - 1]
            ),
            "preceding": SparseCounts.of(shapes["preceding"], *own, before, counts=repeats),
            "phrases": SparseCounts.of(
                shapes["phrases"], *phrases, counts=np.minimum(repeats[later - 1], repeats[later])
            ),
        }

    def transition_matrix(self) -> Floats:
        """The rows after each word, averaged by how often the word had the previous tag."""
        size, pairs = len(self.tags), self.following.pairs
        rows = np.exp(self._transitions.rows - self._left_over_scores)
        # The rows after an unknown word come last, and count as one token.
        tokens = np.append(self.word_counts.ravel()[pairs], np.ones(size))
        tags = np.append(pairs % size, np.arange(size))
        sums = np.zeros((size, size))
        np.add.at(sums, tags, rows * tokens[:, None])
        return sums / np.bincount(tags, tokens)[:, None]

    def _soften(self, rows: Floats) -> Floats:
        """Logs of a geometric mean of each row and the overall shares, summing to 1. In place.

        A tag is tied to its neighbour by a transition and by an emission, so both overstate a bit.
        """
        softening = self.weights["softening"]
        overall = self.word_counts.sum(axis=0) + 1
        logs = np.log(rows, out=rows)
        logs += softening * np.log(overall)
        logs /= 1 + softening
        logs -= np.log(np.exp(logs).sum(axis=1, keepdims=True))
        return logs

    def split_edge_scores(self, lattice: Lattice) -> Lattice:
        """With the same score for each edge, but split truly into transition and emission."""
        steps, size = lattice.steps, len(self.tags)
        if not steps:
            return lattice
        require_memory(4 * 8 * steps * size**2, "explaining {:,} words with {:,} tags", steps, size)
        previous_words, pairs = lattice.transitions.context, lattice.pair_emissions
        assert pairs is not None
        rows = self._transitions.row_of[previous_words].ravel()
        moved = self._left_over_scores[rows]

        def by_step(scores: Floats) -> Edges:
            return Edges(
                EdgeTable(scores, np.arange(len(scores)).reshape(-1, size)), np.arange(steps)
            )

        return replace(
            lattice,
            transitions=by_step(self._transitions.rows[rows] - moved),
            pair_emissions=by_step(
                self._pairs.rows[self._pairs.row_of[pairs.context].ravel()] + moved
            ),
        )

    @cached_property
    def _left_over_scores(self) -> Floats:
        scores = np.zeros_like(self._transitions.rows)
        self.phrases.add_left_over(scores)
        return scores

    def _fill(self, encoded: Encoded) -> Lattice:
        emissions = self.emissions.scores(encoded, self._word_scores)
        contexts = np.zeros((2, len(emissions)), dtype=np.int64)
        work = 10 * len(emissions) + len(encoded.offsets) * len(self.tags)
        _link.sized(work)(self._links, encoded.offsets, encoded.words, emissions, contexts)
        return Lattice(
            encoded.offsets,
            self._start,
            Edges(self._transitions, contexts[0]),
            emissions,
            pair_emissions=Edges(self._pairs, contexts[1]),
        )

    def _reading(self, words: Sequence[str]) -> WordAwareSentence:
        read_as = self.respell(words)
        return WordAwareSentence(
            self, words, read_as, self.split_edge_scores(self.lattice([read_as]))
        )


@Kernel
def _link(links: _Links, offsets: Ints, words: Ints, emissions: Floats, contexts: Ints) -> None:
    """`contexts` is (2, steps): those of the transitions, and of the pair emissions."""
    word_contexts, tags = links.opening_row_of.shape[0], emissions.shape[1]
    for sentence in range(offsets.shape[0] - 1):
        first, stop = natural(offsets[sentence]), offsets[sentence + 1]
        if first == stop:
            continue
        word = natural(min(words[first], word_contexts - 1))
        for tag in range(tags):
            emissions[first, tag] += links.opening_rows[links.opening_row_of[word], tag]
        for at in range(first + 1, stop):
            before, word = word, natural(min(words[at], word_contexts - 1))
            contexts[0, at] = before
            contexts[1, at] = pair_context(links.phrases, word_contexts, before, word)
