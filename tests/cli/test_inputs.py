"""Names of files, as a shell that expands nothing hands them over."""

import shutil

import pytest

import hmm_tui
from hmm_tui.formats.folders import sample_path


@pytest.fixture
def corpora(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    for name in ("b.txt", "a.txt"):
        shutil.copy(sample_path("tiny-corpus.txt"), name)
    return tmp_path


def test_wildcards_and_the_home_folder_are_expanded(run, corpora):
    assert run("train", "~/*.txt", "-o", "both", "--kind", "textbook").status == 0
    assert hmm_tui.load("both").provenance.trained_on.startswith("a.txt, b.txt:")
    score = ["score", "-m", "vi-textbook"]
    assert run(*score, "a*.txt").out == run(*score, "a.txt").out != ""
    assert "matches 2 files" in run(*score, "*.txt").err
    assert "There is no file *.csv" in run(*score, "*.csv").err


def test_a_name_that_exists_is_no_pattern(run, corpora):
    (corpora / "[a].txt").write_text("tôi\n", encoding="utf-8")
    assert run("tag", "[a].txt", "-m", "vi-textbook").out == "tôi/P\n"


def test_a_question_is_no_pattern(run, corpora):
    (corpora / "Aim").touch()
    assert run("tag", "Ai?", "--json").objects[0]["words"] == ["Ai", "?"]


def test_the_home_variable_may_start_with_a_tilde(run, corpora, monkeypatch):
    monkeypatch.setenv("HMM_TUI_HOME", "~/x")
    run("train", "a.txt", "-o", "mine", "--kind", "textbook")
    assert (corpora / "x" / "models" / "mine.hmm").is_file()


@pytest.mark.parametrize("name", ["my data.csv.gz", "my data.xlsx", "my data (2).parquet"])
def test_a_missing_file_of_any_format_is_no_text(run, name):
    assert f"There is no file {name}" in run("decode", name, "-m", "knee").err
