"""Arithmetic on several labels at once, for kernels.

A *lanes* value is a run of numbers from one row of an array. Compiled, it is a machine vector of
`WIDTH` numbers (see `lanes_compiled`); interpreted, it is a numpy slice of the whole run. Either
way `+`, `-` and `*` work lane by lane. With as few states as most models have, this is several
times faster than what the compiler makes of a plain loop.

Compiled, `load` and `store` always touch `WIDTH` numbers, whatever `count` is. So their arrays come
from `with_slack`, rows are stored in rising order, and lanes past `count` hold anything.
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
    """The first column of each lanes value in a run of `count` numbers."""
    return (0,)


def load(array: Any, row: int, column: int, count: int) -> Vector:
    return array.obj[row, column : column + count]


def load_within(array: Any, row: int, column: int, count: int) -> Vector:
    """Slower than `load`, but for any array: it reads nothing past `count`."""
    return load(array, row, column, count)


def store(array: Any, row: int, column: int, count: int, lanes: Vector) -> None:
    array.obj[row, column : column + count] = lanes


def prefetch(array: Any, row: int, column: int, count: int) -> None:
    """A hint that these numbers will soon be loaded."""


def spread(number: float) -> Vector:
    """The same number in every lane."""
    return number


def first_lanes(lanes: Vector, count: int, filler: float) -> Vector:
    """With `filler` in the lanes past `count`, so that they don't disturb a sum or a maximum."""
    return lanes


def larger(first: Vector, second: Vector) -> Vector:
    return np.maximum(first, second)


def exp(lanes: Vector) -> Vector:
    """For numbers up to 0. Compiled, a result below 1e-307 is 0."""
    return np.exp(lanes)


def total(lanes: Vector) -> float:
    return float(lanes.sum())


def largest(lanes: Vector) -> float:
    return float(lanes.max())


def any_below(lanes: Vector, count: int, bound: float) -> bool:
    return bool(np.less(lanes, bound).any())
