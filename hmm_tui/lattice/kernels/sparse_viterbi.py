"""Best paths through a sparse lattice.

delta[t, s] is the score of the best path that has emitted steps 0 to t, and is now in state s. So a
silent state in row t lies between steps t and t + 1. Back-pointers aren't stored: they are found
again from delta, along the traced path only.
"""

from hmm_tui.compute.jit import Kernel, helper, natural
from hmm_tui.lattice.kernels.logs import LOG_ZERO
from hmm_tui.lattice.kernels.sparse_edges import (
    EdgeLists,
    SparsePacked,
    combine,
    cross_edges,
    edges_of,
    emission_row_at,
    gather,
)
from hmm_tui.support.arrays import Floats, Ints


@Kernel
def best_paths(
    lattice: SparsePacked,
    incoming: EdgeLists,
    delta: Floats,
    checkpoints: Floats,
    path: Ints,
    scores: Floats,
) -> None:
    """`delta` may have fewer rows than a sequence has steps.

    The sequence is then done in blocks, each of which begins with the last row of the one before.
    Only those rows are kept, in `checkpoints`, and the trace back fills each block again.
    """
    stride = max(delta.shape[0] - 1, 1)
    for sequence in range(scores.shape[0]):
        first, last = natural(lattice.offsets[sequence]), lattice.offsets[sequence + 1] - 1
        if last < first:
            scores[sequence] = 0.0
            continue
        last_block = max(last - first - 1, 0) // stride
        _fill_first_row(lattice, incoming, first, delta)
        for block in range(last_block + 1):
            begin = first + block * stride
            if block > 0:
                _copy_row(delta, stride, delta, 0)
            if block < last_block:
                _copy_row(delta, 0, checkpoints, block)
            _fill_rows(lattice, incoming, begin, min(stride, last - begin), delta)

        last_row = last - first - last_block * stride
        state, scores[sequence] = _best_ending(lattice, delta, last_row)
        if scores[sequence] == LOG_ZERO:
            continue
        if incoming.emission_of[state] < 0:
            state = _best_source(incoming, delta, last_row, state)
        path[last] = state
        for block in range(last_block, -1, -1):
            begin = first + block * stride
            if block < last_block:
                _copy_row(checkpoints, block, delta, 0)
                _fill_rows(lattice, incoming, begin, stride, delta)
            for row in range(min(stride, last - begin) - 1, -1, -1):
                path[begin + row] = state = _best_source(incoming, delta, row, state)


@helper
def _fill_first_row(lattice: SparsePacked, incoming: EdgeLists, step: int, delta: Floats) -> None:
    emission_row = emission_row_at(lattice, step)
    for state in incoming.emitting:
        emission = lattice.emissions[emission_row, incoming.emission_of[state]]
        delta[0, state] = lattice.start[state] + emission
    for state in incoming.silent:
        delta[0, state] = gather(incoming, state, delta, 0, False)


@helper
def _fill_rows(
    lattice: SparsePacked, incoming: EdgeLists, begin: int, count: int, delta: Floats
) -> None:
    """Fills `count` more rows after row 0, which holds step `begin`."""
    for before in range(count):
        row, emission_row = before + 1, emission_row_at(lattice, natural(begin + before + 1))
        for state in range(delta.shape[1]):
            column = incoming.emission_of[state]
            if column >= 0:
                best = gather(incoming, state, delta, before, False)
                delta[row, state] = best + lattice.emissions[emission_row, column]
        for state in incoming.silent:
            delta[row, state] = gather(incoming, state, delta, row, False)


@helper
def _copy_row(source: Floats, source_row: int, target: Floats, target_row: int) -> None:
    for state in range(source.shape[1]):
        target[target_row, state] = source[source_row, state]


@helper
def _best_ending(lattice: SparsePacked, delta: Floats, row: int) -> tuple[int, float]:
    winner, top = 0, LOG_ZERO
    for state in range(delta.shape[1]):
        if delta[row, state] + lattice.end[state] > top:
            winner, top = state, delta[row, state] + lattice.end[state]
    return winner, top


@helper
def _best_source(incoming: EdgeLists, delta: Floats, row: int, state: int) -> int:
    """The emitting state of `row` on the best path into `state`, which must be a possible one."""
    while True:
        top = LOG_ZERO
        for edge in edges_of(incoming, state):
            source = int(incoming.neighbours[edge])
            score = delta[row, source] + incoming.scores[edge]
            if score >= top:  # The last of a tie, as in the dense lattice.
                state, top = source, score
        if incoming.emission_of[state] >= 0 or top == LOG_ZERO:
            return state


@Kernel
def fill_backward(
    lattice: SparsePacked, outgoing: EdgeLists, summed: bool, beta: Floats, onward: Floats
) -> None:
    """The score of all that follows each state of one sequence: the best way on, or their sum.

    `onward`, (1, states), is scratch: the score of entering each state and going on from it.
    """
    last = beta.shape[0] - 1
    for step in range(last, -1, -1):
        for state in outgoing.emitting:
            onward[0, state] = LOG_ZERO
            if step < last:
                row, column = emission_row_at(lattice, step + 1), outgoing.emission_of[state]
                onward[0, state] = lattice.emissions[row, column] + beta[step + 1, state]
        for state in outgoing.silent:
            end = lattice.end[state] if step == last else LOG_ZERO
            score = combine(end, gather(outgoing, state, onward, 0, summed), summed)
            beta[step, state] = onward[0, state] = score
        for state in outgoing.emitting:
            end = lattice.end[state] if step == last else LOG_ZERO
            beta[step, state] = combine(end, gather(outgoing, state, onward, 0, summed), summed)


@Kernel
def trace_back(incoming: EdgeLists, delta: Floats, at: int, path: Ints) -> None:
    """Repairs `path` before step `at`, where its state was changed, until it rejoins itself."""
    for step in range(at, 0, -1):
        source = _best_source(incoming, delta, step - 1, path[step])
        if source == path[step - 1]:
            break
        path[step - 1] = source


@Kernel
def trace_forward(
    lattice: SparsePacked, outgoing: EdgeLists, remaining: Floats, at: int, path: Ints
) -> None:
    """Repairs `path` after step `at`, where its state was changed, until it rejoins itself."""
    for step in range(at + 1, path.shape[0]):
        state, row = path[step - 1], emission_row_at(lattice, step)
        while True:
            top = LOG_ZERO
            for edge in edges_of(outgoing, state):
                target = int(outgoing.neighbours[edge])
                column = outgoing.emission_of[target]
                onward = remaining[step - 1, target]
                if column >= 0:
                    onward = lattice.emissions[row, column] + remaining[step, target]
                score = outgoing.scores[edge] + onward
                if score > top or (score == top and target == path[step]):
                    state, top = target, score
            if outgoing.emission_of[state] >= 0 or top == LOG_ZERO:
                break
        if state == path[step]:
            break
        path[step] = state


@Kernel
def fill_onward(outgoing: EdgeLists, path: Ints, scratch: Floats, onward: Floats) -> None:
    """onward[t, s] is the transition from state s at step t to the path's state at step t + 1."""
    for step in range(onward.shape[0]):
        if step == 0 or path[step + 1] != path[step]:
            for state in range(scratch.shape[1]):
                scratch[0, state] = scratch[1, state] = LOG_ZERO
            scratch[0, path[step + 1]] = 0.0
            cross_edges(outgoing, False, scratch)
        _copy_row(scratch, 1, onward, step)
