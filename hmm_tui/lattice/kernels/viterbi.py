"""Best paths through a dense lattice.

    delta[0, j] = start[j] + b[j](observation 0)
    delta[t, j] = max(delta[t - 1, i] + a[i, j]) + b[j](observation t)

Back-pointers aren't stored: they are found again from delta, along the traced path only.
"""

import math

from hmm_tui.compute import simd
from hmm_tui.compute.jit import Kernel, helper, natural
from hmm_tui.lattice.kernels.logs import LOG_ZERO, log_add
from hmm_tui.lattice.kernels.packed import (
    Packed,
    blocks_of,
    columns_of,
    contexts_at,
    edge_score,
    edge_scores,
    emission_row_at,
    end_score,
    has_one_block,
    prefetch_edges,
    source_at,
    sources_of,
)
from hmm_tui.support.arrays import Floats, Ints


@helper
def _fill_delta(lattice: Packed, first: int, length: int, delta: Floats) -> None:
    labels = lattice.emissions.shape[1]
    row = emission_row_at(lattice, first)
    for block in blocks_of(lattice):
        for label in range(labels):
            state = block * labels + label
            delta[0, state] = lattice.start[state] + lattice.emissions[row, label]
    for before in range(length - 1):
        step = natural(first + before + 1)
        row, contexts = emission_row_at(lattice, step), contexts_at(lattice, step)
        prefetch_edges(lattice, lattice.rows, lattice.pair_rows, step)
        for block in blocks_of(lattice):
            for column in columns_of(lattice):
                top = simd.spread(LOG_ZERO)
                for index in sources_of(lattice, block):
                    source = source_at(lattice, index)
                    edges = edge_scores(lattice, contexts, source, column)
                    top = simd.larger(top, simd.spread(delta[before, source]) + edges)
                top = top + simd.load_within(lattice.emissions, row, column, labels - column)
                simd.store(delta, before + 1, block * labels + column, labels, top)


@helper
def _best_source(lattice: Packed, delta: Floats, first: int, t: int, state: int) -> int:
    labels = lattice.emissions.shape[1]
    block = 0 if has_one_block(lattice) or state < labels else natural(state // labels)
    label, before = natural(state - block * labels), natural(t - 1)
    contexts = contexts_at(lattice, natural(first + t))
    winner, top = 0, LOG_ZERO
    for index in sources_of(lattice, block):
        source = source_at(lattice, index)
        score = delta[before, source] + edge_score(lattice, contexts, source, label)
        winner = source if score >= top else winner  # The last of a tie, as in hmmlearn.
        top = max(top, score)
    return winner


@helper
def _best_ending(lattice: Packed, delta: Floats, row: int) -> tuple[int, float]:
    winner, top = 0, LOG_ZERO
    for state in range(delta.shape[1]):
        score = delta[row, state]
        if lattice.end.shape[0]:
            score += lattice.end[state]
        if score > top:
            winner, top = state, score
    return winner, top


@Kernel
def best_paths(lattice: Packed, delta: Floats, path: Ints, scores: Floats) -> None:
    """`delta` has a row for each step of the longest sequence, and is left holding the last one."""
    for sequence in range(scores.shape[0]):
        first = natural(lattice.offsets[sequence])
        length = lattice.offsets[sequence + 1] - first
        if length <= 0:
            scores[sequence] = 0.0
            continue
        _fill_delta(lattice, first, length, delta)
        state, scores[sequence] = _best_ending(lattice, delta, natural(length - 1))
        for t in range(length - 1, 0, -1):
            path[first + t] = state
            state = _best_source(lattice, delta, first, t, state)
        path[first] = state


@Kernel
def fill_backward(lattice: Packed, summed: bool, remaining: Floats) -> None:
    """The score of all that follows each state of one sequence: the best way on, or their sum."""
    length, states = remaining.shape
    labels = lattice.emissions.shape[1]
    for state in range(states):
        remaining[length - 1, state] = end_score(lattice, state)
    for t in range(length - 1, 0, -1):
        row, contexts = emission_row_at(lattice, t), contexts_at(lattice, t)
        for source in range(states):
            first = lattice.next_block[source] * labels
            total = LOG_ZERO
            for column in columns_of(lattice):
                count = labels - column
                scores = edge_scores(lattice, contexts, source, column)
                scores = scores + simd.load_within(lattice.emissions, row, column, count)
                scores = simd.keep_first(
                    scores + simd.load(remaining, t, first + column, count), count, LOG_ZERO
                )
                top = simd.largest(scores)
                if summed and top > LOG_ZERO:
                    total = log_add(
                        total, top + math.log(simd.total(simd.exp(scores - simd.spread(top))))
                    )
                else:
                    total = max(total, top)
            remaining[t - 1, source] = total


@Kernel
def trace_back(lattice: Packed, delta: Floats, at: int, path: Ints) -> None:
    """Repairs `path` before step `at`, where its state was changed, until it rejoins itself."""
    for t in range(at, 0, -1):
        source = _best_source(lattice, delta, 0, t, path[t])
        if source == path[t - 1]:
            break
        path[t - 1] = source


@Kernel
def trace_forward(lattice: Packed, remaining: Floats, at: int, path: Ints) -> None:
    """Repairs `path` after step `at`, where its state was changed, until it rejoins itself."""
    labels = lattice.emissions.shape[1]
    for t in range(at + 1, path.shape[0]):
        source = path[t - 1]
        block = lattice.next_block[source] * labels
        row, contexts = emission_row_at(lattice, t), contexts_at(lattice, t)
        winner, top = block, LOG_ZERO
        for label in range(labels):
            score = edge_score(lattice, contexts, source, label) + lattice.emissions[row, label]
            score += remaining[t, block + label]
            if score > top or (score == top and block + label == path[t]):
                winner, top = block + label, score
        if winner == path[t]:
            break
        path[t] = winner


@Kernel
def fill_onward(lattice: Packed, path: Ints, onward: Floats) -> None:
    """onward[t, s] is the score of the edge from state s to the path's state at step t + 1."""
    for t in range(onward.shape[0]):
        block, label = divmod(path[t + 1], lattice.emissions.shape[1])
        contexts = contexts_at(lattice, t + 1)
        for state in range(onward.shape[1]):
            is_edge = lattice.next_block[state] == block
            onward[t, state] = edge_score(lattice, contexts, state, label) if is_edge else LOG_ZERO
