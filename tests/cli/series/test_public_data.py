"""Published results, reached with default settings."""

import csv
from collections import Counter

import numpy as np
import pytest


def read(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def test_activities_from_phone_sensors(data, train, rows):
    model, said = train(data / "hapt/train.csv", "--label", "activity")
    assert "21 sequences, one for each 'subject'" in said
    answers = [row["state"] for row in rows("decode", data / "hapt/test.csv", "-m", model)]
    truth = [row["activity"] for row in read(data / "hapt/test.csv")]
    assert np.mean(np.array(answers) == truth) >= 0.86


def test_spoken_digits(data, train, run):
    options = ("--states", 5, "--class", "word", "--sequence", "sequence")
    model, _ = train(data / "fsdd/train.csv", *options)
    truth = {row["sequence"]: row["word"] for row in read(data / "fsdd/test.csv")}
    found = run("decode", data / "fsdd/test.csv", "-m", model, "--json").objects
    assert len(found) == 300
    assert np.mean([one["class"] == truth[one["sequence"]] for one in found]) >= 0.975


@pytest.mark.parametrize(("states", "published"), [(2, -341.8787), (3, -328.5275)])
def test_earthquakes_reach_the_published_likelihoods(data, train, run, states, published):
    file = data / "classic/earthquakes.csv"
    model, said = train(file, "--states", states)
    assert "Poisson" in said
    found = run("score", file, "-m", model, "--json").objects[0]
    assert f"Log-likelihood: {published}" in said
    # The published maximum is sure of its first state, and the saved model isn't.
    assert published - 0.2 < found["log_likelihood"] < published


def test_the_nile_changes_once_after_1898(data, train, rows):
    file = data / "classic/nile.csv"
    first, _ = rows("decode", file, "-m", train(file, "--states", 2)[0], "--segments")
    assert read(file)[int(first["to"]) - 1]["year"] == "1898"


@pytest.mark.parametrize("repetitions", [10, 7, 3])
def test_squats_are_counted(data, table, train, run, repetitions):
    kept = [row for row in read(data / "reps/squat.csv") if int(row["rep"]) <= repetitions]
    file = table(**{name: [row[name] for row in kept] for name in kept[0]})
    model, _ = train(file, "--repetitions", "--sequence", "subject", "--columns", "knee_l")
    found = run("decode", file, "-m", model, "--json").objects
    assert Counter(one["repetitions"] for one in found) == {repetitions: 10}


def test_the_lambda_genome_falls_into_long_regions(data, rows):
    regions = rows("decode", data / "classic/NC_001416.fa", "-m", "dna", "--segments")
    assert 3 <= len(regions) <= 12
    longest = max(regions, key=lambda region: int(region["frames"]))
    assert longest["state"] == "GC-rich"
    assert int(longest["frames"]) > 15_000
    assert int(regions[-1]["to"]) == 48_502
