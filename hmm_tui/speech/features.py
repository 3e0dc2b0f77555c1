"""MFCCs with deltas, measured from the nearby peak so that the recording's level doesn't matter."""

from typing import NamedTuple, Self

import numpy as np

from hmm_tui.speech.activity import find_activity
from hmm_tui.speech.settings import FeatureSettings
from hmm_tui.speech.spectrogram import Spectrogram
from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import MAX_WORD_SECONDS

_DELTA_REACH = 2  # frames on each side
CONTEXT = 2 * _DELTA_REACH  # how far a frame's features look


class Sound(NamedTuple):
    """The frames of a recording that are in or near sound. Only those are decoded."""

    spectrogram: Spectrogram
    steps: Ints  # which of its frames they are
    peaks: Floats

    @classmethod
    def find(cls, spectrogram: Spectrogram, settings: FeatureSettings) -> Self:
        steps, peaks = find_activity(spectrogram, settings)
        return cls(spectrogram, steps, peaks[steps])

    @property
    def seconds(self) -> float:
        return len(self.steps) * self.spectrogram.frame_seconds

    def require_one_word(self) -> None:
        if self.seconds > MAX_WORD_SECONDS:
            raise InputError(
                f"{self.spectrogram.name} has over {MAX_WORD_SECONDS} seconds of sound, which is "
                "too much for one word. It can be decoded as connected words.",
                option="--connected",
            )

    def relative_power(self, first: int = 0, stop: int | None = None) -> Floats:
        """(frames, bands), as a share of the peak."""
        return self.spectrogram.power[self.steps[first:stop]] / self.peaks[first:stop, None]

    def features(self, settings: FeatureSettings, first: int, stop: int) -> Floats:
        before = min(first, CONTEXT)
        frames = compute_features(self.relative_power(first - before, stop + CONTEXT), settings)
        return frames[before : before + stop - first]


def compute_features(power: Floats, settings: FeatureSettings) -> Floats:
    """(frames, channels). The floor hides faint noise, and makes digital silence ordinary."""
    cepstra = np.log(power + 10 ** (-settings.floor_db / 10)) @ settings.cosines
    deltas = _differentiate(cepstra)
    return np.hstack([cepstra, deltas, _differentiate(deltas)])


def _differentiate(rows: Floats) -> Floats:
    """The slope of a line through five frames. The first and last frames are repeated."""
    padded = np.concatenate([rows[:1], rows[:1], rows, rows[-1:], rows[-1:]])
    slopes: Floats = (padded[3:-1] - padded[1:-3] + 2 * (padded[4:] - padded[:-4])) / 10
    return slopes
