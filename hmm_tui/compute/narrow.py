"""Vectors of narrow numbers, for kernels that can trade precision for more numbers at once.

A vector of singles is one row of a float32 array of `SINGLES` columns; `+` and `*` work number by
number. A vector of bytes is a run of `BYTES` from an int8 array. Compiled, both are machine
vectors (see `narrow_compiled`). Kernels call these as `narrow.load(...)`, by the module's name.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

SINGLES = 16
BYTES = 128
LOWEST_BYTE, HIGHEST_BYTE = -128, 127
_CACHE_LINE = 64

Singles = NDArray[np.float32]
Vector = Any


def aligned(rows: int) -> Singles:
    """Unfilled rows, each within one cache line."""
    memory = np.empty((rows + 1) * SINGLES, np.float32)
    first = -memory.__array_interface__["data"][0] % _CACHE_LINE // memory.itemsize
    return memory[first : first + rows * SINGLES].reshape(rows, SINGLES)


def load(array: Any, row: int) -> Vector:
    return array.obj[row].copy()


def store(array: Any, row: int, vector: Vector) -> None:
    array.obj[row] = vector


def spread(number: float) -> Vector:
    return np.full(SINGLES, number, np.float32)


def shift(vector: Vector, places: int) -> Vector:
    """Towards the end by 1, 2, 4 or 8 places, with zeros coming in."""
    return np.concatenate([np.zeros(places, np.float32), vector[:-places]])


def total(vector: Vector) -> float:
    return float(vector.sum())


def load_bytes(array: Any, row: int, column: int) -> Vector:
    return array.obj[row, column : column + BYTES]


def spread_byte(number: int) -> Vector:
    return np.full(BYTES, number, np.int16)


def add_bytes(first: Vector, second: Vector) -> Vector:
    """A sum stops at the lowest or the highest byte."""
    return np.minimum(np.maximum(first + second, LOWEST_BYTE), HIGHEST_BYTE)


def larger_bytes(first: Vector, second: Vector) -> Vector:
    return np.maximum(first, second)


def largest_byte(vector: Vector) -> int:
    return int(vector.max())
