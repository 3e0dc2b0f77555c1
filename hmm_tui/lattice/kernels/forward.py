"""Sums over paths, in plain products for speed, yet exact where products would underflow.

The forward pass keeps, for each step and state, the *arriving* mass: that of all paths into the
state, before its emission. Masses share a scale, which is reset only when they drift far from 1.
A tiny mass is computed again in logs, and one too small for a float is stored as its log. The sign
tells the two apart: a mass is positive, and such a log is negative.
"""

import math
from typing import NamedTuple

from hmm_tui.compute.jit import Kernel, helper, natural
from hmm_tui.compute.simd import (
    Vector,
    any_below,
    chunks,
    exp,
    first_lanes,
    larger,
    largest,
    load,
    load_within,
    spread,
    store,
    total,
)
from hmm_tui.lattice.kernels.logs import LOG_ZERO, log_add
from hmm_tui.lattice.kernels.packed import (
    Packed,
    blocks_of,
    columns_of,
    contexts_at,
    edge_score,
    emission_row_at,
    end_score,
    has_pairs,
    row_at,
    source_at,
    sources_of,
)
from hmm_tui.support.arrays import Floats

# What the products drop is below 1e-307 × 1e40 (the drift) × e^100 (the edges in and out), which
# is nothing beside a mass above TINY.
TINY = 1e-200
DRIFT = 1e40
_STORED_AS_LOG_BELOW = -660.0


class Weights(NamedTuple):
    """A lattice out of logs. Each emission row is divided by its largest entry, exp(peak)."""

    rows: Floats
    pair_rows: Floats
    emissions: Floats
    peaks: Floats


@Kernel
def weigh_emissions(emissions: Floats, weights: Floats, flat: Floats, peaks: Floats) -> None:
    """`flat` is `weights` seen as one row."""
    rows, labels = emissions.shape
    for row in range(rows):
        tops = spread(LOG_ZERO)
        for column in chunks(labels):
            scores = load_within(emissions, row, column, labels - column)
            tops = larger(tops, first_lanes(scores, labels - column, LOG_ZERO))
        peak = largest(tops)
        peaks[row] = peak = 0.0 if peak == LOG_ZERO else peak
        for column in chunks(labels):
            scores = load_within(emissions, row, column, labels - column) - spread(peak)
            store(weights, row, column, labels, scores)
    # As one run of numbers, so that no lane is idle.
    for column in chunks(rows * labels):
        store(flat, 0, column, rows * labels, exp(load(flat, 0, column, rows * labels)))


@helper
def edge_weights(
    lattice: Packed, weights: Weights, contexts: tuple[int, int], source: int, column: int
) -> Vector:
    labels = weights.rows.shape[1]
    found = load(weights.rows, row_at(lattice, contexts, source), column, labels)
    if has_pairs(lattice):
        pair_row = lattice.pair_row_of[contexts[1], source]
        found = found * load(weights.pair_rows, pair_row, column, labels)
    return found


@helper
def log_mass(stored: float) -> float:
    return math.log(stored) if stored > 0.0 else stored


@helper
def _stored(log: float) -> float:
    return math.exp(log) if log > _STORED_AS_LOG_BELOW else log


@helper
def leave(
    lattice: Packed, weights: Weights, row: int, arriving: Floats, slot: int, leaving: Floats
) -> float:
    """Applies a step's emissions, into row 0 of `leaving`, and gives the total."""
    labels = lattice.emissions.shape[1]
    sums = spread(0.0)
    for block in blocks_of(lattice):
        for column in columns_of(lattice):
            first = block * labels + column
            masses = larger(load(arriving, slot, first, labels), spread(0.0))
            masses = masses * load(weights.emissions, row, column, labels)
            store(leaving, 0, first, labels, masses)
            sums = sums + first_lanes(masses, labels - column, 0.0)
    return total(sums)


@helper
def leave_in_logs(
    lattice: Packed, row: int, shift: float, arriving: Floats, slot: int, logs: Floats
) -> float:
    """As `leave`, less `shift`, but exact for any mass. Gives the largest log."""
    labels = lattice.emissions.shape[1]
    top = LOG_ZERO
    for state in range(logs.shape[0]):
        emission = lattice.emissions[row, state if state < labels else state % labels]
        logs[state] = log_mass(arriving[slot, state]) + (emission - shift)
        top = max(top, logs[state])
    return top


