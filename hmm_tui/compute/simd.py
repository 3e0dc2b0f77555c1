"""Arithmetic on several numbers at once, for kernels.

A vector is a run of numbers from one row of an array. Compiled, it is a machine vector of `WIDTH`
numbers (see `simd_compiled`); interpreted, it is a numpy slice of the whole run. Either way `+`,
`-` and `*` work number by number. With as few states as most models have, this is faster than what
the compiler makes of a plain loop, whose vector code only starts at longer rows.

Compiled, `load` and `store` always touch `WIDTH` numbers, whatever `count` is. So their arrays come
from `with_slack`, rows are stored in rising order, and the numbers past `count` are arbitrary.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np

from hmm_tui.support.arrays import Floats

WIDTH = 8

Vector = Any


def with_slack(rows: int, columns: int) -> Floats:
    """An unfilled array that may be read and written up to `WIDTH` numbers past its end."""
    memory = np.empty(rows * columns + WIDTH)
    memory[-WIDTH:] = 0.0
    return memory[:-WIDTH].reshape(rows, columns)


def padded(rows: int, columns: int) -> Floats:
    """Zeros, in rows so wide that a store never spills into the next."""
    return np.zeros((rows, -(-columns // WIDTH) * WIDTH))


def chunks(count: int) -> Iterable[int]:
    """The first column of each vector in a run of `count` numbers."""
    return (0,)


def load(array: Any, row: int, column: int, count: int) -> Vector:
    return array.obj[row, column : column + count]


def load_within(array: Any, row: int, column: int, count: int) -> Vector:
    """Slower than `load`, but for any array: it reads nothing past `count`."""
    return load(array, row, column, count)


def store(array: Any, row: int, column: int, count: int, vector: Vector) -> None:
    array.obj[row, column : column + count] = vector


def prefetch(array: Any, row: int, column: int, count: int) -> None:
    """A hint that these numbers will soon be loaded."""


def prefetch_one(array: Any, index: int) -> None:
    """The same for one number of a flat array."""


def spread(number: float) -> Vector:
    """A vector of one number, repeated."""
    return number


def keep_first(vector: Vector, count: int, filler: float) -> Vector:
    """With `filler` past `count`, so that those numbers don't disturb a sum or a maximum."""
    return vector


def larger(first: Vector, second: Vector) -> Vector:
    return np.maximum(first, second)


def exp(vector: Vector) -> Vector:
    """For numbers up to 0. Compiled, a result below 1e-307 is 0."""
    return np.exp(vector)


def total(vector: Vector) -> float:
    return float(vector.sum())


def largest(vector: Vector) -> float:
    return float(vector.max())


def any_below(vector: Vector, count: int, bound: float) -> bool:
    return bool(np.less(vector, bound).any())
