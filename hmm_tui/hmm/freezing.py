"""Keeps single parameters as they are while Baum-Welch re-estimates the rest.

They are written `TABLE[:STATE[:COLUMN]]`, as in `means:rest:tilt` or `transitions:walk:run`. `*`
stands for any state or column. Each M-step is the exact maximum with those values held.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from hmm_tui.hmm.chain import Chain
from hmm_tui.hmm.emissions.base import Emission
from hmm_tui.support.arrays import Bools, Floats
from hmm_tui.support.errors import InputError
from hmm_tui.support.labels import index_named
from hmm_tui.support.quoting import listed, quoted
from hmm_tui.support.record import Record

_DISTRIBUTIONS = ("start", "transitions", "probabilities", "weights")
# Other tables, such as a regression's, have no M-step for a part of a state.
_BY_CELL = (*_DISTRIBUTIONS, "means", "variances", "rates")


class FrozenCells(NamedTuple):
    """For each table, which of its cells keep the values that they have in `before`."""

    masks: dict[str, Bools]
    before: dict[str, Floats]

    def restore(self, chain: Chain, emission: Emission) -> tuple[Chain, Emission]:
        """After an M-step that took no notice of them."""
        tables = _list_tables(chain, emission)
        if "means" in self.masks:
            tables |= self._move_means(tables)
        for name, mask in self.masks.items():
            kept, free = self.before[name] * mask, tables[name] * ~mask
            if name in _DISTRIBUTIONS:
                room = (self.before[name] * ~mask).sum(axis=-1, keepdims=True)
                totals = free.sum(axis=-1, keepdims=True)
                free = np.divide(
                    free * room, totals, out=self.before[name] * ~mask, where=totals > 0
                )
            tables[name] = kept + free
        start, transitions = tables.pop("start"), tables.pop("transitions")
        record = {"start": start, "transitions": transitions, "min_stay": chain.min_stay}
        return Chain.from_record(Record(record)), type(emission)(**tables)

    def _move_means(self, tables: dict[str, Floats]) -> dict[str, Floats]:
        """Scatter is measured from the frozen means, and correlated channels move with them."""
        mask = self.masks["means"]
        shifts = (self.before["means"] - tables["means"]) * mask
        if "variances" in tables:
            return {"variances": tables["variances"] + shifts**2}
        covariances = tables["covariances"]
        for at in np.ndindex(mask.shape[:-1]):
            held = covariances[at][:, mask[at]]
            shifts[at] = held @ np.linalg.solve(held[mask[at]], shifts[at][mask[at]])
        return {
            "means": tables["means"] + shifts,
            "covariances": covariances + shifts[..., None] * shifts[..., None, :],
        }


def find_cells(
    frozen: Collection[str],
    chain: Chain,
    emission: Emission,
    states: Sequence[str] = (),
    outcomes: Sequence[str] = (),
) -> FrozenCells:
    """Without names, states and columns are numbered from 0."""
    if chain.end is not None:
        raise InputError(
            "In a model with probabilities of ending, only whole tables can be frozen."
        )
    states = states or list(map(str, range(chain.states)))
    outcomes = outcomes or list(map(str, range(emission.symbols or emission.channels)))
    tables, masks = _list_tables(chain, emission), dict[str, Bools]()
    for text in frozen:
        table, state, column = (*map(str.strip, text.split(":", 2)), "*", "*")[:3]
        rows = slice(None) if state == "*" else index_named(states, state, "state")
        for name in _name_tables(table, text, emission, is_whole_state=column == "*"):
            mask = masks.setdefault(name, np.zeros(tables[name].shape, dtype=bool))
            if column == "*":
                mask[rows] = True
            elif name == "transitions":
                mask[rows, index_named(states, column, "state")] = True
            elif name in ("start", "weights"):
                raise InputError(f"{quoted(text)} can't be frozen: {name} has no columns.")
            else:
                mask[rows][..., index_named(outcomes, column, "column")] = True
    return FrozenCells(masks, tables)


def _name_tables(table: str, text: str, emission: Emission, *, is_whole_state: bool) -> list[str]:
    own = list(emission.tables())
    known = ["start", "transitions", "emission", *(name for name in own if name in _BY_CELL)]
    if table in ("variances", "covariances") and "covariances" in own:
        names = ["covariances"]
    elif table in known:
        names = own if table == "emission" else [table]
    else:
        raise InputError(f"{quoted(text)} can't be frozen. This model has {listed(known)}.")
    if not is_whole_state and not set(names) <= set(_BY_CELL):
        raise InputError(f"{quoted(text)} can be frozen only for all of a state's columns.")
    return [name for name in names if is_whole_state or name != "weights" or name == table]


def _list_tables(chain: Chain, emission: Emission) -> dict[str, Floats]:
    return {"start": chain.start, "transitions": chain.transitions, **emission.tables()}
