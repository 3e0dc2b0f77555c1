"""What the readings themselves say of the emission: whether they are counts, or a movement."""

from dataclasses import replace

import numpy as np

from hmm_tui.hmm.baum_welch import lattice_of
from hmm_tui.hmm.emissions.poisson import not_counts
from hmm_tui.hmm.sequences import UNLABELLED, Sequences
from hmm_tui.lattice import inference
from hmm_tui.support.arrays import Floats
from hmm_tui.training.counting import priors_for
from hmm_tui.training.recipe import Recipe
from hmm_tui.training.restarts import HEAT, best_fit
from hmm_tui.training.subsets import thinned

# A Poisson's variance is its mean. Within this factor either way, it is taken to fit.
_LEEWAY = 2.5
_MEDIAN_CHI_SQUARE = 0.455
_SMALL_SUM = 20
# With more states a channel than this, narrow bands of any wide distribution pass for Poissons.
_MOST_STATES = 3
_STRIDES = (1, 2, 4, 8, 16)  # Over a longer step, a movement outweighs the sensor's noise.
_JUDGED_STEPS = 30_000


def with_family(batch: Sequences, states: int, recipe: Recipe) -> tuple[Recipe, str]:
    """Settles all that needs no comparison of models, and says why, in a clause or not at all.

    The family stays None where it is a Gaussian or a mixture.
    """
    if recipe.family == "categorical":
        return replace(recipe, symbols=recipe.symbols or int(batch.frames.max()) + 1), ""
    if recipe.family or recipe.covariance or recipe.pooling:
        return recipe, ""
    if not_counts(batch.frames).any():
        return recipe, ""
    sample = thinned(batch, 20_000)
    ratios = _ratios_of_neighbours(sample.frames)
    if ratios.max() > _LEEWAY and ratios.min() > 1 / _LEEWAY:
        # Neighbours also differ this much when the state changes at most steps.
        ratios = np.minimum(ratios, _ratios_within_states(sample, states, recipe))
    if ratios.max() > _LEEWAY:
        return recipe, "the readings are whole numbers, but vary far more than Poisson counts"
    if ratios.min() < 1 / _LEEWAY:
        return recipe, "the readings are whole numbers, but vary far less than Poisson counts"
    if is_smooth_movement(sample.frames):
        return recipe, "the readings are whole numbers, but move smoothly, as counts don't"
    reason = "the readings are counts whose local variance is near their mean"
    return replace(recipe, family="poisson"), reason


def is_smooth_movement(frames: Floats) -> bool:
    """Whether steps mostly keep their direction. Noise does so 1 time in 3, and a drift 1 in 2.

    Counted one by one, they withstand outliers; by their size, long rests.
    """

    def keep_direction(stride: int) -> bool:
        steps = np.nan_to_num(np.diff(frames[: _JUDGED_STEPS * stride : stride], axis=0))
        turns = steps[1:] * steps[:-1]
        kept, turned = (turns > 0).sum(axis=0), (turns < 0).sum(axis=0)
        squares = np.maximum(np.square(steps).sum(axis=0), np.finfo(float).tiny)
        correlations = turns.sum(axis=0) / squares * (kept / (kept + 10))
        return bool(np.median(kept / (kept + turned + 10)) > 2 / 3 or np.median(correlations) > 0.4)

    return any(map(keep_direction, _STRIDES))


def _ratios_of_neighbours(frames: Floats) -> Floats:
    """Variance over mean in each channel. For counts of one rate, (a - b)² / (a + b) is near χ²."""
    ratios = np.ones(frames.shape[1])
    for channel, counts in enumerate(frames.T):
        counts = counts[~np.isnan(counts)]
        sums = counts[1:] + counts[:-1]
        terms = np.diff(counts)[sums > 0] ** 2 / sums[sums > 0]
        if len(terms):
            # Changes of state inflate the mean, and ties among small counts deflate the median.
            robust = np.median(terms) / _MEDIAN_CHI_SQUARE
            are_small = np.median(sums) < _SMALL_SUM
            ratios[channel] = min(terms.mean(), max(robust, 1) if are_small else robust)
    return ratios


def _ratios_within_states(batch: Sequences, states: int, recipe: Recipe) -> Floats:
    groups = batch.labels
    if groups is None or (groups == UNLABELLED).all():
        counts = Recipe("poisson", restarts=4, seed=recipe.seed)
        batch = batch._replace(labels=None)
        states = min(states, _MOST_STATES * batch.frames.shape[1])
        fit = best_fit(batch, states, counts, priors_for(batch, states, counts), tolerance=HEAT[1])
        groups = inference.viterbi(lattice_of(fit.chain, fit.emission, batch)).states
    ratios = np.full(batch.frames.shape[1], np.inf)
    for channel, readings in enumerate(batch.frames.T):
        known = ~np.isnan(readings) & (groups != UNLABELLED)
        members, values = groups[known], readings[known]
        sizes = np.bincount(members)
        means = np.bincount(members, values)[members] / sizes[members]
        freedom = len(values) - np.count_nonzero(sizes)
        if freedom >= 10:
            ratio = np.sum((values - means) ** 2 / np.maximum(means, 1e-9)) / freedom
            ratios[channel] = max(ratio, 1)  # Only neighbours can show too little variance.
    return ratios
