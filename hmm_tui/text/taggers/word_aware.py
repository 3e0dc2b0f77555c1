"""The default tagger: a word and its tag both depend on the word and the tag before them."""

from dataclasses import replace
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from hmm_tui.compute.jit import Kernel, natural
from hmm_tui.compute.lookup import Index, prefetch_place
from hmm_tui.lattice.dense import DenseLattice, Edges, EdgeTable
from hmm_tui.support.arrays import Floats, Ints, RowIndices
from hmm_tui.support.limits import require_memory
from hmm_tui.text.doubt import Proposals
from hmm_tui.text.taggers.add_one import add_one
from hmm_tui.text.taggers.backoff import BackOff
from hmm_tui.text.taggers.counts import SparseCounts
from hmm_tui.text.taggers.emissions import DEFAULT_WEIGHTS
from hmm_tui.text.taggers.letter_case import places_of
from hmm_tui.text.taggers.lexicon import Encoded
from hmm_tui.text.taggers.phrases import Phrases, narrow_phrases, pair_context, prune_phrases
from hmm_tui.text.taggers.previous_tag import PreviousTagFactor, sum_previous_given_tag
from hmm_tui.text.taggers.smoothed import EncodedSentence, SmoothedTagger, Tables
from hmm_tui.text.taggers.vocabulary import Tokens
from hmm_tui.text.taggers.word_choice import Candidates, choose_candidates

if TYPE_CHECKING:
    from hmm_tui.text.evidence.word_aware import WordAwareSentence

_BY_WORD = ("following", "preceding")


class _Links(NamedTuple):
    """What ties a word to the one before it, or to the start of its sentence."""

    phrases: Index
    opening_rows: Floats  # (any, tags)
    opening_row_of: RowIndices  # (words,)


class _PairScores(NamedTuple):
    words: Floats  # (words and an unknown one, tags)
    pairs: EdgeTable
    links: _Links


