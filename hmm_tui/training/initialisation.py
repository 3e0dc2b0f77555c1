"""Seeded starting points for Baum-Welch, varied so that between them they suit most data."""

from dataclasses import replace

import numpy as np

from hmm_tui.hmm.chain import Chain
from hmm_tui.hmm.emissions.base import Emission, Priors
from hmm_tui.hmm.kmeans import as_points, k_means, moving_averages
from hmm_tui.hmm.sequences import UNLABELLED, Sequences
from hmm_tui.support.arrays import Ints
from hmm_tui.training.counting import estimate_from_labels
from hmm_tui.training.recipe import Recipe

# The frames that are averaged before grouping, for each start in turn.
_WINDOWS = (1, 8, 1, 64, 1, 3, 1, 512, 1, 24, 1, 3)


def initialise(
    data: Sequences, states: int, recipe: Recipe, priors: Priors, number: int
) -> tuple[Chain, Emission]:
    """Guesses each frame's state, and counts. Start 0 uses the labels alone, if there are any."""
    labels = data.labels
    if number == 0 and labels is not None and np.isin(np.arange(states), labels).all():
        return estimate_from_labels(data, states, recipe, priors)
    random = np.random.default_rng([recipe.seed, number])
    window = max(1, min(_WINDOWS[number % len(_WINDOWS)], len(data.frames) // (4 * states)))
    if recipe.is_left_to_right:
        path = _cut_in_order(data, states, random, evenly=number == 0)
    else:
        path = cluster_frames(data, states, random, window, clip_outliers=number % 4 != 0)
    if recipe.emission_family.reads == "symbols" and window == 1 and not recipe.is_left_to_right:
        # Grouped one by one, each symbol would belong to one state alone, and stay there.
        is_random = random.random(len(path)) < 0.5
        path = np.where(is_random, random.integers(states, size=len(path)), path)
    if labels is not None:
        path = np.where(labels == UNLABELLED, path, labels)
    seeded = replace(recipe, seed=int(random.integers(2**31)))
    return start_from_path(data, path, states, seeded, priors)


def start_from_path(
    data: Sequences, path: Ints, states: int, recipe: Recipe, priors: Priors
) -> tuple[Chain, Emission]:
    loose = priors._replace(pseudo_count=0.5, pooling=0.0)
    guessed = data._replace(labels=path)
    chain, emission = estimate_from_labels(guessed, states, recipe, loose, iterations=0)
    # Labels may break a minimum stay, so with them it is imposed only after training.
    return chain.with_min_stay(recipe.min_stay if data.labels is None else 1), emission


def _cut_in_order(
    data: Sequences, states: int, random: np.random.Generator, *, evenly: bool
) -> Ints:
    """Cuts every sequence into a part for each state, in the same proportions."""
    lengths, steps = data.lengths, data.positions
    shares = np.full(states, 1 / states) if evenly else random.dirichlet(np.full(states, 3))
    parts = np.searchsorted(shares.cumsum()[:-1], (steps + 0.5) / np.repeat(lengths, lengths))
    in_reach: Ints = np.minimum(parts, steps)
    return in_reach


def cluster_frames(
    data: Sequences, states: int, random: np.random.Generator, window: int, *, clip_outliers: bool
) -> Ints:
    points = as_points(data.frames, random)
    if clip_outliers and data.frames.ndim > 1:
        # Outliers would take a state each, and flatten the differences among the rest.
        low, high = np.quantile(points, [0.02, 0.98], axis=0)
        points = as_points(points.clip(low, high), random)
    if window > 1:
        if data.frames.ndim > 1:  # States may differ in their spread alone.
            points = np.hstack([points, np.abs(points)])
        points = moving_averages(points, window)
    return k_means(points, states, random, data.labels)
