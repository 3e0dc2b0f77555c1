"""Parameters from frames whose states are given, or guessed."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from hmm_tui.hmm.chain import Chain
from hmm_tui.hmm.emissions.base import Emission, Priors, Statistics, added
from hmm_tui.hmm.emissions.categorical import Categorical
from hmm_tui.hmm.emissions.floors import rounding_floor, variance_floor
from hmm_tui.hmm.emissions.gaussian import Gaussian
from hmm_tui.hmm.emissions.mixture import GaussianMixture
from hmm_tui.hmm.emissions.poisson import Poisson
from hmm_tui.hmm.parameters import reestimated
from hmm_tui.hmm.sequences import UNLABELLED, Frames, Sequences
from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.training.kmeans import as_points, k_means
from hmm_tui.training.recipe import Recipe

Family = TypeVar("Family", bound=Emission)

SMOOTHING = 0.1  # the pseudo-count of a model that is to label new data
_BLOCK = 16_384
_ENOUGH_FRAMES = 100_000


def priors_for(
    batch: Sequences, states: int, recipe: Recipe, pseudo_count: float = SMOOTHING
) -> Priors:
    """Where there are labels, a state with few frames also leans on the other states' variances."""
    weight = 1.0 if recipe.unlabelled_weight is None else recipe.unlabelled_weight
    priors = Priors(pseudo_count=pseudo_count, unlabelled_weight=weight)
    if not recipe.is_normal:
        return priors
    typical = None if batch.labels is None else _typical_variance(batch.frames, batch.labels)
    floor = variance_floor(batch.frames)
    if batch.labels is None and _has_more_values_than(batch.frames, states):
        floor = np.maximum(floor, rounding_floor(batch.frames))
    return priors._replace(
        variance_floor=floor,
        typical_variance=typical,
        pooling=recipe.pooling or 0.0,
    )


def counted(
    batch: Sequences,
    labels: Ints,
    states: int,
    recipe: Recipe,
    priors: Priors,
    rounds: int = 20,
) -> tuple[Chain, Emission]:
    """Frames that are UNLABELLED count for nothing. A state with none is like the data overall.

    `rounds` of EM within each state fit a mixture, or a full covariance around gaps.
    """
    alone = priors._replace(pooling=0.0)
    overall = _overall(batch.frames, recipe, alone)
    random = np.random.default_rng(recipe.seed)

    def one_state(frames: Frames) -> Emission:
        if not isinstance(overall, Gaussian):
            return _learnt(overall, frames, alone, 1)
        whole = _one_normal(frames, overall, recipe, alone, rounds)
        if recipe.family == "gaussian":
            return whole
        return _learnt(_split(whole, frames, recipe, alone, random), frames, alone, rounds)

    parts = [one_state(batch.frames[steps]) for steps in _steps_by_state(labels, states)]
    emission = type(parts[0])(**_stacked(parts))
    if priors.pooling:  # which takes all of the states at once
        emission = emission.updated(_statistics(emission, batch.frames, labels), priors)
    return _counted_chain(batch, labels, states, recipe, priors.pseudo_count), emission


def allowed_moves(states: int, recipe: Recipe) -> tuple[Floats, Floats]:
    """1 for each start and transition that the topology allows, and 0 for the rest."""
    if recipe.is_left_to_right:
        return np.eye(1, states)[0], np.eye(states) + np.eye(states, k=1)
    return np.ones(states), np.ones((states, states))


def move_counts(batch: Sequences, labels: Ints, states: int) -> tuple[Floats, Floats]:
    """How often each state starts a sequence, and how often it follows each state."""
    before = np.roll(labels, 1)
    before[batch.offsets[:-1][batch.lengths > 0]] = states
    known = (before != UNLABELLED) & (labels != UNLABELLED)
    counts = np.bincount((before * states + labels)[known], minlength=(states + 1) * states)
    table = counts.reshape(-1, states).astype(np.float64)
    return table[-1], table[:-1]


def _counted_chain(
    batch: Sequences, labels: Ints, states: int, recipe: Recipe, pseudo_count: float
) -> Chain:
    start, moves = allowed_moves(states, recipe)
    start_counts, counts = move_counts(batch, labels, states)
    return Chain(
        reestimated(start, start_counts, pseudo_count), reestimated(moves, counts, pseudo_count)
    )


