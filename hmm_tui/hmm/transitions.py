"""A chain's possible transitions, from a full table, a scipy.sparse matrix or a file's edges."""

from typing import Any, NamedTuple, Self

import numpy as np

from hmm_tui.hmm.parameters import check_sums, read_table
from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.support.limits import MAX_EDGES, MAX_STATES
from hmm_tui.support.record import Record


class Transitions(NamedTuple):
    """Those above 0, in the order of a table's cells."""

    sources: Ints
    targets: Ints
    probabilities: Floats

    @classmethod
    def from_edges(cls, sources: Ints, targets: Ints, probabilities: Floats) -> Self:
        """From edges in any order, some of which may have probability 0."""
        order = np.lexsort((targets, sources))
        order = order[probabilities[order] > 0]
        return cls(sources[order], targets[order], probabilities[order])

    def sum_by_source(self, values: Floats, states: int) -> Floats:
        return np.bincount(self.sources, values, states).astype(np.float64, copy=False)


def read_transitions(record: Record, states: int, end: Floats | None) -> Transitions:
    """From the field 'transitions' or 'edges'. With `end`, each state's must sum to 1."""
    name = "edges" if "edges" in record else "transitions"
    has_table, table = "transitions" in record, record.entries.get("transitions")
    if name == "edges":
        if has_table:
            raise record.refuse("edges", "can't be given together with 'transitions'")
        found = _read_edges(record.part("edges"), states)
    elif hasattr(table, "tocoo"):
        found = _read_scipy_matrix(record, table, states)
    else:
        table = read_table(record, name, (states, states), least=0)
        _check_size(record, name, states, int(np.count_nonzero(table)))
        sources, targets = table.nonzero()
        found = Transitions(sources, targets, table[sources, targets])
    _check_size(record, name, states, len(found.sources))
    sums = found.sum_by_source(found.probabilities, states)
    check_sums(record, name, sums if end is None else sums + end, has_end=end is not None)
    return found


def _read_edges(edges: Record, states: int) -> Transitions:
    sources = edges.ints("sources", (None,), below=states)
    targets = edges.ints("targets", sources.shape, below=states)
    probabilities = edges.floats("probabilities", sources.shape, least=0)
    found = Transitions.from_edges(sources, targets, probabilities)
    repeats = np.flatnonzero((np.diff(found.sources) == 0) & (np.diff(found.targets) == 0))
    if len(repeats):
        source, target = found.sources[repeats[0]], found.targets[repeats[0]]
        raise edges.refuse("targets", f"has the edge from {source} to {target} twice")
    return found


def _read_scipy_matrix(record: Record, matrix: Any, states: int) -> Transitions:
    if matrix.shape != (states, states):
        shape = " × ".join(map(str, matrix.shape))
        raise record.refuse("transitions", f"has shape {shape}, not {states} × {states}")
    cells = matrix.tocoo(copy=True)
    cells.sum_duplicates()
    values = Record({"transitions": cells.data}).floats("transitions", (None,), least=0)
    return Transitions.from_edges(cells.row.astype(np.int64), cells.col.astype(np.int64), values)


def _check_size(record: Record, name: str, states: int, edges: int) -> None:
    if states > MAX_STATES and 2 * edges > states**2:
        raise record.refuse(
            name, f"has more than the limit of {MAX_STATES:,} states, and isn't mostly zero"
        )
    if edges > MAX_EDGES:
        raise record.refuse(name, f"has more than the limit of {MAX_EDGES:,} that aren't zero")
