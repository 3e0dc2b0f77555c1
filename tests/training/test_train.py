import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from hmm_tui.hmm.emissions.categorical import Categorical
from hmm_tui.hmm.emissions.gaussian import Gaussian
from hmm_tui.hmm.emissions.poisson import Poisson
from hmm_tui.hmm.model import HMM
from hmm_tui.support.errors import InputError
from hmm_tui.support.progress import CancelledError
from hmm_tui.training.recipe import Recipe
from hmm_tui.training.repetitions import train_repetitions
from hmm_tui.training.train import train
from tests.hmm.hmms import parameters, random_hmm, sticky, with_gaps

THREE_LEVELS = sticky(Gaussian([0, 4, 8], [1, 1, 1]))
NORMAL_RECIPES = [Recipe(), Recipe(covariance="full")]
MIXTURE = Recipe(components=2, covariance="diagonal", restarts=3, iterations=60)


def noise(*shape):
    return np.random.default_rng(0).normal(size=shape)


@pytest.mark.parametrize("recipe", NORMAL_RECIPES)
def test_one_wild_point_gives_a_valid_model_that_decodes_its_own_data(recipe):
    x = np.append(noise(50), 100)
    hmm = train(x, states=2, recipe=recipe).hmm
    assert hmm.decode(x).states.tolist() == [0] * 50 + [1]
    assert hmm.transitions.min() > 0


@pytest.mark.parametrize("recipe", NORMAL_RECIPES)
def test_repeated_rows_and_constant_or_copied_columns(recipe):
    x = noise(100, 2)
    x[:40] = 5
    x = np.column_stack([np.full(100, 7.1), x, x[:, 0]])
    hmm = train(x, states=2, recipe=recipe).hmm
    assert hmm.decode(x).states.tolist() == [1] * 40 + [0] * 60
    assert np.linalg.eigvalsh(hmm.emission.covariances).min() > 1e-5


@pytest.mark.parametrize("recipe", [Recipe(), MIXTURE])
@pytest.mark.parametrize("change", [lambda x: x * 0.001, lambda x: x + 1e9])
def test_units_and_offsets_give_the_same_states(recipe, change):
    x = with_gaps(sticky(random_hmm("full").emission).sample(400).frames, 0.05)
    states = train(x, states=3, recipe=recipe).hmm.decode(x).states
    changed = train(change(x), states=3, recipe=recipe).hmm
    assert_array_equal(changed.decode(change(x)).states, states)


@pytest.mark.parametrize("seed", range(8))
def test_any_seed_finds_the_best_optimum_with_the_states_in_one_order(seed):
    x = THREE_LEVELS.sample(400, seed=seed % 2).frames
    from_truth = sticky(THREE_LEVELS.emission).fit([x])
    trained = train(x, states=3, recipe=Recipe(seed=seed))
    assert trained.log_likelihood == pytest.approx(from_truth.score(x), abs=1e-3)
    assert_allclose(trained.hmm.emission.means, from_truth.emission.means, atol=1e-3)


@pytest.mark.parametrize("wild", [1e6, 1e30])
def test_full_covariances_survive_gaps_beside_a_wild_row(wild):
    x = noise(200, 4) * [1e-8, 1, 1, 1e8]
    x[50] = wild
    x = with_gaps(x, 0.6)
    hmm = train(x, states=3, recipe=Recipe(covariance="full", restarts=2, iterations=20)).hmm
    assert_allclose(hmm.posterior(x).sum(axis=1), 1)


def test_the_same_seed_gives_the_same_bytes_on_any_number_of_threads(monkeypatch):
    x = sticky(random_hmm("full").emission).sample(60_000).frames
    results = []
    for threads in "1", "4":
        monkeypatch.setenv("HMM_TUI_THREADS", threads)
        trained = train(x, [100] * 600, states=3, recipe=Recipe(restarts=3))
        results.append(parameters(trained.hmm).tobytes())
    assert results[0] == results[1]


