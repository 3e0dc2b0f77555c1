"""Posteriors from the forward pass, with no second recursion over the emissions.

Going backwards, each state hands its posterior to the states before it, in proportion to the mass
that each of them sent it.
"""

import math
from typing import NamedTuple

from hmm_tui.compute.jit import Kernel, helper, natural
from hmm_tui.compute.simd import load, spread, store, total
from hmm_tui.lattice.kernels.forward import (
    TINY,
    Tables,
    Weights,
    edge_weights,
    finish,
    leave,
    leave_in_logs,
    log_mass,
)
from hmm_tui.lattice.kernels.packed import (
    Packed,
    blocks_of,
    columns_of,
    contexts_at,
    edge_score,
    emission_row_at,
    has_one_block,
)
from hmm_tui.support.arrays import Floats

_NEGLIGIBLE = 1e-100


class Scratch(NamedTuple):
    """What is known of the step after the one at hand."""

    later: Floats  # (states,): its arriving masses
    shares: Floats  # (blocks, labels), padded: its posteriors for each unit of mass


@Kernel
def smooth(
    lattice: Packed, weights: Weights, tables: Tables, scratch: Scratch, counts: Floats
) -> None:
    """Turns the arriving masses of possible sequences into posteriors, in place.

    Adds the expected uses of each edge to `counts`, (states, labels) padded, unless that is empty.
    """
    table, resets, leaving, logs = tables  # `leaving` is turned into a step's posteriors.
    for sequence in range(lattice.offsets.shape[0] - 1):
        first, last = lattice.offsets[sequence], lattice.offsets[sequence + 1] - 1
        if last < first:
            continue
        finish(lattice, sequence, table, last, leaving, logs)
        any_tiny = _settle(lattice, tables, scratch, last)
        for back in range(last - first):
            step = natural(last - 1 - back)
            row = emission_row_at(lattice, step)
            if any_tiny or resets[step] != 0.0:
                leave_in_logs(lattice, row, weights.peaks[row] + resets[step], table, step, logs)
                for state in range(logs.shape[0]):
                    leaving[0, state] = math.exp(logs[state])
            else:
                leave(lattice, weights, row, table, step, leaving)
            _hand_back(lattice, weights, tables, scratch, step + 1, counts)
            if any_tiny:
                _hand_back_in_logs(lattice, tables, scratch, step + 1, counts)
            any_tiny = _settle(lattice, tables, scratch, step)


@helper
def _settle(lattice: Packed, tables: Tables, scratch: Scratch, step: int) -> bool:
    """Stores a step's posteriors, and says whether a tiny mass has one that matters."""
    labels = lattice.emissions.shape[1]
    any_tiny = False
    for block in blocks_of(lattice):
        for label in range(labels):
            state = natural(block * labels + label)
            mass, posterior = tables.arriving[step, state], tables.leaving[0, state]
            scratch.later[state], tables.arriving[step, state] = mass, posterior
            if mass >= TINY:
                scratch.shares[block, label] = posterior * (1.0 / mass)
            else:
                scratch.shares[block, label] = 0.0
                any_tiny |= posterior > _NEGLIGIBLE
    return any_tiny


@helper
def _hand_back(
    lattice: Packed, weights: Weights, tables: Tables, scratch: Scratch, step: int, counts: Floats
) -> None:
    labels = lattice.emissions.shape[1]
    contexts = contexts_at(lattice, step)
    for source in range(lattice.start.shape[0]):
        mass = tables.leaving[0, source]
        block = 0 if has_one_block(lattice) else lattice.next_block[source]
        onward = spread(0.0)
        for column in columns_of(lattice):
            flows = edge_weights(lattice, weights, contexts, source, column)
            flows = flows * load(scratch.shares, block, column, labels)
            onward = onward + flows
            if counts.shape[0]:
                used = load(counts, source, column, labels) + spread(mass) * flows
                store(counts, source, column, labels, used)
        tables.leaving[0, source] = mass * total(onward)


@helper
def _hand_back_in_logs(
    lattice: Packed, tables: Tables, scratch: Scratch, step: int, counts: Floats
) -> None:
    """The same for the states of `step` whose masses are tiny, which have no shares."""
    labels = lattice.emissions.shape[1]
    contexts = contexts_at(lattice, step)
    for source in range(lattice.start.shape[0]):
        for label in range(labels):
            state = lattice.next_block[source] * labels + label
            if scratch.later[state] < TINY and tables.arriving[step, state] > _NEGLIGIBLE:
                sent = tables.logs[source] + edge_score(lattice, contexts, source, label)
                flow = tables.arriving[step, state] * math.exp(
                    sent - log_mass(scratch.later[state])
                )
                tables.leaving[0, source] += flow
                if counts.shape[0]:
                    counts[source, label] += flow
