import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from hmm_tui.hmm.emissions.categorical import Categorical
from hmm_tui.hmm.emissions.gaussian import Gaussian
from hmm_tui.hmm.model import HMM
from hmm_tui.support.errors import InputError
from hmm_tui.support.progress import CancelledError
from tests.hmm.hmms import (
    KINDS,
    NUMERIC_KINDS,
    activity,
    as_hmmlearn,
    parameters,
    random_hmm,
    sticky,
    with_gaps,
)


@pytest.mark.parametrize("kind", KINDS)
def test_a_step_agrees_with_hmmlearn(kind):
    hmm, lengths = random_hmm(kind), [300, 1, 199]
    x, before = hmm.sample(500).frames, hmm.emission
    peer = as_hmmlearn(hmm).fit(x.reshape(500, -1), lengths)
    assert hmm.fit(np.split(x, [300, 301]), iterations=1) is hmm
    assert_allclose(hmm.report.log_likelihoods, peer.monitor_.history)
    assert_allclose(hmm.start, peer.startprob_)
    assert_allclose(hmm.transitions, peer.transmat_)
    after = hmm.emission
    if kind == "categorical":
        assert_allclose(after.probabilities, peer.emissionprob_)
    elif kind == "poisson":
        assert_allclose(after.rates, peer.lambdas_)
    elif "mixture" not in kind:
        assert_allclose(after.means, peer.means_)
        assert_allclose(after.covariances, peer.covars_)
    else:
        assert_allclose(after.weights, peer.weights_)
        assert_allclose(after.means, peer.means_)
        # hmmlearn measures a mixture's spread from the old means, not from the new ones.
        shift = after.means - before.means
        about_old = after.covariances + shift[..., None] * shift[..., None, :]
        assert_allclose(about_old if "full" in kind else about_old.diagonal(0, 2, 3), peer.covars_)


@pytest.mark.parametrize("kind", KINDS)
def test_the_likelihood_never_falls_with_gaps(kind):
    x = with_gaps(random_hmm(kind).sample(1500).frames)
    history = random_hmm(kind, seed=1).fit([x], iterations=25).report.log_likelihoods
    assert np.diff(history).min() > -1e-8
    assert history[-1] > history[0] + 10


@pytest.mark.parametrize("kind", NUMERIC_KINDS)
def test_with_gaps_it_ends_at_a_maximum_of_the_marginal_likelihood(kind):
    hmm = random_hmm(kind, states=2)
    x = with_gaps(hmm.sample(1500).frames)
    hmm.fit([x], tolerance=1e-12, iterations=2000)
    tables, random = hmm.emission.tables(), np.random.default_rng(0)
    for name in sorted(tables.keys() - {"weights"}):
        nudge = 1e-5 * random.normal(size=tables[name].shape)
        nudge = nudge + nudge.mT if name == "covariances" else nudge
        up, down = (
            HMM(hmm.start, hmm.transitions, type(hmm.emission)(**{**tables, name: moved})).score(x)
            for moved in (tables[name] + nudge, tables[name] - nudge)
        )
        assert abs(up - down) / 2e-5 < 0.05, name


def test_zeros_stay_and_a_state_that_is_never_reached_keeps_its_parameters():
    transitions = [[0.5, 0.5, 0], [0, 1, 0], [0.2, 0.3, 0.5]]
    hmm = HMM(
        [1, 0, 0], transitions, Categorical([[0.6, 0.4, 0], [0.2, 0.3, 0.5], [0.1, 0.1, 0.8]])
    )
    hmm.fit([[0, 0, 1, 2, 2, 0], [1, 0, 2]])
    assert_array_equal(hmm.transitions == 0, np.array(transitions) == 0)
    assert hmm.emission.probabilities[0, 2] == 0
    assert_array_equal(hmm.transitions[2], transitions[2])
    assert hmm.emission.probabilities[2].tolist() == [0.1, 0.1, 0.8]


@pytest.mark.parametrize("kind", ["diagonal mixture", "full mixture"])
@pytest.mark.parametrize("name", ["start", "transitions", "weights", "means", "variances"])
def test_what_is_frozen_stays_and_the_rest_moves(kind, name):
    def tables(hmm):
        own = {part: getattr(hmm.emission, part) for part in hmm.emission.parts}
        return {"start": hmm.start, "transitions": hmm.transitions, **own}

    hmm = random_hmm(kind)
    before = tables(hmm)
    hmm.fit([hmm.sample(400).frames], iterations=5, frozen=[name])
    assert [part for part, now in tables(hmm).items() if np.array_equal(now, before[part])] == [
        name
    ]
    assert np.diff(hmm.report.log_likelihoods).min() > 0


def test_labels_pin_their_frames():
    hmm = sticky(Gaussian([3, 3], [1, 1]))
    hmm.fit([[5, 6, 5.5, 0, 1, 0.5]], labels=[[0, -1, -1, -1, 1, 1]], frozen=["variances"])
    assert_allclose(hmm.emission.means[:, 0], [5.5, 0.5], atol=1e-3)


def test_the_reason_for_stopping_is_true():
    x = activity().sample(500).frames
    steps = []
    cut_short = activity().fit([x], iterations=3, progress=steps.append).report
    assert not cut_short.converged
    assert "limit of 3 iterations" in cut_short.reason
    assert "converged" not in cut_short.reason.lower()
    assert tuple(step.log_likelihood for step in steps) == cut_short.log_likelihoods
    whole = activity().fit([x]).report
    assert whole.reason.startswith("Converged")
    assert whole.log_likelihoods[-1] - whole.log_likelihoods[-2] < 1e-4


def test_a_cancelled_fit_leaves_the_model_as_it_was():
    def cancel(step):
        if step.done == 3:
            raise CancelledError

    hmm = activity()
    with pytest.raises(CancelledError):
        hmm.fit([hmm.sample(500).frames], progress=cancel)
    assert_array_equal(parameters(hmm), parameters(activity()))


@pytest.mark.parametrize("scale", [1e-3, 1, 1e6])
@pytest.mark.parametrize("covariance", ["variances", "covariances"])
def test_variances_have_a_floor_in_the_datas_units_at_every_iteration(scale, covariance):
    x = scale * np.concatenate(
        [np.full((40, 2), 3.0), np.random.default_rng(0).normal(size=(60, 2))]
    )
    scatter = np.ones((2, 2)) if covariance == "variances" else np.array([np.eye(2)] * 2)
    means = scale * np.array([[0, 0], [3, 3]])
    hmm = sticky(Gaussian(means, **{covariance: scale**2 * scatter}))
    for _ in range(10):
        smallest = np.linalg.eigvalsh(hmm.fit([x], iterations=1).emission.covariances).min()
        assert smallest > 1e-5 * scale**2
    assert smallest < 1e-2 * scale**2


@pytest.mark.parametrize(
    ("sequences", "options", "message"),
    [
        ([], {}, "no frames"),
        ([[0, 1], 2], {}, "list of sequences"),
        ([[0, 1]], {"iterations": 0}, "'iterations'"),
        ([[0, 1]], {"frozen": ["means"]}, "'means' can't be frozen"),
        ([[0, 1]], {"frozen": ["rates"]}, "'rates' can't be frozen"),
        ([[0, 1]], {"labels": [[0]]}, "one label for each frame"),
        ([[0, 1], [1]], {"labels": [[0], [1, 1]]}, "one label for each frame"),
        ([[0, 1]], {"labels": [[0, 2]]}, "from 0 to 1"),
    ],
)
def test_bad_arguments_are_refused(sequences, options, message):
    with pytest.raises(InputError, match=message):
        activity().fit(sequences, **options)
