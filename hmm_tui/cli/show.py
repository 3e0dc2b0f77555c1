"""`hmm-tui show`"""

from typing import Annotated

import typer

from hmm_tui.cli.options import JsonOption, ModelOption
from hmm_tui.cli.printing import print_results
from hmm_tui.jobs import store
from hmm_tui.jobs.running import run_job


def command(
    name: Annotated[str | None, typer.Argument(metavar="[MODEL]", show_default=False)] = None,
    model_name: ModelOption = store.DEFAULT_MODEL,
    diagram: Annotated[
        bool, typer.Option("--diagram", help="Print the state diagram, for Graphviz to draw.")
    ] = False,
    hmmer: Annotated[
        bool, typer.Option("--hmmer", help="Print a profile in HMMER 3's format.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Print a model's tables, stationary distribution and dwell times, and where it came from.

    For a tagger: its transitions, and each tag's typical words. For a profile: its logo.

    \b
    Examples:
      hmm-tui show activity
      hmm-tui show vi-textbook
      hmm-tui show ice-cream --diagram
      hmm-tui show -m wearable --json
    """
    model = store.load(name or model_name)
    print_results(run_job(model, "show", diagram=diagram, hmmer=hmmer), as_json)
