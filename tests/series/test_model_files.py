"""Models written by hand: as textbooks print them, and with mistakes."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

import hmm_tui
from hmm_tui.jobs import store
from hmm_tui.series.model import SeriesModel
from hmm_tui.series.schema import Schema
from hmm_tui.support.errors import InputError

ICE_CREAM = """format = 2
states = ["cold", "hot"]
start = ["1/2", 0.5]
transitions = [["8/10", 0.1], [0.1, 0.8]]
end = [0.1, "1 / 10"]

[emission]
kind = "categorical"
symbols = ["1", "2", "3"]
probabilities = [[0.7, 0.2, 0.1], [0.1, 0.2, 0.7]]
"""
DIARY = "2 3 3 2 3 2 3 2 2 3 1 3 3 1 1 1 2 1 1 1 3 1 2 1 1 1 2 3 3 2 3 2 2"
PARTIAL = """format = 2
partial = true
states = ["NNP", "MD"]
start = [0.2767, 0.0006]
transitions = [[0.3777, 0.0110], [0.0008, 0.0002]]

[emission]
kind = "categorical"
symbols = ["Janet", "will"]
probabilities = [[0.000032, 0], [0, 0.308431]]
"""


@pytest.fixture
def load(tmp_path):
    def from_text(text):
        (tmp_path / "model.toml").write_text(text)
        return hmm_tui.load(tmp_path / "model.toml")

    return from_text


def test_eisners_diary_with_end_probabilities(load):
    model = load(ICE_CREAM)
    assert model.score(DIARY) == pytest.approx(-41.537818, abs=1e-6)
    assert_allclose(model.posterior(DIARY)[:3, 1], [0.8709, 0.9769, 0.9893], atol=5e-5)
    hmm = model.hmm.fit([model.frames(DIARY)], iterations=1)
    assert_allclose(hmm.start, [0.1291, 0.8709], atol=5e-5)
    assert_allclose(hmm.transitions, [[0.8757, 0.1090], [0.0925, 0.8652]], atol=5e-5)
    assert_allclose(hmm.end, [0.0153, 0.0423], atol=5e-5)
    assert model.score(DIARY) == pytest.approx(-36.742293, abs=1e-6)


def test_a_partial_table_is_used_as_printed(load):
    model = load(PARTIAL)
    path = model.decode("Janet will")
    assert path.states == ["NNP", "MD"]
    assert math.exp(path.log_probability) == pytest.approx(3.004e-8, rel=1e-3)
    with pytest.raises(InputError, match="partial model"):
        model.hmm.fit([[0, 1]])


@pytest.mark.parametrize(("text", "x"), [(ICE_CREAM, DIARY), (PARTIAL, "Janet will")])
def test_both_are_kept_through_a_change_and_a_save(load, text, x):
    model = load(text)
    path = hmm_tui.save(model.renamed({model.states[0]: "first"}), "again")
    assert path.read_text().startswith("format = 2\n")
    assert hmm_tui.load(path).score(x) == model.score(x)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ICE_CREAM.replace("end =", "# "), "0.9 in row 1.*'end'.*partial = true"),
        (ICE_CREAM.replace('"8/10"', "0.7"), "0.9 in row 1, with its 'end'"),
        (ICE_CREAM.replace("0.7, 0.2, 0.1", "0.33, 0.33, 0.33"), "fractions in quotes"),
        (ICE_CREAM.replace("8/10", "8/0"), "'transitions' must hold numbers"),
        (ICE_CREAM.replace("8/10", "most"), "'transitions' must hold numbers"),
        (PARTIAL.replace("0.0110", "0.7"), "sums to 1.0777 in row 1"),
        (ICE_CREAM.replace("end =", "ends ="), "'ends'"),
        (ICE_CREAM.replace("transitions", "transitons"), "'transitons' a misspelling"),
        ('colums = ["x"]\n' + ICE_CREAM, "'colums' is unknown. Did you mean 'columns'"),
        (ICE_CREAM + 'columns = ["x"]', "'emission.columns' is unknown"),
        (ICE_CREAM + '[provenance]\nlicense = "MIT"', "'provenance.license'.*mean 'licence'"),
    ],
    ids=lambda value: value[-24:],
)
def test_a_mistake_is_named_with_the_way_out(load, text, message):
    with pytest.raises(InputError, match=message):
        load(text)


def test_an_unknown_key_in_a_class_is_refused(load):
    text = store.locate("gestures").read_text().replace('name = "wave"', 'name = "wave"\nprior = 2')
    with pytest.raises(InputError, match=r"classes\[3\].prior"):
        load(text)


def test_a_banded_model_of_many_states_is_saved_as_its_edges():
    states = 1500
    band = sparse.diags_array(
        [np.append(np.full(states - 1, 0.5), 1), 0.5], offsets=[0, 1], shape=(states, states)
    )
    emission = hmm_tui.Gaussian(np.arange(states), np.full(states, 0.01))
    hmm = hmm_tui.HMM(np.eye(1, states)[0], band, emission).fit(
        [[0, 0, 1, 2, 2]], frozen=["emission"], iterations=1, pseudo_count=1
    )
    path = hmm_tui.save(SeriesModel(hmm, tuple(f"s{n}" for n in range(states)), Schema()), "band")
    model = hmm_tui.load(path)
    assert "[edges]" in path.read_text()
    assert model.decode([0, 1, 1, 2]).states == ["s0", "s1", "s1", "s2"]
    assert "66.7% of the time" in model.reading([0, 1, 1, 2]).transition_evidence(2, 1, 2).summary
