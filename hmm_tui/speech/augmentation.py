"""Training recordings as other voices, microphones and rooms would give them.

All of it works on the power in the mel bands, so no audio is analysed twice.
"""

from functools import cached_property

import numpy as np

from hmm_tui.speech.settings import FeatureSettings
from hmm_tui.speech.spectrogram import compute_spectrogram
from hmm_tui.support.arrays import Floats

_WARP = 0.06  # the spread of the log of the vocal tract's length
_COLOUR_DB = 3.0  # the spread of each smooth shape in a microphone's response
_NOISE_DB = (15.0, 55.0)  # below the peak
_SHAPES = 4
_NOISE_RATE, _NOISE_SECONDS = 8000, 5


class Augmenter:
    def __init__(self, settings: FeatureSettings, seed: int) -> None:
        self._settings, self._random = settings, np.random.default_rng(seed)

    def vary_voice(self, power: Floats) -> Floats:
        """Shifts the formants, and colours the spectrum. The loudness stays."""
        centres, emphasis = self._settings.centres_hz, self._settings.emphasis
        bands = np.arange(len(centres))
        places = np.interp(centres * np.exp(self._random.normal(0, _WARP)), centres, bands)
        mixing = np.maximum(1 - np.abs(bands[:, None] - places), 0)
        varied: Floats = (power @ mixing) * self._draw_colour(_COLOUR_DB)
        varied *= (power @ (1 / emphasis)).max() / (varied @ (1 / emphasis)).max()
        return varied

    def draw_noise(self, frames: int) -> Floats:
        """(frames, bands), of any colour from white to brown, relative to a peak of 1."""
        settings, white = self._settings, self._white_noise
        colour = self._draw_colour(_COLOUR_DB) * settings.centres_hz ** self._random.uniform(
            -2, 0.5
        )
        loudness = (white.mean(axis=0) * colour) @ (1 / settings.emphasis)
        level = 10 ** (-self._random.uniform(*_NOISE_DB) / 10)
        steps = (self._random.integers(len(white)) + np.arange(frames)) % len(white)
        noise: Floats = white[steps] * (colour * level / loudness)
        return noise

    def _draw_colour(self, spread_db: float) -> Floats:
        bands = self._settings.bands
        shapes = np.cos(np.outer(np.arange(bands) + 0.5, np.arange(1, _SHAPES + 1)) * np.pi / bands)
        weights = self._random.normal(0, spread_db, _SHAPES) / np.sqrt(np.arange(1, _SHAPES + 1))
        gains: Floats = 10 ** (shapes @ weights / 10)
        return gains

    @cached_property
    def _white_noise(self) -> Floats:
        samples = self._random.standard_normal(_NOISE_RATE * _NOISE_SECONDS, dtype=np.float32)
        noise = compute_spectrogram([samples], _NOISE_RATE, "noise", self._settings)
        return noise.power.astype(np.float64)
