"""Learns to count the repetitions of a movement: each is a visit to the second of two states."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from hmm_tui.hmm import rhythm
from hmm_tui.hmm.emissions.mixture import GaussianMixture
from hmm_tui.hmm.model import HMM
from hmm_tui.hmm.movement import LONGEST_PERIOD, SHORTEST_PERIOD, Movement
from hmm_tui.hmm.sequences import ManySequences, Sequences
from hmm_tui.support.arrays import Floats
from hmm_tui.support.errors import InputError
from hmm_tui.support.progress import Progress, Step, silently
from hmm_tui.training.recipe import DEFAULT_RECIPE, check_training_data
from hmm_tui.training.subsets import subsample

STATES = ("rest", "effort")
_LEVEL, _DEVIATION = 0.6, 0.18
_LATE_START = 0.001  # of a move into effort, so that a doubtful first frame is at rest
_MOST_LEAN = 0.05
_HARMONICS = 5  # of a movement, which may be stronger than its own rhythm
_CLEAR = 0.35  # of the strongest rhythm
_FRAMES_JUDGED = 100_000
_MOST_DROPOUTS = 0.35  # of a channel's frames. More zeros than that are one of its levels.
_FEWEST_VALUES = 5  # So are the zeros of a switch.


def train_repetitions(
    sequences: ManySequences, lengths: ArrayLike | None = None, *, progress: Progress = silently
) -> HMM:
    """Training finds what is usual of the movement. The states' levels follow from its scale."""
    data = check_training_data(sequences, lengths, DEFAULT_RECIPE, len(STATES))
    progress(Step("Finding the rhythm", 0, 1))
    movement = _learn_movement(subsample(data, _FRAMES_JUDGED, whole_sequences=False))
    # Both states emit the middle of the range alike, so a wobble or a pause there changes nothing.
    means = np.array([[[-_LEVEL], [0]], [[_LEVEL], [0]]])
    # A long pause there is taken as rest.
    lean = min(1 / movement.period, _MOST_LEAN)
    weights = [[0.5 - lean, 0.5 + lean], [0.5 + lean, 0.5 - lean]]
    emission = GaussianMixture(weights, means, np.full(means.shape, _DEVIATION**2))
    leave = 2 / movement.period
    start = [1 - _LATE_START * leave, _LATE_START * leave]
    hmm = HMM(start, [[1 - leave, leave], [leave, 1 - leave]], emission)
    return hmm.with_features(movement)


def _learn_movement(data: Sequences) -> Movement:
    channels = data.channels
    dropouts = tuple(map(_has_dropouts, data.frames.T))
    movement = Movement(SHORTEST_PERIOD, np.ones(channels), np.zeros(channels), 1, dropouts)
    parts = [
        rhythm.fill_gaps(movement.mark_dropouts(frames))
        for frames in data.split(data.frames)
        if len(frames) >= SHORTEST_PERIOD
    ]
    parts = [part.clip(*rhythm.find_bounds(part)) for part in parts]
    parts = [part - part.mean(axis=0) for part in parts if np.ptp(part, axis=0).any()]
    if not parts:
        raise InputError("Nothing moves within any sequence, so there is no repetition to learn.")
    spreads = np.median([part.std(axis=0) for part in parts], axis=0)
    spreads = np.where(spreads > 1e-9 * spreads.max(), spreads, np.abs(np.vstack(parts)).max() or 1)
    movement = replace(movement, period=_find_period(parts, spreads), spreads=spreads)
    projections = [movement.fit_projection(part, movement.direction) for part in parts]
    directions = np.array([projection.direction for projection in projections])
    direction = np.linalg.eigh(directions.T @ directions)[1][:, -1]
    direction *= np.sign(direction[np.abs(direction).argmax()])
    swings, ends = [], []
    for part, projection in zip(parts, projections, strict=True):
        signal = rhythm.smooth(projection.project(part), projection.period)
        levels = rhythm.find_levels(signal, projection.period)
        swings.append(np.median(levels.swings))
        heights = (signal - levels.middles)[[0, -1]] / (swings[-1] or 1)
        ends.append(heights.mean() * np.sign(projection.direction @ direction))
    # Rest is the level at which recordings begin and end.
    sign = -1 if np.median(ends) > 0 else 1
    return replace(movement, direction=sign * direction, swing=float(np.median(swings)))


def _find_period(parts: list[Floats], spreads: Floats) -> float:
    longest = min(1.5 * max(map(len, parts)), LONGEST_PERIOD)
    periods = rhythm.list_periods(SHORTEST_PERIOD, longest)
    strengths = np.zeros(len(periods))
    for part in parts:
        points = part / np.maximum(part.std(axis=0), spreads / 2)
        strengths += len(part) * rhythm.find_rhythms(points, periods)[0]
    best = strengths.argmax()
    # Sets and drift are slower rhythms. A clear peak, too fast for a harmonic, is the movement.
    is_peak = (strengths > np.roll(strengths, 1)) & (strengths > np.roll(strengths, -1))
    is_peak &= (periods > 2 * SHORTEST_PERIOD) & (periods * _HARMONICS < periods[best])
    peaks = strengths * is_peak
    return round(
        float(periods[peaks.argmax() if peaks.max() > _CLEAR * strengths[best] else best]), 1
    )


def _has_dropouts(values: Floats) -> bool:
    values = values[~np.isnan(values)]
    return len(np.unique(values)) >= _FEWEST_VALUES and bool(np.mean(values == 0) < _MOST_DROPOUTS)
