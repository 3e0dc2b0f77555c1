"""Without labels, the likeliest states may mean nothing. These checks refit where they do."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from hmm_tui.hmm.features import Features
from hmm_tui.hmm.sequences import Sequences
from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.training import scoring
from hmm_tui.training.recipe import Recipe
from hmm_tui.training.trends import features_for_trends
from hmm_tui.wording.training import FeatureReason

if TYPE_CHECKING:
    from hmm_tui.training.train import Trained

_TOLD_BY_SEQUENCE = 0.5  # the share of the states' entropy
_FEWEST_FRAMES = 20  # in a sequence, to estimate its mean and deviation
# Fewer states or channels than these are meant to find levels, or the phases of a movement.
_MANY_STATES, _MANY_CHANNELS = 5, 3
_LEAST_CORRELATION, _MOST_CORRELATION = 1 / 3, 0.9


def fit_what_changes(
    data: Sequences, recipe: Recipe, fit: Callable[[Recipe], "Trained"]
) -> "Trained":
    """Calls `fit` with features, where states of the input would tell only when or whose it is."""
    is_plain = recipe.emission_family.reads == "numbers" and not recipe.lags
    is_open = recipe.features is None and is_plain and not recipe.is_left_to_right
    if not is_open or data.labels is not None:
        return fit(replace(recipe, features=recipe.features or ()))
    if trends := features_for_trends(data):
        return _with_reason(fit(replace(recipe, features=trends)), FeatureReason.TREND)
    plain = fit(replace(recipe, features=()))
    if plain.hmm.emission.reads == "numbers" and _tells_sequences_apart(plain, data):
        rival = fit(replace(recipe, features=("standardise",)))
        if _is_better_standardised(rival, plain, data):
            return _with_reason(rival, FeatureReason.SEQUENCES)
    return plain


def weigh_repeated_evidence(trained: "Trained", data: Sequences) -> float:
    """The share of each frame's evidence that is new, or 1 where that is most of it.

    Where frames follow smoothly within a state, counting each in full cuts one activity into its
    poses. With a correlation of ρ between neighbours, n frames are worth n(1 - ρ) / (1 + ρ).
    """
    hmm = trained.hmm
    if hmm.emission.reads != "numbers" or hmm.states < _MANY_STATES:
        return 1.0
    if data.channels < _MANY_CHANNELS:
        return 1.0
    path = hmm.decode(data).states
    is_pair = (np.diff(path) == 0) & (data.positions[1:] > 0)
    correlations = []
    for values in data.frames.T:
        residuals = np.nan_to_num(_subtract_means(values, path))
        earlier, later = residuals[:-1][is_pair], residuals[1:][is_pair]
        if scale := math.sqrt((earlier @ earlier) * (later @ later)):
            correlations.append(earlier @ later / scale)
    correlation = min(float(np.median(correlations or [0])), _MOST_CORRELATION)
    if correlation < _LEAST_CORRELATION:
        return 1.0
    return float(f"{(1 - correlation) / (1 + correlation):.2g}")


def _with_reason(trained: "Trained", reason: FeatureReason) -> "Trained":
    return trained._replace(selection=trained.selection._replace(feature_reason=reason))


def _tells_sequences_apart(trained: "Trained", data: Sequences) -> bool:
    lengths, states = data.lengths, trained.hmm.states
    if np.count_nonzero(lengths) < 2 or np.median(lengths) < _FEWEST_FRAMES:
        return False
    path = trained.hmm.decode(data).states
    sequence = np.repeat(np.arange(data.sequences), lengths)
    shared = _entropy(path) + _entropy(sequence) - _entropy(sequence * states + path)
    return shared > _TOLD_BY_SEQUENCE * _entropy(path) > 0


def _is_better_standardised(rival: "Trained", plain: "Trained", data: Sequences) -> bool:
    """By BIC, with each sequence's means and spreads as parameters. One state must lose."""
    frames = len(data.frames)
    log_jacobian = 0.0
    for part in data.split(data.frames):
        for values in part.T:
            present = values[~np.isnan(values)]
            if len(present) and np.ptp(present):
                log_jacobian -= len(present) * math.log(present.std())

    def bic(trained: "Trained") -> float:
        return scoring.bic(trained.hmm.chain, trained.hmm.emission, trained.log_likelihood, frames)

    scales = 2 * data.channels * data.sequences * math.log(frames)
    if bic(rival) - 2 * log_jacobian + scales > bic(plain):
        return False
    features = Features.parse(["standardise"], data.channels)
    assert features
    return bic(rival) < scoring.score_by_bic([features.apply(data)], 1, rival.recipe).figure


def _subtract_means(values: Floats, groups: Ints) -> Floats:
    is_present = ~np.isnan(values)
    sums = np.bincount(groups, np.where(is_present, values, 0))
    return values - (sums / np.maximum(np.bincount(groups, is_present), 1))[groups]


def _entropy(codes: Ints) -> float:
    shares = np.unique(codes, return_counts=True)[1] / len(codes)
    return float(-shares @ np.log(shares))
