"""`hmm-tui sample`"""

from pathlib import Path
from typing import Annotated

import typer

from hmm_tui.cli.destination import deliver, file_in, require_apart
from hmm_tui.cli.options import (
    ClassOption,
    ForceOption,
    JsonOption,
    ModelOption,
    pick_job_options,
)
from hmm_tui.cli.output import encode_json
from hmm_tui.jobs import store
from hmm_tui.jobs.running import run_job


def command(
    model_name: ModelOption,
    frames: Annotated[int, typer.Option("--frames", "-n", min=1, help="How many frames.")] = 20,
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same frames.")] = 0,
    class_: ClassOption = None,
    target: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write to a file.")
    ] = None,
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Draw a sequence from a model, as CSV with the true states beside the observations.

    A profile gives FASTA, and -n is then how many members of its family to draw.

    \b
    Examples:
      hmm-tui sample -m activity -n 10
      hmm-tui sample -m wearable -n 5000 --seed 7 -o simulated.csv
      hmm-tui sample -m gestures --class wave
    """
    options = pick_job_options(locals())
    file = file_in(target)
    require_apart(file, store.locate(model_name))
    [result] = run_job(store.load(model_name), "sample", **options)
    deliver([encode_json(result.as_json())] if as_json else result.as_file(), file, force)
