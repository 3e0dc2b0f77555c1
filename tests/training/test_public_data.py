"""Default training on real recordings, against published and peers' results."""

import numpy as np
import pytest

from hmm_tui.hmm.model import HMM
from hmm_tui.training.classes import train_classes
from hmm_tui.training.recipe import Recipe
from hmm_tui.training.repetitions import train_repetitions
from hmm_tui.training.train import train


def cells(path):
    return np.loadtxt(path, delimiter=",", skiprows=1, dtype=str)


def recordings(rows):
    """Readings, sequence lengths and labels, from rows that run: sequence, readings, label."""
    ends = np.flatnonzero(np.append(rows[1:, 0] != rows[:-1, 0], True)) + 1
    labels = np.unique(rows[:, -1], return_inverse=True)[1]
    return rows[:, 1:-1].astype(float), np.diff(ends, prepend=0), labels


@pytest.mark.parametrize(("states", "published"), [(2, -341.8787), (3, -328.5275)])
def test_earthquakes(data, states, published):
    counts = cells(data / "classic/earthquakes.csv")[:, 1].astype(int)
    trained = train(counts, states=states)
    assert trained.log_likelihood == pytest.approx(published, abs=1e-3)
    # The published models are sure of their first state.
    sure = HMM(np.eye(states)[0], trained.hmm.transitions, trained.hmm.emission)
    assert sure.score(counts) == pytest.approx(published, abs=1e-3)


def test_the_nile_changes_once_after_1898(data):
    years, flow = cells(data / "classic/nile.csv").astype(int).T
    hmm = train(flow, states=2).hmm
    assert hmm.emission.kind == "gaussian"
    assert years[np.flatnonzero(np.diff(hmm.decode(flow).states))].tolist() == [1898]


@pytest.mark.parametrize("repetitions", [1, 3, 7, 10])
def test_squats_are_counted(data, repetitions):
    rows = cells(data / "reps/squat.csv")
    angles, lengths, _ = recordings(rows[rows[:, -1].astype(int) <= repetitions])
    knee = angles[:, 2]
    paths = train_repetitions(knee, lengths).decode_many(knee, lengths)
    assert [np.sum(np.diff(path.states) == 1) for path in paths] == [repetitions] * 10
    # On all four angles, one subject is found to be bent already in the first frame.
    paths = train_repetitions(angles, lengths).decode_many(angles, lengths)
    assert [np.sum(np.diff(path.states, prepend=0) == 1) for path in paths] == [repetitions] * 10


def test_the_lambda_genome_falls_into_long_regions(data):
    bases = "".join((data / "classic/NC_001416.fa").read_text().splitlines()[1:])
    x = np.array(["ACGT".index(base) for base in bases])
    states = train(x, states=2, recipe=Recipe("categorical")).hmm.decode(x).states
    assert 2 <= np.count_nonzero(np.diff(states)) <= 10


def test_activities(data):
    x, lengths, labels = recordings(cells(data / "hapt/train.csv"))
    hmm = train(x, lengths, states=7, labels=labels).hmm
    x, lengths, labels = recordings(cells(data / "hapt/test.csv"))
    assert np.mean(hmm.decode(x, lengths).states == labels) >= 0.86


def test_unlabelled_subjects_do_not_pull_the_activities_away_from_their_labels(data):
    x, lengths, truth = recordings(cells(data / "hapt/train.csv"))
    labels = np.where(np.arange(len(x)) < lengths[:4].sum(), truth, -1)

    def accuracy(recipe):
        hmm = train(x, lengths, states=7, labels=labels, recipe=recipe).hmm
        return np.mean(hmm.decode(x, lengths).states[labels < 0] == truth[labels < 0])

    assert accuracy(Recipe()) > accuracy(Recipe(unlabelled_weight=1)) + 0.03


def test_spoken_digits(data):
    x, lengths, words = recordings(cells(data / "fsdd/train.csv"))
    hmms = train_classes(x, lengths, classes=words[lengths.cumsum() - 1], states=5).hmms
    x, lengths, words = recordings(cells(data / "fsdd/test.csv"))
    heard = np.argmax([hmm.score_many(x, lengths) for hmm in hmms], axis=0)
    assert np.mean(heard == words[lengths.cumsum() - 1]) >= 0.975


def test_gaussians_on_a_movement_are_the_plain_maximum(data):
    x, lengths, _ = recordings(cells(data / "reps/row.csv"))
    trained = train(x, lengths, states=2, recipe=Recipe("gaussian"))
    start = trained.hmm.start
    assert trained.hmm.fit(x, lengths).score(x, lengths) < trained.log_likelihood + 0.01
    assert start == pytest.approx(trained.hmm.start, abs=0.02)
