"""A small model's probabilities as dials. Turning one keeps its row's sum at 1."""

from dataclasses import replace
from functools import partial

import msgspec
import numpy as np

from hmm_tui.series.model import SeriesModel
from hmm_tui.support.arrays import Floats
from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import MAX_EDITED_PROBABILITIES
from hmm_tui.views.pages.model import Dial

_EDITED = "edited by hand"


def list_dials(model: SeriesModel) -> list[Dial]:
    states, tables = model.states, _tables(model)
    if (size := sum(table.size for table in tables.values())) > MAX_EDITED_PROBABILITIES:
        raise InputError(f"This model has {size:,} probabilities: edit its file instead.")
    stays = tuple((state, state) for state in range(len(states)))
    stickiness = float(tables["transitions"].diagonal().mean())
    found = [Dial("every state stays", stickiness, partial(_turn, model, "transitions", stays))]
    wordings = {
        "transitions": ("{} → {}", states),
        "probabilities": ("{} gives {}", model.symbols),
        "start": ("start in {1}", states),
    }
    for name, table in tables.items():
        wording, columns = wordings[name]
        found += [
            Dial(
                wording.format(states[row], columns[column]),
                float(value),
                partial(_turn, model, name, ((row, column),)),
            )
            for (row, column), value in np.ndenumerate(table)
        ]
    return found


def _turn(
    model: SeriesModel, name: str, cells: tuple[tuple[int, int], ...], value: float
) -> SeriesModel:
    """Sets the cells of the named table. The rest of each row keeps its proportions."""
    table = _tables(model)[name].copy()
    if table.shape[1] == 1:
        raise InputError("This is the only probability in its row, so it must be 1.")
    for row, column in cells:
        is_other = np.arange(table.shape[1]) != column
        rest = table[row] * is_other if table[row, is_other].any() else is_other * 1.0
        table[row] = (rest / rest.sum() * (1 - value)).round(12)
        table[row, column] = value
    changed = model.changed(**{name: table[0] if name == "start" else table})
    method = model.provenance.method
    if not method.endswith(_EDITED):
        method = f"{method}; {_EDITED}" if method else _EDITED
    return replace(changed, provenance=msgspec.structs.replace(model.provenance, method=method))


def _tables(model: SeriesModel) -> dict[str, Floats]:
    hmm = model.hmm
    emission = hmm.emission.editable_tables()
    return {"transitions": hmm.transitions, **emission, "start": hmm.start[None]}
