import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose

from hmm_tui.hmm.emissions.categorical import Categorical
from hmm_tui.hmm.emissions.gaussian import Gaussian
from hmm_tui.hmm.live import LiveDecoder
from hmm_tui.hmm.model import HMM
from hmm_tui.support.errors import ImpossibleInputError
from tests.hmm.hmms import activity, random_hmm, with_gaps


def streamed(decoder, x, block):
    answers = [decoder.push(x[first : first + block]) for first in range(0, len(x), block)]
    return np.concatenate([*answers, decoder.finish()])


@pytest.mark.parametrize("kind", ["categorical", "full"])
@pytest.mark.parametrize("lag", [0, 1, 4, 50])
@pytest.mark.parametrize("block", [1, 3, 100])
def test_each_answer_is_the_posterior_given_the_frames_up_to_its_lag(kind, lag, block):
    hmm = random_hmm(kind)
    x = with_gaps(hmm.sample(20).frames)
    decoder = LiveDecoder(hmm, lag)
    expected = [hmm.posterior(x[: step + lag + 1])[step] for step in range(len(x))]
    assert_allclose(streamed(decoder, x, block), expected, atol=1e-12)
    assert decoder.log_likelihood == pytest.approx(hmm.score(x))
    assert decoder.smoothed == (lag > 0)


def test_frames_are_answered_as_soon_as_their_lag_has_passed():
    decoder = LiveDecoder(activity(), lag=2)
    assert [len(decoder.push([0])) for _ in range(5)] == [0, 0, 1, 1, 1]
    assert len(decoder.push([])) == 0
    assert len(decoder.finish()) == 2


def test_appended_frames_leave_earlier_answers_alone():
    hmm = random_hmm("diagonal")
    x = hmm.sample(5000).frames
    answers = LiveDecoder(hmm, 70).push(x)
    assert_allclose(LiveDecoder(hmm, 70).push(x[:1500]), answers[:1430], atol=1e-10)
    assert_allclose(answers[-1], hmm.posterior(x)[-71], atol=1e-10)


@pytest.mark.parametrize("lag", [0, 2])
def test_a_state_too_unlikely_for_a_float_can_come_back(lag):
    hmm = HMM([0.5, 0.5], np.eye(2), Gaussian([0, 100], [1, 1]))
    x = np.array([0.0] * 5 + [100.0] * 9)
    answers = streamed(LiveDecoder(hmm, lag), x, 1)
    assert_allclose(answers[[0, 9 - lag, -1]], [[1, 0], [0.5, 0.5], [0, 1]], atol=1e-9)


def test_an_impossible_frame_is_named_and_changes_nothing():
    decoder = LiveDecoder(HMM([1, 0], [[0.5, 0.5], [0, 1]], Categorical(np.eye(2))))
    decoder.push([0, 0])
    with pytest.raises(ImpossibleInputError, match="position 2003"):
        decoder.push([1] * 2000 + [0])
    assert decoder.push([0]).tolist() == [[1, 0]]
    assert decoder.log_likelihood == pytest.approx(np.log(0.25))


def test_memory_does_not_grow_with_the_stream():
    decoder, block = LiveDecoder(activity(), lag=3), activity().sample(2000).frames
    for _ in range(30):  # long enough for the kernels to be compiled
        decoder.push(block)
    tracemalloc.start()
    for _ in range(100):
        decoder.push(block)
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < 200_000  # a byte a frame


@pytest.mark.parametrize("lag", [0, 3])
def test_a_sparse_chain_and_a_fill_value(lag):
    moves = (np.eye(70) + np.roll(np.eye(70), 1, axis=1)) / 2
    hmm = HMM(np.eye(70)[0], moves, Gaussian(np.arange(70), np.linspace(1, 2, 70)))
    x = hmm.sample(20).frames
    x[6] = 9.9e37
    expected = [hmm.posterior(x[: step + lag + 1])[step] for step in range(len(x))]
    assert_allclose(streamed(LiveDecoder(hmm, lag), x, 9), expected, atol=1e-12)