@pytest.mark.parametrize(
    "truth",
    [
        sticky(Gaussian([0, 0], [1, 9]), 0.98),
        sticky(Gaussian([0, 4, 1000], [1, 1, 1])),
        sticky(Gaussian([0, 3], [1, 1]), 0.1),
        sticky(Categorical([[1 / 6] * 6, [0.1] * 5 + [0.5]]), 0.95),
        sticky(Categorical([[0.7, 0.2, 0.1], [0.1, 0.2, 0.7]]), 0.1),
    ],
    ids=["spread", "far apart", "alternating", "loaded die", "alternating symbols"],
)
def test_the_starts_suit_states_of_many_kinds(truth):
    x = truth.sample(2000).frames
    trained = train(x, states=truth.states, recipe=Recipe(truth.emission.kind))
    assert trained.log_likelihood > truth.score(x)


def test_no_state_is_dead_when_there_are_too_many():
    x = THREE_LEVELS.sample(300).frames
    assert train(x, states=8).hmm.posterior(x).sum(axis=0).min() > 0.9
    still = np.full(20, 2.5)
    assert train(still, states=3).hmm.posterior(still).sum(axis=0).min() > 0.9


def test_training_that_ends_at_the_limit_says_so():
    report = train(noise(300), states=3, recipe=Recipe(iterations=4)).hmm.report
    assert (report.iterations, report.converged) == (4, False)


def test_counting_by_hand():
    sequences, labels = [[0, 0, 1], [1, 1]], [[0, 0, 1], [1, 0]]
    hmm = train(sequences, states=2, labels=labels, recipe=Recipe(symbols=3)).hmm
    assert hmm.report is None
    assert_allclose(hmm.start, [0.5, 0.5])
    assert_allclose(hmm.transitions, [[0.5, 0.5], np.array([1.1, 0.1]) / 1.2])
    assert_allclose(hmm.emission.probabilities[0], np.array([2.1, 1.1, 0.1]) / 3.3)
    assert np.isfinite(hmm.score([2, 1, 1]))


@pytest.mark.parametrize("kind", ["poisson", "diagonal", "full"])
def test_counting_with_gaps_recovers_the_model(kind):
    truth = random_hmm(kind)
    x, states = truth.sample(30_000)
    emission = truth.emission
    recipe = Recipe(emission.kind, covariance=getattr(emission, "covariance", None), pooling=0)
    hmm = train(with_gaps(x), states=3, labels=states, recipe=recipe).hmm
    assert_allclose(parameters(hmm)[3:], parameters(truth)[3:], atol=0.12)


def test_a_label_with_one_frame_gets_a_usable_variance():
    x, labels = np.append(noise(200), 10), [0] * 200 + [1]
    assert train(x, states=2, labels=labels).hmm.decode([0, 11.0]).states.tolist() == [0, 1]


@pytest.mark.parametrize("named", [(0, 1, 2), (0, 1)])
def test_a_few_labels_name_the_states_and_the_other_frames_shape_them(named):
    x, truth = THREE_LEVELS.sample(1500)
    truth = np.array([2, 0, 1])[truth]
    labels = np.full(1500, -1)
    for state in named:
        labels[np.flatnonzero(truth == state)[:2]] = state
    hmm = train(x, states=3, labels=labels).hmm
    assert_allclose(hmm.emission.means[:, 0], [4, 8, 0], atol=0.15)
    assert hmm.report.converged


def test_left_to_right():
    transitions = [[0.9, 0.1, 0], [0, 0.8, 0.2], [0, 0, 1]]
    truth = HMM([1, 0, 0], transitions, Gaussian([5, 0, 3], [1, 1, 1]))
    sequences = [truth.sample(1 + seed, seed).frames for seed in range(60)]
    hmm = train(sequences, states=3, recipe=Recipe(topology="left-to-right")).hmm
    assert_array_equal(hmm.transitions == 0, truth.transitions == 0)
    assert_allclose(parameters(hmm), parameters(truth), atol=0.2)


@pytest.mark.parametrize("channels", [1, 4])
@pytest.mark.parametrize(("late_by", "first"), [(30, 1), (16, 0)])
def test_one_movement_starts_differently_only_on_clear_evidence(late_by, first, channels):
    angles = np.tile(100 * np.sin(np.arange(300) * np.pi / 60)[:, None] ** 2, channels)
    sequences = [angles + 3 * part for part in noise(10, 300, channels)]
    sequences[0] = sequences[0][late_by:]
    hmm = train_repetitions(sequences)
    assert [path.states[0] for path in hmm.decode_many(sequences)] == [first] + [0] * 9


