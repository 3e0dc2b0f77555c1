import csv
import io
import math
import re

import pytest

import hmm_tui

JANET = "Janet will back the bill"
DIARY = "2 3 3 2 3 2 3 2 2 3 1 3 3 1 1 1 2 1 1 1 3 1 2 1 1 1 2 3 3 2 3 2 2"
ODD_STATES = {"walk": '=1+1 & "50%" {x}_\\y', "run": "[chạy] #$^~"}


def rows_of(outcome):
    assert outcome.status == 0, outcome.err
    return {row[0]: row[1:] for row in csv.reader(io.StringIO(outcome.out))}


@pytest.fixture
def odd():
    hmm_tui.save(hmm_tui.load("activity").renamed(ODD_STATES), "odd")
    return "odd"


def test_janet_has_the_textbooks_path_and_cells(run):
    [found] = run("decode", JANET, "-m", "janet", "--json").objects
    assert found["states"] == ["NNP", "MD", "VB", "DT", "NN"]
    assert found["log_probability"] == pytest.approx(-33.838867, abs=1e-6)
    assert rows_of(run("trellis", JANET, "-m", "janet"))["MD"][1] == "3.004e-8"
    assert rows_of(run("trellis", JANET, "-m", "janet", "--digits", 6))["NN"][4] == "2.01357e-15"


def test_the_ice_cream_tables_have_eisners_values(run):
    def table(values):
        return rows_of(run("trellis", DIARY, "-m", "ice-cream", "--values", values, "--digits", 9))

    hot = list(map(float, table("posterior")["hot"]))
    assert hot[:3] == pytest.approx([0.8709, 0.9769, 0.9893], abs=5e-5)
    assert sum(hot) == pytest.approx(18.3207, abs=5e-5)
    alpha, beta = table("forward"), table("backward")
    for day in (0, 16, 32):
        likelihood = sum(float(alpha[s][day]) * float(beta[s][day]) for s in ("cold", "hot"))
        assert likelihood / 9.12756e-19 == pytest.approx(1, abs=1e-5)


def test_a_long_input_does_not_underflow(run):
    diary = " ".join([DIARY] * 30)
    last = rows_of(run("trellis", diary, "-m", "ice-cream"))["hot"][-1]
    [found] = run("trellis", diary, "-m", "ice-cream", "--json").objects
    mantissa, exponent = map(float, last.split("e"))
    assert exponent < -400
    log = math.log(mantissa) + exponent * math.log(10)
    assert log == pytest.approx(found["logs"]["hot"][-1], abs=1e-3)


def test_one_of_several_sentences_must_be_chosen(run):
    text = "Tôi học. Trời mưa."
    assert "--in" in run("trellis", text, "-m", "vi-textbook").err
    assert rows_of(run("trellis", text, "-m", "vi-textbook", "--in", 2))["tag"][0] == "Trời"
    assert "only 2" in run("trellis", text, "-m", "vi-textbook", "--in", 3).err


def test_a_state_is_no_formula_in_a_spreadsheet(run, odd):
    assert "'" + ODD_STATES["walk"] in rows_of(run("trellis", "slow fast", "-m", odd))


def test_a_state_is_no_command_in_latex(run, odd, tmp_path):
    assert run("trellis", "slow fast " * 4, "-m", odd, "-o", tmp_path / "t.tex").status == 0
    source = (tmp_path / "t.tex").read_text(encoding="utf-8")
    assert r'=1+1 \& "50\%" \{x\}\_\textbackslash{}y & ' in source
    assert r"{[}chạy] \#\$\textasciicircum{}\textasciitilde{} & " in source


def test_the_diagram_has_every_edge_and_quotes_the_names(run, odd):
    edges = re.findall(r'(\w+) -> (\w+) \[label="(.*)"', run("show", "ice-cream", "--diagram").out)
    assert {("start", "0", "0.5"), ("0", "0", "0.8"), ("1", "end", "0.1")} < set(edges)
    assert len(edges) == 8
    assert r'"=1+1 &amp; \"50%\" {x}_\\y"' in run("show", odd, "--diagram").out
