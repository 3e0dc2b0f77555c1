"""The forward pass of a dense lattice.

    predicted[0, j] = start[j]
    alpha[t, j] = predicted[t, j] × b[j](observation t)
    predicted[t + 1, j] = Σ alpha[t, i] × a[i, j]
    likelihood = Σ alpha[last, j] × end[j]

As in Rabiner's tutorial, each step's alphas are divided by a scale, and the logs of the scales add
up to the log-likelihood. Here the scale is usually the step's largest emission, which is known in
advance; only when the alphas have drifted far from 1 are they rescaled by their own size.

Scaling alone would round a very unlikely state to 0, though it may later be the only one that fits.
So a tiny prediction is computed again in logs, and one that is too small for a float is stored as
its log. The sign tells the two apart: a probability is positive, and such a log is negative.
"""

import math
from typing import NamedTuple

from hmm_tui.compute import simd
from hmm_tui.compute.jit import Kernel, helper, natural
from hmm_tui.lattice.kernels.logs import LOG_ZERO, log_add
from hmm_tui.lattice.kernels.packed import (
    Packed,
    blocks_of,
    columns_of,
    contexts_at,
    edge_score,
    emission_row_at,
    emission_score,
    end_score,
    prefetch_edges,
    source_at,
    sources_of,
)
from hmm_tui.lattice.kernels.weights import Weights, edge_weights
from hmm_tui.support.arrays import Floats

# A term that underflows is below 1e-307 × DRIFT × e^100 (two edges at their largest), which is
# negligible in a sum above TINY.
TINY = 1e-200
DRIFT = 1e40
_SMALLEST_LOG = -660.0  # of a prediction that is stored as a probability


class ForwardTables(NamedTuple):
    """If `log_scales` is empty, `predicted` has two rows that are used in turn."""

    predicted: Floats  # (steps, states)
    log_scales: Floats  # (steps,)
    alpha: Floats  # (1, states), of the present step
    log_alpha: Floats  # (states,), filled only when it is needed


@Kernel
def forward(
    lattice: Packed, weights: Weights, tables: ForwardTables, log_likelihoods: Floats
) -> None:
    predicted, log_scales, alpha, log_alpha = tables
    keeps_all = log_scales.shape[0] > 0
    for sequence in range(log_likelihoods.shape[0]):
        first, last = natural(lattice.offsets[sequence]), lattice.offsets[sequence + 1] - 1
        if last < first:
            log_likelihoods[sequence] = 0.0
            continue

        # Initialisation
        row, log_likelihood = first if keeps_all else 0, 0.0
        for state in range(log_alpha.shape[0]):
            predicted[row, state] = _from_log(lattice.start[state])

        # Induction
        for step in range(first, last):
            prefetch_edges(lattice, weights.transitions, weights.pair_emissions, step + 1)
            log_scale = weights.peaks[emission_row_at(lattice, step)]
            total = fill_alpha(lattice, weights, tables, step, row)
            if not 1.0 / DRIFT <= total <= DRIFT:
                log_scale = _rescale(lattice, tables, step, row)
            next_row = row + 1 if keeps_all else 1 - row
            if _predict(lattice, weights, step + 1, alpha, predicted, next_row):
                fill_log_alpha(lattice, tables, step, row, log_scale)
                _predict_tiny(lattice, step + 1, log_alpha, predicted, next_row)
            if keeps_all:
                log_scales[step] = log_scale
            row, log_likelihood = next_row, log_likelihood + log_scale

        # Termination
        log_scale, log_total = terminate(lattice, tables, last, row)
        if keeps_all:
            log_scales[last] = log_scale
        log_likelihoods[sequence] = log_likelihood + log_scale + log_total


@helper
def fill_alpha(
    lattice: Packed, weights: Weights, tables: ForwardTables, step: int, row: int
) -> float:
    """alpha = predicted × emission, with 0 for a prediction stored as a log. Gives Σ alpha."""
    labels, emission_row = lattice.emissions.shape[1], emission_row_at(lattice, step)
    zeros = sums = simd.spread(0.0)
    for block in blocks_of(lattice):
        for column in columns_of(lattice):
            first = block * labels + column
            predicted = simd.larger(simd.load(tables.predicted, row, first, labels), zeros)
            alpha = predicted * simd.load(weights.emissions, emission_row, column, labels)
            simd.store(tables.alpha, 0, first, labels, alpha)
            sums = sums + simd.keep_first(alpha, labels - column, 0.0)
    return simd.total(sums)


