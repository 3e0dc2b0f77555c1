"""A recording's waveform and spectrogram, as tracks of the plot."""

from functools import lru_cache
from itertools import groupby
from pathlib import Path

import numpy as np
from rich.color import Color
from rich.segment import Segment
from rich.style import Style

from hmm_tui.formats.audio import open_audio
from hmm_tui.speech.settings import FeatureSettings
from hmm_tui.speech.spectrogram import Spectrogram
from hmm_tui.support.arrays import Floats
from hmm_tui.views.chart import curve
from hmm_tui.views.plot.summary import CellSummary
from hmm_tui.views.plot.track import PLAIN, Canvas, Drawing, Row, Track, rows_of

_RANGE_DB = 45.0
_SHADES = " ░▒▓█"
_LEVELS = 16
_RAMP = np.array([[16, 14, 36], [84, 30, 116], [190, 62, 98], [246, 146, 52], [252, 244, 176]])


class WaveformTrack(Track):
    """From the least to the greatest sample of each frame, so that no peak is lost."""

    name, readable_rows, most_rows = "wave", 2, 14
    value_width = scale_width = len("-0.000")

    def __init__(self, path: Path, spectrogram: Spectrogram) -> None:
        frames = len(spectrogram.power)
        lows, highs, count = np.zeros(frames), np.zeros(frames), 0
        with open_audio(path, spectrogram.name) as reader:
            step = round(spectrogram.frame_seconds * reader.rate)
            for block in reader.read_blocks():
                firsts = np.union1d([0], np.arange(-count % step, len(block), step))
                at = np.minimum((count + firsts) // step, frames - 1)
                np.minimum.at(lows, at, np.minimum.reduceat(block, firsts))
                np.maximum.at(highs, at, np.maximum.reduceat(block, firsts))
                count += len(block)
        self._lows, self._highs = CellSummary(np.minimum, lows), CellSummary(np.maximum, highs)

    def draw(self, canvas: Canvas, rows: int) -> Drawing:
        low, high = self._lows.by_dot(canvas.view), self._highs.by_dot(canvas.view)
        peak = float(max(high.max(), -low.min()))
        lines = curve(low, high, -peak, peak, rows)
        scale = (f"{-peak:.2g}", f"{peak:.2g}") if rows > 2 else None
        return Drawing(list(rows_of(lines, canvas.pens)), self._values, scale)

    def _values(self, frame: int) -> list[Segment]:
        peak = max(self._highs.values[frame], -self._lows.values[frame])
        return [Segment(f"{peak:.3f}", PLAIN)]


class SpectrogramTrack(Track):
    """The mel bands that the features are made from, with the highest at the top."""

    name, readable_rows, scale_width = "spectrum", 2, len("0.2…3.4 kHz")

    def __init__(self, spectrogram: Spectrogram, settings: FeatureSettings) -> None:
        self._power, self._centres = CellSummary(np.maximum, spectrogram.power), settings.centres_hz
        self.most_rows, self.value_width = settings.bands, len("0,000 Hz")

    def draw(self, canvas: Canvas, rows: int) -> Drawing:
        power = self._power.by_cell(canvas.view).astype(np.float64)
        drawn = draw_spectrogram(power, rows, has_colour=canvas.ink.has_colour)
        low, high = self._centres[[0, -1]] / 1000
        scale = (f"{low:.1f} kHz" if rows > 2 else f"{low:.1f}", f"{high:.1f} kHz")
        return Drawing(drawn, self._values, scale)

    def _values(self, frame: int) -> list[Segment]:
        """The strongest band."""
        power = self._power.values[frame]
        return [Segment(f"{self._centres[power.argmax()]:,.0f} Hz" if power.any() else "", PLAIN)]


def draw_spectrogram(power: Floats, rows: int, *, has_colour: bool) -> list[Row]:
    """`power` is (cells, bands). In colour a cell shows two bands, one above the other."""
    stripes = 2 * rows if has_colour else rows
    firsts = np.arange(stripes) * power.shape[1] // stripes
    relative = np.maximum.reduceat(power, firsts, axis=1).T[::-1] / (power.max() or 1.0)
    shares = (1 + 10 * np.log10(relative + 1e-30) / _RANGE_DB).clip(0, 1)
    if not has_colour:
        shades = np.rint(shares * (len(_SHADES) - 1)).astype(int).tolist()
        return [[Segment("".join(_SHADES[shade] for shade in row), PLAIN)] for row in shades]
    levels = np.rint(shares * (_LEVELS - 1)).astype(int).tolist()
    return [
        [
            Segment("▀" * len(list(run)), _split_cell(*pair))
            for pair, run in groupby(zip(upper, lower, strict=True))
        ]
        for upper, lower in zip(levels[::2], levels[1::2], strict=True)
    ]


@lru_cache(maxsize=_LEVELS**2)
def _split_cell(upper: int, lower: int) -> Style:
    stops = np.linspace(0, _LEVELS - 1, len(_RAMP))
    above, below = (
        Color.from_rgb(*(float(np.interp(level, stops, channel)) for channel in _RAMP.T))
        for level in (upper, lower)
    )
    return Style(color=above, bgcolor=below)
