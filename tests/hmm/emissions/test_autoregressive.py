import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import logsumexp
from scipy.stats import multivariate_normal, norm

import hmm_tui
from hmm_tui.hmm.emissions.autoregressive import Autoregressive
from hmm_tui.hmm.model import HMM
from hmm_tui.series.model import SeriesModel
from hmm_tui.series.schema import Schema
from hmm_tui.support.errors import InputError
from hmm_tui.training.recipe import Recipe
from hmm_tui.training.train import train
from tests.hmm.hmms import sticky, with_gaps

COVARIANCES = ["diagonal", "full"]


def two_lags(covariance="full"):
    coefficients = [
        [[[0.9, 0.2], [0, 0.5]], [[-0.4, 0], [0.1, 0.2]]],
        [[[-0.5, 0], [0.3, 0.1]], [[0.2, -0.1], [0, -0.6]]],
    ]
    noise = {"variances": [[1, 0.5], [0.3, 2]]}
    if covariance == "full":
        noise = {"covariances": [[[1, 0.4], [0.4, 0.5]], [[0.3, -0.2], [-0.2, 2]]]}
    marginal = {"marginal_means": [[2, 0], [0, 1]], "marginal_variances": [[3, 1], [1, 3]]}
    return sticky(Autoregressive(coefficients, [[1, 0], [0, 1]], **noise, **marginal))


def named(hmm):
    return SeriesModel(hmm, ("a", "b"), Schema(2, ("x", "y")))


def prediction(emission, x, step, state):
    terms = (emission.coefficients[state, lag] @ x[step - 1 - lag] for lag in range(emission.lags))
    return emission.intercepts[state] + sum(terms)


def log_density(emission, x, step, state):
    if step < emission.lags or np.isnan(x[step - emission.lags : step + 1]).any():
        return np.nansum(norm.logpdf(x[step], emission.centres[state], emission.spreads[state]))
    mean = prediction(emission, x, step, state)
    return multivariate_normal.logpdf(x[step], mean, emission.covariances[state])


def path_scores(hmm, x):
    table = np.array([[log_density(hmm.emission, x, t, s) for s in (0, 1)] for t in range(len(x))])
    return {
        path: np.log(hmm.start[path[0]] * hmm.transitions[path[:-1], path[1:]].prod())
        + table[range(len(x)), path].sum()
        for path in itertools.product((0, 1), repeat=len(x))
    }


@pytest.mark.parametrize("covariance", COVARIANCES)
def test_brute_force_with_a_gap_and_several_sequences(covariance):
    hmm = two_lags(covariance)
    x = hmm.sample(15).frames
    x[3, 1] = np.nan
    sequences = np.split(x, [9, 11])
    results = zip(sequences, hmm.score_many(sequences), hmm.decode_many(sequences), strict=True)
    for one, score, path in results:
        scores = path_scores(hmm, one)
        assert score == pytest.approx(logsumexp(list(scores.values())))
        assert tuple(path.states) == max(scores, key=scores.get)


def test_statsmodels_agrees_on_us_growth(data):
    from statsmodels.tsa.regime_switching.markov_regression import MarkovRegression

    growth = np.loadtxt(data / "classic/gnp.csv", delimiter=",", skiprows=1, usecols=1)
    past = np.column_stack([growth[1:-1], growth[:-2]])
    peer = MarkovRegression(growth[2:], 2, exog=past, switching_variance=True)
    ours = train(growth, states=2, recipe=Recipe(lags=2)).hmm
    tables = ours.emission.tables()
    parts = ours.transitions[:, 0], tables["intercepts"], tables["coefficients"].T
    theirs = np.concatenate([part.ravel() for part in (*parts, tables["variances"])])
    # The peer begins at the third frame, in the stationary distribution.
    alike = tables | {"marginal_means": [0, 0], "marginal_variances": [1, 1]}
    same = HMM(ours.chain.stationary(), ours.transitions, Autoregressive(**alike))
    assert same.score(growth) - norm.logpdf(growth[:2]).sum() == pytest.approx(peer.loglike(theirs))
    smoothed = peer.smooth(theirs).smoothed_marginal_probabilities
    assert_allclose(same.posterior(growth)[2:], smoothed, atol=1e-8)
    assert peer.loglike(theirs) > peer.fit(start_params=theirs).llf - 0.5