@helper
def _arrive(
    lattice: Packed, weights: Weights, step: int, leaving: Floats, arriving: Floats, slot: int
) -> bool:
    """Carries the masses along the edges into a step, and says whether any came out tiny."""
    labels = lattice.emissions.shape[1]
    contexts = contexts_at(lattice, step)
    any_tiny = False
    for block in blocks_of(lattice):
        for column in columns_of(lattice):
            masses = spread(0.0)
            for index in sources_of(lattice, block):
                source = source_at(lattice, index)
                edges = edge_weights(lattice, weights, contexts, source, column)
                masses = masses + spread(leaving[0, source]) * edges
            if len(sources_of(lattice, block)) == 0:
                masses = spread(LOG_ZERO)  # Only a first step has these states.
            else:
                any_tiny |= any_below(masses, labels - column, TINY)
            store(arriving, slot, block * labels + column, labels, masses)
    return any_tiny


@helper
def _mend_tiny(lattice: Packed, step: int, logs: Floats, arriving: Floats, slot: int) -> None:
    labels = lattice.emissions.shape[1]
    contexts = contexts_at(lattice, step)
    for block in blocks_of(lattice):
        for label in range(labels):
            if arriving[slot, block * labels + label] < TINY:
                log = LOG_ZERO
                for index in sources_of(lattice, block):
                    source = source_at(lattice, index)
                    log = log_add(log, logs[source] + edge_score(lattice, contexts, source, label))
                arriving[slot, block * labels + label] = _stored(log)


@helper
def finish(
    lattice: Packed, sequence: int, arriving: Floats, slot: int, leaving: Floats, logs: Floats
) -> float:
    """The log of the mass that ends the sequence. Leaves each state's share in `leaving`."""
    row = emission_row_at(lattice, lattice.offsets[sequence + 1] - 1)
    leave_in_logs(lattice, row, 0.0, arriving, slot, logs)
    top = LOG_ZERO
    for state in range(logs.shape[0]):
        logs[state] += end_score(lattice, state)
        top = max(top, logs[state])
    if top == LOG_ZERO:
        return LOG_ZERO
    mass = 0.0
    for state in range(logs.shape[0]):
        leaving[0, state] = math.exp(logs[state] - top)
        mass += leaving[0, state]
    for state in range(logs.shape[0]):
        leaving[0, state] /= mass
    return top + math.log(mass)


class Tables(NamedTuple):
    """Every step is kept if `resets` has room for them; if it is empty, `arriving` has two rows."""

    arriving: Floats
    resets: Floats  # the log of the factor that each step's masses were divided by, mostly 0
    leaving: Floats  # (1, states), scratch: a step's masses after its emissions
    logs: Floats  # (states,), scratch: the logs of those, filled only when needed


@Kernel
def forward(lattice: Packed, weights: Weights, tables: Tables, log_likelihoods: Floats) -> None:
    arriving, resets, leaving, logs = tables
    keeping = resets.shape[0] > 0
    for sequence in range(log_likelihoods.shape[0]):
        first = natural(lattice.offsets[sequence])
        last = lattice.offsets[sequence + 1] - 1
        if last < first:
            log_likelihoods[sequence] = 0.0
            continue
        slot = first if keeping else 0
        for state in range(logs.shape[0]):
            arriving[slot, state] = _stored(lattice.start[state])
        log_scale = 0.0
        for step in range(first, last):
            row = emission_row_at(lattice, step)
            peak = weights.peaks[row]
            log_scale += peak
            mass = leave(lattice, weights, row, arriving, slot, leaving)
            has_drifted = mass < 1.0 / DRIFT or mass > DRIFT
            if has_drifted:
                reset = leave_in_logs(lattice, row, peak, arriving, slot, logs)
                reset = 0.0 if reset == LOG_ZERO else reset
                for state in range(logs.shape[0]):
                    logs[state] -= reset
                    leaving[0, state] = math.exp(logs[state])
                log_scale += reset
                if keeping:
                    resets[step] = reset
            before, slot = slot, slot + 1 if keeping else 1 - slot
            if _arrive(lattice, weights, step + 1, leaving, arriving, slot):
                if not has_drifted:
                    leave_in_logs(lattice, row, peak, arriving, before, logs)
                _mend_tiny(lattice, step + 1, logs, arriving, slot)
        ending = finish(lattice, sequence, arriving, slot, leaving, logs)
        log_likelihoods[sequence] = log_scale + ending
