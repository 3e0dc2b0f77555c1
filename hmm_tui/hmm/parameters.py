"""Checked, read-only tables of parameters, whether they come from a file or from Python."""

from typing import Any, Self

import numpy as np

from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.support.record import Record, Shape

SUM_TOLERANCE = 1e-5  # lets float32 and six decimals through
LARGEST = 1e100  # so that no square, nor any sum of them, overflows


class Parameters:
    """Its constructor and `from_record` both go through `_read`, and so through the same checks."""

    def _read(self, record: Record) -> None:
        raise NotImplementedError

    def to_record(self) -> dict[str, Any]:
        raise NotImplementedError

    @classmethod
    def from_record(cls, record: Record) -> Self:
        made = cls.__new__(cls)
        made._read(record)
        return made

    def __reduce__(self) -> tuple[Any, ...]:
        # A plain deep copy would have arrays that can be written to.
        return self.from_record, (Record(self.to_record()),)


def sealed(array: Floats) -> Floats:
    """A copy that can't be made writable, since tables derived from it would go stale."""
    return np.frombuffer(array.tobytes()).reshape(array.shape)


def read_table(record: Record, name: str, shape: Shape, *, least: float = -LARGEST) -> Floats:
    table = record.floats(name, shape, least=least)
    if table.size == 0:
        raise record.refuse(name, "is empty")
    if table.max() > LARGEST:
        raise record.refuse(name, f"holds a number above {LARGEST:g}")
    return sealed(table)


def read_by_channel(record: Record, name: str, shape: Shape, *, least: float = -LARGEST) -> Floats:
    """The last axis is the channels'. With one channel it may be left out: `means = [0, 5]`."""
    entry, depth = record.entries.get(name), 0
    while isinstance(entry, list | tuple) and entry:
        entry, depth = entry[0], depth + 1
    if shape[-1] in (None, 1) and depth + np.ndim(np.asarray(entry)) == len(shape) - 1:
        return read_table(record, name, shape[:-1], least=least)[..., None]
    return read_table(record, name, shape, least=least)


def read_probabilities(record: Record, name: str, shape: Shape) -> Floats:
    """One distribution, or one in each row."""
    table = read_table(record, name, shape, least=0)
    sums = np.atleast_1d(table.sum(axis=-1))
    worst = int(np.abs(sums - 1).argmax())
    if abs(sums[worst] - 1) > SUM_TOLERANCE:
        where = f" in row {worst + 1}" if table.ndim > 1 else ""
        raise record.refuse(name, f"sums to {sums[worst]:.6g}{where}, not to 1")
    return table


def reestimated(before: Floats, counts: Floats, pseudo_count: float) -> Floats:
    """Counts as distributions. What was 0 stays 0, and a row that was never used stays as it is."""
    counts = (counts + pseudo_count) * (before > 0)
    totals = counts.sum(axis=-1, keepdims=True)
    shares: Floats = np.divide(counts, totals, out=before.copy(), where=totals > 1e-300)
    return shares


def drawn(probabilities: Floats, rows: Ints, random: np.random.Generator) -> Ints:
    """An outcome from each of the given rows of a table of distributions."""
    outcomes = np.empty(len(rows), dtype=np.int64)
    for row, chances in enumerate(probabilities):
        places = np.flatnonzero(rows == row)
        outcomes[places] = random.choice(len(chances), len(places), p=chances / chances.sum())
    return outcomes
