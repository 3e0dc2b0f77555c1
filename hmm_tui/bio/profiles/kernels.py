"""A search's inner loops: the ungapped filter, and the forward algorithm on striped vectors."""

import math
from typing import Any

from hmm_tui.compute import narrow
from hmm_tui.compute.jit import Kernel, helper, natural
from hmm_tui.compute.narrow import BYTES, LOWEST_BYTE

# The rows of `weights` for each vector of positions. After the last come four for `_carry_deletes`.
ENTER, EXIT, TO_MATCH, TO_INSERT, TO_DELETE = 0, 1, 2, 3, 4
INSERT_TO_MATCH, INSERT_ON, DELETE_TO_MATCH, DELETE_ON, CARRIED_TO_MATCH = 5, 6, 7, 8, 9
WEIGHT_ROWS = 10
# The columns of `trace`.
BEGINNING, ENDING, LOG_SCALE = 0, 1, 2

FLANKS = 3.0  # A sequence's length is shared among N, J and C.
ANOTHER_DOMAIN = 0.5
_RESCALE_ABOVE = 1e8


@Kernel
def find_best_segments(
    scores: Any, positions: int, period: int, residues: Any, offsets: Any, best: Any
) -> None:
    """Each sequence's best ungapped segment, in the units of `scores`, up to 255.

    A vector holds neighbouring diagonals. A row of `scores` repeats the profile, with a column of
    the lowest score after each copy, so a diagonal that runs off its end starts again. `period` is
    a whole number of copies. The lowest byte stands for 0, below which a local score can't fall.
    """
    for sequence in range(offsets.shape[0] - 1):
        stop = offsets[sequence + 1]
        highest = narrow.spread_byte(LOWEST_BYTE)
        for band in range(0, positions + 1, BYTES):
            running = narrow.spread_byte(LOWEST_BYTE)
            first = offsets[sequence]
            while first < stop:
                for step in range(min(period, stop - first)):
                    residue = residues[natural(first + step)]
                    added = narrow.load_bytes(scores, natural(residue), band + step)
                    running = narrow.add_bytes(running, added)
                    highest = narrow.larger_bytes(highest, running)
                first += period
        best[sequence] = narrow.largest_byte(highest) - LOWEST_BYTE


@helper
def _carry_deletes(weights: Any, row: int, leaving: Any) -> Any:
    """What reaches each stripe's first delete state from all earlier stripes: a prefix sum."""
    carried = narrow.shift(leaving, 1)
    carried = carried + narrow.shift(carried, 1) * narrow.load(weights, row)
    carried = carried + narrow.shift(carried, 2) * narrow.load(weights, row + 1)
    carried = carried + narrow.shift(carried, 4) * narrow.load(weights, row + 2)
    return carried + narrow.shift(carried, 8) * narrow.load(weights, row + 3)


@Kernel
def sum_alignments(
    weights: Any,
    odds: Any,
    residues: Any,
    spans: Any,
    state: Any,
    totals: Any,
    trace: Any,
    cells: Any,
) -> None:
    """The forward algorithm, in odds. A row of `spans` is a start, a stop and a whole length.

    Positions are striped (Farrar, 2007): each number of a vector has a stretch of the profile to
    itself. For each vector, `state` holds what goes on to the next match states, and to the insert
    states. If `trace` has rows it gets the states B and E at each residue, and if `cells` has, it
    gets the match states.
    """
    vectors = state.shape[0] // 2
    zeros = narrow.spread(0.0)
    for span in range(spans.shape[0]):
        start = spans[span, 0]
        move = FLANKS / (spans[span, 2] + FLANKS)
        loop = 1.0 - move
        before, after, log_scale = 1.0, 0.0, 0.0  # N; J, which always equals C
        carried = zeros
        for row in range(2 * vectors):
            narrow.store(state, row, zeros)
        for step in range(spans[span, 1] - start):
            first_odds = residues[natural(start + step)] * vectors
            beginning = (before + after) * move
            entering = narrow.spread(beginning)
            reach = narrow.load(weights, (vectors - 1) * WEIGHT_ROWS + CARRIED_TO_MATCH)
            arriving = narrow.shift(narrow.load(state, 2 * vectors - 2) + carried * reach, 1)
            delete, leaving = zeros, zeros
            for vector in range(vectors):
                row = vector * WEIGHT_ROWS
                match = arriving + entering * narrow.load(weights, row + ENTER)
                match = match * narrow.load(odds, first_odds + vector)
                arriving = narrow.load(state, 2 * vector)
                arriving = arriving + carried * narrow.load(weights, row + CARRIED_TO_MATCH)
                insert = narrow.load(state, 2 * vector + 1)
                onward = insert * narrow.load(weights, row + INSERT_TO_MATCH)
                onward = onward + match * narrow.load(weights, row + TO_MATCH)
                onward = onward + delete * narrow.load(weights, row + DELETE_TO_MATCH)
                narrow.store(state, 2 * vector, onward)
                insert = insert * narrow.load(weights, row + INSERT_ON)
                insert = insert + match * narrow.load(weights, row + TO_INSERT)
                narrow.store(state, 2 * vector + 1, insert)
                opened = match * narrow.load(weights, row + TO_DELETE)
                delete = delete * narrow.load(weights, row + DELETE_ON) + opened
                leaving = leaving + match * narrow.load(weights, row + EXIT)
                if cells.shape[0]:
                    narrow.store(cells, step * vectors + vector, match)
            carried = _carry_deletes(weights, vectors * WEIGHT_ROWS, delete)
            ending = narrow.total(leaving)
            if trace.shape[0]:
                trace[step, BEGINNING] = beginning
                trace[step, ENDING] = ending
                trace[step, LOG_SCALE] = log_scale
            before *= loop
            after = after * loop + ending * ANOTHER_DOMAIN
            if after > _RESCALE_ABOVE:
                shrink = narrow.spread(1.0 / after)
                for row in range(2 * vectors):
                    narrow.store(state, row, narrow.load(state, row) * shrink)
                carried = carried * shrink
                log_scale += math.log(after)
                before, after = before / after, 1.0
        totals[span] = log_scale + math.log(max(after * move, 1e-300))
