"""Counting repetitions, on simulated movements whose count is known and on public recordings."""

import csv
from itertools import pairwise

import numpy as np
import pytest

import hmm_tui
from hmm_tui.formats.folders import sample_path

SHAPES = {
    "angle": lambda phase: np.sin(np.pi * phase) ** 2,
    "gyroscope": lambda phase: np.sin(2 * np.pi * phase) / 2,  # It pauses between its extremes.
}


def simulate(shape, count, seed, period=40, pause=0):
    """Two channels that move and one of noise, with this person's own posture, range and pace."""
    random, pieces = np.random.default_rng(seed), [np.zeros(period)]
    for number in range(count):
        phase = np.linspace(0, 1, int(period * random.uniform(0.8, 1.2)))
        pieces += [random.uniform(0.8, 1.1) * SHAPES[shape](phase), np.zeros(pause * (number % 2))]
    signal = np.concatenate([*pieces, np.zeros(period)])[:, None] * random.uniform(0.7, 1.3)
    return random.normal(signal * [1, -0.5, 0] + random.normal(5, 1, 3), 0.04).round(3)


@pytest.fixture
def people(table):
    def people(*recordings):
        subjects = np.repeat(list("abcdef")[: len(recordings)], list(map(len, recordings)))
        x, y, z = np.vstack(recordings).T
        return table(subject=subjects, x=x, y=y, z=z)

    return people


def count(run, file, model, *options):
    found = run("decode", file, "-m", model, "--json", *options).objects
    return list({one["sequence"]: one["repetitions"] for one in found}.values())


@pytest.mark.parametrize("shape", SHAPES)
def test_a_model_counts_for_other_people_through_pauses_and_dropouts(people, train, run, shape):
    model, said = train(people(*(simulate(shape, 6, seed) for seed in range(3))), "--repetitions")
    assert "Counted: 6, 6, 6." in said
    zeros, gaps = simulate(shape, 9, 3), simulate(shape, 5, 4, period=70)
    zeros[np.arange(len(zeros)) % 53 < 4], gaps[np.arange(len(gaps)) % 47 < 6] = 0, np.nan
    others = people(zeros, gaps, simulate(shape, 7, 5, pause=300), simulate(shape, 0, 6, 200))
    assert count(run, others, model) == [9, 5, 7, 0]
    assert count(run, others, model, "--live") == [9, 5, 7, 0]


def test_live_answers_do_not_depend_on_how_frames_arrive(people, train):
    frames = simulate("angle", 8, 0)
    hmm = hmm_tui.load(train(people(frames), "--repetitions")[0]).hmm
    live = hmm_tui.LiveDecoder(hmm)
    in_pieces = np.vstack([live.push(piece) for piece in np.array_split(frames, 37)])
    np.testing.assert_allclose(in_pieces, hmm_tui.LiveDecoder(hmm).push(frames), atol=1e-9)


def test_each_repetition_has_its_times(train, run):
    file = sample_path("synthetic-knee.csv")
    angles = np.loadtxt(file, delimiter=",", skiprows=1)[:, 1]
    for model in ("knee", train(file, "--repetitions")[0]):
        (found,) = run("decode", file, "-m", model, "--json").objects
        times = found["repetition_times"]
        assert found["repetitions"] == len(times) == 8
        assert all(angles[one["from"] - 1 : one["to"]].max() > 80 for one in times)
        assert all(angles[a["to"] : b["from"]].min() < 15 for a, b in pairwise(times))
        assert float(times[0]["from_time"]) == (times[0]["from"] - 1) / 20
        assert "8 repetitions" in run("decode", file, "-m", model, "--summary").out


def test_what_cannot_be_counted_is_refused(table, refusal, tmp_path):
    options = ("--repetitions", "-o", tmp_path / "model.toml")
    assert "Nothing moves" in refusal("train", table(x=[1.5] * 50), *options)
    assert "Leave those" in refusal("train", table(x=[1.5, 3] * 25), *options, "--lags", 2)


@pytest.mark.parametrize(
    ("name", "true", "off"), [("squat", 10, 0), ("lunge", 10, 1), ("row", 20, 2)]
)
def test_public_recordings_are_counted_for_people_held_out(
    data, table, train, run, name, true, off
):
    with (file := data / f"reps/{name}.csv").open() as lines:
        rows = list(csv.DictReader(lines))
    known = sorted({row["subject"] for row in rows})[:4]
    kept = [row for row in rows if row["subject"] in known]
    model, _ = train(table(**{key: [row[key] for row in kept] for key in kept[0]}), "--repetitions")
    assert "rep" not in hmm_tui.load(model).columns
    counts = count(run, file, model)
    assert len(counts) >= 9 and max(abs(found - true) for found in counts) <= off
