"""Inputs on which HMM libraries commonly fail, through the commands with default settings."""

import math

import numpy as np
import pytest
from scipy.stats import norm

import hmm_tui

STRICT = """
format = 1
states = ["first", "second"]
start = [1, 0]
transitions = [[0.5, 0.5], [0, 1]]
[emission]
kind = "categorical"
symbols = ["a", "b"]
probabilities = [[1, 0], [0, 1]]
"""
TWO_LEVELS = """
format = 1
states = ["low", "high"]
start = [0.5, 0.5]
transitions = [[0.5, 0.5], [0.5, 0.5]]
[emission]
kind = "gaussian"
means = [0, 4]
variances = [1, 1]
"""


@pytest.fixture
def written(tmp_path):
    def written(text):
        (tmp_path / "written.toml").write_text(text)
        return tmp_path / "written.toml"

    return written


@pytest.fixture
def states(run):
    return lambda file, model: run("decode", file, "-m", model, "--json").objects[0]["states"]


def test_one_far_outlier_gives_a_valid_model(table, train, states):
    file = table(x=[*np.random.default_rng(0).normal(size=50).tolist(), 100])
    model, _ = train(file, "--states", 2)
    assert hmm_tui.load(model).hmm.transitions.sum(axis=1) == pytest.approx(1)
    assert states(file, model) == ["state1"] * 50 + ["state2"]


@pytest.mark.parametrize("scale", [1, 1e-6])
def test_variances_have_a_floor_relative_to_the_scale(table, train, run, scale):
    x = scale * np.append(np.full(40, 2.5), np.random.default_rng(0).normal(size=60))
    file = table(x=x, still=[7.5] * 100)
    model, _ = train(file, "--states", 2)
    variances = hmm_tui.load(model).hmm.emission.variances
    assert variances.min() > 0
    assert 1e-9 < variances[..., 0].min() / x.var() < 1e-2
    assert math.isfinite(run("score", file, "-m", model, "--json").objects[0]["log_likelihood"])


@pytest.mark.parametrize("change", [lambda x: x * 0.001, lambda x: x + 1e9])
def test_the_unit_and_the_offset_change_no_state(table, train, states, levels, change):
    plain, changed = table(x=levels(3)[1]), table(x=change(levels(3)[1]))
    expected = states(plain, train(plain, "--states", 3)[0])
    assert states(changed, train(changed, "--states", 3)[0]) == expected


@pytest.mark.parametrize("seed", range(4))
def test_any_seed_finds_the_best_optimum_with_the_states_in_one_order(table, train, levels, seed):
    model, _ = train(table(x=levels(3)[1]), "--states", 3, "--seed", seed)
    assert hmm_tui.load(model).hmm.emission.centres[:, 0] == pytest.approx([0, 4, 8], abs=0.3)


def test_the_same_seed_gives_the_same_file(table, train, levels):
    file = table(x=levels(3)[1])
    assert train(file, "--states", 3)[0].read_bytes() == train(file, "--states", 3)[0].read_bytes()


def test_a_fit_that_is_cut_short_says_so(table, train):
    file = table(x=np.random.default_rng(0).normal(size=300))
    _, said = train(file, "--states", 3, "--iterations", 2)
    assert "limit of 2 iterations" in said
    assert "converged" not in said.lower()


@pytest.mark.parametrize("gap", [None, "NA", "NaN"])
def test_a_gap_marginalises_its_channel_alone(table, run, written, gap):
    text = TWO_LEVELS.replace("[0, 4]", "[[0, 0], [4, 4]]").replace("[1, 1]", "[[1, 1], [1, 1]]")
    file = table(x=[0.5, gap, 4.5], y=[0.25, 3.5, 4.25])
    outcome = run("score", file, "-m", written(text), "--json")
    frames = ([0.5, 0.25], [3.5], [4.5, 4.25])
    expected = sum(np.log((norm.pdf(x).prod() + norm.pdf(x, 4).prod()) / 2) for x in frames)
    assert outcome.objects == [
        {"sequence": "1", "frames": 3, "log_likelihood": pytest.approx(expected)}
    ]
    assert "1 gap" in outcome.err


def test_training_keeps_frames_with_gaps_and_counts_them(table, train, levels):
    x, y = levels()[1].tolist(), levels(seed=1)[1]
    x[10:13] = [None, "NA", "NaN"]
    _, said = train(table(x=x, y=y), "--states", 2)
    assert "300 frames" in said
    assert "3 gaps" in said


