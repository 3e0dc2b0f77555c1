"""What training picks when it is left to itself: family, covariance, size and topology."""

import re

import numpy as np
import pytest

from hmm_tui.hmm.emissions.gaussian import Gaussian
from hmm_tui.hmm.emissions.mixture import GaussianMixture
from hmm_tui.hmm.emissions.poisson import Poisson
from hmm_tui.support.errors import InputError
from hmm_tui.support.progress import silently
from hmm_tui.training.classes import train_classes
from hmm_tui.training.model_selection import Axis, Scorer, select_model
from hmm_tui.training.recipe import Recipe
from hmm_tui.training.scoring import Score
from hmm_tui.training.sizes import compare_sizes
from hmm_tui.training.train import train
from tests.hmm.hmms import sticky

MEANS = [[0, 0], [2, 2]]


@pytest.mark.parametrize("labelled", [False, True])
@pytest.mark.parametrize(
    ("truth", "family"),
    [
        (sticky(Poisson([0.2, 2])), "poisson"),
        (sticky(Poisson([900, 1100])), "poisson"),
        (sticky(Poisson([3, 60]), 0.1), "poisson"),
        (sticky(Gaussian([900, 1300], [1e4, 1e4])), "gaussian"),
        (sticky(Gaussian([70, 120], [4, 4])), "gaussian"),
    ],
)
def test_whole_numbers_are_poisson_only_if_they_vary_like_counts(truth, family, labelled):
    x, states = truth.sample(600)
    trained = train(x.round(), states=2, labels=states if labelled else None)
    assert trained.hmm.emission.kind == family
    assert trained.choice.lower().startswith(family)


@pytest.mark.parametrize("labelled", [False, True])
@pytest.mark.parametrize(("correlation", "covariance"), [(0, "diagonal"), (-0.8, "full")])
def test_the_covariance_is_full_only_where_channels_vary_together(
    correlation, covariance, labelled
):
    matrix = [[1, correlation], [correlation, 1]]
    x, states = sticky(Gaussian(MEANS, covariances=[matrix] * 2)).sample(1000)
    trained = train(x, states=2, labels=states if labelled else None)
    assert trained.hmm.emission.covariance == covariance
    assert f"{covariance} covariance" in trained.choice.split(":")[0]


def test_labels_with_two_humps_get_mixtures():
    truth = GaussianMixture([[0.5, 0.5]] * 2, [[-6, 2], [-2, 6]], [[1, 1]] * 2)
    x, states = sticky(truth, 0.6).sample(2000)
    trained = train(x, states=2, labels=states)
    assert trained.hmm.emission.components == 2
    assert np.mean(trained.hmm.decode(x).states == states) > 0.95


def test_pooling_moves_each_variance_towards_the_average():
    x, states = sticky(Gaussian([0, 9], [1, 9])).sample(4000)
    own, pooled = (
        train(x, states=2, labels=states, recipe=Recipe("gaussian", pooling=share)).hmm.emission
        for share in (0, 0.25)
    )
    expected = 0.75 * own.variances + 0.25 * own.variances[states].mean()
    assert pooled.variances == pytest.approx(expected)


def test_sizes_are_compared_by_bic_and_on_held_out_frames():
    x = sticky(Gaussian([0, 4, 8], [1, 1, 1])).sample(600).frames
    rows, best = compare_sizes(x, sizes=range(1, 6))
    assert best.hmm.states == 3
    assert rows[2].bic == pytest.approx(14 * np.log(600) - 2 * best.log_likelihood)
    assert best.log_likelihood == pytest.approx(best.hmm.score(x), abs=0.2)
    assert rows[0].held_out < rows[1].held_out < rows[2].held_out < rows[2].log_likelihood / 600


def recognised(hmms, sequences):
    return np.argmax([hmm.score_many(sequences) for hmm in hmms], axis=0)


def test_classes_that_differ_only_in_their_order_are_told_apart():
    random = np.random.default_rng(0)
    shapes = [[0, 3, 6], [6, 3, 0], [3, 0, 6]]
    classes = np.arange(90) % 3
    clean = [np.repeat(shapes[number], random.integers(3, 9, 3)) for number in classes]
    sequences = [levels + random.normal(size=len(levels)) for levels in clean]
    trained = train_classes(sequences[:60], classes=classes[:60], states=3)
    assert trained.recipe.topology == "left-to-right"
    assert recognised(trained.hmms, sequences[60:]).tolist() == classes[60:].tolist()


@pytest.mark.parametrize("each", [1, 12])
def test_classes_that_go_round_get_an_ergodic_chain(each):
    truths = [sticky(Gaussian([0, 4], [1, 1]), stay) for stay in (0.9, 0.4)]
    sequences = [truths[seed % 2].sample(150, seed).frames for seed in range(2 * each + 10)]
    trained = train_classes(sequences[10:], classes=[0, 1] * each, states=2)
    assert trained.recipe.topology == "ergodic"
    assert recognised(trained.hmms, sequences[:10]).tolist() == [0, 1] * 5


def test_a_symbol_that_one_class_never_had_is_not_impossible_for_it():
    recipe = Recipe("categorical")
    hmms = train_classes([[0, 1, 0], [2, 2, 1]], classes=[0, 1], states=2, recipe=recipe).hmms
    assert recognised(hmms, [[0, 0, 2, 0], [2, 2, 0, 2]]).tolist() == [0, 1]


@pytest.mark.parametrize(("classes", "message"), [([0], "each sequence"), ([0, 2], "Class 1")])
def test_bad_classes_are_refused(classes, message):
    with pytest.raises(InputError, match=message):
        train_classes([[1.5, 2], [3, 4]], classes=classes, states=1)


def test_the_choice_quotes_no_bic_beside_that_of_the_kept_size():
    matrix = [[1, 0.8], [0.8, 1]]
    x = sticky(Gaussian(MEANS, covariances=[matrix] * 2)).sample(300).frames
    choice = compare_sizes(x, sizes=range(2, 4), recipe=Recipe(restarts=2)).best.choice
    assert re.search(r"BIC was [\d,]+ lower than", choice)
    assert choice.count("BIC") == 1


def test_a_new_axis_is_followed_for_as_long_as_it_gains():
    bics, tried = {0: 100, 1: 90, 2: 95, 3: 10}, []

    def score(recipe):
        tried.append(recipe.seed)
        return Score(np.array([-bics[recipe.seed] / 2]), np.zeros(1))

    scorer = Scorer(score, channels=1, frames_per_state=100, by_accuracy=False)
    best, _ = select_model(Recipe(), scorer, [Axis.over("seed", range(4))], silently)
    assert (best.seed, tried) == (1, [0, 1, 2])
