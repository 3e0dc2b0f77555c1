"""Weights for particular syllables around a gap, and the n-grams of a word list.

In `before left | right after`, an n-gram is a run of one to three of the four syllables. Both
tables hold n-grams as hashes of their syllables' ids, so the hash is part of the file format.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from hmm_tui.compute.jit import helper
from hmm_tui.compute.lookup import Index
from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.support.record import Record, as_rises

HASHES = 2**40
_MULTIPLIER = 0x9E3779B97F
_WEIGHT_STEP = 1 / 32  # Weights are saved as whole numbers of these.
_MOST_STEPS = 2**15

# Each n-gram's first syllable and its length, where `before` is 0 and `after` is 3.
FIRSTS = (1, 0, 1, 2, 3, 0, 2, 0, 1)
LENGTHS = (2, 1, 1, 1, 1, 2, 2, 3, 3)
NGRAMS = len(FIRSTS)
OWN_PAIR = 0  # the n-gram `left right`
# The others count only at a gap whose log odds are within this, which spares most look-ups.
SETTLED_ODDS = 5.0

# What the word list says of a gap, as bits.
IS_LISTED_PAIR, IS_IN_LISTED_TRIPLE = 1, 2


@helper
def extend_hash(hashed: int, code: int) -> int:
    hashed = (hashed + code + 1) * _MULTIPLIER & (HASHES - 1)
    return hashed ^ hashed >> 20


def hash_listed_words(words: Iterable[Sequence[int]]) -> Index:
    """Words of two syllables, and each three syllables in a row of the longer ones."""
    hashes = set()
    for ids in words:
        for first in range(max(len(ids) - 2, 1) if len(ids) > 1 else 0):
            hashed = 0
            for syllable in ids[first : first + 3]:
                hashed = extend_hash(hashed, syllable)
            hashes.add(hashed)
    return Index.of(np.array(sorted(hashes), dtype=np.int64), HASHES)


class NgramWeights(NamedTuple):
    """What each n-gram adds to the log odds of a join."""

    ngrams: Index
    weights: Floats

    @classmethod
    def of(cls, hashes: Ints, weights: Floats) -> Self:
        """Sums the weights of a hash that comes twice, and leaves out those that round to 0."""
        hashes, which = np.unique(hashes, return_inverse=True)
        steps = (np.bincount(which, weights, len(hashes)) / _WEIGHT_STEP).round()
        steps = steps.clip(-_MOST_STEPS, _MOST_STEPS - 1)
        return cls(Index.of(hashes[steps != 0], HASHES), steps[steps != 0] * _WEIGHT_STEP)

    @classmethod
    def from_record(cls, record: Record) -> Self:
        hashes = record.rising("hashes", below=HASHES)
        steps = record.ints("weights", hashes.shape, below=2 * _MOST_STEPS) - _MOST_STEPS
        return cls(Index.of(hashes, HASHES), steps.astype(np.float64) * _WEIGHT_STEP)

    def to_record(self) -> dict[str, Any]:
        steps = (self.weights / _WEIGHT_STEP).astype(np.int64) + _MOST_STEPS
        return {"hashes": as_rises(self.ngrams.numbers), "weights": steps}

    def add(self, other: Self) -> Self:
        hashes = np.append(self.ngrams.numbers, other.ngrams.numbers)
        return self.of(hashes, np.append(self.weights, other.weights))


NO_NGRAMS = NgramWeights.of(np.zeros(0, np.int64), np.zeros(0))
NO_LISTED_WORDS = hash_listed_words([])
