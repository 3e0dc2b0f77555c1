"""Viterbi, forward and forward-backward, over every sequence of a lattice in one call."""

import threading
from typing import NamedTuple

import numpy as np

from hmm_tui.compute.simd import WIDTH, padded, with_slack
from hmm_tui.lattice.dense import Lattice
from hmm_tui.lattice.kernels.forward import Tables, Weights, forward, weigh_emissions
from hmm_tui.lattice.kernels.packed import NEVER, pack_for_speed, weights_of, work_of
from hmm_tui.lattice.kernels.smoothing import Scratch, smooth
from hmm_tui.lattice.kernels.viterbi import best_paths
from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.support.errors import ImpossibleInputError
from hmm_tui.support.limits import require_memory

_KEPT_CELLS = 2**20
_thread = threading.local()


class Paths(NamedTuple):
    states: Ints  # (steps,)
    log_probabilities: Floats  # (sequences,)


class Posteriors(NamedTuple):
    states: Floats  # (steps, states)
    log_likelihoods: Floats  # (sequences,)
    edge_counts: Floats  # (states, labels): expected uses of each edge; empty unless asked for


class Forward(NamedTuple):
    """The forward pass in the kernel's own terms; see `hmm_tui.lattice.kernels.forward`."""

    tables: Tables
    weights: Weights
    log_likelihoods: Floats


def viterbi(lattice: Lattice) -> Paths:
    longest = lattice.steps if lattice.sequences < 2 else int(np.diff(lattice.offsets).max())
    return _possible_paths(lattice, _borrowed_table(longest, lattice.states))


def viterbi_with_table(lattice: Lattice) -> tuple[Paths, Floats]:
    """For a lattice of one sequence. Also gives the best score of a path up to each state."""
    best = _table(lattice.steps, lattice.states)
    return _possible_paths(lattice, best), best


def log_likelihoods(lattice: Lattice, *, allow_impossible: bool = False) -> Floats:
    """(sequences,). An impossible sequence is an error, or else -inf."""
    scores = run_forward(lattice, keep=False).log_likelihoods
    if not allow_impossible:
        _require_possible(lattice, scores)
    return scores


def posteriors(lattice: Lattice, *, count_edges: bool = False) -> Posteriors:
    tables, weights, scores = run_forward(lattice, keep=True)
    _require_possible(lattice, scores)
    states, labels = lattice.states, lattice.labels
    counts = padded(states if count_edges else 0, labels)
    scratch = Scratch(np.empty(states), padded(states // labels, labels))
    smooth.sized(work_of(lattice))(pack_for_speed(lattice), weights, tables, scratch, counts)
    return Posteriors(tables.arriving, scores, counts[:, :labels].copy())


def by_label(lattice: Lattice, state_probabilities: Floats) -> Floats:
    """(steps, states) to (steps, labels)."""
    if lattice.states == lattice.labels:
        return state_probabilities
    blocks = lattice.states // lattice.labels
    summed: Floats = state_probabilities.reshape(-1, blocks, lattice.labels).sum(axis=1)
    return summed


def confidence(lattice: Lattice, labels: Ints) -> Floats:
    """(steps,): the posterior probability of the given label at each step."""
    chances = by_label(lattice, posteriors(lattice).states)
    return np.minimum(chances[np.arange(len(labels)), labels], 1.0)


def run_forward(lattice: Lattice, *, keep: bool) -> Forward:
    states, rows = lattice.states, len(lattice.emissions)
    weights = Weights(*weights_of(lattice), _table(rows, lattice.labels), np.empty(rows))
    flat = weights.emissions.reshape(1, -1)
    weigh_emissions.sized(40 * rows)(lattice.emissions, weights.emissions, flat, weights.peaks)
    arriving = _table(lattice.steps, states) if keep else padded(2, states + WIDTH)
    resets = np.zeros(lattice.steps if keep else 0)
    scores = np.empty(lattice.sequences)
    tables = Tables(arriving, resets, with_slack(1, states), np.empty(states))
    forward.sized(work_of(lattice))(pack_for_speed(lattice), weights, tables, scores)
    return Forward(tables, weights, scores)


def _possible_paths(lattice: Lattice, best: Floats) -> Paths:
    paths = _best_paths(lattice, best)
    _require_possible(lattice, paths.log_probabilities)
    return paths


def _best_paths(lattice: Lattice, best: Floats) -> Paths:
    paths = Paths(np.empty(lattice.steps, dtype=np.int64), np.empty(lattice.sequences))
    best_paths.sized(work_of(lattice))(pack_for_speed(lattice), best, *paths)
    return paths


def _table(steps: int, states: int) -> Floats:
    require_memory(steps * states * 8, "{:,} steps × {:,} states", steps, states)
    return with_slack(steps, states)


def _borrowed_table(steps: int, states: int) -> Floats:
    """Good until this thread's next. With few states, new memory costs half as much as a pass."""
    cells = steps * states
    if cells > _KEPT_CELLS:
        return _table(steps, states)
    if not hasattr(_thread, "cells"):
        _thread.cells = with_slack(1, _KEPT_CELLS)[0]
    table: Floats = _thread.cells[:cells].reshape(steps, states)
    return table


def _require_possible(lattice: Lattice, scores: Floats) -> None:
    if len(scores) == 0 or (scores[0] if len(scores) == 1 else scores.min()) > NEVER:
        return
    sequence = int(scores.argmin())
    impossible = lattice.sequence(sequence)
    best = _table(impossible.steps, impossible.states)
    _best_paths(impossible, best)
    dead_ends = np.flatnonzero(best.max(axis=1) == NEVER)
    position = int(dead_ends[0]) if len(dead_ends) else len(best) - 1
    raise ImpossibleInputError(position, sequence, among_several=len(scores) > 1)