@helper
def _predict(
    lattice: Packed, weights: Weights, step: int, alpha: Floats, predicted: Floats, row: int
) -> bool:
    """predicted[j] = Σ alpha[i] × a[i, j]. Says whether any came out tiny."""
    labels = lattice.emissions.shape[1]
    contexts = contexts_at(lattice, step)
    any_tiny = False
    for block in blocks_of(lattice):
        for column in columns_of(lattice):
            sums = simd.spread(0.0)
            for index in sources_of(lattice, block):
                source = source_at(lattice, index)
                edges = edge_weights(lattice, weights, contexts, source, column)
                sums = sums + simd.spread(alpha[0, source]) * edges
            if len(sources_of(lattice, block)) == 0:
                sums = simd.spread(LOG_ZERO)  # These states can only begin a sequence.
            else:
                any_tiny |= simd.any_below(sums, labels - column, TINY)
            simd.store(predicted, row, block * labels + column, labels, sums)
    return any_tiny


@helper
def terminate(lattice: Packed, tables: ForwardTables, step: int, row: int) -> tuple[float, float]:
    """The last step's log scale, and log Σ alpha × end. Leaves its posteriors in `alpha`."""
    _, _, alpha, log_alpha = tables
    log_scale = _best_possible_emission(lattice, tables, step, row)
    fill_log_alpha(lattice, tables, step, row, log_scale)
    top = LOG_ZERO
    for state in range(log_alpha.shape[0]):
        log_alpha[state] += end_score(lattice, state)
        top = max(top, log_alpha[state])
    if top == LOG_ZERO:
        return log_scale, LOG_ZERO
    total = 0.0
    for state in range(log_alpha.shape[0]):
        alpha[0, state] = math.exp(log_alpha[state] - top)
        total += alpha[0, state]
    for state in range(log_alpha.shape[0]):
        alpha[0, state] /= total
    return log_scale, top + math.log(total)


# The same steps in logs, for the few cases that plain products can't hold.


@helper
def fill_log_alpha(
    lattice: Packed, tables: ForwardTables, step: int, row: int, log_scale: float
) -> float:
    """Gives the largest."""
    top = LOG_ZERO
    for state in range(tables.log_alpha.shape[0]):
        emission = emission_score(lattice, step, state)
        tables.log_alpha[state] = to_log(tables.predicted[row, state]) + (emission - log_scale)
        top = max(top, tables.log_alpha[state])
    return top


@helper
def _rescale(lattice: Packed, tables: ForwardTables, step: int, row: int) -> float:
    """Fills `alpha` again, with the scale that brings its largest to 1. Gives the log scale."""
    peak = _best_possible_emission(lattice, tables, step, row)
    top = fill_log_alpha(lattice, tables, step, row, peak)
    log_scale = peak if top == LOG_ZERO else peak + top
    fill_log_alpha(lattice, tables, step, row, log_scale)
    for state in range(tables.log_alpha.shape[0]):
        tables.alpha[0, state] = math.exp(tables.log_alpha[state])
    return log_scale


@helper
def _best_possible_emission(lattice: Packed, tables: ForwardTables, step: int, row: int) -> float:
    """An outlier's scores are huge, and only their differences from this one are precise."""
    peak = LOG_ZERO
    for state in range(tables.log_alpha.shape[0]):
        if tables.predicted[row, state] > LOG_ZERO:
            peak = max(peak, emission_score(lattice, step, state))
    return 0.0 if peak == LOG_ZERO else peak


@helper
def _predict_tiny(
    lattice: Packed, step: int, log_alpha: Floats, predicted: Floats, row: int
) -> None:
    labels = lattice.emissions.shape[1]
    contexts = contexts_at(lattice, step)
    for block in blocks_of(lattice):
        for label in range(labels):
            if predicted[row, block * labels + label] < TINY:
                log_sum = LOG_ZERO
                for index in sources_of(lattice, block):
                    source = source_at(lattice, index)
                    edge = edge_score(lattice, contexts, source, label)
                    log_sum = log_add(log_sum, log_alpha[source] + edge)
                predicted[row, block * labels + label] = _from_log(log_sum)


@helper
def to_log(prediction: float) -> float:
    return math.log(prediction) if prediction > 0.0 else prediction


@helper
def _from_log(log: float) -> float:
    return math.exp(log) if log > _SMALLEST_LOG else log
