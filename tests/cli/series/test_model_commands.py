"""`show`, `sample` and `forecast`."""

import numpy as np
import pytest

import hmm_tui
from hmm_tui.jobs import store


def test_show_gives_the_stationary_distribution_and_dwell_times(run):
    store.save(hmm_tui.load("activity").changed(transitions=[[0.9, 0.1], [0.4, 0.6]]), "uneven")
    (shown,) = run("show", "uneven", "--json").objects
    assert shown["stationary"] == pytest.approx([0.8, 0.2])
    assert shown["dwell_times"] == pytest.approx([10, 2.5])
    assert "2.5 frames" in run("show", "-m", "uneven").out


@pytest.mark.parametrize(
    ("name", "fact"),
    [("vi-textbook", "học_sinh"), ("gestures", "Class wave"), ("dna", "0.9999"), ("knee", "±")],
)
def test_show_serves_every_kind_of_model(run, name, fact):
    assert fact in run("show", name).out
    assert run("show", name, "--json").objects[0]["kind"] == hmm_tui.load(name).kind


def test_names_stay_text(run):
    store.save(hmm_tui.load("activity").renamed({"walk": "[/]\x1b[2J", "run": "=1+1"}), "odd")
    for command in (["show"], ["forecast", "slow"], ["decode", "slow", "--summary"]):
        shown = run(*command, "-m", "odd").out
        assert "[/]" in shown
        assert "\x1b" not in shown
    for command in (["sample"], ["decode", "fast fast fast"]):
        assert ",=1+1" not in run(*command, "-m", "odd", *["-n", 200] * (len(command) == 1)).out


def test_training_on_a_sample_recovers_the_model(run, train, tmp_path):
    run("sample", "-m", "activity", "-n", 20_000, "-o", tmp_path / "drawn.csv")
    learnt = hmm_tui.load(train(tmp_path / "drawn.csv", "--label", "state")[0])
    walk, slow = learnt.states.index("walk"), learnt.symbols.index("slow")
    assert learnt.hmm.transitions[walk, walk] == pytest.approx(0.9, abs=0.015)
    assert learnt.hmm.emission.probabilities[walk, slow] == pytest.approx(0.7, abs=0.015)


@pytest.mark.parametrize("name", ["activity", "dna", "wearable", "knee"])
def test_a_model_reads_its_own_samples(run, name):
    drawn = run("sample", "-m", name, "-n", 50).out
    assert drawn == run("sample", "-m", name, "-n", 50).out
    assert drawn != run("sample", "-m", name, "-n", 50, "--seed", 1).out
    assert run("score", "-m", name, "--json", stdin=drawn).objects[0]["frames"] == 50


def test_one_hmm_is_needed(refusal, rows):
    assert "'circle'" in refusal("sample", "-m", "gestures")
    assert "tagger" in refusal("forecast", "x", "-m", "vi-textbook")
    assert len(rows("sample", "-m", "gestures", "--class", "Wave")) == 20


def test_a_forecast_moves_the_last_frames_posterior_along_the_chain(run):
    (found,) = run("forecast", "fast", "-m", "activity", "--steps", 3, "--json").objects
    running = 0.5 + (0.75 - 0.5) * 0.8 ** np.arange(1, 4)  # 0.2 × 0.6 against 0.8 × 0.05
    assert found["probabilities"]["run"] == pytest.approx(running)
    assert found["expected"]["fast"] == pytest.approx(0.6 * running + 0.05 * (1 - running))


@pytest.mark.parametrize("command", ["train", "decode", "score", "sample", "forecast", "show"])
def test_help_has_examples(run, command):
    assert f"  hmm-tui {command} " in run(command, "--help").out.split("Examples:")[1]
