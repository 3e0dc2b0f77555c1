"""Seeded starting points for Baum-Welch, varied so that between them they suit most data."""

from dataclasses import replace

import numpy as np

from hmm_tui.hmm.chain import Chain
from hmm_tui.hmm.emissions.base import Emission, Priors
from hmm_tui.hmm.sequences import UNLABELLED, Sequences
from hmm_tui.support.arrays import Ints
from hmm_tui.training.counting import counted
from hmm_tui.training.kmeans import as_points, k_means, smoothed
from hmm_tui.training.recipe import Recipe

# The frames that are averaged before grouping, for each start in turn.
_WINDOWS = (1, 8, 1, 64, 1, 3, 1, 512, 1, 24, 1, 3)


def start(
    batch: Sequences, states: int, recipe: Recipe, priors: Priors, number: int
) -> tuple[Chain, Emission]:
    """Guesses each frame's state, and counts. The first start trusts any labels alone."""
    labels = batch.labels
    if number == 0 and labels is not None and np.isin(np.arange(states), labels).all():
        return counted(batch, labels, states, recipe, priors)
    random = np.random.default_rng([recipe.seed, number])
    window = max(1, min(_WINDOWS[number % len(_WINDOWS)], len(batch.frames) // (4 * states)))
    if recipe.is_left_to_right:
        guesses = _in_order(batch, states, random, evenly=number == 0)
    else:
        guesses = by_likeness(batch, states, random, window, tamed=number % 4 != 0)
    if recipe.family == "categorical" and window == 1 and not recipe.is_left_to_right:
        # Grouped one by one, each symbol would belong to one state alone, and stay there.
        strays = random.random(len(guesses)) < 0.5
        guesses = np.where(strays, random.integers(states, size=len(guesses)), guesses)
    if labels is not None:
        guesses = np.where(labels == UNLABELLED, guesses, labels)
    seeded = replace(recipe, seed=int(random.integers(2**31)))
    return from_guesses(batch, guesses, states, seeded, priors)


def from_guesses(
    batch: Sequences, guesses: Ints, states: int, recipe: Recipe, priors: Priors
) -> tuple[Chain, Emission]:
    loose = priors._replace(pseudo_count=0.5, pooling=0.0)
    return counted(batch, guesses, states, recipe, loose, rounds=0)


def _in_order(batch: Sequences, states: int, random: np.random.Generator, *, evenly: bool) -> Ints:
    """Cuts every sequence into a part for each state, in the same proportions."""
    lengths = batch.lengths
    steps = np.arange(len(batch.frames)) - np.repeat(batch.offsets[:-1], lengths)
    shares = np.full(states, 1 / states) if evenly else random.dirichlet(np.full(states, 3))
    parts = np.searchsorted(shares.cumsum()[:-1], (steps + 0.5) / np.repeat(lengths, lengths))
    in_reach: Ints = np.minimum(parts, steps)
    return in_reach


def by_likeness(
    batch: Sequences, states: int, random: np.random.Generator, window: int, *, tamed: bool
) -> Ints:
    points = as_points(batch.frames, random)
    if tamed and batch.frames.ndim > 1:
        # Wild readings would take a state each, and flatten the differences among the rest.
        low, high = np.quantile(points, [0.02, 0.98], axis=0)
        points = as_points(points.clip(low, high), random)
    if window > 1:
        if batch.frames.ndim > 1:  # States may differ in their spread alone.
            points = np.hstack([points, np.abs(points)])
        points = smoothed(points, window)
    return k_means(points, states, random, batch.labels)
