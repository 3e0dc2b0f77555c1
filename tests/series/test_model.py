import math

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

import hmm_tui
from hmm_tui.jobs import store
from hmm_tui.series.classes import ClassModel
from hmm_tui.series.model import SeriesModel
from hmm_tui.support.errors import InputError
from hmm_tui.support.record import Record

SPEEDS = "slow slow fast slow slow medium fast fast medium fast"


@pytest.fixture
def activity():
    return hmm_tui.load("activity")


@pytest.mark.parametrize(
    "x", [SPEEDS, SPEEDS.split(), np.array(SPEEDS.split()), [0, 0, 2, 0, 0, 1, 2, 2, 1, 2]]
)
def test_symbols_go_by_name_or_by_number(activity, x):
    assert activity.decode(x).states == ["walk"] * 5 + ["run"] * 5
    assert activity.score(x) == pytest.approx(-10.669578, abs=1e-6)
    assert activity.posterior(x)[2, 1] == pytest.approx(0.2523, abs=5e-5)


def test_none_is_a_gap_and_bases_need_no_spaces(activity):
    assert activity.score(["slow", None]) == pytest.approx(math.log(0.8 * 0.7 + 0.2 * 0.1))
    assert hmm_tui.load("dna").score("ACGN") == hmm_tui.load("dna").score(["a", "c", "g", None])


def test_a_change_makes_a_checked_copy(activity):
    loose = activity.changed(transitions=[[0.5, 0.5], [0.5, 0.5]]).renamed({"RUN": "jog"})
    assert loose.decode(SPEEDS).states[2] == "jog"
    assert activity.decode(SPEEDS).states[2] == "walk"
    with pytest.raises(InputError, match="probabilities' sums to"):
        activity.changed(probabilities=[[1, 1, 1], [1, 0, 0]])
    with pytest.raises(InputError, match="same name twice"):
        activity.renamed({"run": "walk"})


@pytest.mark.parametrize("name", ["activity", "wearable", "gestures"])
def test_a_saved_model_comes_back_the_same(name):
    model = hmm_tui.load(name)
    again = hmm_tui.load(store.save(model, "first"))
    assert (again.schema, again.provenance) == (model.schema, model.provenance)
    assert store.save(again, "second").read_bytes() == store.locate("first").read_bytes()


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("states", ["walk"]),
        ("states", ["walk", " "]),
        ("states", "walk"),
        ("columns", ["a", "b"]),
        ("label_column", 3),
        ("provenance", "me"),
        ("emission.symbols", ["slow", "fast"]),
        ("emission.symbols", None),
    ],
)
def test_a_bad_field_is_named(activity, field, value):
    record = activity.to_record()
    part, _, name = field.rpartition(".")
    (record[part] if part else record)[name] = value
    with pytest.raises(InputError, match=f"'{field}'"):
        SeriesModel.from_record(Record(record))


def test_classes_must_read_the_same_frames(activity):
    record = hmm_tui.load("gestures").to_record()
    record["classes"][1] = {"name": "odd", **activity.parameters()}
    with pytest.raises(InputError, match=r"classes\[2\].emission"):
        ClassModel.from_record(Record(record))


def test_a_class_that_cannot_give_the_input_just_loses(activity):
    def only(*chances):
        return activity.changed(probabilities=[chances, chances])

    model = ClassModel(("calm", "busy"), (only(1, 0, 0), only(0.5, 0.5, 0)))
    assert model.scores("slow medium") == {"calm": -math.inf, "busy": pytest.approx(math.log(0.25))}
    with pytest.raises(InputError, match="position 3"):
        model.classify("slow medium fast")


def test_evidence_quotes_the_models_own_numbers(activity):
    reading = activity.reading(SPEEDS)
    assert reading.emission_evidence(2, 0, 0).summary == "walk gives fast 5% of the time"
    assert reading.transition_evidence(2, 0, 1).summary == "walk turns to run 10% of the time"
    assert reading.transition_evidence(0, None, 0).summary.endswith("walk 80% of the time")


def test_a_gaussians_evidence_is_each_channels_distance():
    record = {"states": ["calm"], "start": [1], "transitions": [[1]], "columns": ["x", "y", "z"]}
    record["emission"] = {"kind": "gaussian", "means": [[0, 10, 0]], "variances": [[1, 4, 1]]}
    reading = SeriesModel.from_record(Record(record)).reading([[1, 4, np.nan], [np.nan] * 3])
    summary, (x, y, z) = reading.emission_evidence(0, 0, None)
    assert summary == "y is 3.0 sd below calm's mean"
    assert x.value.startswith("1.0 sd above 0")
    assert y.value.endswith(f"log {norm.logpdf(4, 10, 2):+.2f}")
    assert "gap" in z.value
    assert "gap" in reading.emission_evidence(1, 0, 0).summary
    assert reading.is_unknown(0)


@pytest.mark.parametrize("text", ["slow, NA, fast", "slow;NA;fast", "SLOW\nNA\nfast\n"])
def test_a_text_is_read_as_the_command_reads_it(activity, text):
    assert activity.score(text) == activity.score(["slow", None, "fast"])


def test_a_data_frame_is_read_by_name_and_answered_in_its_own_order():
    model = hmm_tui.load("wearable")
    x = model.hmm.sample(300).frames.round(2)
    x[:, 0] = x[:, 0].round()
    x[5, 0] = np.nan
    table = pd.DataFrame(x, columns=model.columns).assign(note="-")
    expected = model.decode(x)
    for frame in table.iloc[:, ::-1], table.convert_dtypes(), pd.DataFrame(x).convert_dtypes():
        assert model.decode(frame).states == expected.states
        assert model.score(frame) == model.score(x)
    newest_first = table.assign(date=pd.date_range("2020-01-01", periods=300))[::-1]
    assert model.decode(newest_first).states == expected.states[::-1]
    assert model.posterior(newest_first) == pytest.approx(model.posterior(x)[::-1])
    with pytest.raises(InputError, match="tilt"):
        model.decode(table.drop(columns="tilt"))


@pytest.mark.parametrize("dtype", ["string", "category", object])
def test_a_column_of_symbols_may_have_gaps(activity, dtype):
    column = pd.Series(["slow", None, "fast"], dtype=dtype, name="speed")
    expected = activity.score(["slow", None, "fast"])
    assert activity.score(column) == activity.score(column.to_frame()) == expected
