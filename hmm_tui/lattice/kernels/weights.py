"""A dense lattice's scores as plain probabilities, for the forward pass."""

from typing import NamedTuple

from hmm_tui.compute import simd
from hmm_tui.compute.jit import Kernel, helper
from hmm_tui.lattice.kernels.logs import LOG_ZERO
from hmm_tui.lattice.kernels.packed import Packed, has_pairs, row_at
from hmm_tui.support.arrays import Floats


class Weights(NamedTuple):
    transitions: Floats  # the rows of the edge table
    pair_emissions: Floats
    emissions: Floats  # each row divided by its largest entry
    peaks: Floats  # (rows,): the log of that entry


@Kernel
def weigh_emissions(emissions: Floats, weights: Floats, flat: Floats, peaks: Floats) -> None:
    """Fills `weights` and `peaks`. `flat` is `weights` seen as one row."""
    rows, labels = emissions.shape
    for row in range(rows):
        tops = simd.spread(LOG_ZERO)
        for column in simd.chunks(labels):
            scores = simd.load_within(emissions, row, column, labels - column)
            tops = simd.larger(tops, simd.keep_first(scores, labels - column, LOG_ZERO))
        peak = simd.largest(tops)
        peaks[row] = peak = 0.0 if peak == LOG_ZERO else peak
        for column in simd.chunks(labels):
            scores = simd.load_within(emissions, row, column, labels - column)
            simd.store(weights, row, column, labels, scores - simd.spread(peak))
    # Row by row, a model of two states would use only two numbers of each vector.
    cells = rows * labels
    for column in simd.chunks(cells):
        simd.store(flat, 0, column, cells, simd.exp(simd.load(flat, 0, column, cells)))


@helper
def edge_weights(
    lattice: Packed, weights: Weights, contexts: tuple[int, int], source: int, column: int
) -> simd.Vector:
    """a[source, j] for a vector of labels j, times the pair emission if there is one."""
    labels = weights.transitions.shape[1]
    found = simd.load(weights.transitions, row_at(lattice, contexts, source), column, labels)
    if has_pairs(lattice):
        pair_row = lattice.pair_row_of[contexts[1], source]
        found = found * simd.load(weights.pair_emissions, pair_row, column, labels)
    return found
