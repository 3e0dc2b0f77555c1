"""How small a variance may get, measured on the data so that units and offsets don't matter."""

import math

import numpy as np

from hmm_tui.hmm.emissions.normals import SMALLEST_VARIANCE
from hmm_tui.hmm.sequences import steps_by_state
from hmm_tui.support.arrays import Floats, Ints

_FLOOR_SHARE = 1e-3
_PAIRS = 1024
_SAMPLED_ROWS = 16_384
_SAMPLED_FRAMES = 100_000
_ROUNDING_ERROR = 1e-9  # of the largest step


def variance_floor(frames: Floats) -> Floats:
    """(channels,): a share of the square of a small step between neighbouring frames.

    The overall variance won't do as the scale: one outlier, or levels that lie far apart, would
    lift the floor above the noise within a state.
    """
    # Multiples of the golden ratio spread evenly, and fall in step with no period of the data.
    pairs = max(len(frames) - 1, 0)
    firsts = np.arange(pairs) if pairs <= _PAIRS else np.arange(_PAIRS) * 0.6180339887 % 1 * pairs
    firsts = firsts.astype(np.int64)
    steps = np.abs(frames[firsts + 1] - frames[firsts]).T
    scales = np.empty(frames.shape[1])
    for channel, sizes in enumerate(steps):
        moves = np.sort(sizes[sizes > 0])
        if len(moves):
            scales[channel] = max(moves[len(moves) // 4], _ROUNDING_ERROR * moves[-1])
        else:
            scales[channel] = _scale_when_still(frames[:, channel])
    return np.maximum(_FLOOR_SHARE * scales**2, 2 * SMALLEST_VARIANCE)


def rounding_floor(frames: Floats) -> Floats:
    """(channels,): the variance at which an observation, as it was rounded, has probability 1.

    A narrower state would gain likelihood for nothing, by settling on one value of a coarse
    sensor or a flag.
    """
    floors = np.zeros(frames.shape[1])
    for channel, values in enumerate(frames.T):
        steps = np.abs(np.diff(values[~np.isnan(values)]))
        moves = steps[steps > _ROUNDING_ERROR * steps.max(initial=0)]
        floors[channel] = moves.min() ** 2 / math.tau if len(moves) else 0
    return floors


def has_more_values_than(frames: Floats, count: int) -> bool:
    rest = frames[:: len(frames) // _SAMPLED_ROWS + 1]
    for _ in range(count):
        rest = rest[(np.abs(rest - rest[:1]) > 0).any(axis=1)]
    return len(rest) > 0


def typical_variance(frames: Floats, labels: Ints) -> Floats:
    """(channels,): the median over the states of the variance within a state."""
    stride = len(frames) // _SAMPLED_FRAMES + 1
    frames, labels = frames[::stride], labels[::stride]
    groups = [frames[steps] for steps in steps_by_state(labels, labels.max() + 1)]
    typical = np.zeros(frames.shape[1])
    for channel in range(frames.shape[1]):
        present = [group[~np.isnan(group[:, channel]), channel] for group in groups]
        variances = [_clip_outliers(values).var() for values in present if len(values) > 1]
        typical[channel] = np.median(variances) if variances else 0.0
    return typical


def _clip_outliers(values: Floats) -> Floats:
    return values.clip(*np.quantile(values, [0.02, 0.98], method="nearest"))


def _scale_when_still(values: Floats) -> float:
    present = values[~np.isnan(values)]
    if len(present) == 0:
        return 1.0
    return float(present.std() if np.ptp(present) else abs(present[0])) or 1.0
