"""What the families whose frames are rows of numbers have in common."""

import math
from abc import abstractmethod
from collections.abc import Iterator
from typing import ClassVar, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from hmm_tui.hmm.emissions.base import Emission, Outlook, Priors
from hmm_tui.hmm.emissions.description import Curve, FrameEvidence, ParameterTable, StatePlot
from hmm_tui.hmm.emissions.options import Options
from hmm_tui.hmm.sequences import Frames, Sequences, as_array, steps_by_state
from hmm_tui.support.arrays import Bools, Floats
from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import MAX_OBSERVATION, require_memory

_SPREADS_PLOTTED = 2.5


class NumericEmission(Emission):
    """Frames are (steps, channels), or (steps,) for one channel. NaN is a gap."""

    reads: ClassVar[Literal["symbols", "counts", "numbers"]] = "numbers"

    @property
    @abstractmethod
    def centres(self) -> Floats:
        """(states, channels): the mean of each channel."""

    @property
    @abstractmethod
    def spreads(self) -> Floats:
        """(states, channels): the standard deviation of each channel."""

    @property
    def states(self) -> int:
        return len(self.centres)

    @property
    def channels(self) -> int:
        return int(self.centres.shape[1])

    def checked(self, x: ArrayLike) -> Frames:
        return checked_numbers(x, self.channels)

    @classmethod
    def check_training_frames(cls, x: ArrayLike, options: Options) -> Frames:
        return checked_numbers(x)

    def forecast(self, outlook: Outlook) -> Floats:
        return outlook.ahead @ self.centres

    def forecast_spreads(self, outlook: Outlook) -> Floats:
        """Within the states, and between them."""
        centres = self.centres - self.centres.mean(axis=0)  # A large offset would cost precision.
        squares = outlook.ahead @ (self.spreads**2 + centres**2)
        spreads: Floats = np.sqrt((squares - (outlook.ahead @ centres) ** 2).clip(0))
        return spreads

    def quantiles(self, data: Sequences) -> Floats:
        """(steps, states, channels): P(a lower value), with half of P(this one). NaN at a gap."""
        return normal_quantiles((data.frames[:, None] - self.centres) / self.spreads)

    def sort_keys(self) -> Floats:
        """The means, and then the spreads, in units of each channel's narrowest state."""
        keys = np.hstack([self.centres - self.centres.min(axis=0), self.spreads])
        scaled: Floats = keys / np.tile(self.spreads.min(axis=0), 2)
        return scaled

    def describe(self, names: tuple[str, ...]) -> list[ParameterTable]:
        table = ParameterTable("Emissions", "numbers", names, self.centres, np.arange(self.states))
        return [table._replace(legend="mean ± sd", spreads=self.spreads)]

    def plot(self, state: int, names: tuple[str, ...], points: int) -> StatePlot:
        centres, spreads = self.centres, self.spreads
        lows = (centres - _SPREADS_PLOTTED * spreads).min(axis=0)
        highs = (centres + _SPREADS_PLOTTED * spreads).max(axis=0)
        curves = []
        for channel, name in enumerate(names):
            low = max(lows[channel], 0) if self.reads == "counts" else lows[channel]
            axis = np.linspace(low, highs[channel], max(points, 2))
            heights = self._curve(state, channel, axis)
            mean, spread = centres[state, channel], spreads[state, channel]
            curves.append(Curve(name, mean, spread, heights / heights.max()))
        return StatePlot(curves=tuple(curves))

    def _curve(self, state: int, channel: int, axis: Floats) -> Floats:
        """In proportion to the state's density in this channel."""
        cell = slice(state, state + 1), channel
        return normal_curves(axis, self.centres[cell], self.spreads[cell])[:, 0]

    def explain_frame(self, frames: Frames, state: int) -> FrameEvidence:
        return self._compare(frames[-1], state, self.centres[state], self.spreads[state])

    def _compare(self, frame: Floats, state: int, means: Floats, spreads: Floats) -> FrameEvidence:
        deviations = frame - means
        with np.errstate(divide="ignore"):
            np.divide(deviations, spreads, out=deviations, where=deviations != 0)
        # The frame is scored with one channel, then two, and so on. Each gain is a channel's score.
        revealed = np.where(np.tri(self.channels, dtype=bool), frame, np.nan)
        running = np.append(0.0, self.scores(Sequences.single(revealed)).table[:, state])
        log_scores = np.zeros(self.channels)
        is_scored = ~np.isnan(frame) & (running[:-1] > -np.inf)
        np.subtract(running[1:], running[:-1], out=log_scores, where=is_scored)
        return FrameEvidence(means, spreads, deviations, log_scores)

    def fit_one_state(self, frames: Frames, priors: Priors, iterations: int = 1) -> Self:
        """EM for an emission of one state, which takes all of these frames."""
        emission, data, posteriors = self, Sequences.single(frames), np.ones((len(frames), 1))
        for _ in range(iterations if len(frames) else 0):
            emission = emission.reestimate(emission.statistics(data, posteriors), priors)
        return emission

    def _score_table(self, steps: int) -> Floats:
        require_memory(steps * self.states * 8, "{:,} steps × {:,} states", steps, self.states)
        return np.empty((steps, self.states))


def frames_by_state(data: Sequences, states: int) -> Iterator[Floats]:
    assert data.labels is not None
    return (data.frames[steps] for steps in steps_by_state(data.labels, states))


def normal_quantiles(scores: Floats) -> Floats:
    # Importing scipy's would take longer than a whole decoding.
    tails = np.frompyfunc(math.erfc, 1, 1)(-scores / math.sqrt(2))
    return np.asarray(tails, dtype=np.float64) / 2


def normal_curves(axis: Floats, means: Floats, spreads: Floats) -> Floats:
    """(points, normals), in proportion to the densities."""
    # A narrow peak is widened, or it could fall between two points.
    spreads = np.maximum(spreads, (axis[1] - axis[0]) / 2)
    curves: Floats = np.exp(-(((axis[:, None] - means) / spreads) ** 2) / 2) / spreads
    return curves


def checked_numbers(x: ArrayLike, channels: int | None = None) -> Floats:
    array = as_array(x)
    if len(array) == 0:
        return np.empty((0, channels or 1))
    if array.dtype.kind not in "fiub":
        raise InputError(f"'x' must hold numbers, with NaN for a gap, not {array.dtype}.")
    frames = np.ascontiguousarray(array[:, None] if array.ndim == 1 else array, dtype=np.float64)
    if frames.ndim != 2 or frames.size == 0 or channels not in (None, frames.shape[1]):
        raise InputError(f"'x' has shape {array.shape}, not (steps, {channels or 'channels'}).")
    if (
        np.fmax.reduce(frames, axis=None) > MAX_OBSERVATION
        or np.fmin.reduce(frames, axis=None) < -MAX_OBSERVATION
    ):
        refuse_first(
            frames,
            np.abs(frames) > MAX_OBSERVATION,
            f"observations must lie within ±{MAX_OBSERVATION:g}",
        )
    return frames


def refuse_first(frames: Floats, wrong: Bools, rule: str) -> None:
    if wrong.any():
        step, channel = divmod(int(wrong.argmax()), frames.shape[1])
        where = f", channel {channel + 1}" if frames.shape[1] > 1 else ""
        raise InputError(
            f"'x' has {frames[step, channel]:g} at position {step + 1}{where}: {rule}."
        )
