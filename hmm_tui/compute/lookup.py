"""Finding a number among many, from inside a kernel."""

from typing import NamedTuple, Self

import numpy as np

from hmm_tui.compute.jit import helper, natural
from hmm_tui.compute.simd import prefetch_one
from hmm_tui.support.arrays import Ints, offsets_of

ABSENT = -1


class Index(NamedTuple):
    """Sorted numbers, in buckets by their top bits, so that a binary search is short."""

    numbers: Ints
    buckets: Ints  # offsets into `numbers`
    shift: int

    @classmethod
    def of(cls, numbers: Ints, below: int) -> Self:
        """All of `numbers`, and any number that is looked up, must be less than `below`."""
        shift = max(below.bit_length() - len(numbers).bit_length(), 0)
        sizes = np.bincount(numbers >> shift, minlength=(below >> shift) + 1)
        return cls(numbers, offsets_of(sizes), shift)


@helper
def prefetch_place(index: Index, number: int) -> int:
    """Call it for several numbers before `place_in`, so that the waits for memory overlap.

    Gives a position near the number's.
    """
    bucket = natural(number >> index.shift)
    middle: int = natural((index.buckets[bucket] + index.buckets[bucket + 1]) >> 1)
    prefetch_one(index.numbers, middle)
    return middle


@helper
def place_in(index: Index, number: int) -> int:
    """The number's position in `index.numbers`, or ABSENT."""
    bucket = natural(number >> index.shift)
    low, high = index.buckets[bucket], index.buckets[bucket + 1]
    while low < high:
        middle: int = natural((low + high) >> 1)
        if index.numbers[middle] == number:
            return middle
        if index.numbers[middle] < number:
            low = middle + 1
        else:
            high = middle
    return ABSENT
