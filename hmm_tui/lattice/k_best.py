"""The exact k best paths of one sequence.

Every path is the best one with some *sidetracks*: steps at which, traced from the end, it leaves
the back-pointers. Each sidetrack has a cost that the Viterbi table gives, so a path's children are
the paths with one more sidetrack, earlier than its last, and a heap hands them out in order.
"""

import heapq
from itertools import count
from typing import NamedTuple

import numpy as np

from hmm_tui.lattice.kernels.packed import NEVER, pack
from hmm_tui.lattice.kernels.viterbi import sidetrack_costs, trace_back
from hmm_tui.lattice.trellis import Trellis
from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import MAX_BEST_PATHS, require_memory


class ScoredPath(NamedTuple):
    states: Ints
    log_probability: float


def require_room_for_paths(k: int, steps: int, states: int) -> None:
    """Refuses what `k_best` would refuse, from the sizes alone."""
    if not 1 <= k <= MAX_BEST_PATHS:
        raise InputError(f"The number of paths must be from 1 to {MAX_BEST_PATHS:,}, not {k}.")
    require_memory((k + 3 * states) * steps * 8, "{:,} paths of {:,} steps", k, steps)


def k_best(trellis: Trellis, k: int) -> list[ScoredPath]:
    """Best first; fewer than k if fewer are possible."""
    steps, states = trellis.best.shape
    require_room_for_paths(k, steps, states)
    packed = pack(trellis.lattice)
    found = [ScoredPath(trellis.path, trellis.log_probability)]
    waiting: list[tuple[float, int, Ints, int, int]] = []
    arrival = count()
    open_steps = steps
    while len(found) < k:
        parent, score = found[-1]
        costs = np.empty((open_steps, states))
        sidetrack_costs.sized(costs.size)(packed, trellis.best, parent, costs)
        for cell in _cheapest(costs.ravel(), k - len(found)):
            step, state = divmod(cell, states)
            heapq.heappush(
                waiting, (costs[step, state] - score, next(arrival), parent, step, state)
            )
        if not waiting:
            break
        negated_score, _, parent, open_steps, state = heapq.heappop(waiting)
        path = parent.copy()
        trace_back.sized(states * min(steps, 1000))(packed, trellis.best, open_steps, state, path)
        found.append(ScoredPath(path, -float(negated_score)))
    return found


def _cheapest(costs: Floats, wanted: int) -> list[int]:
    cells = np.argpartition(costs, wanted)[:wanted] if wanted < len(costs) else range(len(costs))
    return [int(cell) for cell in cells if costs[cell] < -NEVER]
