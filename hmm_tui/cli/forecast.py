"""`hmm-tui forecast`"""

from typing import Annotated

import typer

from hmm_tui.cli.inputs import find_input
from hmm_tui.cli.options import (
    ClassOption,
    DatesOption,
    DecimalOption,
    InputArgument,
    JsonOption,
    ModelOption,
    SequenceOption,
    SheetOption,
    TimeOption,
    pick_job_options,
)
from hmm_tui.cli.printing import print_results
from hmm_tui.jobs import store
from hmm_tui.jobs.running import run_job
from hmm_tui.support.limits import MAX_FORECAST_STEPS


def command(
    model_name: ModelOption,
    given: InputArgument = None,
    steps: Annotated[
        int, typer.Option("--steps", "-n", min=1, max=MAX_FORECAST_STEPS, help="How far ahead.")
    ] = 5,
    class_: ClassOption = None,
    time: TimeOption = None,
    sequence: SequenceOption = None,
    decimal: DecimalOption = None,
    dates: DatesOption = None,
    sheet: SheetOption = None,
    as_json: JsonOption = False,
) -> None:
    """The probability of each state after a sequence's last frame, and the expected observations.

    \b
    Examples:
      hmm-tui forecast "slow medium fast" -m activity
      hmm-tui forecast readings.csv -m wearable --steps 60 --json
    """
    options = pick_job_options(locals())
    print_results(
        run_job(store.load(model_name), "forecast", find_input(given), **options), as_json
    )
