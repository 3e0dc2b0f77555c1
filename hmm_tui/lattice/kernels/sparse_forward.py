"""The forward pass and the posteriors of a sparse lattice.

    predicted[t, j] = Σ alpha[t - 1, i] × a[i, j]    over the edges into state j
    alpha[t, j] = predicted[t, j] × b[j](observation t)

A silent state has no emission, and its sum is over the states of the same row: it lies between
steps t and t + 1.

In a left-to-right model, the alphas of one step differ by far more than a float can hold, so one
scale for each step won't do, and logs are slow. Each probability is therefore kept as
mantissa × BASE^exponent, with a mantissa above 1 / BASE and up to 1. The exponent is a whole
number in a float, so that -inf can stand for probability 0.
"""

import math
from typing import NamedTuple

import numpy as np

from hmm_tui.compute.jit import Kernel, helper, natural
from hmm_tui.compute.simd import chunks, exp, load, store
from hmm_tui.lattice.kernels.logs import LOG_ZERO
from hmm_tui.lattice.kernels.sparse_edges import EdgeLists, SparsePacked, edges_of, emission_row_at
from hmm_tui.support.arrays import Floats

LOG_BASE = 150.0  # A product of four mantissas is still a normal float.
_BASE = math.exp(LOG_BASE)
# BASE^-n. A term whose exponent is 3 below another's is negligible beside it.
_INVERSE_POWERS = np.array([1.0, 1 / _BASE, 1 / _BASE**2, 0.0])
_POWERS = np.array([1 / _BASE, 1.0, _BASE, _BASE**2])  # BASE^(n - 1)
_NEGLIGIBLE = 1e-200  # a posterior


class WideFloats(NamedTuple):
    """A table of probabilities, each mantissa × BASE^exponent."""

    mantissas: Floats
    exponents: Floats


def widen(logs: Floats) -> WideFloats:
    """A vector of log probabilities, as a table of one row."""
    exponents = np.ceil(logs / LOG_BASE)
    with np.errstate(invalid="ignore"):
        rests = np.fmin(np.fmax(logs - exponents * LOG_BASE, -LOG_BASE), 0.0)
    return WideFloats(np.exp(rests)[None], exponents[None])


class SparseWeights(NamedTuple):
    start: WideFloats
    edges: WideFloats  # in the order of the incoming lists
    emissions: WideFloats  # scratch, for one step; the mantissas have slack for vectors


@Kernel
def forward(
    lattice: SparsePacked,
    incoming: EdgeLists,
    weights: SparseWeights,
    alpha: WideFloats,
    log_scales: Floats,
    log_likelihoods: Floats,
) -> None:
    """Each row of alpha is divided by a scale. If `log_scales` is empty, only two rows are kept."""
    keeps_all = log_scales.shape[0] > 0
    for sequence in range(log_likelihoods.shape[0]):
        first, stop = natural(lattice.offsets[sequence]), lattice.offsets[sequence + 1]
        log_likelihood, row = 0.0, 0
        for step in range(first, stop):
            before, row = natural(row), natural(step if keeps_all else step & 1)
            emission_row = emission_row_at(lattice, step)

            peak = LOG_ZERO  # the best emission among the states that can be reached
            for state in range(incoming.emission_of.shape[0]):
                column = incoming.emission_of[state]
                if column < 0:
                    continue
                if step == first:
                    predicted = weights.start.mantissas[0, state], weights.start.exponents[0, state]
                else:
                    predicted = _sum_edges(incoming, weights.edges, alpha, before, state)
                alpha.mantissas[row, state], alpha.exponents[row, state] = predicted
                if predicted[1] > LOG_ZERO:
                    peak = max(peak, lattice.emissions[emission_row, column])

            peak = 0.0 if peak == LOG_ZERO else peak
            _widen_emissions(lattice.emissions, emission_row, peak, weights.emissions)
            log_scale = peak + _apply_emissions(incoming, weights.emissions, alpha, row)
            for state in incoming.silent:
                mantissa, exponent = _sum_edges(incoming, weights.edges, alpha, row, state)
                _store(alpha, row, state, mantissa, exponent)

            log_likelihood += log_scale
            if keeps_all:
                log_scales[step] = log_scale
        if stop > first:
            top, total = _sum_endings(lattice, alpha, row)
            log_likelihood += top + math.log(total) if total > 0.0 else LOG_ZERO
        log_likelihoods[sequence] = log_likelihood


@helper
def _sum_edges(
    incoming: EdgeLists, edges: WideFloats, alpha: WideFloats, row: int, state: int
) -> tuple[float, float]:
    """Σ alpha[row, i] × a[i, state], as a mantissa and an exponent."""
    exponent = LOG_ZERO
    for edge in edges_of(incoming, state):
        source = incoming.neighbours[edge]
        exponent = max(exponent, alpha.exponents[row, source] + edges.exponents[0, edge])
    mantissa = 0.0
    if exponent > LOG_ZERO:
        for edge in edges_of(incoming, state):
            mantissa += _term(incoming, edges, alpha, row, edge, exponent)
    return mantissa, exponent


@helper
def _term(
    incoming: EdgeLists, edges: WideFloats, alpha: WideFloats, row: int, edge: int, exponent: float
) -> float:
    """alpha[row, i] × a[i, j] for one edge, in units of BASE^exponent."""
    source = incoming.neighbours[edge]
    below = exponent - (alpha.exponents[row, source] + edges.exponents[0, edge])
    factor = _INVERSE_POWERS[int(min(abs(below), 3.0)) & 3]
    term: float = alpha.mantissas[row, source] * edges.mantissas[0, edge] * factor
    return term


