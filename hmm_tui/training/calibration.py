"""Fitting the confidence to how often held-out frames were right."""

import numpy as np

from hmm_tui.hmm.calibration import Calibration, log_odds
from hmm_tui.training.held_out import Outcomes
from hmm_tui.training.scoring import is_significant

_RAW = np.array([1.0, 0.0])  # the slope and intercept that change nothing
_LEAST_SLOPE = 0.01  # A higher posterior always means a higher confidence.
_FEWEST_ERRORS = 10
_MANY_ERRORS = 200  # They count even if they are all in one of a few sequences.
_SLIGHT_ERROR = 0.01  # of the mean confidence
_ITERATIONS = 50


def fit_calibration(outcomes: Outcomes) -> Calibration | None:
    """None unless the raw posteriors are clearly worse, by their squared error."""
    posteriors, is_right, sequence = outcomes
    if (errors := np.count_nonzero(~is_right)) < _FEWEST_ERRORS:
        return None
    calibration = _regress(outcomes)
    confidence = calibration.apply(posteriors)
    gains = np.bincount(sequence, (posteriors - is_right) ** 2 - (confidence - is_right) ** 2)
    matters = np.abs(confidence - posteriors).mean() > _SLIGHT_ERROR
    is_clear = errors >= _MANY_ERRORS or is_significant(gains.astype(float), standard_errors=1)
    return calibration if matters and is_clear else None


def _regress(outcomes: Outcomes) -> Calibration:
    """Logistic regression by Newton's method, with a weak prior on changing nothing."""
    odds = log_odds(outcomes.posteriors)
    inputs, weights = np.column_stack([odds, np.ones_like(odds)]), np.zeros(2)
    for _ in range(_ITERATIONS):
        fitted = Calibration(*weights).apply(outcomes.posteriors)
        gradient = (fitted - outcomes.is_right) @ inputs + weights - _RAW
        curvature = (inputs.T * (fitted * (1 - fitted))) @ inputs + np.eye(2)
        step = np.linalg.solve(curvature, gradient)
        if weights[0] - step[0] < _LEAST_SLOPE:
            step[0] = weights[0] - _LEAST_SLOPE
            step[1] = (gradient[1] - curvature[1, 0] * step[0]) / curvature[1, 1]
        weights -= step
        if np.abs(step).max() < 1e-6:
            break
    return Calibration(*weights.round(4).tolist())
