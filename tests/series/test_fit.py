"""Residuals, forecast spreads and frozen parameters, against independent computations."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, stats

from hmm_tui import HMM, Autoregressive, Gaussian, GaussianMixture, InputError, Poisson
from hmm_tui.series.checks import Fault, check_fit
from hmm_tui.series.model import SeriesModel
from hmm_tui.series.schema import Schema

START, TRANSITIONS = np.array([0.7, 0.3]), np.array([[0.9, 0.1], [0.2, 0.8]])
FAMILIES = {
    "gaussian": Gaussian([[0, 5], [3, 1]], covariances=[[[1, 0.6], [0.6, 2]], [[4, 0], [0, 1]]]),
    "mixture": GaussianMixture([[0.3, 0.7], [0.5, 0.5]], [[0, 4], [7, 9]], [[1, 2], [0.5, 1]]),
    "poisson": Poisson([3, 12]),
    "autoregressive": Autoregressive(
        [[0.9, -0.3], [0.2, 0.4]], [1, 4], [1, 3], marginal_means=[2, 9], marginal_variances=[3, 5]
    ),
}


def make_model(emission):
    schema = Schema(emission.channels, ("x", "y")[: emission.channels])
    return SeriesModel(HMM(START, TRANSITIONS, emission), ("low", "high"), schema)


def test_residuals_are_normal_scores_of_the_forecast_distribution():
    means, deviations = np.array([0, 3]), np.array([1, 2])
    model = make_model(Gaussian(means, deviations**2))
    frames = model.hmm.sample(40).frames[:, 0]
    frames[7] = np.nan
    expected, predicted = [], START
    for value in frames:
        expected.append(stats.norm.ppf(predicted @ stats.norm.cdf(value, means, deviations)))
        filtered = predicted * np.nan_to_num(stats.norm.pdf(value, means, deviations), nan=1)
        predicted = filtered / filtered.sum() @ TRANSITIONS
    assert_allclose(model.residuals(frames)[:, 0], expected, atol=1e-9)


@pytest.mark.parametrize("family", FAMILIES)
def test_a_model_finds_no_fault_in_its_own_samples(family):
    model = make_model(FAMILIES[family])
    residuals = model.residuals(model.hmm.sample(3000).frames)
    assert_allclose([residuals.mean(), residuals.std()], [0, 1], atol=0.07)
    for seed, frames in enumerate([20, 40, 110, 110, 300, 5000]):
        data = model.hmm.emitted(model.hmm.sample(frames, seed).frames)
        assert check_fit([model.hmm], data, with_residuals=True) == []


NOISE = np.random.default_rng(0).normal(size=600)


@pytest.mark.parametrize(
    ("frames", "fault"),
    [
        (100 + NOISE, Fault.OTHER_SCALE),
        (NOISE + 30 * (np.arange(600) > 500), Fault.FAR_FRAMES),
        (2.3 * NOISE, Fault.WIDE_RESIDUALS),
        (0.3 * NOISE, Fault.NARROW_RESIDUALS),
        (np.convolve(NOISE, np.ones(9) / 3, "valid"), Fault.CORRELATED_RESIDUALS),
    ],
)
def test_each_fault_is_found(frames, fault):
    hmm = make_model(Gaussian([0, 0.5], [1, 1])).hmm
    (found,) = check_fit([hmm], hmm.emitted(frames), with_residuals=True)
    assert found.fault is fault


@pytest.mark.parametrize("family", FAMILIES)
def test_a_forecast_spreads_as_simulated_futures_do(family):
    emission, random, draws = FAMILIES[family], np.random.default_rng(0), 40_000
    model = make_model(emission)
    past = model.hmm.sample(10).frames
    now = model.posterior(past)[-1]
    forecast = model.forecast(past, now, 4)
    states, before, last = (random.random(draws) < now[1]).astype(int), *past[-2:, 0]
    for step in range(4):
        states = (random.random(draws) < TRANSITIONS[states, 1]).astype(int)
        if emission.lags:
            first, second = emission.coefficients[states, :, 0, 0].T
            means = emission.intercepts[states, 0] + first * last + second * before
            before, last = last, random.normal(means, emission.variances[states, 0] ** 0.5)
        values = last[:, None] if emission.lags else emission.sample(states, random)
        assert_allclose(forecast.spreads[step], values.std(axis=0), rtol=0.02)


def test_a_frozen_mean_leaves_the_rest_at_their_maximum():
    frames = np.random.default_rng(0).multivariate_normal([1, 2], [[1, 0.8], [0.8, 2]], 200)
    start = HMM([1], [[1]], Gaussian([[0, 0]], covariances=[np.eye(2)]))
    model = SeriesModel(start, ("only",), Schema(2, ("x", "y")))
    fitted = model.fit(frames, frozen=["means:only:x"])

    def cost(free):
        root = np.array([[free[1], 0], free[2:]])
        return -stats.multivariate_normal([0, free[0]], root @ root.T).logpdf(frames).sum()

    assert fitted.hmm.emission.means[0, 0] == 0
    assert fitted.score(frames) == pytest.approx(-optimize.minimize(cost, [0, 1, 0, 1]).fun)
    assert model.hmm.emission.means[0, 1] == 0


@pytest.mark.parametrize("family", FAMILIES)
def test_frozen_cells_stay_and_the_likelihood_rises(family):
    before = make_model(FAMILIES[family])
    frames = before.hmm.sample(300).frames + 1
    after = before.fit(frames, frozen=["emission:low", "transitions:high:low"], iterations=15).hmm
    for name, table in after.emission.tables().items():
        assert_allclose(table[0], before.hmm.emission.tables()[name][0])
        assert not np.allclose(table[1], before.hmm.emission.tables()[name][1])
    assert_allclose(after.transitions[1], TRANSITIONS[1])
    assert after.transitions[0, 0] != TRANSITIONS[0, 0]
    assert np.diff(after.report.log_likelihoods).min() > -1e-6


@pytest.mark.parametrize("name", ["means:lwo", "means:low:z", "rates:low", "variances:low:x"])
def test_what_cannot_be_frozen_is_refused(name):
    with pytest.raises(InputError):
        make_model(FAMILIES["gaussian"]).fit(np.eye(2), frozen=[name])