def test_one_state_is_least_squares():
    x = two_lags().sample(500).frames
    emission = train(x, states=1, recipe=Recipe(lags=2, covariance="full")).hmm.emission
    design = np.column_stack([np.ones(498), x[1:-1], x[:-2]])
    solution = np.linalg.lstsq(design, x[2:])[0]
    assert_allclose(emission.intercepts[0], solution[0], atol=1e-5)
    assert_allclose(emission.coefficients[0], solution[1:].reshape(2, 2, 2).mT, atol=1e-5)
    residuals = x[2:] - design @ solution
    assert_allclose(emission.covariances[0], np.cov(residuals.T, bias=True), atol=1e-5)


@pytest.mark.parametrize("labelled", [False, True])
@pytest.mark.parametrize("covariance", COVARIANCES)
def test_training_recovers_the_model_that_was_sampled(covariance, labelled):
    truth = two_lags(covariance)
    x, states = truth.sample(6000)
    recipe = Recipe("autoregressive", restarts=3)
    x, labels = with_gaps(x, 0.02), states if labelled else None
    found = train(x, [1000] * 6, states=2, labels=labels, recipe=recipe).hmm.emission
    assert (found.lags, found.covariance) == (2, covariance)
    order = np.argsort(-found.intercepts[:, 0])
    assert_allclose(found.coefficients[order], truth.emission.coefficients, atol=0.1)


def test_offsets_and_constant_or_copied_channels_change_no_state():
    x = two_lags().sample(600).frames
    recipe = Recipe(lags=2, covariance="full", restarts=2, iterations=30)
    states = train(x, states=2, recipe=recipe).hmm.decode(x).states
    for other in x + 1e8, np.column_stack([x, np.full(600, 7.0), x[:, 0]]):
        assert (
            np.mean(train(other, states=2, recipe=recipe).hmm.decode(other).states == states) > 0.97
        )


def test_live_decoding_remembers_the_past_between_pushes():
    hmm = two_lags()
    x = with_gaps(hmm.sample(30).frames, 0.05)
    live = hmm_tui.LiveDecoder(hmm)
    answers = np.concatenate([live.push(part) for part in np.split(x, [1, 2, 3, 10, 11])])
    assert_allclose(answers, [hmm.posterior(x[: step + 1])[-1] for step in range(30)], atol=1e-10)


def test_a_forecast_is_the_mean_over_all_paths():
    hmm = two_lags()
    x = hmm.sample(6).frames
    now, expected = hmm.posterior(x)[-1], np.zeros((3, 2))
    for path in itertools.product((0, 1), repeat=4):
        ahead = x
        for state in path[1:]:
            ahead = np.vstack([ahead, prediction(hmm.emission, ahead, len(ahead), state)])
        expected += now[path[0]] * hmm.transitions[path[:-1], path[1:]].prod() * ahead[6:]
    assert_allclose(named(hmm).forecast(x, now, 3).expected, expected)


def test_evidence_adds_up_to_the_score_that_was_decoded():
    hmm = two_lags()
    x = hmm.sample(8).frames
    x[4, 0] = np.nan
    scored = named(hmm).reading(x)
    for step in range(8):
        evidence = scored.frame_evidence(step, 1)
        assert evidence.log_scores.sum() == pytest.approx(log_density(hmm.emission, x, step, 1))
        is_predicted = "b's prediction" in scored.emission_evidence(step, 1, 0).summary
        assert is_predicted == (step in (2, 3, 7))


def test_it_is_saved_as_format_2():
    model = named(two_lags())
    path = hmm_tui.save(model, "lagged")
    assert path.read_text().startswith("format = 2\n")
    x = model.hmm.sample(20).frames
    assert hmm_tui.load(path).score(x) == model.score(x)


def test_what_cannot_be_done_is_refused():
    with pytest.raises(InputError, match="fewer lags"):
        train([[1.5, 2, 3]] * 9, states=2, recipe=Recipe(lags=3))
    with pytest.raises(InputError, match="lags"):
        Recipe("poisson", lags=1)
    explosive = Autoregressive([[2]], [0], [1], marginal_means=[0], marginal_variances=[1])
    with pytest.raises(InputError, match="without bound"):
        HMM([1], [[1]], explosive).sample(2000)
