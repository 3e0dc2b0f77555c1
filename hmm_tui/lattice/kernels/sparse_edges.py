"""A sparse lattice as the kernels take it, and one step along its edges, in logs."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hmm_tui.compute.jit import Kernel, helper, natural
from hmm_tui.lattice.kernels.logs import LOG_ZERO, log_add
from hmm_tui.support.arrays import Floats, Ints, RowIndices

Unsigned = NDArray[np.uint32]  # The compiler needn't test these indices for counting from the end.


class EdgeLists(NamedTuple):
    """Each state's incoming edges, for going forward; or its outgoing ones, for going backward."""

    offsets: Unsigned  # (states + 1,): where each state's edges begin
    neighbours: Unsigned  # (edges,): the state at the other end, in rising order for each state
    scores: Floats  # (edges,)
    emitting: Unsigned  # the states that emit
    silent: Unsigned  # the others, each after all of its silent neighbours
    emission_of: RowIndices  # (states,); negative for a silent state


class SparsePacked(NamedTuple):
    offsets: Ints
    start: Floats  # of the states that emit, including the silent states before them
    end: Floats  # of every state
    emissions: Floats
    emission_row: Ints  # empty for a row a step


@helper
def edges_of(edges: EdgeLists, state: int) -> range:
    return range(edges.offsets[state], edges.offsets[state + 1])


@helper
def emission_row_at(lattice: SparsePacked, step: int) -> int:
    return natural(lattice.emission_row[step] if lattice.emission_row.shape[0] else step)


@helper
def combine(first: float, second: float, summed: bool) -> float:
    return log_add(first, second) if summed else max(first, second)


@helper
def gather(edges: EdgeLists, state: int, table: Floats, row: int, summed: bool) -> float:
    """The best, or the sum, of (a neighbour's score in a row of the table + the edge's score)."""
    score = LOG_ZERO
    for edge in edges_of(edges, state):
        neighbour = edges.neighbours[edge]
        score = combine(score, table[row, neighbour] + edges.scores[edge], summed)
    return score


@helper
def cross_edges(edges: EdgeLists, summed: bool, table: Floats) -> None:
    """Carries the scores of row 0 through its silent states, and on to row 1's emitting states."""
    for state in edges.silent:
        table[0, state] = combine(table[0, state], gather(edges, state, table, 0, summed), summed)
    for state in edges.emitting:
        table[1, state] = gather(edges, state, table, 0, summed)


@Kernel
def propagate(edges: EdgeLists, summed: bool, table: Floats) -> None:
    cross_edges(edges, summed, table)
