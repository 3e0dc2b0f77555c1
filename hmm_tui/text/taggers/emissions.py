"""P(word | tag) = P(its letters | tag) × P(its case | its letters, tag)."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hmm_tui.compute.jit import Kernel, helper, natural
from hmm_tui.compute.simd import chunks, prefetch
from hmm_tui.support.arrays import Floats, RowIndices
from hmm_tui.text.taggers.backoff import BackOff
from hmm_tui.text.taggers.letter_case import INSIDE, NO_CASE, OPENER, UNTELLING
from hmm_tui.text.taggers.lexicon import Encoded, Lexicon
from hmm_tui.text.taggers.sums import Sums

# Each is a pseudo-count, and a starting point for the search in training. Model files hold these
# names, in which "guess" is the unknown-word model.
DEFAULT_WEIGHTS = {"guess": 0.5, "alternatives": 0.5, "case": 8.0}
# An optional weight, for labels that a model made: it repeats its mistakes, so even a common
# word's counts are not to be trusted fully. Marks and numbers are spared.
LABEL_NOISE = "label_noise"

_LEAD = 4  # words between prefetching a row and using it


class CaseScores(NamedTuple):
    """A context is a known word inside a sentence, then an unknown one, then each other place."""

    scores: Floats  # (cases, any)
    column_of: RowIndices  # (contexts, tags)


class WordEmissions:
    def __init__(self, lexicon: Lexicon, weights: Mapping[str, float], sums: Sums) -> None:
        self.lexicon = lexicon
        self.spelling_weight = weights["guess"]
        self.alternatives_weights = np.full(
            len(lexicon.totals), weights["alternatives"], np.float64
        )
        if LABEL_NOISE in weights:
            is_word = np.array([key[:1].isalpha() for key in lexicon.vocabulary.keys], np.bool_)
            self.alternatives_weights += weights[LABEL_NOISE] * lexicon.totals * is_word

        # Bayes' rule: share each word's tokens out by P(tag | word), then divide by the tag's sum.
        tokens = np.ones((len(lexicon.totals) + 1, len(lexicon.tags)))
        tokens[:-1] = self.tag_probabilities(slice(None))
        tokens[:-1] *= lexicon.totals[:, None]
        shape = (len(lexicon.tags),)
        new_tokens = lexicon.expect_new_tokens()
        tag_tokens = sums.find(
            "tag_tokens", shape, lambda: tokens[:-1].sum(axis=0) + new_tokens, positive=True
        )
        self.unseen_share: Floats = new_tokens / tag_tokens
        # (words and an unknown one, whose row is yet to be multiplied by P(tag | spelling); tags)
        self.probabilities: Floats = np.divide(tokens, tag_tokens, out=tokens)

        self.inside = BackOff(lexicon.tables.inside, weights["case"], sums, "inside")
        self.opening = BackOff(lexicon.tables.opening, weights["case"], sums, "opening")

    @cached_property
    def cases(self) -> CaseScores:
        # Rows for the words inside a sentence, then for any opening word, then one of log 1.
        inside_rows, tags = self.inside.rows(), len(self.lexicon.tags)
        rows = np.ones((len(inside_rows) + tags + 1, OPENER + 1))
        rows[:-1, :NO_CASE] = np.vstack([inside_rows, self.opening.general])
        opening_rows = len(inside_rows) + np.arange(tags)
        row_of = self.inside.row_of(), opening_rows, np.full(tags, len(rows) - 1)
        return CaseScores(np.log(rows.T, order="C"), np.vstack(row_of, dtype=np.int32))

    def tag_probabilities(self, words: int | slice) -> Floats:
        """P(tag | word), for known words."""
        lexicon = self.lexicon
        mixed: Floats = self.spelling_weight * lexicon.by_spelling[words]
        alternatives_weights = self.alternatives_weights[words, None]
        mixed += alternatives_weights * lexicon.alternatives[words]
        mixed += lexicon.counts[words]
        mixed /= lexicon.totals[words, None] + self.spelling_weight + alternatives_weights
        return mixed

    def case_score(self, encoded: Encoded, at: int, tag: int) -> float:
        column = self.cases.column_of[_case_context(self.cases, encoded, at), tag]
        return float(self.cases.scores[encoded.cases[at], column])

    def scores(self, encoded: Encoded, word_scores: Floats) -> Floats:
        """(steps, tags). `word_scores` are the logs of `probabilities`, with any other factor."""
        scores = np.empty((len(encoded.words), word_scores.shape[1]))
        _score.sized(scores.size)(encoded, word_scores, self.cases, scores)
        return scores


def is_compiled() -> bool:
    return _score.is_compiled


@helper
def _case_context(cases: CaseScores, encoded: Encoded, at: int) -> int:
    unknown_word = cases.column_of.shape[0] - 1 - UNTELLING
    place = encoded.places[at]
    return natural(
        min(encoded.words[at], unknown_word) if place == INSIDE else unknown_word + place
    )


@Kernel
def _score(encoded: Encoded, word_scores: Floats, cases: CaseScores, scores: Floats) -> None:
    unknown_word, tags = word_scores.shape[0] - 1, word_scores.shape[1]
    steps = scores.shape[0]
    for at in range(steps):
        later = natural(min(encoded.words[min(at + _LEAD, steps - 1)], unknown_word))
        for column in chunks(tags):
            prefetch(word_scores, later, column, tags)
            prefetch(cases.column_of, later, column, tags)
        word, case = natural(min(encoded.words[at], unknown_word)), natural(encoded.cases[at])
        context = _case_context(cases, encoded, at)
        for tag in range(tags):
            column = natural(cases.column_of[context, tag])
            scores[at, tag] = word_scores[word, tag] + cases.scores[case, column]
        if word == unknown_word:
            for tag in range(tags):
                scores[at, tag] += encoded.unknown_scores[encoded.words[at] - word, tag]
