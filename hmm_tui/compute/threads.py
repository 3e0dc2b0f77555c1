"""Spreads independent jobs over the cores. Results come in the order of the jobs."""

import threading
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from hmm_tui.compute.jit import compiling, is_interpreting
from hmm_tui.support.capacity import thread_count

Job = TypeVar("Job")
Result = TypeVar("Result")

_thread = threading.local()


def in_parallel(work: Callable[[Job], Result], jobs: Sequence[Job]) -> Iterator[Result]:
    """Like `map`. A nested call stays in the caller's thread. An error cancels waiting jobs."""
    if len(jobs) < 2 or hasattr(_thread, "is_worker") or thread_count() == 1 or is_interpreting():
        yield from map(work, jobs)
        return
    from concurrent.futures import ThreadPoolExecutor

    pool = ThreadPoolExecutor(thread_count(), initializer=lambda: setattr(_thread, "is_worker", 1))
    try:
        # Always compiled, or the threads' timing would decide which jobs are interpreted.
        yield from pool.map(compiling(True)(work), jobs)
    finally:
        pool.shutdown(cancel_futures=True)
