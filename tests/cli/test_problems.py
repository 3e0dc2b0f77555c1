import shlex

from hmm_tui.cli.problems import describe_error
from hmm_tui.support.errors import AmbiguousInputError, InputError, Meaning


def test_the_option_is_added_for_the_command_line_only():
    error = InputError("Name the columns to use.", option="--columns")
    assert str(error) == "Name the columns to use."
    assert describe_error(error, []) == "Name the columns to use (--columns)."


def test_each_meaning_gets_a_command_that_a_shell_reads_back(monkeypatch):
    monkeypatch.setattr("hmm_tui.cli.problems._join_arguments", shlex.join)
    meanings = [Meaning("One.", {"--time": "it's $(late)"}), Meaning("Two.", {"--raw": None})]
    arguments = ["train", "my file.csv", "--time", "old", "-o", "m"]
    lines = describe_error(AmbiguousInputError("Which?", meanings), arguments).splitlines()
    assert [shlex.split(line) for line in lines if line.startswith("  ")] == [
        ["hmm-tui", "train", "my file.csv", "-o", "m", "--time", "it's $(late)"],
        ["hmm-tui", *arguments, "--raw"],
    ]
