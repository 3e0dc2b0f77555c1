"""Picks out the sentences whose spelling is in doubt, so that only those are respelt.

A token's doubt is a log-likelihood ratio: that its writer leaves out some diacritics, against
that the writer leaves out none. A sentence's doubt is the sum of its tokens'.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from hmm_tui.compute.jit import Kernel
from hmm_tui.support.arrays import Bools, Floats, Ints

STRIPPED_SHARE = 0.3  # of the syllables, for the first writer
ACCENTED = math.log(1 - STRIPPED_SHARE)  # the doubt of a token that has diacritics
CERTAIN = 1e4  # of a short form, which may come in any sentence
_THRESHOLD = 3.0  # the log odds against the first writer, before the sentence is read


class Proposals(NamedTuple):
    """For each of some words, those that it may stand for, the likeliest first."""

    spellings: list[str]
    offsets: Ints  # (words + 1,): into the other two
    log_weights: Floats


def find_doubtful(doubts: Floats, offsets: Ints, find_capitals: Callable[[], Bools]) -> Ints:
    """The sentences' indices, given each token's doubt, and which tokens are all in capitals."""
    found = np.empty(len(offsets), np.int64)
    count = _find.sized(len(doubts))(doubts, offsets, found)
    if count:  # In capitals, a short form is more often an acronym.
        doubts = np.where(find_capitals() & (doubts > CERTAIN / 2), 0.0, doubts)
        count = _find.sized(len(doubts))(doubts, offsets, found)
    return found[:count]


@Kernel
def _find(doubts: Floats, offsets: Ints, found: Ints) -> int:
    count = 0
    for sentence in range(len(offsets) - 1):
        doubt = 0.0
        for at in range(offsets[sentence], offsets[sentence + 1]):
            doubt += doubts[at]
        if doubt > _THRESHOLD:
            found[count] = sentence
            count += 1
    return count
