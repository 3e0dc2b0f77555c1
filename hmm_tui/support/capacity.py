"""What the algorithms may use of this machine, and the refusals when they would need more."""

import os

from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import MAX_BEST_PATH_FRAMES, MAX_BEST_PATHS, require_memory


def thread_count() -> int:
    """HMM_TUI_THREADS if it is set, or else the cores that this process may use."""
    asked = os.environ.get("HMM_TUI_THREADS")
    if not asked:
        affinity = getattr(os, "sched_getaffinity", None)
        return len(affinity(0)) if affinity else os.cpu_count() or 1
    if not asked.isdecimal() or int(asked) < 1:
        raise InputError(f"HMM_TUI_THREADS must be a whole number from 1 up, not {asked!r}.")
    return int(asked)


def require_room_for_tables(tables: int, steps: int, states: int) -> None:
    require_memory(tables * steps * states * 8, "{:,} steps × {:,} states", steps, states)


def require_room_for_paths(k: int, steps: int, states: int) -> None:
    """Refuses a search for the k best paths from its sizes alone."""
    if not 1 <= k <= MAX_BEST_PATHS:
        raise InputError(f"The number of paths must be from 1 to {MAX_BEST_PATHS:,}, not {k}.")
    if k * steps > MAX_BEST_PATH_FRAMES:
        raise InputError(
            f"{k:,} paths of {steps:,} steps are past the limit of {MAX_BEST_PATH_FRAMES:,} steps "
            "in all. Ask for fewer paths, or split the input."
        )
    require_memory((k + 3 * states) * steps * 8, "{:,} paths of {:,} steps", k, steps)
