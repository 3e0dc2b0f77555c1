"""States that emit one of a fixed set of symbols."""

from functools import partial
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from hmm_tui.compute.jit import Kernel
from hmm_tui.hmm.emissions.base import (
    GAP,
    Emission,
    Estimation,
    Outlook,
    Priors,
    Scores,
    Statistics,
)
from hmm_tui.hmm.emissions.description import ParameterTable, StatePlot
from hmm_tui.hmm.emissions.options import Option, Options
from hmm_tui.hmm.parameters import draw_outcomes, read_probabilities, reestimate_rows
from hmm_tui.hmm.sequences import Frames, Sequences, as_array, require_whole
from hmm_tui.support.arrays import Floats, Ints, log_of
from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import MAX_SYMBOLS, require_memory
from hmm_tui.support.record import Record


class Categorical(Emission):
    """`probabilities` is (states, symbols). Frames are symbols counted from 0, or `GAP`."""

    kind = title = "categorical"
    full_name = "categorical emissions"
    suits = "symbols"
    reads = "symbols"
    options = (Option("symbols", partial(require_whole, least=1, most=MAX_SYMBOLS)),)

    def __init__(self, probabilities: ArrayLike) -> None:
        self._read(Record({"probabilities": probabilities}))

    def _read(self, record: Record) -> None:
        self._probabilities = read_probabilities(record, "probabilities", (None, None))
        self._logs = np.zeros((self.symbols + 1, self.states))  # The last row is a gap's.
        self._logs[:-1] = log_of(self._probabilities).T

    def tables(self) -> dict[str, Floats]:
        return {"probabilities": self._probabilities}

    @property
    def probabilities(self) -> Floats:
        return self._probabilities

    @property
    def states(self) -> int:
        return len(self._probabilities)

    @property
    def symbols(self) -> int:
        return int(self._probabilities.shape[1])

    @property
    def channels(self) -> int:
        return 1

    @property
    def parameter_count(self) -> int:
        return int(np.count_nonzero(self._probabilities)) - self.states

    def checked(self, x: ArrayLike) -> Frames:
        return checked_symbols(x, self.symbols)

    def scores(self, data: Sequences) -> Scores:
        rows = self._rows(data.frames)
        return Scores(self._logs[rows]) if len(rows) < self.symbols else Scores(self._logs, rows)

    def sample(self, states: Ints, random: np.random.Generator) -> Frames:
        return draw_outcomes(self._probabilities, states, random)

    def statistics(self, data: Sequences, posteriors: Floats) -> Statistics:
        counts = np.zeros_like(self._logs)
        _add_rows.sized(posteriors.size)(self._rows(data.frames), posteriors, counts)
        return (counts[:-1].T,)

    def reestimate(self, statistics: Statistics, priors: Priors) -> Self:
        return type(self)(reestimate_rows(self._probabilities, statistics[0], priors.pseudo_count))

    def forecast(self, outlook: Outlook) -> Floats:
        return outlook.ahead @ self._probabilities

    @classmethod
    def check_training_frames(cls, x: ArrayLike, options: Options) -> Frames:
        return checked_symbols(x, options["symbols"] or MAX_SYMBOLS)

    @classmethod
    def complete_options(cls, data: Sequences, states: int, options: Options) -> Options:
        symbols = options["symbols"] or int(data.frames.max()) + 1
        require_memory(states * symbols * 80, "{:,} states × {:,} symbols", states, symbols)
        return {"symbols": symbols}

    @classmethod
    def estimate(cls, data: Sequences, states: int, how: Estimation) -> Self:
        assert data.labels is not None
        symbols = how.options["symbols"]
        known = (data.labels >= 0) & (data.frames != GAP)
        cells = data.labels[known] * symbols + data.frames[known]
        counts = np.bincount(cells, minlength=states * symbols).reshape(states, symbols)
        uniform = np.full((states, symbols), 1 / symbols)
        return cls(reestimate_rows(uniform, counts.astype(np.float64), how.priors.pseudo_count))

    def sort_keys(self) -> Floats:
        mean_symbols = self._probabilities @ np.arange(self.symbols)
        return np.column_stack([mean_symbols, -self._probabilities[:, :64]])

    def describe(self, names: tuple[str, ...]) -> list[ParameterTable]:
        states = np.arange(self.states)
        return [ParameterTable("Emissions", "probabilities", names, self._probabilities, states)]

    def plot(self, state: int, names: tuple[str, ...], points: int) -> StatePlot:
        return StatePlot(names, self._probabilities[state])

    def editable_tables(self) -> dict[str, Floats]:
        return self.tables()

    def _rows(self, frames: Frames) -> Ints:
        """Always a new array, so that a lattice's indices are out of the caller's reach."""
        # Unsigned, GAP is above every symbol.
        rows: Ints = np.minimum(frames.view(np.uint64), np.uint64(self.symbols)).view(np.int64)
        return rows


def checked_symbols(x: ArrayLike, symbols: int) -> Ints:
    array = as_array(x)
    if array.size and array.dtype.kind not in "iub":
        raise InputError(
            f"'x' must hold symbols as integers from 0 to {symbols - 1}, not as {array.dtype}. "
            "A missing symbol is GAP."
        )
    if array.shape[1:] not in ((), (1,)):
        raise InputError(f"'x' must have one symbol a step, but its shape is {array.shape}.")
    frames = np.ascontiguousarray(array, dtype=np.int64).reshape(-1)
    if frames.view(np.uint64).max(initial=0) >= symbols:
        given = array.reshape(-1)
        unknown = np.flatnonzero((given >= symbols) | ((given < 0) & (frames != GAP)))
        if len(unknown):
            raise InputError(
                f"'x' has the symbol {given[unknown[0]]} at position {unknown[0] + 1}, "
                f"and the model knows only 0 to {symbols - 1}."
            )
    return frames


@Kernel
def _add_rows(rows: Ints, weights: Floats, totals: Floats) -> None:
    for step in range(rows.shape[0]):
        row = rows[step] if rows[step] > 0 else 0
        for state in range(totals.shape[1]):
            totals[row, state] += weights[step, state]
