"""`hmm-tui show`"""

from typing import Annotated, Any

import typer

from hmm_tui.cli import output
from hmm_tui.cli.options import JsonOption, ModelOption
from hmm_tui.jobs import store
from hmm_tui.jobs.model_file import Model
from hmm_tui.series.classes import ClassModel
from hmm_tui.series.model import SeriesModel


def command(
    name: Annotated[str | None, typer.Argument(metavar="[MODEL]", show_default=False)] = None,
    model_name: ModelOption = store.DEFAULT_MODEL,
    as_json: JsonOption = False,
) -> None:
    """Print a model's tables, stationary distribution and dwell times, and where it came from.

    For a tagger: its transitions, and each tag's typical words.

    \b
    Examples:
      hmm-tui show activity
      hmm-tui show vi-textbook
      hmm-tui show -m wearable --json
    """
    model = store.load(name or model_name)
    if as_json:
        output.write_json([{"kind": model.kind, **_tables(model), "provenance": model.provenance}])
    else:
        from hmm_tui.views.model_tables import model_tables

        output.show(*model_tables(model))


def _tables(model: Model) -> dict[str, Any]:
    if isinstance(model, SeriesModel):
        chain = model.hmm.chain
        derived = {"stationary": chain.stationary(), "dwell_times": chain.dwell_times()}
        return model.schema.to_record() | model.parameters() | derived
    if isinstance(model, ClassModel):
        return {"classes": dict(zip(model.classes, map(_tables, model.models), strict=True))}
    tagger = model.tagger
    return {
        "states": model.labels,
        "transitions": tagger.transition_matrix(),
        "typical_words": {tag: dict(tagger.typical_words(tag)) for tag in model.labels},
    }
