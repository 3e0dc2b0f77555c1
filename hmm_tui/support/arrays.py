"""The array types that the kernels are compiled for, and ragged batches of them."""

from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
RowIndices = NDArray[np.int32]  # for tables as large as a lexicon
Bools = NDArray[np.bool_]
Item = TypeVar("Item")


def offsets_of(lengths: Iterable[int]) -> Ints:
    """Where each sequence starts in a flat array, then where the last one ends."""
    if isinstance(lengths, np.ndarray):
        offsets = np.zeros(len(lengths) + 1, dtype=np.int64)
        np.cumsum(lengths.astype(np.int64, copy=False), out=offsets[1:])
        return offsets
    return np.array([0, *accumulate(lengths)], dtype=np.int64)


def in_batches(
    items: Iterable[Item], size_of: Callable[[Item], int], room: int
) -> Iterator[list[Item]]:
    """Each batch ends with the item that fills its room. None is empty."""
    batch, size = [], 0
    for item in items:
        batch.append(item)
        size += size_of(item)
        if size >= room:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def log_of(probabilities: Floats) -> Floats:
    """Natural logs, with no warning for the zeros that models may hold."""
    with np.errstate(divide="ignore"):
        return np.log(probabilities)
