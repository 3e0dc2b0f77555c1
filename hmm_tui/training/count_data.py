"""Whether whole numbers are Poisson counts, judged by their variance within a state."""

from dataclasses import replace

import numpy as np

from hmm_tui.hmm.emissions.poisson import not_counts
from hmm_tui.hmm.lattices import lattice_of
from hmm_tui.hmm.sequences import UNLABELLED, Sequences
from hmm_tui.lattice import inference
from hmm_tui.support.arrays import Floats
from hmm_tui.training.counting import priors_for
from hmm_tui.training.recipe import Recipe
from hmm_tui.training.restarts import SHORT_RUN, best_fit
from hmm_tui.training.subsets import subsample
from hmm_tui.wording.training import Reason

# A Poisson's variance is its mean. Within this factor either way, it is taken to fit.
_LEEWAY = 2.5
_MEDIAN_CHI_SQUARE = 0.455
_SMALL_SUM = 20
# With more states a channel than this, narrow bands of any wide distribution pass for Poissons.
_MOST_STATES = 3
_SAMPLED_FRAMES = 20_000
_LEAST_STEPS = 10  # added to the count of steps, so that a short series passes for counts


def choose_family(data: Sequences, states: int, recipe: Recipe) -> tuple[Recipe, Reason | None]:
    """Settles all that needs no comparison of models. The family may stay open."""
    options = recipe.emission_family.complete_options(data, states, recipe.emission_options)
    recipe = replace(recipe, **options)
    if recipe.family or any(options.values()) or not_counts(data.frames).any():
        return recipe, None
    sample = subsample(data, _SAMPLED_FRAMES)
    ratios = _ratios_of_neighbours(sample.frames)
    if ratios.max() > _LEEWAY and ratios.min() > 1 / _LEEWAY:
        # Neighbours also differ this much when the state changes at most steps.
        ratios = np.minimum(ratios, _ratios_within_states(sample, states, recipe))
    if ratios.max() > _LEEWAY:
        return recipe, Reason.OVERDISPERSED
    if ratios.min() < 1 / _LEEWAY:
        return recipe, Reason.UNDERDISPERSED
    if _steps_keep_direction(sample.frames):
        return recipe, Reason.SMOOTH
    return replace(recipe, family="poisson"), Reason.COUNTS


def _steps_keep_direction(frames: Floats) -> bool:
    """Between independent counts, a step goes the way of the one before only 1 time in 3."""
    steps = np.nan_to_num(np.diff(frames, axis=0))
    products = steps[1:] * steps[:-1]
    kept, turned = (products > 0).sum(axis=0), (products < 0).sum(axis=0)
    return bool(np.median(kept / (kept + turned + _LEAST_STEPS)) > 1 / 2)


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


def _ratios_within_states(data: Sequences, states: int, recipe: Recipe) -> Floats:
    groups = data.labels
    if groups is None or (groups == UNLABELLED).all():
        counts = Recipe("poisson", restarts=4, seed=recipe.seed)
        data = data._replace(labels=None)
        states = min(states, _MOST_STATES * data.frames.shape[1])
        fit = best_fit(
            data, states, counts, priors_for(data, states, counts), tolerance=SHORT_RUN.tolerance
        )
        groups = inference.viterbi(lattice_of(fit.chain, fit.emission, data)).states
    ratios = np.full(data.frames.shape[1], np.inf)
    for channel, values in enumerate(data.frames.T):
        known = ~np.isnan(values) & (groups != UNLABELLED)
        members, values = groups[known], values[known]
        sizes = np.bincount(members)
        means = np.bincount(members, values)[members] / sizes[members]
        freedom = len(values) - np.count_nonzero(sizes)
        if freedom >= 10:
            ratio = np.sum((values - means) ** 2 / np.maximum(means, 1e-9)) / freedom
            ratios[channel] = max(ratio, 1)  # Only neighbours can show too little variance.
    return ratios
