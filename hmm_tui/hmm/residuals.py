"""Forecast pseudo-residuals (Zucchini and MacDonald, Hidden Markov Models for Time Series, ch. 6).

A frame's residual is its quantile in the model's forecast from the frames before, as a normal
score. Under the model, each channel's residuals are standard normal; for counts, nearly so.
"""

from dataclasses import replace
from statistics import NormalDist

import numpy as np

from hmm_tui.hmm.emissions.base import Scores
from hmm_tui.hmm.emissions.numeric import NumericEmission
from hmm_tui.hmm.model import HMM
from hmm_tui.hmm.sequences import Frames, Sequences
from hmm_tui.lattice import inference
from hmm_tui.support.arrays import Floats, log_of
from hmm_tui.support.errors import InputError

_RAREST = 1e-15  # so a residual lies within ±8
_normal_scores = np.frompyfunc(NormalDist().inv_cdf, 1, 1)


def find_residuals(hmm: HMM, emitted: Frames, *, is_excerpt: bool = False) -> Floats:
    """(steps, channels) for one sequence, with NaN at gaps. An excerpt may begin in any state."""
    emission, data = hmm.emission, Sequences.single(emitted)
    if not isinstance(emission, NumericEmission):
        raise InputError("Residuals are of numbers, and this model reads symbols.")
    if not len(emitted):
        return np.empty((0, emission.channels))
    predicted = _predict_states(hmm, data, is_excerpt)
    quantiles = np.einsum("ts,tsc->tc", predicted, emission.quantiles(data))
    is_known = ~np.isnan(quantiles)
    quantiles[is_known] = _normal_scores(quantiles[is_known].clip(_RAREST, 1 - _RAREST))
    residuals: Floats = quantiles
    return residuals


def _predict_states(hmm: HMM, data: Sequences, is_excerpt: bool) -> Floats:
    """(steps, states): P(the state | the frames before). NaN after an impossible frame."""
    chain = hmm.chain.unroll()
    start = np.full(chain.states, 1 / chain.states) if is_excerpt else chain.start
    scores = (hmm.emission.scores(data).by_step() * hmm.emission_weight).repeat(hmm.min_stay, 1)
    lattice = replace(chain.lattice(Scores(scores), data.offsets), start=log_of(start))
    alpha = inference.scaled_forward(lattice).table[:-1]
    with np.errstate(invalid="ignore"):
        filtered = np.exp(alpha - alpha.max(axis=1, keepdims=True))
        predicted = np.vstack([start, chain.advance(filtered)])
        predicted /= predicted.sum(axis=1, keepdims=True)
    by_state: Floats = predicted.reshape(len(predicted), hmm.states, -1).sum(axis=2)
    return by_state
