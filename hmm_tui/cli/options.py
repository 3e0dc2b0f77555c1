"""Arguments and options that several commands share."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

import typer

from hmm_tui.jobs import store

_HANDLED_BY_COMMANDS = ("given", "model_name", "target", "force", "as_json")


def _model_names(incomplete: str) -> list[str]:
    return [entry.name for entry in store.entries() if entry.name.startswith(incomplete)]


InputArgument = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[INPUT]",
        help="A file; '-' or nothing for standard input; or the text itself.",
        show_default=False,
    ),
]
ModelOption = Annotated[
    str,
    typer.Option(
        "--model",
        "-m",
        metavar="MODEL",
        help="A path, or the name of a saved or bundled model.",
        autocompletion=_model_names,
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
ForceOption = Annotated[bool, typer.Option("--force", help="Replace what is already there.")]
RawOption = Annotated[bool, typer.Option("--raw", help="Join syllables into words first.")]
SegmentedOption = Annotated[
    bool, typer.Option("--segmented", help="Take the words as given, with '_' inside a word.")
]
ClassOption = Annotated[
    str | None, typer.Option("--class", metavar="NAME", help="For a model of classes: which one.")
]

# How to read a table, where its cells allow more than one way.
TimeOption = Annotated[
    str | None, typer.Option(metavar="A,B", help="The columns that put rows in order, or none.")
]
SequenceOption = Annotated[
    str | None, typer.Option(metavar="A,B", help="The columns that name each sequence, or none.")
]
DecimalOption = Annotated[
    Literal["point", "comma"] | None,
    typer.Option(help="The decimal mark, where 1,234 could mean either."),
]
DatesOption = Annotated[
    Literal["day-first", "month-first"] | None, typer.Option(help="How to read 01/02/2024.")
]
SheetOption = Annotated[str | None, typer.Option(metavar="NAME", help="The sheet of a workbook.")]

# How to read a corpus.
WordColumnOption = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Text: the corpus's column of words.")
]
TagColumnOption = Annotated[
    str | None,
    typer.Option(metavar="COLUMN", help="Text: the corpus's column of tags, by number or name."),
]
SkipBadLinesOption = Annotated[
    bool, typer.Option("--skip-bad-lines", help="Text: leave out the lines that can't be read.")
]


def pick_job_options(parameters: Mapping[str, Any], *handled: str) -> dict[str, Any]:
    """Of a command's parameters, those that go by name to the job of the model's kind."""
    left_out = (*_HANDLED_BY_COMMANDS, *handled)
    return {name: value for name, value in parameters.items() if name not in left_out}
