"""Rough groupings of frames, from which Baum-Welch and mixtures start."""

import numpy as np

from hmm_tui.hmm.emissions.base import GAP
from hmm_tui.hmm.sequences import UNLABELLED, Frames
from hmm_tui.support.arrays import Floats, Ints

_SYMBOL_DIMENSIONS = 12
_ROUNDS = 6


def as_points(frames: Frames, random: np.random.Generator) -> Floats:
    """Frames in a space with no units, and with gaps at its centre. Symbols get random places."""
    if frames.ndim == 1:
        places = random.standard_normal((max(frames.max(), 0) + 2, _SYMBOL_DIMENSIONS))
        places[-1] = 0
        return places[np.where(frames == GAP, -1, frames)]
    present = ~np.isnan(frames)
    counts = np.maximum(present.sum(axis=0), 1)
    points = np.where(present, frames - np.fmin.reduce(frames), 0.0)  # exactly 0 where constant
    points -= present * (points.sum(axis=0) / counts)
    spreads = np.sqrt(np.square(points).sum(axis=0) / counts)
    points /= np.where(spreads > 0, spreads, 1)
    return points


def moving_averages(points: Floats, window: int) -> Floats:
    """States that overlap frame by frame, but last for many frames, come apart in these."""
    running = np.vstack([np.zeros(points.shape[1]), points]).cumsum(axis=0)
    steps = np.arange(len(points))
    firsts = np.maximum(steps - window // 2, 0)
    stops = np.minimum(steps + (window + 1) // 2, len(points))
    averages: Floats = (running[stops] - running[firsts]) / (stops - firsts)[:, None]
    return averages


def k_means(
    points: Floats, count: int, random: np.random.Generator, labels: Ints | None = None
) -> Ints:
    """A group for each point. Labelled points keep theirs; no group is empty if it needn't be."""
    labels = np.full(len(points), UNLABELLED) if labels is None else labels
    free = labels == UNLABELLED
    groups = labels.copy()
    if not free.any():
        return groups
    centres = _seeds(points, count, random, labels)
    for _ in range(_ROUNDS):
        # Rounded, so that ties fall the same way whatever the data's units were.
        distances = (np.square(centres).sum(axis=1) - 2 * points @ centres.T).round(5)
        groups = np.where(free, distances.argmin(axis=1), labels)
        sizes = np.bincount(groups, minlength=count)
        for group in np.flatnonzero(sizes == 0):
            donors = np.flatnonzero(groups == np.bincount(groups[free]).argmax())
            donors = donors[free[donors]]
            groups[donors[: len(donors) // 2]] = group
        sizes = np.maximum(np.bincount(groups, minlength=count), 1)
        centres = np.array([np.bincount(groups, axis, count) / sizes for axis in points.T]).T
    return groups


def _seeds(points: Floats, count: int, random: np.random.Generator, labels: Ints) -> Floats:
    """k-means++: each new centre is drawn in proportion to its squared distance from the rest."""
    centres = np.zeros((count, points.shape[1]))
    nearest = np.full(len(points), 1e30)
    known = np.bincount(labels[labels != UNLABELLED], minlength=count) > 0
    for group in np.argsort(~known, kind="stable"):
        if known[group]:
            centres[group] = points[labels == group].mean(axis=0)
        else:
            running = (nearest + 1e-9).cumsum()
            centres[group] = points[np.searchsorted(running, random.random() * running[-1])]
        offsets = points - centres[group]
        nearest = np.minimum(nearest, np.einsum("pd,pd->p", offsets, offsets))
    return centres