class WordAwareTagger(SmoothedTagger):
    """Among the tags before a word, the one past the last is the sentence's start."""

    kind = "word-aware"
    default_weights = MappingProxyType(
        {**DEFAULT_WEIGHTS, "following": 3.0, "softening": 0.2, "preceding": 4.0, "phrases": 4.0}
    )
    tag_axes = MappingProxyType(dict.fromkeys(("following", "preceding", "phrases"), (1, 2)))

    @cached_property
    def following(self) -> BackOff:
        return BackOff(self.tables["following"], self.weights["following"], self.sums, "following")

    @cached_property
    def preceding(self) -> BackOff:
        return BackOff(self.tables["preceding"], self.weights["preceding"], self.sums, "preceding")

    @cached_property
    def phrases(self) -> Phrases:
        return Phrases(self.tables["phrases"], self.following, self.weights["phrases"])

    @cached_property
    def previous_given_tag(self) -> Floats:
        shape = self.tables["preceding"].shape[1:]
        compute = lambda: sum_previous_given_tag(self.emissions, self.preceding)  # noqa: E731
        return self.sums.find("previous_given_tag", shape, compute, positive=True)

    @cached_property
    def start_counts(self) -> Floats:
        return self.sums.find("starts", (len(self.tags),), self._count_starts)

    def _count_starts(self) -> Floats:
        table = self.tables["preceding"]
        _, tags, before = table.columns()
        counts = np.bincount(tags, table.counts * (before == len(self.tags)), len(self.tags))
        return counts.astype(np.float64)

    def _complete_sums(self) -> None:
        super()._complete_sums()
        _ = self.following, self.preceding, self.previous_given_tag, self.start_counts
        if not self._is_large:
            _ = self.phrases

    @cached_property
    def _start(self) -> Floats:
        return np.log(add_one(self.start_counts))

    @cached_property
    def _transitions(self) -> EdgeTable:
        """What phrases leave over belongs to the emission, but has the transition's context. So it
        is added to the transition, and `split_edge_scores` moves it back for an explanation."""
        table = EdgeTable(self._soften(self.following.rows()), self.following.row_of())
        self.phrases.add_left_over(table.rows)
        return table

    @cached_property
    def _pair_scores(self) -> _PairScores:
        factor = PreviousTagFactor(self.emissions, self.preceding, self.previous_given_tag)
        pairs = self.phrases.pair_table(factor)
        links = _Links(self.phrases.pairs, pairs.rows, factor.row_of[:, -1].copy())
        return _PairScores(factor.word_scores, pairs, links)

    @classmethod
    def table_shapes(cls, words: int, tags: int) -> dict[str, tuple[int, ...]]:
        return {
            "following": (words, tags, tags),
            "preceding": (words, tags, tags + 1),
            "phrases": (words, tags, tags, words),
        }

    @classmethod
    def count_tables(cls, tokens: Tokens, words: int, tags: int, weights: Floats) -> Tables:
        shapes = cls.table_shapes(words, tags)
        before = tokens.before(tokens.tags, tags)
        later = (before < tags).nonzero()[0]
        phrases = (tokens.words[later - 1], before[later], tokens.tags[later], tokens.words[later])
        own = (tokens.words, tokens.tags)
        return {
            "following": SparseCounts.of(
                shapes["following"], *phrases[:3], counts=weights[later - 1]
            ),
            "preceding": SparseCounts.of(shapes["preceding"], *own, before, counts=weights),
            "phrases": SparseCounts.of(
                shapes["phrases"], *phrases, counts=np.minimum(weights[later - 1], weights[later])
            ),
        }

    @classmethod
    def prune_tables(cls, tables: Tables, words: Ints, min_count: int) -> Tables:
        phrases = prune_phrases(tables["phrases"], words, min_count)
        return {name: tables[name].select(words) for name in _BY_WORD} | {"phrases": phrases}

    def _narrow_tables(self, words: Ints) -> Tables:
        phrases = narrow_phrases(self.tables["phrases"], words)
        return {name: self.tables[name].select(words) for name in _BY_WORD} | {"phrases": phrases}

    def transition_matrix(self) -> Floats:
        """The rows after each word, averaged by how often the word had the previous tag."""
        size, pairs = len(self.tags), self.following.pairs
        rows = np.exp(self._soften(self.following.rows()))
        # The rows after an unknown word come last, and count as one token.
        tokens = np.append(self.word_counts.ravel()[pairs], np.ones(size))
        tags = np.append(pairs % size, np.arange(size))
        sums = np.zeros((size, size))
        np.add.at(sums, tags, rows * tokens[:, None])
        return sums / np.bincount(tags, tokens)[:, None]

    def _soften(self, rows: Floats) -> Floats:
        """Logs of a geometric mean of each row and the overall shares, summing to 1. In place.

        Both the transition and the emission depend on the word before, so they overstate it.
        """
        softening = self.weights["softening"]
        overall = self.tag_counts + 1
        logs = np.log(rows, out=rows)
        logs += softening * np.log(overall)
        logs /= 1 + softening
        logs -= np.log(np.exp(logs).sum(axis=1, keepdims=True))
        return logs

    def split_edge_scores(self, lattice: DenseLattice) -> DenseLattice:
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
                pairs.table.rows[pairs.table.row_of[pairs.context].ravel()] + moved
            ),
        )

    @cached_property
    def _left_over_scores(self) -> Floats:
        scores = np.zeros_like(self._transitions.rows)
        self.phrases.add_left_over(scores)
        return scores

    def fill_lattice(self, encoded: Encoded) -> DenseLattice:
        word_scores, pairs, links = self._pair_scores
        emissions = self.emissions.scores(encoded, word_scores)
        contexts = np.zeros((2, len(emissions)), dtype=np.int64)
        work = 10 * len(emissions) + len(encoded.offsets) * len(self.tags)
        _link.sized(work)(links, encoded.offsets, encoded.words, emissions, contexts)
        return DenseLattice(
            encoded.offsets,
            self._start,
            Edges(self._transitions, contexts[0]),
            emissions,
            pair_emissions=Edges(pairs, contexts[1]),
        )

    def _choose(self, proposals: Proposals, offsets: Ints) -> Ints:
        firsts, sizes = proposals.offsets[:-1], np.diff(proposals.offsets)
        if sizes.max() == 1:
            return firsts
        tagger, found = self._narrow_to(self.lexicon.find(proposals.spellings))
        places = places_of(found.cases[firsts], offsets).repeat(sizes)
        unknown_scores = self.lexicon.unknown_words.log_probabilities(found.unknown_keys)
        encoded = Encoded(offsets, found.words, found.cases, places, unknown_scores)
        word_scores, pairs, links = tagger._pair_scores
        emissions = tagger.emissions.scores(encoded, word_scores) + proposals.log_weights[:, None]

        ranks = np.arange(sizes.max())
        cells = firsts[:, None] + np.minimum(ranks, sizes[:, None] - 1)
        emissions = emissions[cells]
        emissions[ranks >= sizes[:, None]] = -np.inf
        words = np.minimum(found.words[cells], len(tagger.vocabulary))
        return firsts + choose_candidates(
            Candidates(offsets, words, emissions),
            tagger._start,
            tagger.tag_counts,
            tagger._transitions,
            pairs,
            links.phrases,
            links.opening_row_of,
        )

    def _score_sentence(self, sentence: EncodedSentence) -> "WordAwareSentence":
        from hmm_tui.text.evidence.word_aware import WordAwareSentence

        lattice = self.split_edge_scores(sentence.lattice)
        return WordAwareSentence(self, sentence.words, sentence.read_as, lattice, sentence.encoded)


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
            contexts[0, at], contexts[1, at] = before, word
            prefetch_place(links.phrases, before * word_contexts + word)
        for at in range(first + 1, stop):
            before, word = contexts[0, at], contexts[1, at]
            contexts[1, at] = pair_context(links.phrases, word_contexts, before, word)
