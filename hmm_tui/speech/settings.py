"""How sound becomes features. A model keeps these, so that it hears as it was trained to."""

from functools import cached_property
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta

from hmm_tui.support.arrays import Floats

_PRE_EMPHASIS, _PRE_EMPHASIS_RATE = 0.97, 8000


class FeatureSettings(msgspec.Struct, frozen=True, dict=True):
    """The default band is a telephone's, which every sample rate and codec keeps."""

    window_ms: Annotated[float, Meta(ge=20, le=100)] = 25.0
    step_ms: Annotated[float, Meta(ge=5, le=20)] = 10.0
    low_hz: Annotated[float, Meta(ge=0, le=500)] = 100.0
    high_hz: Annotated[float, Meta(ge=3000, le=4000)] = 3700.0
    bands: Annotated[int, Meta(ge=16, le=32)] = 20
    cepstra: Annotated[int, Meta(ge=2, le=16)] = 12
    floor_db: Annotated[float, Meta(ge=10, le=120)] = 60.0  # below the peak, in each band

    @property
    def channels(self) -> int:
        """The cepstra, their deltas, and the deltas of those."""
        return 3 * self.cepstra

    @cached_property
    def centres_hz(self) -> Floats:
        low, high = np.log1p(np.array([self.low_hz, self.high_hz]) / 700)
        centres: Floats = 700 * np.expm1(np.linspace(low, high, self.bands + 2)[1:-1])
        return centres

    @cached_property
    def emphasis(self) -> Floats:
        """(bands,): the gain in power of the usual pre-emphasis filter."""
        turns = np.exp(-2j * np.pi * self.centres_hz / _PRE_EMPHASIS_RATE)
        gains: Floats = np.abs(1 - _PRE_EMPHASIS * turns) ** 2
        return gains

    @cached_property
    def cosines(self) -> Floats:
        """(bands, cepstra): the orthonormal DCT, from log powers to cepstra."""
        angles = np.outer(np.arange(self.bands) + 0.5, np.arange(self.cepstra)) * np.pi / self.bands
        table: Floats = np.cos(angles) * np.sqrt(2 / self.bands)
        table[:, 0] /= np.sqrt(2)
        return table