def _steps_by_state(labels: Ints, states: int) -> list[Ints]:
    order = np.argsort(labels.astype(np.int16), kind="stable")  # a radix sort, for 16 bits
    return np.split(order, np.searchsorted(labels[order], np.arange(states)))[1:]


def _stacked(parts: Sequence[Emission]) -> dict[str, Floats]:
    tables = [part.tables() for part in parts]
    return {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}


def _learnt(emission: Family, frames: Frames, priors: Priors, rounds: int) -> Family:
    """EM for an emission of one state."""
    weights = np.ones((len(frames), 1))
    for _ in range(rounds if len(frames) else 0):
        emission = emission.updated(emission.statistics(frames, weights), priors)
    return emission


def _overall(frames: Frames, recipe: Recipe, priors: Priors) -> Emission:
    """One state for all of the frames; a diagonal Gaussian for either normal family."""
    if recipe.family == "categorical":
        symbols = recipe.symbols or 1
        return Categorical(np.full((1, symbols), 1 / symbols))
    ones = np.ones((1, frames.shape[1]))
    if recipe.family == "poisson":
        return _learnt(Poisson(ones), frames, priors, 1)
    return _learnt(Gaussian(np.nan_to_num(np.fmin.reduce(frames))[None], ones), frames, priors, 1)


def _statistics(emission: Emission, frames: Frames, labels: Ints) -> Statistics:
    weights = np.eye(emission.states + 1, emission.states)  # UNLABELLED picks the last row, of 0.
    blocks = (slice(first, first + _BLOCK) for first in range(0, len(frames), _BLOCK))
    return added(emission.statistics(frames[block], weights[labels[block]]) for block in blocks)


def _split(
    whole: Gaussian,
    frames: Floats,
    recipe: Recipe,
    priors: Priors,
    random: np.random.Generator,
) -> GaussianMixture:
    """One state's mixture, with a component for each cluster of its frames."""
    count = recipe.components or 1
    frames = frames[:: len(frames) // _ENOUGH_FRAMES + 1]
    groups = np.zeros(0, dtype=np.int64)
    if len(frames):
        groups = k_means(as_points(frames, random), count, random)
    members = _steps_by_state(groups, count)
    components = [_one_normal(frames[steps], whole, recipe, priors, 1) for steps in members]
    sizes = np.array([[len(steps) + SMOOTHING for steps in members]])
    tables = {name: table[None] for name, table in _stacked(components).items()}
    return GaussianMixture(sizes / sizes.sum(), **tables)


def _one_normal(
    frames: Floats, near: Gaussian, recipe: Recipe, priors: Priors, rounds: int
) -> Gaussian:
    """`near` supplies the channels that these frames lack."""
    gaps = np.isnan(frames)
    # Measured from one of the frames themselves, the squares lose no precision.
    means = near.means if len(frames) == 0 else np.where(gaps[0], near.means, frames[0])
    normal = _learnt(Gaussian(means, near.variances), frames, priors, 1)
    if recipe.covariance == "full":
        whole = Gaussian(normal.means, covariances=normal.covariances)
        normal = _learnt(whole, frames, priors, max(rounds, 1) if gaps.any() else 1)
    return normal


def _has_more_values_than(frames: Floats, states: int) -> bool:
    """If not, the readings are the states' levels, with no noise."""
    rest = frames[:: len(frames) // _BLOCK + 1]
    for _ in range(states):
        rest = rest[(np.abs(rest - rest[:1]) > 0).any(axis=1)]
    return len(rest) > 0


def _typical_variance(frames: Floats, labels: Ints) -> Floats:
    """(channels,): the median over the states of the variance within a state."""
    stride = len(frames) // _ENOUGH_FRAMES + 1
    frames, labels = frames[::stride], labels[::stride]
    groups = [frames[steps] for steps in _steps_by_state(labels, labels.max() + 1)]
    typical = np.zeros(frames.shape[1])
    for channel in range(frames.shape[1]):
        present = [group[~np.isnan(group[:, channel]), channel] for group in groups]
        variances = [_tamed(readings).var() for readings in present if len(readings) > 1]
        typical[channel] = np.median(variances) if variances else 0.0
    return typical


def _tamed(readings: Floats) -> Floats:
    """Without the spikes that would make a variance their own."""
    return readings.clip(*np.quantile(readings, [0.02, 0.98], method="nearest"))
