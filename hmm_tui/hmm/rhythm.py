"""Finds the rhythm in one sequence of a cyclic movement: its period, direction and two levels."""

from typing import NamedTuple

import numpy as np

from hmm_tui.support.arrays import Floats

BLUR = 0.09  # periods: the standard deviation of the smoothing, which damps the harmonics
_PERIODS_AN_OCTAVE = 4
_SLOPE = 0.4  # Just under 0.5, at which white noise would favour no period.
_FEW_CYCLES = 4  # A period that fits only this many times into a sequence counts half.
_CYCLES_A_LEVEL = 4  # The levels follow drift and fatigue that are slower than this.
_BEND_OF_NOISE = 5.64  # the median size of a fourth difference of standard normal values
_SPIKES = 0.01  # the share of frames, at each extreme, that may be wild


class Levels(NamedTuple):
    """Where a signal turns, at each frame."""

    middles: Floats
    swings: Floats  # from the lower level to the upper


def fill_gaps(frames: Floats) -> Floats:
    """By straight lines. A channel with nothing in it is 0."""
    filled, steps = frames.copy(), np.arange(len(frames))
    for values in filled.T:
        is_gap = np.isnan(values)
        if is_gap.all():
            values[:] = 0
        elif is_gap.any():
            values[is_gap] = np.interp(steps[is_gap], steps[~is_gap], values[~is_gap])
    return filled


def find_bounds(frames: Floats) -> tuple[Floats, Floats]:
    """For each channel, the values beyond which a frame is a spike."""
    low, high = np.quantile(frames, [_SPIKES, 1 - _SPIKES], axis=0)
    return low - (high - low) / 2, high + (high - low) / 2


def measure_noise(values: Floats, period: float) -> Floats:
    """The standard deviation that white noise has after `smooth`.

    It is judged by fourth differences, which a smooth movement hardly changes.
    """
    bends = np.abs(np.diff(values, 4, axis=0)) if len(values) > 4 else np.zeros_like(values)
    noise: Floats = np.median(bends, axis=0) / _BEND_OF_NOISE
    noise /= np.sqrt(2 * np.sqrt(np.pi) * BLUR * period)
    return noise


def list_periods(shortest: float, longest: float) -> Floats:
    count = max(1, round(np.log2(longest / shortest) * _PERIODS_AN_OCTAVE) + 1)
    return np.geomspace(shortest, longest, count)


def find_rhythms(points: Floats, periods: Floats) -> tuple[Floats, Floats]:
    """For each period, how much the channels move together at about it, and in which direction.

    The direction is the first principal component, with either sign.
    """
    from scipy import fft  # Every series model loads this module, and few need it.

    spectrum = fft.dct(points, axis=0, norm="ortho")
    bands = (spectrum * _pass_band(len(points), period) for period in periods)
    variances, directions = np.linalg.eigh([band.T @ band / len(points) for band in bands])
    cycles = len(points) / periods
    # Noise and harmonics would favour short periods, and drift those that hardly repeat.
    preference = periods**_SLOPE * cycles / (cycles + _FEW_CYCLES)
    return np.sqrt(variances[:, -1].clip(0)) * preference, directions[:, :, -1]


def smooth(signal: Floats, period: float) -> Floats:
    from scipy import fft

    gains = np.exp(-2 * (np.pi * BLUR * _cycles(len(signal), period)) ** 2)
    smoothed: Floats = fft.idct(fft.dct(signal.T) * gains).T
    return smoothed


def find_levels(signal: Floats, period: float) -> Levels:
    """Averages of the nearby peaks and troughs. A pause takes those of the whole sequence."""
    from scipy import ndimage

    window = round(1.5 * period) | 1
    highs = ndimage.maximum_filter1d(signal, window)
    lows = ndimage.minimum_filter1d(signal, window)
    swings = highs - lows
    weights = (swings / (swings.max() or 1)) ** 2 + 1e-12
    typical = np.quantile(swings, 0.5, weights=weights, method="inverted_cdf")
    # Pauses count for almost nothing, and a jolt for no more than a repetition.
    weights = np.minimum(swings / (typical or 1), 1) ** 4 + 1e-12

    def average(values: Floats) -> Floats:
        width, prior = round(_CYCLES_A_LEVEL * period) | 1, 0.1
        overall = np.quantile(values, 0.5, weights=weights, method="inverted_cdf")
        sums, totals = ndimage.uniform_filter1d(np.array([values * weights, weights]), width)
        averages: Floats = (sums + prior * overall) / (totals + prior)
        return averages

    return Levels(average((highs + lows) / 2), average(swings))


def _cycles(frames: int, period: float) -> Floats:
    """For each term of a cosine transform, how many of its cycles fit into the period."""
    return np.linspace(0, period / 2, frames, endpoint=False, dtype=np.float64)


def _pass_band(frames: int, period: float) -> Floats:
    """(frames, 1): gains that peak at the period, and halve at 0.6 and 1.5 times its frequency."""
    squares = _cycles(frames, period)[:, None] ** 2
    gains: Floats = (squares * np.exp(1 - squares)) ** 2
    return gains
