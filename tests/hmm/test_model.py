import copy
import itertools
import os
import subprocess
import sys
import tomllib

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import logsumexp
from scipy.stats import norm

from hmm_tui.hmm.emissions.categorical import Categorical
from hmm_tui.hmm.emissions.gaussian import Gaussian
from hmm_tui.hmm.model import HMM
from hmm_tui.support.errors import ImpossibleInputError, InputError
from hmm_tui.support.record import Record
from tests.hmm.hmms import KINDS, STICKY, activity, as_hmmlearn, parameters, random_hmm, sticky

READINGS = [0, 0, 2, 0, 0, 1, 2, 2, 1, 2]


def test_the_worked_example():
    hmm = activity()
    assert hmm.score(READINGS) == pytest.approx(-10.669578, abs=1e-6)
    path = hmm.decode(READINGS)
    assert path.states.tolist() == [0] * 5 + [1] * 5
    assert path.log_probability == pytest.approx(-11.731467, abs=1e-6)
    running = [0.0139, 0.0417, 0.2523, 0.1312, 0.1737, 0.6032, 0.9633, 0.9915, 0.9776, 0.9814]
    assert_allclose(hmm.posterior(READINGS)[:, 1], running, atol=5e-5)


@pytest.mark.parametrize("kind", KINDS)
def test_scores_paths_and_posteriors_agree_with_hmmlearn(kind, either_way):
    hmm, lengths = random_hmm(kind), [40, 1, 26]
    x = hmm.sample(67).frames
    peer, columns = as_hmmlearn(hmm), x.reshape(67, -1)
    assert hmm.score(x, lengths) == pytest.approx(peer.score(columns, lengths), rel=1e-12)
    score, states = peer.decode(columns, lengths)
    assert hmm.decode(x, lengths).log_probability == pytest.approx(score, rel=1e-12)
    assert_array_equal(hmm.decode(x, lengths).states, states)
    assert_allclose(hmm.posterior(x, lengths), peer.predict_proba(columns, lengths), atol=1e-10)
    likeliest = peer.decode(columns, lengths, algorithm="map")[1]
    assert_array_equal(hmm.decode(x, lengths, method="posterior").states, likeliest)


def test_best_paths_and_the_posterior_path_score_as_enumeration_does():
    hmm, x = random_hmm("categorical", seed=3), [0, 4, 2, 1, 1]
    scores = {
        path: np.log(hmm.start[path[0]] * hmm.transitions[path[:-1], path[1:]].prod())
        + np.log(hmm.emission.probabilities[path, x]).sum()
        for path in itertools.product(range(3), repeat=5)
    }
    found = hmm.best_paths(x, 20)
    assert_allclose([path.log_probability for path in found], sorted(scores.values())[::-1][:20])
    for path in [*found, *hmm.decode_many([x, x], method="posterior")]:
        assert path.log_probability == pytest.approx(scores[tuple(path.states)])


@pytest.mark.parametrize("kind", ["categorical", "poisson", "full mixture"])
def test_sequences_of_unequal_length_each_get_their_own_result(kind):
    hmm = random_hmm(kind)
    sequences = [hmm.sample(steps, seed=steps).frames.tolist() for steps in (7, 1, 0, 30)]
    assert_allclose(hmm.score_many(sequences), [hmm.score(x) for x in sequences])
    results = zip(sequences, hmm.decode_many(sequences), hmm.posterior_many(sequences), strict=True)
    for x, path, posterior in results:
        assert len(path.states) == len(posterior) == len(x)
        assert_array_equal(path.states, hmm.decode(x).states)
        assert_allclose(posterior, hmm.posterior(x))


def test_many_sequences_on_several_threads_agree_with_hmmlearn(monkeypatch):
    monkeypatch.setenv("HMM_TUI_THREADS", "3")
    hmm, lengths = random_hmm("diagonal"), [500, 0, 1500] * 60
    x, peer = hmm.sample(sum(lengths)).frames, as_hmmlearn(hmm)
    filled = [length for length in lengths if length]
    assert hmm.score(x, lengths) == pytest.approx(peer.score(x, filled))
    assert_array_equal(hmm.decode(x, lengths).states, peer.predict(x, filled))
    assert_allclose(hmm.posterior(x, lengths), peer.predict_proba(x, filled), atol=1e-8)


@pytest.mark.parametrize("call", ["score", "decode", "posterior", "fit"])
def test_an_input_of_probability_0_names_its_first_impossible_position(call):
    hmm = HMM([1, 0], [[0.5, 0.5], [0, 1]], Categorical([[1, 0], [0, 1]]))
    with pytest.raises(ImpossibleInputError, match=r"position 4\."):
        getattr(hmm, call)([0, 1, 1, 0, 0])
    x = np.tile([0, 0, 1, 1], 50_000)
    x[-1] = 0
    with pytest.raises(ImpossibleInputError, match="position 4 of sequence 50000"):
        getattr(hmm, call)(x, [4] * 50_000)
    assert hmm.score_many([[0, 1], [1]], allow_impossible=True).tolist() == [np.log(0.5), -np.inf]


