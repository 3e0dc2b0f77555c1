"""hmm-tui [-m MODEL] [FILE]"""

import os
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated

import typer

from hmm_tui.cli.inputs import expand_wildcards
from hmm_tui.cli.options import ModelOption
from hmm_tui.cli.program import MODULE_OF_COMMAND
from hmm_tui.cli.start import start_app
from hmm_tui.support.errors import InputError


def command(
    files: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[FILE]", help="A text, corpus, table or FASTA file.", show_default=False
        ),
    ] = None,
    model: ModelOption = "",
) -> None:
    """Start the app, with the model that it used last. "app" can be left out.

    \b
    Examples:
      hmm-tui
      hmm-tui -m activity
      hmm-tui essay.txt
      hmm-tui -m dna genome.fa
    """
    raise typer.Exit(start_app(model, _the_file(expand_wildcards(files)) if files else None))


def _the_file(arguments: list[str]) -> Path:
    name = arguments[0]
    if os.path.exists(name) and not os.path.isdir(name):  # noqa: PTH110, PTH112
        if len(arguments) > 1:
            raise InputError("Give the app one file at a time.")
        return Path(name)
    commands = [each for each in MODULE_OF_COMMAND if name.lower().startswith(each)]
    if name.isalpha() and (close := commands or get_close_matches(name.lower(), MODULE_OF_COMMAND)):
        raise InputError(f"There is no command '{name}'. Did you mean '{close[0]}'?")
    if os.path.isdir(name):  # noqa: PTH112
        raise InputError(f"{name} is a folder. Give the name of a file.")
    if Path(name).suffix[1:].isalnum() or os.sep in name:
        raise InputError(f"There is no file {name}.")
    raise InputError(
        f"'{name}' is neither a command nor a file. To tag a text, put 'tag' before it; "
        f"'hmm-tui --help' lists the commands."
    )
