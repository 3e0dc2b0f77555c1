"""Viterbi, forward and forward-backward, over every sequence of a lattice in one call.

A sequence that no path can emit raises ImpossibleInputError.
"""

from typing import NamedTuple

import numpy as np

from hmm_tui.lattice.base import Lattice
from hmm_tui.lattice.dense import DenseLattice
from hmm_tui.lattice.dense_recursions import DenseRecursions
from hmm_tui.lattice.outliers import centre_outliers
from hmm_tui.lattice.recursions import Counts as Counts
from hmm_tui.lattice.recursions import Paths as Paths
from hmm_tui.lattice.recursions import Recursions, ScaledForward, lowest_score, new_table
from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.support.errors import ImpossibleInputError


class Posteriors(NamedTuple):
    states: Floats  # (steps, states)
    log_likelihoods: Floats  # (sequences,)


class Expectations(NamedTuple):
    """The E-step of Baum-Welch."""

    posteriors: Floats  # (steps, states)
    log_likelihoods: Floats  # (sequences,)
    counts: Counts


def viterbi(lattice: Lattice) -> Paths:
    _, paths, shifts = centre_outliers(lattice, possible_paths)
    if shifts is None:
        return paths
    return Paths(paths.states, paths.log_probabilities + _sum_by_sequence(lattice, shifts))


def log_likelihoods(lattice: Lattice, *, allow_impossible: bool = False) -> Floats:
    """(sequences,). An impossible sequence is an error, or else -inf."""
    scores = recursions_for(lattice).forward(keep=False)
    return scores if allow_impossible else _require_possible(lattice, scores)


def posteriors(lattice: Lattice) -> Posteriors:
    recursions = recursions_for(lattice)
    scores = _require_possible(lattice, recursions.forward(keep=True))
    return Posteriors(recursions.smooth(), scores)


def expectations(lattice: Lattice) -> Expectations:
    recursions = recursions_for(lattice)
    scores = _require_possible(lattice, recursions.forward(keep=True))
    table, counts = recursions.smooth_and_count()
    return Expectations(table, scores, counts)


def confidence(lattice: Lattice, labels: Ints) -> Floats:
    """(steps,): the posterior probability of the given label at each step."""
    table = lattice.sum_by_label(posteriors(lattice).states)
    return np.minimum(table[np.arange(len(labels)), labels], 1.0)


def score_paths(lattice: Lattice, states: Ints) -> Floats:
    """(sequences,): the log probability of these (steps,) states; -inf where they are no path."""
    transitions, emissions = lattice.score_steps(states, np.arange(lattice.steps))
    lasts = lattice.last_steps
    transitions[lasts] += lattice.end_scores()[states[lasts]]
    return _sum_by_sequence(lattice, transitions + emissions)


def scaled_forward(lattice: Lattice) -> ScaledForward:
    """For one sequence. From a step that no path gets through, the table holds -inf."""
    return recursions_for(lattice).forward_table()


def recursions_for(lattice: Lattice) -> Recursions:
    """The one place that asks which form a lattice has."""
    if isinstance(lattice, DenseLattice):
        return DenseRecursions(lattice)
    # Imported late, so that tagging one sentence doesn't wait for the sparse kernels.
    from hmm_tui.lattice.sparse import SparseLattice
    from hmm_tui.lattice.sparse_recursions import SparseRecursions

    assert isinstance(lattice, SparseLattice)
    return SparseRecursions(lattice)


def possible_paths(lattice: Lattice, delta: Floats | None = None) -> Paths:
    """One pass of Viterbi, with no care for outliers."""
    paths = recursions_for(lattice).viterbi(delta)
    _require_possible(lattice, paths.log_probabilities)
    return paths


def _sum_by_sequence(lattice: Lattice, by_step: Floats) -> Floats:
    sums, is_filled = np.zeros(lattice.sequences), np.diff(lattice.offsets) > 0
    sums[is_filled] = np.add.reduceat(by_step, lattice.first_steps)
    return sums


def _require_possible(lattice: Lattice, scores: Floats) -> Floats:
    if lowest_score(scores) > -np.inf:
        return scores
    sequence = int(scores.argmin())
    position = _first_impossible_step(lattice.sequence(sequence))
    raise ImpossibleInputError(position, sequence, among_several=len(scores) > 1)


def _first_impossible_step(lattice: Lattice) -> int:
    """Or the last step, where paths reach it but none can end."""
    delta = new_table(lattice.steps, lattice.states)
    recursions_for(lattice).viterbi(delta)
    dead_ends = np.flatnonzero(delta.max(axis=1) == -np.inf)
    return int(dead_ends[0]) if len(dead_ends) else lattice.steps - 1