def test_the_starts_of_other_data_are_the_likeliest():
    sequences = [np.repeat([0.0, 8, 0, 8], 20) + part for part in noise(10, 80)]
    sequences[0][0], sequences[0][1:20] = 4.2, sequences[0][1:20] + 8
    assert train(sequences, states=2).hmm.start[1] > 0.05


@pytest.mark.parametrize("seed", range(3))
def test_many_states_of_uneven_size_reach_the_optimum_that_the_truth_leads_to(seed):
    means = 4.0 * np.array(np.divmod(np.arange(16), 4)).T
    shares = np.resize([1, 1, 1, 13], 16) / 64
    truth = HMM(shares, 0.8 * np.eye(16) + 0.2 * shares, Gaussian(means, np.ones((16, 2))))
    frames = truth.sample(4000, seed).frames
    assert train([frames], states=16).log_likelihood > truth.fit([frames]).score(frames) - 1


def test_counts_that_switch_among_many_rates_at_most_steps_are_still_counts():
    rates = np.random.default_rng(0).choice([2, 12, 40], (6, 4))
    truth = HMM(np.full(6, 1 / 6), np.full((6, 6), 1 / 6), Poisson(rates))
    assert train([truth.sample(900).frames], states=6).recipe.family == "poisson"


def test_progress_can_cancel_among_the_restarts():
    def cancel(step):
        if step.stage == "Trying starts":
            raise CancelledError

    with pytest.raises(CancelledError):
        train(noise(100), states=2, progress=cancel)


@pytest.mark.parametrize(
    ("x", "options", "message"),
    [
        ([], {}, "no frames"),
        ([1.5], {}, "too many for 1"),
        ([[[1, np.nan], [2, np.nan]]], {}, "Channel 2 has only gaps"),
        ([1, 2.5], {"recipe": Recipe("poisson")}, "2.5 at position 2"),
        ([1, 2], {"labels": [0, 0]}, "label 1"),
        ([1, 2], {"labels": [1, 0], "recipe": Recipe(topology="left-to-right")}, "left to right"),
    ],
)
def test_what_cannot_be_learnt_is_refused(x, options, message):
    with pytest.raises(InputError, match=message):
        train(x, states=2, **options)


@pytest.mark.parametrize(
    "options",
    [{"family": "normal"}, {"restarts": 0}, {"family": "poisson", "covariance": "full"}],
)
def test_bad_recipes_are_refused(options):
    with pytest.raises(InputError, match=list(options)[-1]):
        Recipe(**options)


def test_a_tiny_table_needs_no_compiler_and_gives_the_same_bytes_with_it():
    code = (
        "import sys, numpy as np, hmm_tui;"
        "x = np.random.default_rng(0).normal(np.arange(60) // 15 % 2 * 3.0);"
        "print(hmm_tui.train_hmm([x], states=2).hmm.transitions.tolist(), 'numba' in sys.modules)"
    )
    said = subprocess.check_output([sys.executable, "-c", code], text=True).strip()
    train([noise(2000)], states=2, recipe=Recipe(restarts=1, iterations=1))
    x = np.random.default_rng(0).normal(np.arange(60) // 15 % 2 * 3.0)
    assert said == f"{train([x], states=2).hmm.transitions.tolist()} False"


def test_a_state_for_nearly_every_frame_is_refused_at_once():
    with pytest.raises(InputError, match="900 states are too many to find in 1,000 frames"):
        train([noise(1000)], states=900)


@pytest.mark.parametrize("sequences", [1, 2])
def test_few_sequences_cannot_make_the_start_certain(sequences):
    x = [np.repeat([0.0, 3, 0, 3], 100) + part for part in noise(sequences, 400)]
    trained = train(x, states=2)
    assert trained.hmm.decode([2.5, 3, 3, 3]).states.tolist() == [1, 1, 1, 1]
    assert trained.hmm.posterior([1.5])[0].max() < 0.99
    cost = trained.log_likelihood - trained.hmm.score_many(x).sum()
    assert 0 < cost < 0.2
    assert f"{cost:.2f} below the maximum" in trained.choice