def test_a_reading_1000_deviations_out_scores_as_logs_do():
    hmm = HMM([0.5, 0.5], np.eye(2), Gaussian([0, 3], [1, 1]))
    x = np.array([0.1, 1000, -1000, 0.3, 2])
    by_state = np.log(0.5) + norm.logpdf(x[:, None], [0, 3]).sum(axis=0)
    assert hmm.score(x) == pytest.approx(logsumexp(by_state), rel=1e-14)
    assert_allclose(hmm.posterior(x)[0], np.exp(by_state - logsumexp(by_state)), rtol=1e-6)


def test_a_million_frames_score_as_in_hmmlearn():
    hmm = sticky(Gaussian([0, 3], [1, 2]))
    x = hmm.sample(1_000_000).frames
    x[500_000] = 1000
    assert hmm.score(x) == pytest.approx(as_hmmlearn(hmm).score(x), rel=1e-10)
    assert_allclose(hmm.posterior(x).sum(axis=1), 1)


@pytest.mark.parametrize("kind", KINDS)
def test_samples_follow_the_model_and_the_seed(kind):
    hmm = random_hmm(kind)
    frames, states = hmm.sample(60_000, seed=1)
    assert_array_equal(frames, hmm.sample(60_000, seed=1).frames)
    assert not np.array_equal(frames, hmm.sample(60_000, seed=2).frames)
    learnt = copy.deepcopy(hmm).fit([frames], labels=[states], iterations=5, frozen=["start"])
    assert_allclose(parameters(learnt), parameters(hmm), atol=0.1)


def test_a_model_written_by_hand():
    text = """
        start = [0.8, 0.2]
        transitions = [[0.9, 0.1], [0.1, 0.9]]
        [emission]
        kind = "gaussian"
        means = [0, 5]
        variances = [1, 4]
    """
    hmm = HMM.from_record(Record(tomllib.loads(text)))
    assert hmm.score([2.0]) == pytest.approx(np.log([0.8, 0.2] @ norm.pdf(2, [0, 5], [1, 2])))
    for old, new, field in [("gaussian", "normal", "kind"), ("[1, 4]", "[1, 0]", "variances")]:
        with pytest.raises(InputError, match=f"'emission.{field}'"):
            HMM.from_record(Record(tomllib.loads(text.replace(old, new))))


@pytest.mark.parametrize("kind", KINDS)
def test_a_record_gives_the_same_model_whose_parameters_stay_read_only(kind):
    hmm = random_hmm(kind)
    for twin in (HMM.from_record(Record(hmm.to_record())), copy.deepcopy(hmm)):
        assert_array_equal(parameters(twin), parameters(hmm))
        for table in (twin.start, twin.transitions, *twin.emission.tables().values()):
            with pytest.raises(ValueError, match="WRITEABLE"):
                table.flags.writeable = True
    with pytest.raises(AttributeError):
        hmm.transitions = np.eye(5)


def test_the_callers_arrays_are_copied():
    start, x = np.array([0.8, 0.2]), np.array(READINGS)
    hmm = HMM(start, STICKY, activity().emission)
    lattice = hmm.lattice(x)
    start[:], x[:] = np.nan, 10**9
    assert hmm.start.tolist() == [0.8, 0.2]
    assert lattice.emission_row.tolist() == READINGS


@pytest.mark.parametrize(
    ("start", "transitions", "message"),
    [
        ([0.5, 0.6], STICKY, "'start' sums to 1.1"),
        ([1.5, -0.5], STICKY, "'start' holds a number below 0"),
        ([np.nan, 1], STICKY, "'start' holds NaN"),
        ([], STICKY, "'start' is empty"),
        ("ab", STICKY, "'start' must hold numbers"),
        ([1, 0], [[1, 0], [0.5, 0.4]], "'transitions' sums to 0.9 in row 2"),
        ([1, 0], [[1, 0], [1]], "'transitions' has rows of different lengths"),
        ([1, 0], np.eye(3), "'transitions' has shape 3 × 3, not 2 × 2"),
        ([1, 0, 0], np.eye(3), "'emission' has 2 states"),
        (np.eye(1001)[0], np.full((1001, 1001), 1 / 1001), "limit of 1,000 states"),
    ],
)
def test_bad_parameters_are_refused_by_name(start, transitions, message):
    with pytest.raises(InputError, match=message):
        HMM(start, transitions, activity().emission)


@pytest.mark.parametrize(
    "lengths", [[4, 4], [11, -1], [5.0, 5.0], [[5, 5]], [2**62] * 4 + [10], 10]
)
def test_bad_lengths_are_refused(lengths):
    with pytest.raises(InputError, match="'lengths'"):
        activity().score(READINGS, lengths)


def test_scoring_a_small_input_imports_neither_scipy_nor_numba():
    script = """
import sys
from hmm_tui.hmm.emissions.families import *
from hmm_tui.hmm.model import HMM
full = Gaussian([[0, 0]], covariances=[[[2, 1], [1, 2]]])
for emission in Categorical([[1]]), Poisson([300]), full, GaussianMixture([[1]], [[0]], [[1]]):
    hmm = HMM([1], [[1]], emission)
    x = hmm.sample(200).frames
    hmm.score(x), hmm.decode(x), hmm.posterior(x), hmm.chain.stationary()
print({"scipy", "numba"} & set(sys.modules))
"""
    settings = {**os.environ, "HMM_TUI_COMPILE": ""}
    assert subprocess.check_output([sys.executable, "-c", script], env=settings).strip() == b"set()"
