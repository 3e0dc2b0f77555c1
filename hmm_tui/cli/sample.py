"""`hmm-tui sample`"""

from pathlib import Path
from typing import Annotated

import msgspec
import typer

from hmm_tui.cli.destination import deliver, file_in, require_apart
from hmm_tui.cli.options import ForceOption, JsonOption, ModelOption
from hmm_tui.cli.series_inputs import ClassOption, load_one_hmm
from hmm_tui.jobs import store
from hmm_tui.series.frontend.results import names_of
from hmm_tui.series.frontend.samples import sample_text


def command(
    model_name: ModelOption,
    frames: Annotated[int, typer.Option("--frames", "-n", min=1, help="How many.")] = 20,
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same frames.")] = 0,
    class_name: ClassOption = None,
    target: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write to a file.")
    ] = None,
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Draw a sequence from a model, as CSV with the true states beside the readings.

    \b
    Examples:
      hmm-tui sample -m activity -n 10
      hmm-tui sample -m wearable -n 5000 --seed 7 -o simulated.csv
      hmm-tui sample -m gestures --class wave
    """
    model, target = load_one_hmm(model_name, class_name), file_in(target)
    require_apart(target, store.locate(model_name))
    drawn = model.hmm.sample(frames, seed)
    if as_json:
        readings = names_of(drawn.frames, model.symbols) if model.symbols else drawn.frames.tolist()
        found = {"frames": readings, "states": names_of(drawn.states, model.states)}
        deliver([msgspec.json.encode(found), b"\n"], target, force)
    else:
        deliver(map(str.encode, sample_text(model, drawn)), target, force)
