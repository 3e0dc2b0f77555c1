"""P(syllable, whether it joins | the syllable before): a bigram model on the lexicon's counts.

It is smoothed by absolute discounting, and backs off as in Kneser-Ney smoothing, to how many
different syllables each one has followed.
"""

from typing import NamedTuple, Self

import numpy as np

from hmm_tui.compute.jit import helper
from hmm_tui.compute.lookup import ABSENT, Index, place_in
from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.text.segmenter.lexicon import APART, JOINED, SyllableLexicon

EITHER = 2  # beside APART and JOINED: a gap that has not been segmented yet
_DISCOUNT = 0.9
_PSEUDO_COUNT = 0.1
_OTHER_CUT_SHARE = 0.3


class Bigrams(NamedTuple):
    pairs: Index
    pair_counts: Ints
    totals: Floats  # (syllables,)
    left_over: Floats  # (syllables, APART and JOINED): the counts that go to the back-off
    back_off: Floats  # (syllables, APART and JOINED)

    @classmethod
    def of(cls, lexicon: SyllableLexicon, counts: Ints) -> Self:
        """`counts` says how often each syllable came, in pairs that were pruned too."""
        lefts, rights = lexicon.split_pairs(lexicon.pairs.numbers)
        size, pair_counts = lexicon.size, lexicon.pair_counts[:-1]
        left_over, back_off = np.full((2, size, 2), _PSEUDO_COUNT)
        for gap in (APART, JOINED):
            is_seen = pair_counts[:, gap] > 0
            left_over[:, gap] += _DISCOUNT * np.bincount(lefts, is_seen, size)
            back_off[:, gap] += np.bincount(rights, is_seen, size)
        both = pair_counts[:, APART] + pair_counts[:, JOINED]
        kept = np.bincount(lefts, both, size)
        left_over[:, APART] += np.maximum(counts - kept, 0)
        back_off[:, APART] += np.maximum(counts - np.bincount(rights, both, size), 0)
        totals = np.maximum(counts, kept) + 2 * _PSEUDO_COUNT
        return cls(
            lexicon.pairs, lexicon.pair_counts, totals, left_over, back_off / back_off.sum(axis=0)
        )


@helper
def bigram_probability(bigrams: Bigrams, left: int, right: int, gap: int) -> float:
    pair = place_in(bigrams.pairs, left * len(bigrams.totals) + right)
    either = 0.0
    if pair != ABSENT:
        either = bigrams.pair_counts[pair, APART] + bigrams.pair_counts[pair, JOINED] - _DISCOUNT
    count = 0.0
    for side in range(2):
        if gap in (side, EITHER):
            back_off = bigrams.back_off[right, side]
            if gap != EITHER:  # The words may be cut otherwise than in the corpus.
                back_off += _OTHER_CUT_SHARE * (either / bigrams.totals[left] - back_off)
            count += bigrams.left_over[left, side] * back_off
            if pair != ABSENT and bigrams.pair_counts[pair, side]:
                count += bigrams.pair_counts[pair, side] - _DISCOUNT
    probability: float = count / bigrams.totals[left]
    return probability
