"""`train_series` and `to_frame`, against the commands on the same table."""

import numpy as np
import pandas as pd
import pytest

import hmm_tui
from hmm_tui.cli.main import main


@pytest.fixture
def frame():
    """Two subjects, with their rows shuffled, on an index of times."""
    truth = np.arange(200) // 20 % 2
    times = pd.date_range("2024-03-01", periods=100, freq="s")
    columns = {
        "subject": np.repeat(["a", "b"], 100),
        "speed": np.random.default_rng(0).normal(5.0 * truth),
        "doing": np.array(["rest", "walk"])[truth],
    }
    return pd.DataFrame(columns, times.append(times).rename("time")).sample(frac=1, random_state=0)


def test_a_data_frame_gives_the_model_and_the_answers_of_the_commands(frame, tmp_path):
    file, saved, answers = (str(tmp_path / name) for name in ("in.csv", "model.toml", "out.csv"))
    frame.to_csv(file)
    for command in (
        ["train", file, "-o", saved, "--label", "doing", "--min-stay", "3"],
        ["decode", file, "-m", saved, "-o", answers],
    ):
        with pytest.raises(SystemExit):
            main(command)
    expected = pd.read_csv(answers)
    for table in (frame, file):
        model = hmm_tui.train_series(table, label="doing", min_stay=3)
        assert model.schema == hmm_tui.load(saved).schema
        assert model.decode(table).states == expected["state"].tolist()
    found = model.decode(frame).to_frame()
    assert found.index.equals(frame.index) and list(found) == ["state", "confidence"]
    np.testing.assert_allclose(found["confidence"], expected["confidence"], atol=1e-4)
    assert (found["state"] == frame["doing"]).mean() > 0.98


def test_options_take_python_values(frame):
    sized = hmm_tui.train_series(frame, states=range(1, 4), columns=["speed"], restarts=2)
    assert len(sized.states) == 2
    labelled = hmm_tui.train_series(frame.drop(columns="doing"), label=frame["doing"].tolist())
    assert labelled.states == ("rest", "walk")


def test_a_model_of_classes_gives_each_row_its_class(frame):
    model = hmm_tui.train_series(
        frame.drop(columns="subject").sort_index()[::2], class_="doing", states=1
    )
    one = frame[frame["subject"] == "a"].drop(columns="subject")
    assert model.decode(one).to_frame()["class"].equals(one["doing"].rename("class"))


def test_a_series_is_put_in_the_order_of_its_index(frame):
    speed = frame.loc[frame["subject"] == "a", "speed"]
    model = hmm_tui.train_series(speed, repetitions=True)
    found = model.decode(speed)
    assert found.repetitions == 2
    assert found.to_frame().sort_index()["repetitions"].iloc[[5, 30, 70]].tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    ("options", "message"),
    [({"labels": "doing"}, "no option 'labels'"), ({"states": range(2, 9, 2)}, "step of 1")],
)
def test_wrong_options_are_named(frame, options, message):
    with pytest.raises(hmm_tui.InputError, match=message):
        hmm_tui.train_series(frame, **options)
