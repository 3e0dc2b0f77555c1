"""Patterns in a column's values: runs, steps and repeats."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from hmm_tui.formats.tables.table import MISSING, Column, ColumnKind
from hmm_tui.support.arrays import Bools, Floats, Ints
from hmm_tui.support.errors import InputError

Values = TypeVar("Values", Floats, Ints)
_SHORTEST_RAMP = 8


def numbers_in(column: Column, *, whole: bool = False) -> Floats | None:
    """The numbers that aren't missing. None for text, or if a cell is faulty."""
    if column.kind is not ColumnKind.COUNTS and (whole or column.kind is not ColumnKind.NUMBERS):
        return None
    try:
        values = column.numbers()
    except InputError:  # It is raised again if the column is observed.
        return None
    return values[~np.isnan(values)] if np.isnan(values).any() else values


def run_starts(values: NDArray[Any]) -> Ints:
    """Where each run of equal values begins."""
    return np.flatnonzero(np.append(len(values) > 0, values[1:] != values[:-1]))


def count_runs(values: NDArray[Any]) -> int:
    return len(run_starts(values))


def id_codes(column: Column) -> Ints:
    """An empty cell continues the id above it."""
    codes = column.codes().codes
    return fill_down(codes, codes == MISSING)


def fill_down(values: Values, is_missing: Bools) -> Values:
    """A spreadsheet's merged cell is saved in its first row alone."""
    if not is_missing.any():
        return values
    return values[np.maximum.accumulate(np.where(is_missing, 0, np.arange(len(values))))]


def combine(*columns: NDArray[Any]) -> Ints:
    """A code from 0 for each different row of these columns."""
    codes = _rank(columns[0])
    for inner in map(_rank, columns[1:]):
        codes = _rank(codes * (inner.max() + 1) + inner)
    return codes


def _rank(values: NDArray[Any]) -> Ints:
    """Small whole numbers are counted, which is far quicker than sorting them."""
    if values.dtype.kind == "i" and values.min() >= 0 and values.max() < 4 * len(values):
        ranks: Ints = (np.cumsum(np.bincount(values) > 0) - 1)[values]
        return ranks
    return np.unique(values, return_inverse=True)[1]


def count_distinct(*columns: NDArray[Any]) -> int:
    if (np.diff(columns[0]) > 0).all():
        return len(columns[0])
    return count_runs(np.sort(columns[0] if len(columns) == 1 else combine(*columns)))


def is_even(steps: Floats, share: float = 0.75, tolerance: float = 0.05) -> bool:
    """By default, months and working days are even enough."""
    usual = np.median(steps[:10_000]) if len(steps) else 0
    return bool(usual and np.mean(np.abs(steps - usual) <= tolerance * abs(usual)) >= share)


def runs_one_way(steps: Floats, *, rising: bool = False) -> bool:
    """Whether it only rises or only falls, apart from starting again now and then."""
    onward, back = steps[steps > 0], steps[steps < 0]
    if len(back) > len(onward) and not rising:
        onward, back = back, onward
    if len(onward) < max(2 * len(back), 1):
        return False
    return len(onward) >= 8 * len(back) or is_even(onward, 0.95)


def steps_within(values: Floats, keys: list[Ints]) -> Floats:
    """From each row to the next one that has the same keys."""
    if not keys:
        return np.diff(values)
    codes = combine(*keys)
    rows = np.argsort(codes, kind="stable")
    steps: Floats = np.diff(values[rows])[np.diff(codes[rows]) == 0]
    return steps


def is_ramp(values: Floats, *, rising: bool = False) -> bool:
    """Even steps, as a counter takes. Rounding may vary them, as from 0.033 to 0.034."""
    steps = np.diff(values[:10_000])
    if len(values) < _SHORTEST_RAMP or np.mean(steps == 0) > 0.1:
        return False
    starts_again = steps.min() < 0 < steps.max()  # A counter does so from a whole number.
    if not runs_one_way(steps, rising=rising) or (starts_again and values.min() % 1):
        return False
    onward = steps[np.sign(steps) == np.sign(np.median(steps))]
    is_rounded = len(np.unique(onward.round(9))) == 2
    return 2 * len(onward) > len(steps) and is_even(onward, 0.95, 0.04 if is_rounded else 1e-4)
