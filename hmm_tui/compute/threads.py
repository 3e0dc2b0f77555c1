"""Spreads independent jobs over the cores. Results come in order, so they never depend on it."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from hmm_tui.compute.jit import compiling, is_interpreting
from hmm_tui.support.errors import InputError

Job = TypeVar("Job")
Result = TypeVar("Result")

_thread = threading.local()


def thread_count() -> int:
    """HMM_TUI_THREADS if it is set, or else the cores that this process may use."""
    asked = os.environ.get("HMM_TUI_THREADS")
    if not asked:
        affinity = getattr(os, "sched_getaffinity", None)
        return len(affinity(0)) if affinity else os.cpu_count() or 1
    if not asked.isdecimal() or int(asked) < 1:
        raise InputError(f"HMM_TUI_THREADS must be a whole number from 1 up, not {asked!r}.")
    return int(asked)


def in_parallel(work: Callable[[Job], Result], jobs: Sequence[Job]) -> Iterator[Result]:
    """Like `map`. Jobs that jobs start run in turn, and those not begun are dropped on an error."""
    if len(jobs) < 2 or hasattr(_thread, "is_worker") or thread_count() == 1 or is_interpreting():
        yield from map(work, jobs)
        return
    from concurrent.futures import ThreadPoolExecutor

    pool = ThreadPoolExecutor(thread_count(), initializer=lambda: setattr(_thread, "is_worker", 1))
    try:
        # Or else which thread came first would settle which jobs are interpreted.
        yield from pool.map(compiling(True)(work), jobs)
    finally:
        pool.shutdown(cancel_futures=True)
