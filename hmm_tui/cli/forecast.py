"""`hmm-tui forecast`"""

from typing import Annotated

import typer

from hmm_tui.cli import output
from hmm_tui.cli.inputs import open_input
from hmm_tui.cli.options import InputArgument, JsonOption, ModelOption
from hmm_tui.cli.series_inputs import ClassOption, load_one_hmm, read_with_notes
from hmm_tui.series.forecast import forecast
from hmm_tui.series.frontend.results import names_of
from hmm_tui.support.limits import MAX_FORECAST_STEPS


def command(
    model_name: ModelOption,
    given: InputArgument = None,
    steps: Annotated[
        int, typer.Option("--steps", "-n", min=1, max=MAX_FORECAST_STEPS, help="How far ahead.")
    ] = 5,
    class_name: ClassOption = None,
    as_json: JsonOption = False,
) -> None:
    """The probability of each state after a sequence's last frame, and the readings to expect.

    \b
    Examples:
      hmm-tui forecast "slow medium fast" -m activity
      hmm-tui forecast readings.csv -m wearable --steps 60 --json
    """
    model = load_one_hmm(model_name, class_name)
    recording = read_with_notes(open_input(given), model)
    posteriors = model.hmm.posterior_many(recording.frames, recording.lengths)
    for name, chances in zip(recording.sequence_names, posteriors, strict=True):
        if len(chances) == 0:
            continue
        ahead = forecast(model, chances[-1], steps)
        if as_json:
            found = {
                "sequence": name,
                "now": dict(zip(model.states, chances[-1].tolist(), strict=True)),
                "states": names_of(ahead.chances.argmax(axis=1), model.states),
                "probabilities": dict(zip(model.states, ahead.chances.T, strict=True)),
                "expected": dict(zip(ahead.outcomes, ahead.expected.T, strict=True)),
            }
            output.write_json([found])
        else:
            from hmm_tui.series.frontend.reports import forecast_table
            from hmm_tui.views.model_tables import heading

            title = f"After frame {len(chances):,}" + f" of {name}" * (recording.sequences > 1)
            output.show(heading(title), forecast_table(model, ahead))
