"""A small model's probabilities as dials. Turning one keeps its row's sum at 1."""

from dataclasses import replace
from typing import NamedTuple

import msgspec
import numpy as np

from hmm_tui.jobs.model_file import Model
from hmm_tui.series.model import SeriesModel
from hmm_tui.support.arrays import Floats
from hmm_tui.support.errors import InputError
from hmm_tui.tui.session.session import Session

_MOST_PROBABILITIES = 2_000
_STOPS = (0, 0.001, 0.01, 0.02, *(step / 20 for step in range(1, 20)), 0.98, 0.99, 0.999, 1)
_EDITED = "edited by hand"


class Dial(NamedTuple):
    title: str
    value: float
    table: str
    cells: tuple[tuple[int, int], ...]  # row and column


def dials(model: Model) -> list[Dial]:
    if not isinstance(model, SeriesModel):
        raise InputError("Only a model of one HMM for series can be edited here, such as activity.")
    states, tables = model.states, _tables(model)
    if (size := sum(table.size for table in tables.values())) > _MOST_PROBABILITIES:
        raise InputError(f"This model has {size:,} probabilities: edit its file instead.")
    stays = tuple((state, state) for state in range(len(states)))
    stickiness = float(tables["transitions"].diagonal().mean())
    found = [Dial("every state stays", stickiness, "transitions", stays)]
    wordings = {
        "transitions": ("{} → {}", states),
        "probabilities": ("{} gives {}", model.symbols),
        "start": ("start in {1}", states),
    }
    for name, table in tables.items():
        wording, columns = wordings[name]
        found += [
            Dial(wording.format(states[row], columns[column]), float(value), name, ((row, column),))
            for (row, column), value in np.ndenumerate(table)
        ]
    return found


def turn(session: Session, dial: Dial, value: float) -> None:
    """The rest of the row keeps its proportions."""
    model = session.model
    assert isinstance(model, SeriesModel)
    table = _tables(model)[dial.table].copy()
    if table.shape[1] == 1:
        raise InputError("This is the only probability in its row, so it must be 1.")
    for row, column in dial.cells:
        is_other = np.arange(table.shape[1]) != column
        rest = table[row] * is_other if table[row, is_other].any() else is_other * 1.0
        table[row] = (rest / rest.sum() * (1 - value)).round(12)
        table[row, column] = value
    changed = model.changed(**{dial.table: table[0] if dial.table == "start" else table})
    method = model.provenance.method
    if not method.endswith(_EDITED):
        method = f"{method}; {_EDITED}" if method else _EDITED
    changed = replace(changed, provenance=msgspec.structs.replace(model.provenance, method=method))
    session.use_model(changed, session.model_name, is_edited=True)


def nudged(value: float, direction: int) -> float:
    """The next round number, in finer steps near 0 and 1."""
    return next((s for s in _STOPS[::direction] if (s - value) * direction > 1e-9), value)


def parse_probability(text: str) -> float:
    try:
        value = float(text.removesuffix("%").replace(",", ".")) / (100 if "%" in text else 1)
    except ValueError:
        value = -1
    if not 0 <= value <= 1:
        raise InputError("Type a number from 0 to 1, such as 0.6.")
    return value


def _tables(model: SeriesModel) -> dict[str, Floats]:
    hmm = model.hmm
    emission = hmm.emission.tables() if model.symbols else {}
    return {"transitions": hmm.transitions, **emission, "start": hmm.start[None]}
