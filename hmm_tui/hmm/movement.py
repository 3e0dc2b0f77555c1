"""Turns the channels of a cyclic movement into one, from -1 at rest to 1 at full effort.

People differ in pace, range and posture, and in how they wear a sensor. So each sequence is
measured by its own rhythm, and training settles only what is usual.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from hmm_tui.hmm import rhythm
from hmm_tui.hmm.sequences import Sequences
from hmm_tui.support.arrays import Floats
from hmm_tui.support.record import Record

SHORTEST_PERIOD, LONGEST_PERIOD = 4, 100_000  # frames
_PACES = 3.0  # A sequence may be this many times faster or slower than is usual.
_LEAST_SPREAD = 0.5  # of the usual one, so that standing still isn't magnified
_LEAST_SWING = 0.3  # likewise
_NOISES = 14  # A swing is taken as at least this many times the smoothed noise.
_FARTHEST = 1.2
_EARLY_SWING = 0.8  # of the usual one, until a stream has shown its own
_STILL = 0.3  # of the usual swing
_LIVE_PERIODS = 12  # how far a stream looks back
_QUICK_FITS = 24  # A stream is measured six times a period at first, and then once.


class Projection(NamedTuple):
    """How one sequence's channels are added up."""

    bounds: tuple[Floats, Floats]
    weights: Floats
    direction: Floats  # the weights for standardised channels
    period: float
    noise: float  # the standard deviation of what smoothing leaves of it

    def project(self, filled: Floats) -> Floats:
        signal: Floats = filled.clip(*self.bounds) @ self.weights
        return signal


@dataclass(frozen=True, eq=False)
class Movement:
    """It takes the place of a model's `Features`."""

    period: float  # in frames
    spreads: Floats  # (channels,): the standard deviations within a sequence
    direction: Floats  # (channels,): from rest to effort, in those units
    swing: float  # from rest to effort, along it
    dropouts: tuple[bool, ...]  # for each channel, whether a 0 is a gap

    texts = ("movement",)
    outputs = 1
    needs_whole_sequence = False  # A stream has `LiveMovement`, which remembers what it needs.
    reach = 0

    @classmethod
    def from_record(cls, model: Record) -> Self | None:
        if "movement" not in model:
            return None
        record = model.part("movement")
        period = float(record.floats("period", (), least=SHORTEST_PERIOD))
        if period > LONGEST_PERIOD:
            raise record.refuse("period", f"is over {LONGEST_PERIOD:,} frames")
        dropouts = tuple(record.value("zero_is_gap", list[bool]))
        if not (channels := len(dropouts)):
            raise record.refuse("zero_is_gap", "must have one entry for each column")
        return cls(
            period,
            record.floats("spreads", (channels,), least=1e-100),
            record.floats("direction", (channels,)),
            float(record.floats("swing", (), least=1e-100)),
            dropouts,
        )

    def to_record(self) -> dict[str, Any]:
        fields = {"period": self.period, "spreads": self.spreads, "direction": self.direction}
        return {"movement": fields | {"swing": self.swing, "zero_is_gap": list(self.dropouts)}}

    @property
    def channels(self) -> int:
        return len(self.spreads)

    def name_outputs(self, channels: Sequence[str]) -> tuple[str, ...]:
        return self.texts

    def restore(self, values: Floats) -> Floats:
        """A usual movement that has these values, about a posture of 0."""
        return values * (self.swing / 2 * self.direction * self.spreads)

    def apply(self, data: Sequences) -> Sequences:
        """(frames, 1). A frame with no channel at all is a gap."""
        parts = [self._measure(frames) for frames in data.split(data.frames) if len(frames)]
        return data._replace(frames=np.concatenate([np.empty(0), *parts])[:, None])

    def mark_dropouts(self, frames: Floats) -> Floats:
        return np.where((frames == 0) & self.dropouts, np.nan, frames)

    def fit_projection(self, filled: Floats, like: Floats, *, is_early: bool = False) -> Projection:
        """Of its two signs, the direction takes that which is more `like` this one.

        Early in a stream there is too little to go by, so pace and range are taken as usual.
        """
        paces, least = (1, 1) if is_early else (_PACES, _LEAST_SPREAD)
        bounds = rhythm.find_bounds(filled)
        clipped = filled.clip(*bounds)
        spreads = np.maximum(clipped.std(axis=0), least * self.spreads)
        periods = rhythm.list_periods(
            max(self.period / paces, SHORTEST_PERIOD), self.period * paces
        )
        points = (clipped - clipped.mean(axis=0)) / spreads
        strengths, directions = rhythm.find_rhythms(points, periods)
        # An unusual pace or direction needs more evidence: it may be a harmonic, or legs in turn.
        strengths *= np.exp(-(np.log(periods / self.period) ** 2) / 3)
        best = (strengths * (2 + np.abs(directions @ self.direction))).argmax()
        direction = directions[best] if directions[best] @ like >= 0 else -directions[best]
        period = float(periods[best])
        noise = float(rhythm.measure_noise(points @ direction, period))
        return Projection(bounds, direction / spreads, direction, period, noise)

    def scale(self, signal: Floats, projection: Projection, levels: rhythm.Levels) -> Floats:
        usual = self.swing * float(np.linalg.norm(projection.weights * self.spreads))
        swings = np.maximum(levels.swings, max(_LEAST_SWING * usual, _NOISES * projection.noise))
        scaled: Floats = (2 * (signal - levels.middles) / swings).clip(-_FARTHEST, _FARTHEST)
        return scaled

    def _measure(self, frames: Floats) -> Floats:
        frames = self.mark_dropouts(frames)
        filled = rhythm.fill_gaps(frames)
        projection = self.fit_projection(filled, self.direction)
        signal = rhythm.smooth(projection.project(filled), projection.period)
        scaled = self.scale(signal, projection, rhythm.find_levels(signal, projection.period))
        return np.where(np.isnan(frames).all(axis=1), np.nan, scaled)


