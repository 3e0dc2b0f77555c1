"""Every command that reads a table can be asked about it, and takes the answer."""

import shlex

import pytest

# The rows are out of order, and their order depends on whether the day or the month comes first.
TABLE = """date,knee_angle,phase
01/02/2024,10.5,straight
03/01/2024,95.5,bent
02/03/2024,11.5,straight
"""
COMMANDS = [
    ["decode"],
    ["decode", "--best", 2],
    ["score"],
    ["forecast"],
    ["explain", "--at", 1],
    ["eval"],
]


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "my knee.csv"
    path.write_text(TABLE, encoding="utf-8")
    return path


@pytest.mark.parametrize("command", COMMANDS, ids=str)
def test_each_command_that_is_offered_runs(run, file, command):
    status, _, err = run(*command, file, "-m", "knee")
    offers = [shlex.split(line)[1:] for line in err.splitlines() if line.startswith("  hmm-tui")]
    assert (status, len(offers)) == (1, 2)
    assert [run(*offer).status for offer in offers] == [0, 0]


def test_the_answer_decides_the_order(run, file):
    def states(dates):
        return run("decode", file, "-m", "knee", "--dates", dates, "--json").objects[0]["states"]

    assert states("day-first") == ["bent", "straight", "straight"]
    assert states("month-first") == ["straight", "straight", "bent"]


def test_a_tagger_takes_no_option_for_tables(run):
    err = run("score", "tôi", "-m", "vi-textbook", "--sheet", "one").err
    assert "--sheet doesn't go with a tagger" in err
