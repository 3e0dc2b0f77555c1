"""The commands. A command's module, which defines `command`, is imported only to run it."""

import re
from contextlib import nullcontext
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from hmm_tui import __version__
from hmm_tui.cli.output import announce_compilation

MODULE_OF_COMMAND = {
    "app": "app",
    "tag": "tag",
    "decode": "decode",
    "score": "score",
    "explain": "explain",
    "trellis": "trellis",
    "train": "train",
    "eval": "evaluate",
    "models": "models",
    "show": "show",
    "sample": "sample",
    "forecast": "forecast",
    "genes": "genes",
    "search": "search",
    "align": "align",
}
_OWN_OPTIONS = {"--help", "-h", "--version", "--install-completion", "--show-completion"}
_SETTINGS = {"help_option_names": ["--help", "-h"], "max_content_width": 100}
# A line of dialogue, or numbers of which the first is negative; but -m"my model" is an option.
_TEXT_AFTER_A_DASH = re.compile(r"-+\s|-[^-mo]\S*\s|-[\d.]+[,;]")


class _LazyCommands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(MODULE_OF_COMMAND)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in MODULE_OF_COMMAND:
            return None
        single = typer.Typer(add_completion=False, rich_markup_mode=None)
        single.command(cmd_name)(
            import_module(f"hmm_tui.cli.{MODULE_OF_COMMAND[cmd_name]}").command
        )
        return typer.main.get_command(single)


program = typer.Typer(
    cls=_LazyCommands,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings=_SETTINGS,
)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"hmm-tui {__version__}")
        raise typer.Exit


@program.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """A workbench for hidden Markov models: tag text, decode sensors, and see why.

    With no command, it starts the app.

    \b
    Examples:
      hmm-tui
      hmm-tui tag "Học sinh học bài, rồi đi ngủ."
      hmm-tui explain "học_sinh học bài" --at 2
      hmm-tui decode "slow slow fast slow" -m activity
      hmm-tui train readings.csv -o mine --states 3
    """


def run(arguments: list[str]) -> None:
    arguments = _rearrange(arguments)
    with nullcontext() if arguments[0] == "app" else announce_compilation():
        program(arguments, "hmm-tui")


def _rearrange(arguments: list[str]) -> list[str]:
    """Puts a command first, `app` if none is named, and keeps text from being read as options."""
    if arguments[:1] in (["-m"], ["--model"]) and set(arguments[2:3]) & set(MODULE_OF_COMMAND):
        arguments = [arguments[2], *arguments[:2], *arguments[3:]]
    if not set(arguments[:1]) & {*MODULE_OF_COMMAND, *_OWN_OPTIONS}:
        arguments = ["app", *arguments]
    texts = [argument for argument in arguments if _TEXT_AFTER_A_DASH.match(argument)]
    if texts and "--" not in arguments:
        return [*(argument for argument in arguments if argument not in texts), "--", *texts]
    return arguments