class LiveMovement:
    """Measures each frame by those before it, however they were grouped as they came."""

    def __init__(self, movement: Movement) -> None:
        self._movement = movement
        self._recent = np.empty((0, len(movement.spreads)))  # with each gap as the value before
        self._projection: Projection | None = None
        self._levels = rhythm.Levels(np.zeros(1), np.zeros(1))
        self._fits = 0
        self._until_fit = self._pause()

    def push(self, frames: Floats) -> Floats:
        """(frames, 1)"""
        frames, parts = self._movement.mark_dropouts(frames), [np.empty(0)]
        while len(frames):
            part, frames = frames[: self._until_fit], frames[self._until_fit :]
            self._remember(part)
            parts.append(np.where(np.isnan(part).all(axis=1), np.nan, self._measure(len(part))))
            self._until_fit -= len(part)
            if not self._until_fit:
                self._recent = self._recent[-round(_LIVE_PERIODS * self._movement.period) :]
                self._fit()
                self._until_fit = self._pause()
        return np.concatenate(parts)[:, None]

    def _pause(self) -> int:
        return max(1, round(self._movement.period / (6 if self._fits < _QUICK_FITS else 1)))

    def _remember(self, part: Floats) -> None:
        known = np.vstack([self._recent[-1:], part])
        rows = np.where(np.isnan(known), 0, np.arange(len(known))[:, None])
        held = np.take_along_axis(known, np.maximum.accumulate(rows), axis=0)
        self._recent = np.vstack([self._recent, held[-len(part) :]])

    def _measure(self, count: int) -> Floats:
        """The last frames, smoothed by those before them. Before any movement they are 0."""
        if self._projection is None:
            return np.zeros(count)
        blur = rhythm.BLUR * self._projection.period
        ages = np.arange(round(4 * blur) + 1)
        kernel = np.exp(-(((ages - 1.5 * blur) / blur) ** 2) / 2)
        frames = self._recent[-(count + len(kernel) - 1) :]
        # A channel that was empty when the projection was fitted has bounds of 0.
        signal = self._projection.project(np.nan_to_num(frames))
        signal = np.pad(signal, (count + len(kernel) - 1 - len(signal), 0), mode="edge")
        smoothed = np.convolve(signal, kernel / kernel.sum(), mode="valid")
        return self._movement.scale(smoothed, self._projection, self._levels)

    def _fit(self) -> None:
        """In a pause, what was last fitted stays."""
        movement, filled = self._movement, rhythm.fill_gaps(self._recent)
        if not self._has_moved(filled):
            return
        like = movement.direction + (self._projection.direction / 2 if self._projection else 0)
        is_early = self._fits < _QUICK_FITS / 2
        projection = movement.fit_projection(filled, like, is_early=is_early)
        signal = rhythm.smooth(projection.project(filled), projection.period)
        middles, swings = rhythm.find_levels(signal, projection.period)
        swings = np.maximum(swings, _EARLY_SWING * movement.swing if is_early else 0)
        at = max(len(signal) - round(projection.period), 0)
        self._levels = rhythm.Levels(middles[at : at + 1], swings[at : at + 1])
        self._projection = projection._replace(bounds=_widen(projection.bounds, movement))
        self._fits += 1

    def _has_moved(self, filled: Floats) -> bool:
        """Whether the last period or so holds more than noise."""
        movement = self._movement
        last = filled[-round(1.5 * movement.period) :].clip(*rhythm.find_bounds(filled))
        ranges = np.ptp(rhythm.smooth(last, movement.period), axis=0)
        ranges *= ranges > _NOISES / 2 * rhythm.measure_noise(filled, movement.period)
        return bool(np.linalg.norm(ranges / movement.spreads) > _STILL * movement.swing)


def _widen(bounds: tuple[Floats, Floats], movement: Movement) -> tuple[Floats, Floats]:
    """Frames to come may go farther than those so far."""
    room = np.where(bounds[1] > bounds[0], 2 * movement.spreads, 0)
    return bounds[0] - room, bounds[1] + room
