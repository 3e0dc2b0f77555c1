"""`hmm-tui search`"""

from typing import Annotated

import typer

from hmm_tui.cli.inputs import find_input
from hmm_tui.cli.options import InputArgument, JsonOption, ModelOption, pick_job_options
from hmm_tui.cli.printing import print_results
from hmm_tui.jobs import store
from hmm_tui.jobs.running import run_job


def command(
    model_name: ModelOption,
    given: InputArgument = None,
    evalue: Annotated[
        float | None, typer.Option(metavar="E", help="The largest E-value to list; 10 by default.")
    ] = None,
    max_: Annotated[
        bool, typer.Option("--max", help="Turn the fast filters off, to miss nothing.")
    ] = False,
    no_bias: Annotated[
        bool, typer.Option("--no-bias", help="Don't correct scores for biased composition.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Find the members of a protein or DNA family in a FASTA file, best first.

    A hit's bits say how much likelier the profile makes it than chance does. Its E-value is how
    many unrelated sequences would score as well in a file of this size: below 0.01, trust it.

    \b
    Examples:
      hmm-tui search proteome.fasta -m rrm
      hmm-tui search proteome.fasta.gz -m PF00069.hmm --evalue 0.01 --json
    """
    options = pick_job_options(locals())
    print_results(run_job(store.load(model_name), "search", find_input(given), **options), as_json)
