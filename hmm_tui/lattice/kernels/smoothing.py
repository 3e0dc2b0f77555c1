"""The posteriors of a dense lattice, from its forward pass.

Rabiner multiplies alpha by beta. This form of the backward pass gives the same gamma and xi, but
its numbers are all probabilities, so it needs no scales and no second look at the emissions:

    xi[t, i, j] = alpha[t, i] × a[i, j] × gamma[t + 1, j] / predicted[t + 1, j]
    gamma[t, i] = Σ xi[t, i, j]
"""

import math
from typing import NamedTuple

from hmm_tui.compute import simd
from hmm_tui.compute.jit import Kernel, helper, natural
from hmm_tui.lattice.kernels.forward import (
    TINY,
    ForwardTables,
    fill_alpha,
    fill_log_alpha,
    terminate,
    to_log,
)
from hmm_tui.lattice.kernels.packed import (
    Packed,
    blocks_of,
    columns_of,
    contexts_at,
    edge_score,
    emission_row_at,
    has_one_block,
    is_small,
    prefetch_edges,
)
from hmm_tui.lattice.kernels.weights import Weights, edge_weights
from hmm_tui.support.arrays import Floats

_NEGLIGIBLE = 1e-100  # a posterior
_LEAD = 48  # Steps are prefetched in rising order, so it must be more than most sentences have.


class NextStep(NamedTuple):
    """What is kept of step t + 1 while step t is computed."""

    predicted: Floats  # (states,)
    ratios: Floats  # (blocks, labels), padded: gamma / predicted, or 0 where that is tiny


@Kernel
def smooth(
    lattice: Packed, weights: Weights, tables: ForwardTables, later: NextStep, counts: Floats
) -> None:
    """Overwrites the predictions with the posteriors. Every sequence must be possible.

    Adds xi to `counts`, (states, labels) padded, unless that is empty. At each step, `tables.alpha`
    is filled again, and then turned into gamma. Up to a vector's width, plain loops are faster.
    """
    _, log_scales, alpha, log_alpha = tables
    for sequence in range(lattice.offsets.shape[0] - 1):
        first, last = lattice.offsets[sequence], lattice.offsets[sequence + 1] - 1
        if last < first:
            continue
        terminate(lattice, tables, last, last)
        any_tiny = _store_gamma(lattice, tables, later, last)
        for back in range(last - first):
            step, ahead = natural(last - 1 - back), first + back + _LEAD
            prefetch_edges(lattice, weights.transitions, weights.pair_emissions, ahead)
            was_rescaled = log_scales[step] != weights.peaks[emission_row_at(lattice, step)]
            if any_tiny or was_rescaled:
                fill_log_alpha(lattice, tables, step, step, log_scales[step])
                for state in range(log_alpha.shape[0]):
                    alpha[0, state] = math.exp(log_alpha[state])
            elif is_small(lattice):
                row = emission_row_at(lattice, step)
                for state in range(log_alpha.shape[0]):
                    predicted = max(tables.predicted[step, state], 0.0)
                    alpha[0, state] = predicted * weights.emissions[row, state]
            else:
                fill_alpha(lattice, weights, tables, step, step)
            if is_small(lattice):
                _sum_xi(weights.transitions, alpha, later.ratios, counts)
            else:
                _sum_xi_in_vectors(lattice, weights, tables, later, step + 1, counts)
            if any_tiny:
                _sum_tiny_xi(lattice, tables, later, step + 1, counts)
            any_tiny = _store_gamma(lattice, tables, later, step)


@helper
def _store_gamma(lattice: Packed, tables: ForwardTables, later: NextStep, step: int) -> bool:
    """Says whether a state with a tiny prediction has a posterior that matters."""
    labels = lattice.emissions.shape[1]
    any_tiny = False
    for block in blocks_of(lattice):
        for label in range(labels):
            state = natural(block * labels + label)
            predicted, gamma = tables.predicted[step, state], tables.alpha[0, state]
            later.predicted[state], tables.predicted[step, state] = predicted, gamma
            if predicted >= TINY:
                later.ratios[block, label] = gamma * (1.0 / predicted)
            else:
                later.ratios[block, label] = 0.0
                any_tiny |= gamma > _NEGLIGIBLE
    return any_tiny


@helper
def _sum_xi(transitions: Floats, alpha: Floats, ratios: Floats, counts: Floats) -> None:
    states = transitions.shape[0]
    for source in range(states):
        gamma = 0.0
        for target in range(states):
            xi = alpha[0, source] * (transitions[source, target] * ratios[0, target])
            gamma += xi
            if counts.shape[0]:
                counts[source, target] += xi
        alpha[0, source] = gamma


@helper
def _sum_xi_in_vectors(
    lattice: Packed,
    weights: Weights,
    tables: ForwardTables,
    later: NextStep,
    next_step: int,
    counts: Floats,
) -> None:
    labels = lattice.emissions.shape[1]
    contexts = contexts_at(lattice, next_step)
    for source in range(lattice.start.shape[0]):
        alpha = tables.alpha[0, source]
        block = 0 if has_one_block(lattice) else lattice.next_block[source]
        beta = simd.spread(0.0)  # Rabiner's, but for its scale
        for column in columns_of(lattice):
            terms = edge_weights(lattice, weights, contexts, source, column)
            terms = terms * simd.load(later.ratios, block, column, labels)
            beta = beta + terms
            if counts.shape[0]:
                so_far = simd.load(counts, source, column, labels)
                simd.store(counts, source, column, labels, so_far + simd.spread(alpha) * terms)
        tables.alpha[0, source] = alpha * simd.total(beta)


@helper
def _sum_tiny_xi(
    lattice: Packed, tables: ForwardTables, later: NextStep, next_step: int, counts: Floats
) -> None:
    """The same in logs, for the states of the next step whose predictions are tiny."""
    labels = lattice.emissions.shape[1]
    contexts = contexts_at(lattice, next_step)
    for source in range(lattice.start.shape[0]):
        for label in range(labels):
            state = lattice.next_block[source] * labels + label
            predicted, gamma = later.predicted[state], tables.predicted[next_step, state]
            if predicted < TINY and gamma > _NEGLIGIBLE:
                term = tables.log_alpha[source] + edge_score(lattice, contexts, source, label)
                xi = gamma * math.exp(term - to_log(predicted))
                tables.alpha[0, source] += xi
                if counts.shape[0]:
                    counts[source, label] += xi
