"""The logistic regressions that give the segmenter its weights."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from hmm_tui.support.arrays import Bools, Floats, Ints
from hmm_tui.text.segmenter.features import WEIGHTS, GapFeatures
from hmm_tui.text.segmenter.ngrams import NGRAMS, NO_NGRAMS, NgramWeights

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_PENALTY = 7.0  # on the squared weights of the features


class Gaps(NamedTuple):
    """Training examples, with an entry in each array for each gap."""

    odds: Floats  # the log odds of a join that the fitted weights add to
    joins: Bools
    weights: Floats


def fit_feature_weights(features: GapFeatures, joins: Bools, tick: Callable[[], None]) -> Floats:
    design = _make_design(features.weights, features.strengths, WEIGHTS)
    used = np.unique(design.indices)
    weights = np.zeros(WEIGHTS)
    if len(used):
        gaps = Gaps(features.by_counts, joins, np.ones(len(joins)))
        weights[used] = _fit(design[:, used], gaps, np.full(len(used), _PENALTY), tick).round(4)
    return weights


def fit_ngram_weights(
    hashes: Ints, gaps: Gaps, penalties: Floats, least: float, tick: Callable[[], None]
) -> NgramWeights:
    """`hashes` is (gaps, NGRAMS), and `penalties` (NGRAMS,). Weights below `least` are dropped."""
    if not len(hashes):
        return NO_NGRAMS
    names, first_uses, columns = np.unique(hashes.ravel(), return_index=True, return_inverse=True)
    design = _make_design(columns.reshape(hashes.shape), np.ones(hashes.shape), len(names))
    weights = _fit(design, gaps, penalties[first_uses % NGRAMS], tick)
    return NgramWeights.of(names, weights * (np.abs(weights) >= least))


def _make_design(columns: Ints, values: Floats, width: int) -> "csr_array":
    from scipy.sparse import csr_array

    rows = np.arange(len(columns) + 1) * columns.shape[1]
    design = csr_array((values.ravel(), columns.ravel(), rows), shape=(len(columns), width))
    design.eliminate_zeros()
    return design


def _fit(design: "csr_array", gaps: Gaps, penalties: Floats, tick: Callable[[], None]) -> Floats:
    from scipy.optimize import minimize
    from scipy.special import expit

    # Evens out the curvature, which saves most of the iterations.
    scale: Floats = 1 / np.sqrt(0.1 * (design.power(2).T @ gaps.weights) + penalties)

    def loss(scaled: Floats) -> tuple[float, Floats]:
        tick()
        weights = scaled * scale
        odds = gaps.odds + design @ weights
        misfit = gaps.weights @ (np.logaddexp(0, odds) - odds * gaps.joins)
        slope = design.T @ (gaps.weights * (expit(odds) - gaps.joins)) + penalties * weights
        return misfit + penalties * weights @ weights / 2, scale * slope

    fitted = minimize(
        loss, np.zeros(len(scale)), jac=True, method="L-BFGS-B", options={"ftol": 1e-5}
    )
    weights: Floats = fitted.x * scale
    return weights
