"""P(word | tag, previous tag) = P(word | tag) × P(previous | word, tag) / P(previous | tag)."""

import numpy as np

from hmm_tui.support.arrays import Floats
from hmm_tui.text.taggers.backoff import BackOff, row_indices
from hmm_tui.text.taggers.emissions import WordEmissions


def sum_previous_given_tag(emissions: WordEmissions, preceding: BackOff) -> Floats:
    """(tags, previous tags). It makes P(word | tag, previous) sum to 1 over the words."""
    probabilities, size = emissions.probabilities, len(preceding.general)
    words, tags, before = preceding.table.columns()
    by_own_counts = probabilities.take(preceding.pairs) * (1 - preceding.left_over)
    left = probabilities[:-1].sum(axis=0) + emissions.unseen_share
    left -= np.bincount(preceding.pairs % size, by_own_counts, size)
    own = probabilities[words, tags] * preceding.own_shares()
    sums = np.bincount(tags * (size + 1) + before, own, size * (size + 1)).reshape(size, -1)
    previous_given_tag: Floats = sums + preceding.general * left[:, None]
    return previous_given_tag


class PreviousTagFactor:
    """Its log is `word_scores[word, tag] + rows[row_of[word, previous], tag]`.

    That needs no words × tags × tags table. The share that a word and tag leave to the back-off
    goes into `word_scores`, and the rest has a row of its own only if the word was seen after that
    previous tag. The last word is an unknown one, and the last previous tag is the start.
    """

    def __init__(
        self, emissions: WordEmissions, preceding: BackOff, previous_given_tag: Floats
    ) -> None:
        probabilities, general = emissions.probabilities, preceding.general
        words, tags, before = preceding.table.columns()
        width = general.shape[1]
        own = preceding.own_shares()
        backed_off = probabilities.copy()
        backed_off.ravel()[preceding.pairs] *= preceding.left_over

        self.word_scores: Floats = np.log(backed_off, out=backed_off)
        seen, row_of_cell = np.unique(words * width + before, return_inverse=True)
        shared = np.log(general / previous_given_tag).T.copy()
        self.rows: Floats = shared.take(np.append(seen % width, np.arange(width)), axis=0)
        left_over = preceding.left_over[preceding.row_of_cell]
        self.rows[row_of_cell, tags] += np.log1p(own / (left_over * general[tags, before]))
        self.row_of = row_indices(seen, len(probabilities), width)
