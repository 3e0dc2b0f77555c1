"""The exact k best paths of one sequence.

Every path is the best one with some *sidetracks*: steps at which, traced from the end, it leaves
the back-pointers. Each sidetrack has a loss that the Viterbi table gives, so a path's children are
the paths with one more sidetrack, earlier than its last, and a heap hands them out in order.
Paths that differ only in their silent states count as one, with the score of its best route.
"""

import heapq
from itertools import count
from typing import NamedTuple

import numpy as np

from hmm_tui.lattice.trellis import Trellis
from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.support.capacity import require_room_for_paths


class ScoredPath(NamedTuple):
    states: Ints
    log_probability: float


def k_best(trellis: Trellis, k: int) -> list[ScoredPath]:
    """Best first; fewer than k if fewer are possible."""
    steps, states = trellis.lattice.steps, trellis.lattice.states
    require_room_for_paths(k, steps, states)
    found = [ScoredPath(trellis.path, trellis.log_probability)]
    # (loss to the best path, a tie-breaker, the parent, and the sidetrack's step and state)
    waiting: list[tuple[float, int, Ints, int, int]] = []
    arrival = count()
    loss, open_steps = 0.0, steps
    while len(found) < k:
        parent = found[-1].states
        losses = trellis.rerouting_losses(parent, open_steps).ravel()
        for cell in _smallest(losses, k - len(found)):
            step, state = divmod(cell, states)
            total = loss + float(losses[cell])
            heapq.heappush(waiting, (total, next(arrival), parent, step, state))
        if not waiting:
            break
        loss, _, parent, open_steps, state = heapq.heappop(waiting)
        path = trellis.reroute(parent, open_steps, state)
        found.append(ScoredPath(path, trellis.log_probability - loss))
    return found


def _smallest(losses: Floats, wanted: int) -> list[int]:
    cells = np.argpartition(losses, wanted)[:wanted] if wanted < len(losses) else range(len(losses))
    return [int(cell) for cell in cells if losses[cell] < np.inf]
