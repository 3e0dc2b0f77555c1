"""States that emit counts, independently in each channel."""

import math
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from hmm_tui.hmm.emissions.base import (
    UNUSED,
    Estimation,
    Priors,
    Scores,
    Statistics,
    stack_tables,
)
from hmm_tui.hmm.emissions.description import ParameterTable
from hmm_tui.hmm.emissions.numeric import (
    NumericEmission,
    checked_numbers,
    frames_by_state,
    refuse_first,
)
from hmm_tui.hmm.emissions.options import Options
from hmm_tui.hmm.parameters import read_by_channel
from hmm_tui.hmm.sequences import Frames, Sequences
from hmm_tui.support.arrays import Bools, Floats, Ints
from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import MAX_COUNT
from hmm_tui.support.record import Record

_LOG_FACTORIALS = np.array([math.lgamma(count + 1) for count in range(256)])
_BLOCK = 8192


class Poisson(NumericEmission):
    """`rates` is (states, channels), or (states,) for one channel."""

    kind = "poisson"
    title = "Poisson"
    full_name = "Poisson emissions"
    suits = "counts"
    reads = "counts"

    def __init__(self, rates: ArrayLike) -> None:
        self._read(Record({"rates": rates}))

    def _read(self, record: Record) -> None:
        self._rates = read_by_channel(record, "rates", (None, None), least=0)

    def tables(self) -> dict[str, Floats]:
        return {"rates": self._rates}

    @property
    def rates(self) -> Floats:
        return self._rates

    @property
    def centres(self) -> Floats:
        return self._rates

    @property
    def spreads(self) -> Floats:
        return np.sqrt(self._rates)

    @property
    def parameter_count(self) -> int:
        return self._rates.size

    def checked(self, x: ArrayLike) -> Frames:
        return checked_counts(x, self.channels)

    def scores(self, data: Sequences) -> Scores:
        table = self._score_table(len(data.frames))
        silent = self._rates == 0
        ones = np.ones_like(self._rates)
        # One product gives Σ (count × log rate - rate - log count!) over the channels present.
        factors = np.hstack([np.log(self._rates + silent), -self._rates, -ones]).T
        for first in range(0, len(data.frames), _BLOCK):
            counts, present = _without_gaps(data.frames[first : first + _BLOCK])
            block = table[first : first + _BLOCK]
            np.matmul(np.hstack([counts, present, _log_factorial(counts)]), factors, out=block)
            if silent.any():
                block[counts @ silent.T > 0] = -np.inf
        return Scores(table)

    def sample(self, states: Ints, random: np.random.Generator) -> Frames:
        if self._rates.max() > MAX_COUNT:
            raise InputError(f"Counts can't be drawn at a rate above {MAX_COUNT:.0e}.")
        return random.poisson(self._rates[states])

    def quantiles(self, data: Sequences) -> Floats:
        from scipy.special import pdtr

        counts = data.frames[:, None]
        below = np.where(counts > 0, pdtr(counts - 1, self._rates), 0)
        middles: Floats = (below + pdtr(counts, self._rates)) / 2
        return middles

    def statistics(self, data: Sequences, posteriors: Floats) -> Statistics:
        counts, present = _without_gaps(data.frames)
        return posteriors.T @ present, posteriors.T @ counts

    def reestimate(self, statistics: Statistics, priors: Priors) -> Self:
        exposures, totals = statistics
        # A state that only ever saw 0 must not rule out 1. One with no frames keeps its rate.
        totals = np.maximum(totals, priors.pseudo_count * np.minimum(exposures, 1))
        return type(self)(
            np.divide(totals, exposures, out=self._rates.copy(), where=exposures > UNUSED)
        )

    @classmethod
    def check_training_frames(cls, x: ArrayLike, options: Options) -> Frames:
        return checked_counts(x)

    @classmethod
    def estimate(cls, data: Sequences, states: int, how: Estimation) -> Self:
        overall = cls(np.ones((1, data.channels))).fit_one_state(data.frames, how.priors)
        parts = (overall.fit_one_state(own, how.priors) for own in frames_by_state(data, states))
        return cls(**stack_tables(parts))

    def describe(self, names: tuple[str, ...]) -> list[ParameterTable]:
        return [table._replace(legend="rate ± sd") for table in super().describe(names)]

    def _curve(self, state: int, channel: int, axis: Floats) -> Floats:
        counts = axis.round()
        logs = counts * math.log(max(self._rates[state, channel], 1e-300)) - _log_factorial(counts)
        curve: Floats = np.exp(logs - logs.max())
        return curve


def checked_counts(x: ArrayLike, channels: int | None = None) -> Floats:
    frames = checked_numbers(x, channels)
    refuse_first(frames, not_counts(frames), "Poisson counts are whole numbers from 0 up")
    return frames


def not_counts(frames: Floats) -> Bools:
    return (frames < 0) | (frames > MAX_COUNT) | (np.floor(frames) < frames)


def _without_gaps(frames: Floats) -> tuple[Floats, Floats]:
    """The counts with 0 for a gap, and 1 where there is none."""
    return np.fmax(frames, 0.0), (frames >= 0).astype(np.float64)


def _log_factorial(counts: Floats) -> Floats:
    logs = _LOG_FACTORIALS.take(counts.astype(np.int64), mode="clip")
    large = counts >= len(_LOG_FACTORIALS)
    if large.any():  # Stirling's series, whose next term is below 1e-15 here.
        n = counts[large]
        tail = 0.5 * math.log(math.tau) + 1 / (12 * n) - 1 / (360 * n * n * n)
        logs[large] = (n + 0.5) * np.log(n) - n + tail
    return logs