def test_empty_labels_make_training_semi_supervised(table, train, states, levels):
    path, x = levels()
    names = np.array(["low", "high"])[path].tolist()
    file = table(x=x, level=[name if at % 30 == 0 else None for at, name in enumerate(names)])
    model, said = train(file, "--label", "level")
    assert "Semi-supervised: no label on 290 frames" in said
    assert np.mean(np.array(states(file, model)) == names) > 0.98


def test_a_zero_transition_stays_zero(table, train, written, levels):
    start = written(TWO_LEVELS.replace("[[0.5, 0.5], [0.5, 0.5]]", "[[0.5, 0.5], [0, 1]]"))
    model, _ = train(table(x=levels()[1]), "--from", start)
    transitions = hmm_tui.load(model).hmm.transitions
    assert transitions[1, 0] == 0
    assert transitions[0, 0] > 0.9


def test_an_unknown_symbol_is_named_with_its_position_and_the_known_ones(refusal):
    message = refusal("decode", "slow fast sprint slow", "-m", "activity")
    assert "'sprint' at position 3" in message
    assert "'slow', 'medium', 'fast'" in message
    assert "'J' at position 2" in refusal("score", "-m", "dna", stdin=">a\nACGT\n>b\nAJGT\n")


def test_n_in_dna_is_a_gap(run):
    def score(bases):
        return run("score", "-m", "dna", "--json", stdin=f">x\n{bases}\n").objects[0]

    summed = np.logaddexp.reduce([score(f"GG{base}CC")["log_likelihood"] for base in "ACGT"])
    assert score("ggNcc")["log_likelihood"] == pytest.approx(summed)
    assert score("GGNCC")["frames"] == 5


@pytest.mark.parametrize("command", [["decode"], ["score"], ["forecast"], ["decode", "--live"]])
def test_an_impossible_input_names_its_first_impossible_position(refusal, written, command):
    assert "position 4" in refusal(*command, "a b b a b a", "-m", written(STRICT))


def test_a_million_frames_with_a_far_outlier_score_exactly(run, written, tmp_path):
    x = np.random.default_rng(0).normal(size=1_000_000).round(2)
    x[123_456] = 1000
    (tmp_path / "long.csv").write_text("x\n" + "\n".join(map(str, x.tolist())))
    found = run("score", tmp_path / "long.csv", "-m", written(TWO_LEVELS), "--json").objects[0]
    expected = (np.logaddexp(norm.logpdf(x), norm.logpdf(x, 4)) - math.log(2)).sum()
    assert found["log_likelihood"] == pytest.approx(expected, rel=1e-10)


def test_each_sequence_gets_a_result_even_one_of_a_single_frame(table, train, run, levels):
    file = table(walk=["a"] * 200 + ["b"] + ["c"] * 99, x=levels()[1])
    model, _ = train(file, "--states", 2, "--sequence", "walk")
    decoded = run("decode", file, "-m", model, "--json").objects
    assert [(one["sequence"], len(one["states"])) for one in decoded] == [
        ("a", 200),
        ("b", 1),
        ("c", 99),
    ]
    assert len(run("score", file, "-m", model, "--json").objects) == 3


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("time", np.arange(300) / 50),
        ("when", (np.datetime64("2020-01-01") + np.arange(300)).astype(str)),
        ("index", np.arange(300)),
        ("sample_id", np.arange(300) * 7 + 1000),
        ("rep", np.arange(300) // 50 + 1),
        ("state", np.arange(300) // 25 % 2),
    ],
)
def test_only_readings_are_taken_for_sensors(table, train, levels, name, values):
    model, said = train(table(**{name: values, "x": levels()[1]}), "--states", 2)
    assert hmm_tui.load(model).columns == ("x",)
    assert "Columns used: x." in said
    assert f"Left out: {name} (" in said


def test_columns_are_matched_by_name(table, train, states, levels):
    x, y = levels()[1], -levels(seed=1)[1]
    model, _ = train(table(acc_x=x, acc_y=y), "--states", 2)
    expected = states(table(acc_x=x, acc_y=y), model)
    assert states(table(ACC_Y=y, other=x[::-1], Acc_X=x), model) == expected
    assert len(set(expected)) == 2


def test_appended_frames_leave_earlier_filtered_results_alone(run):
    def live(text):
        return run("decode", "-m", "activity", "--live", "--json", stdin=text).objects

    earlier = live("slow\nslow\nfast\n")
    assert live("slow\nslow\nfast\nfast\nfast\n")[:3] == earlier
    assert {answer["mode"] for answer in earlier} == {"filtered"}
    whole = run("decode", "slow slow fast", "-m", "activity", "--json").objects[0]
    assert whole["mode"] == "smoothed"
