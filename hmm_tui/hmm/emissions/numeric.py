"""What the families whose frames are rows of numbers have in common."""

from abc import abstractmethod

import numpy as np
from numpy.typing import ArrayLike

from hmm_tui.hmm.emissions.base import Emission
from hmm_tui.hmm.sequences import Frames, as_array
from hmm_tui.support.arrays import Bools, Floats
from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import require_memory

_LARGEST = 1e45  # so that the variance of any readings is within the bound on parameters


class NumericEmission(Emission):
    """Frames are (steps, channels), or (steps,) for one channel. NaN is a missing reading."""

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

    def yardstick(self, frame: ArrayLike, state: int) -> tuple[Floats, Floats]:
        """The means and standard deviations that account for this frame's score."""
        return self.centres[state], self.spreads[state]

    def deviations(self, frame: ArrayLike, state: int) -> Floats:
        """(channels,): standard deviations above the mean; NaN for a gap."""
        means, spreads = self.yardstick(frame, state)
        distances: Floats = self._one_frame(frame)[0] - means
        with np.errstate(divide="ignore"):
            np.divide(distances, spreads, out=distances, where=distances != 0)
        return distances

    def channel_scores(self, frame: ArrayLike, state: int) -> Floats:
        """(channels,): each one's log score given those before it. They add up to the frame's."""
        revealed = np.where(np.tri(self.channels, dtype=bool), self._one_frame(frame), np.nan)
        running = np.append(0.0, self.scores(revealed).table[:, state])
        terms = np.zeros(self.channels)
        counted = ~np.isnan(revealed[-1]) & (running[:-1] > -np.inf)
        np.subtract(running[1:], running[:-1], out=terms, where=counted)
        return terms

    def _one_frame(self, frame: ArrayLike) -> Floats:
        return self.checked(np.reshape(frame, (1, -1)))

    def _score_table(self, steps: int) -> Floats:
        require_memory(steps * self.states * 8, "{:,} steps × {:,} states", steps, self.states)
        return np.empty((steps, self.states))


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
        np.fmax.reduce(frames, axis=None) > _LARGEST
        or np.fmin.reduce(frames, axis=None) < -_LARGEST
    ):
        refuse_first(frames, np.abs(frames) > _LARGEST, f"readings must lie within ±{_LARGEST:g}")
    return frames


def refuse_first(frames: Floats, wrong: Bools, rule: str) -> None:
    if wrong.any():
        step, channel = divmod(int(wrong.argmax()), frames.shape[1])
        where = f", channel {channel + 1}" if frames.shape[1] > 1 else ""
        raise InputError(
            f"'x' has {frames[step, channel]:g} at position {step + 1}{where}: {rule}."
        )
