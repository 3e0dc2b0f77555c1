"""Readings on which the likeliest Gaussians are not the true states."""

import numpy as np
import pytest

from hmm_tui.hmm.emissions.gaussian import Gaussian
from hmm_tui.training.recipe import Recipe
from hmm_tui.training.repetitions import train_repetitions
from hmm_tui.training.train import train
from tests.hmm.hmms import sticky

STEPS = np.arange(1500)
TRUTH = STEPS // 50 % 2
NOISE, CHANCE = np.random.default_rng(0).normal(size=1500), np.random.default_rng(1).random(1500)
LEVELS = 4 * TRUTH + NOISE
UNTIDY = {
    "coarse": (20 + 0.6 * TRUTH + 0.3 * NOISE) // 0.5 * 0.5,
    "beside a flag": np.column_stack([LEVELS, CHANCE < 0.3]),
    "beside a rare flag": np.column_stack([LEVELS, CHANCE < 0.02]),
    "one spike": np.where(STEPS == 777, 9999, LEVELS),
    "spikes both ways": np.where(CHANCE < 0.004, 300 * NOISE, LEVELS),
    "a code for no reading": np.where(CHANCE < 0.02, -999, LEVELS),
    "clipped": LEVELS.clip(0, None),
}


@pytest.mark.parametrize("name", UNTIDY)
def test_no_state_is_spent_on_one_value_or_on_glitches(name):
    states = train(UNTIDY[name], states=2).hmm.decode(UNTIDY[name]).states
    assert max(np.mean(states == TRUTH), np.mean(states != TRUTH)) > 0.97


def test_levels_with_no_noise_keep_their_shortest_visit():
    on = (TRUTH == 1) | (STEPS == 20)
    assert np.array_equal(train(3.3 * on, states=2).hmm.decode(3.3 * on).states, on)


def test_states_that_truly_change_at_most_steps_stay_gaussian():
    x = sticky(Gaussian([0, 4, 8], [1, 1, 1]), 0.4).sample(1000).frames
    assert train(x, states=3).recipe.family == "gaussian"


def repetitions(count, period, pause, rest, seed):
    lift = np.append(80 * np.sin(np.arange(period) * np.pi / period) ** 2, np.zeros(pause))
    angles = np.pad(np.tile(lift, count), 10 + 5 * pause)
    return np.random.default_rng(seed).normal(rest + angles)


@pytest.mark.parametrize(("period", "pause"), [(60, 0), (60, 80), (8, 0)])
@pytest.mark.parametrize("rest", [4, 10, 16])
def test_repetitions_are_counted_for_someone_who_rests_at_another_angle(period, pause, rest):
    hmm = train_repetitions(repetitions(8, period, pause, 10, 0))
    states = hmm.decode(repetitions(11, period, pause, rest, 1)).states
    assert np.count_nonzero(np.diff(states) == 1) == 11


def test_a_movement_that_only_grows_and_shrinks_keeps_its_own_variances():
    x = np.where(TRUTH, 5, 0.5) * np.sin(STEPS / 3) + 0.05 * NOISE
    trained = train(x, states=2)
    assert trained.hmm.emission.variances.max() > 50 * trained.hmm.emission.variances.min()


@pytest.mark.parametrize("x", [UNTIDY["one spike"], repetitions(8, 60, 80, 10, 0)])
def test_gaussians_that_were_asked_for_are_the_likeliest(x):
    trained = train(x, states=2, recipe=Recipe("gaussian"))
    assert trained.hmm.fit([x]).score(x) == pytest.approx(trained.log_likelihood, abs=0.01)


def test_an_angle_in_whole_degrees_is_no_count():
    angles = 60 + 50 * np.sin(STEPS / 5)
    assert train(angles.round(), states=2).recipe.family == "gaussian"


def test_a_spike_under_each_label_spoils_no_state():
    spiked = np.where(np.isin(STEPS, [20, 70, 720, 770, 1420, 1470]), 9999, LEVELS)
    hmm = train(spiked, states=2, labels=TRUTH).hmm
    assert np.mean(hmm.decode(LEVELS).states == TRUTH) > 0.99
    assert hmm.emission.variances.min(axis=1).max() < 2
