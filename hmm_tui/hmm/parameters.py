"""Checked, read-only tables of parameters, whether they come from a file or from Python."""

from typing import Any, Self

import numpy as np

from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.support.limits import MAX_PARAMETER
from hmm_tui.support.quoting import quoted
from hmm_tui.support.record import Record, Shape

SUM_TOLERANCE = 1e-5  # lets float32 and six decimals through
_ROUNDED_BY_HAND = 0.05  # how far a sum may be off after rounding to two decimals


class Parameters:
    """Its constructor and `from_record` both go through `_read`, and so through the same checks."""

    is_partial = False  # Its distributions may sum to less than 1.

    def _read(self, record: Record) -> None:
        raise NotImplementedError

    def to_record(self) -> dict[str, Any]:
        raise NotImplementedError

    @classmethod
    def from_record(cls, record: Record) -> Self:
        made = cls.__new__(cls)
        made._read(record)
        made.is_partial = record.partial
        return made

    def __reduce__(self) -> tuple[Any, ...]:
        # A plain deep copy would have arrays that can be written to.
        return self.from_record, (Record(self.to_record(), partial=self.is_partial),)


def copy_read_only(array: Floats) -> Floats:
    """A copy that can't be made writable, since tables derived from it would go stale."""
    return np.frombuffer(array.tobytes()).reshape(array.shape)


def read_table(record: Record, name: str, shape: Shape, *, least: float = -MAX_PARAMETER) -> Floats:
    table = record.floats(name, shape, least=least)
    if table.size == 0:
        raise record.refuse(name, "is empty")
    if table.max() > MAX_PARAMETER:
        raise record.refuse(name, f"holds a number above {MAX_PARAMETER:g}")
    return copy_read_only(table)


def read_by_channel(
    record: Record, name: str, shape: Shape, *, least: float = -MAX_PARAMETER
) -> Floats:
    """The last axis is the channels'. With one channel it may be left out: `means = [0, 5]`."""
    if shape[-1] in (None, 1) and record.depth(name) == len(shape) - 1:
        return read_table(record, name, shape[:-1], least=least)[..., None]
    return read_table(record, name, shape, least=least)


def read_probabilities(
    record: Record, name: str, shape: Shape, *, rest: Floats | None = None
) -> Floats:
    """One distribution, or one in each row. With `rest`, each row's entry in it counts too."""
    table = read_table(record, name, shape, least=0)
    sums = np.atleast_1d(table.sum(axis=-1))
    check_sums(
        record,
        name,
        sums if rest is None else sums + rest,
        has_end=rest is not None,
        has_rows=table.ndim > 1,
    )
    return table


def check_sums(
    record: Record, name: str, sums: Floats, *, has_end: bool = False, has_rows: bool = True
) -> None:
    """Each must be 1; or at most 1, in a partial model."""
    errors = sums - 1 if record.partial else np.abs(sums - 1)
    row = int(errors.argmax())
    if errors[row] <= SUM_TOLERANCE:
        return
    problem = "sums to {total:.6g}, not to 1"
    if has_end:
        problem = "sums to {total:.6g} in row {row}, with its 'end', not to 1"
    elif has_rows:
        problem = "sums to {total:.6g} in row {row}, not to 1"
    ways_out = []
    if abs(sums[row] - 1) <= _ROUNDED_BY_HAND:
        ways_out.append('If the numbers were rounded, write fractions in quotes, such as "8/9".')
    if sums[row] < 1 and name == "transitions" and not has_end:
        ways_out.append("If the rest is the probability of stopping, give that as 'end'.")
    if sums[row] < 1:
        ways_out.append("If only some states or symbols are shown, set partial = true in the file.")
    if name == "transitions" and not has_end and (near := record.misspelling_of("end")):
        ways_out.insert(0, f"Is {quoted(near)} a misspelling of 'end'?")
    raise record.refuse(name, problem.format(total=sums[row], row=row + 1), *ways_out)


def reestimate_rows(before: Floats, counts: Floats, pseudo_count: float) -> Floats:
    """Counts as distributions. What was 0 stays 0, and a row that was never used stays as it is."""
    counts = (counts + pseudo_count) * (before > 0)
    totals = counts.sum(axis=-1, keepdims=True)
    shares: Floats = np.divide(counts, totals, out=before.copy(), where=totals > 1e-300)
    return shares


def draw_outcomes(probabilities: Floats, rows: Ints, random: np.random.Generator) -> Ints:
    """An outcome from each of the given rows of a table of distributions."""
    outcomes = np.empty(len(rows), dtype=np.int64)
    for row, distribution in enumerate(probabilities):
        places = np.flatnonzero(rows == row)
        outcomes[places] = random.choice(
            len(distribution), len(places), p=distribution / distribution.sum()
        )
    return outcomes