@helper
def _widen_emissions(emissions: Floats, row: int, peak: float, wide: WideFloats) -> None:
    columns = emissions.shape[1]
    for column in range(columns):
        score = emissions[row, column] - peak
        wide.exponents[0, column] = exponent = np.ceil(score * (1 / LOG_BASE))
        rest = score - exponent * LOG_BASE if score > LOG_ZERO else 0.0
        # Rounding can put the rest of a huge score out of range.
        wide.mantissas[0, column] = min(max(rest, -LOG_BASE), 0.0)
    for column in chunks(columns):
        store(wide.mantissas, 0, column, columns, exp(load(wide.mantissas, 0, column, columns)))


@helper
def _apply_emissions(
    incoming: EdgeLists, emissions: WideFloats, alpha: WideFloats, row: int
) -> float:
    """Turns a row's predictions into alphas, whose largest exponent is 0. Gives the log scale."""
    top = LOG_ZERO
    for state in range(incoming.emission_of.shape[0]):
        column = incoming.emission_of[state]
        if column >= 0:
            mantissa = alpha.mantissas[row, state] * emissions.mantissas[0, column]
            exponent = alpha.exponents[row, state] + emissions.exponents[0, column]
            top = max(top, _store(alpha, row, state, mantissa, exponent))
    if top == 0.0 or top == LOG_ZERO:
        return 0.0
    for state in incoming.emitting:
        alpha.exponents[row, state] -= top
    return top * LOG_BASE


@helper
def _store(alpha: WideFloats, row: int, state: int, mantissa: float, exponent: float) -> float:
    """Brings the mantissa into range first. Gives the exponent that was stored."""
    # A product of three mantissas is up to two powers too small, and a sum may pass 1.
    powers = int(mantissa <= 1 / _BASE) + int(mantissa <= 1 / (_BASE * _BASE)) - int(mantissa > 1.0)
    mantissa, exponent = mantissa * _POWERS[(powers + 1) & 3], exponent - powers
    alpha.mantissas[row, state], alpha.exponents[row, state] = mantissa, exponent
    return exponent


@helper
def _log_ending(lattice: SparsePacked, alpha: WideFloats, row: int, state: int) -> float:
    log: float = alpha.exponents[row, state] * LOG_BASE + lattice.end[state]
    return log + math.log(alpha.mantissas[row, state]) if log > LOG_ZERO else LOG_ZERO


@helper
def _sum_endings(lattice: SparsePacked, alpha: WideFloats, row: int) -> tuple[float, float]:
    """The largest log(alpha × end), and the sum of them all in units of that one."""
    top, total = LOG_ZERO, 0.0
    for state in range(lattice.end.shape[0]):
        log = _log_ending(lattice, alpha, row, state)
        if log > top:
            top, total = log, total * math.exp(top - log) + 1.0
        elif log > LOG_ZERO:
            total += math.exp(log - top)
    return top, total


@Kernel
def smooth(
    lattice: SparsePacked,
    incoming: EdgeLists,
    edges: WideFloats,
    alpha: WideFloats,
    gamma: Floats,
    edge_counts: Floats,
    end_counts: Floats,
) -> None:
    """Overwrites the mantissas of alpha with the posteriors. Every sequence must be possible.

    Going backward, each state's posterior is divided among its incoming edges, in proportion to
    their terms in the forward sum. An edge's part is Rabiner's xi, and a state's posterior is the
    sum of xi over its outgoing edges. `gamma`, (states,), is scratch for those sums.
    """
    states, posteriors = gamma.shape[0], alpha.mantissas
    for sequence in range(lattice.offsets.shape[0] - 1):
        first, last = lattice.offsets[sequence], lattice.offsets[sequence + 1] - 1
        if last < first:
            continue
        top, total = _sum_endings(lattice, alpha, last)
        for state in range(states):
            gamma[state] = (
                math.exp(min(_log_ending(lattice, alpha, last, state) - top, 0.0)) / total
            )
            end_counts[state] += gamma[state]
        for back in range(last - first + 1):
            step = natural(last - back)
            for index in range(incoming.silent.shape[0] - 1, -1, -1):
                state = incoming.silent[index]
                if gamma[state] > _NEGLIGIBLE:
                    _divide(incoming, edges, alpha, step, state, gamma[state], gamma, edge_counts)
            for state in range(states):
                posteriors[step, state], gamma[state] = gamma[state], 0.0
            for state in range(states if step > first else 0):
                posterior, before = posteriors[step, state], natural(step - 1)
                if posterior > _NEGLIGIBLE and incoming.emission_of[state] >= 0:
                    _divide(incoming, edges, alpha, before, state, posterior, gamma, edge_counts)


@helper
def _divide(
    incoming: EdgeLists,
    edges: WideFloats,
    alpha: WideFloats,
    row: int,
    state: int,
    posterior: float,
    gamma: Floats,
    edge_counts: Floats,
) -> None:
    """Divides a state's posterior among its sources, whose alphas are in `row`."""
    predicted, exponent = _sum_edges(incoming, edges, alpha, row, state)
    ratio = posterior / predicted
    for edge in edges_of(incoming, state):
        xi = ratio * _term(incoming, edges, alpha, row, edge, exponent)
        gamma[incoming.neighbours[edge]] += xi
        edge_counts[edge] += xi
