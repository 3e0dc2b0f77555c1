"""Matching found states to labels, checks of the fit, and frozen parameters, from the shell."""

import numpy as np

import hmm_tui


def test_found_states_are_matched_to_labels_and_named_so(table, train, run, levels, tmp_path):
    path, values = levels(states=3)
    model, _ = train(table(x=values), "--states", 3, "--restarts", 2)
    truth = np.array(["walk", "sit", "run"])[path]
    truth[:30] = "sit"
    file, named = table(x=values, doing=truth), tmp_path / "named.toml"
    (found,) = run("eval", file, "-m", model, "--label", "doing", "-o", named, "--json").objects
    assert found["matching"] == {"state1": "walk", "state2": "sit", "state3": "run"}
    assert found["accuracy"] == np.mean(hmm_tui.load(named).decode(values).states == truth) > 0.9
    assert run("eval", file, "-m", named, "--json").objects[0]["accuracy"] == found["accuracy"]


def test_a_label_goes_to_one_state_only(table, train, run, refusal, levels):
    path, values = levels(states=3)
    model, _ = train(table(x=values), "--states", 3, "--restarts", 2)
    file = table(x=values, code=np.where(path == 0, 7, 9))
    (found,) = run("eval", file, "-m", model, "--label", "code", "--json").objects
    assert len(found["matching"]) == 2 and abs(found["accuracy"] - 2 / 3) < 0.02
    assert "--label" in refusal("eval", file, "-m", model)


def test_faults_are_told_and_a_good_fit_is_not(table, train, run, levels):
    values = levels()[1]
    model, said = train(table(x=values), "--states", 2)
    assert said.split("Log-likelihood: ")[1].split("\n")[1] == ""
    assert run("decode", table(x=values), "-m", model, "--json").err == ""
    values[-60:] += 40
    assert "20% of the frames are far" in run("decode", table(x=values), "-m", model).err
    assert "'state2' is never left" in train(table(x=values[-120:]), "--from", model)[1]


def test_a_parameter_is_frozen_by_name(table, train, levels):
    file = table(knee_angle=20 + 10 * levels()[1])
    model, _ = train(file, "--from", "knee", "--freeze", "means:straight:knee_angle,start")
    before, after = hmm_tui.load("knee").hmm, hmm_tui.load(model).hmm
    assert after.emission.means[0] == before.emission.means[0]
    assert abs(after.emission.means[1] - 60) < 3
    np.testing.assert_allclose(after.start, before.start)
