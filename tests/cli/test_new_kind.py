"""One line of registration is all that the commands need of a new kind of model."""

import pytest

from hmm_tui.jobs import kinds

LOUD, QUIET = bytes([255, 0, 255, 254]), bytes([0, 1, 128, 0])  # Neither is UTF-8 text.


@pytest.fixture
def folder(tmp_path):
    for name, data in {"loud/1": LOUD, "loud/2": LOUD, "quiet/1": QUIET}.items():
        path = tmp_path / "files" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    return tmp_path / "files"


@pytest.fixture
def trained(run, folder, monkeypatch):
    monkeypatch.setattr(kinds, "PACKAGES", ["tests.cli.toy", *kinds.PACKAGES])
    [found] = run("train", folder, "-o", "toy", "--credit", "us", "--json").objects
    return found


def test_it_trains_on_a_folder_and_is_saved_listed_and_shown(run, trained):
    assert (trained["kind"], trained["labels"], trained["files"]) == (
        "levels",
        ["loud", "quiet"],
        3,
    )
    assert run("show", "toy").out == "loud: 191.0\nquiet: 32.25\n"
    assert run("models", "--json").objects[-1]["credit"] == "us"


def test_it_decodes_a_binary_file_or_stream(run, trained, folder, tmp_path):
    assert run("decode", folder / "loud/1", "-m", "toy").out == "label: loud\n"
    assert run("decode", "-m", "toy", "--json", stdin=QUIET).objects == [{"label": "quiet"}]
    run("decode", "-m", "toy", "-o", tmp_path / "out", stdin=QUIET)
    assert (tmp_path / "out").read_text() == "label: quiet\n"


def test_it_is_evaluated_on_a_folder(run, trained, folder):
    (folder / "quiet/2").write_bytes(LOUD)
    [found] = run("eval", folder, "-m", "toy", "--json").objects
    assert found["accuracy"] == 0.75
    assert found["confusions"] == [{"true": "quiet", "answer": "loud", "count": 1}]
    assert "of 4 files" in run("eval", folder, "-m", "toy").out


def test_it_reads_another_programs_file_whatever_the_suffix(run, trained, tmp_path):
    (tmp_path / "theirs.hmm").write_text("LEVELS\nlow 10\nhigh 200\n")
    assert run("decode", "-m", tmp_path / "theirs.hmm", stdin=LOUD).out == "label: high\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (
            ["decode", "--live"],
            "--live doesn't go with a model of levels. It is for series models.",
        ),
        (["decode", "--lag", 0], "--lag doesn't go with a model of levels."),
        (["eval", "-", "--raw"], "--raw doesn't go with a model of levels. It is for taggers."),
        (["sample"], "'sample' can't use a model of levels."),
        (["explain", "--at", 1], "'explain' can't use a model of levels."),
    ],
)
def test_what_it_lacks_is_refused_by_name(run, trained, arguments, message):
    status, out, err = run(*arguments, "-m", "toy", stdin=LOUD)
    assert (status, out) == (1, "")
    assert message in err


def test_an_option_of_another_kind_doesnt_send_a_folder_to_that_kind(run, trained, folder):
    assert "--states doesn't go with" in run("train", folder, "-o", "x", "--states", 2).err


def test_with_no_such_kind_a_folder_is_named_as_the_cause(run, folder):
    assert "is a folder" in run("train", folder, "-o", "x").err
