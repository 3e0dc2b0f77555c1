"""Runs one kernel source either way: interpreted while the work is small, compiled once it isn't.

Importing numba and loading a cached kernel takes most of a second, and a first compile takes
several, which a typed sentence should not pay.

A kernel gets its arrays as memoryviews when interpreted, which is several times faster than
indexing numpy. So it only indexes single elements and reads `.shape`; it neither slices nor
allocates; and it avoids log(0), exp(710) and division by 0, which raise in Python.
"""

import os
import threading
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np

P = ParamSpec("P")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., Any])

# Inner-loop turns that Python does in about the time that numba takes to load.
LOADING_COST = 2_500_000

# Not fastmath=True: that assumes that nothing is infinite, and log 0 is.
_OPTIONS: dict[str, Any] = {"fastmath": {"reassoc", "contract", "nsz"}, "error_model": "numpy"}

_unregistered_helpers: list[Callable[..., Any]] = []
_compiler_lock = threading.Lock()


class _Choices(threading.local):
    compiles: bool | None = None
    interprets = False


_thread = _Choices()


class _Ledger:
    """Interpreting goes on until it has cost as much as loading the compiler would have."""

    interpreted_work = 0
    allowance = 0 if os.environ.get("HMM_TUI_COMPILE") == "always" else LOADING_COST


def helper(function: F) -> F:
    """Marks a plain function that kernels call."""
    _unregistered_helpers.append(function)
    return function


@contextmanager
def compiling(choice: bool) -> Iterator[None]:
    """In this thread, always use the compiler (True), or never wait for it (False)."""
    before, _thread.compiles = _thread.compiles, choice
    try:
        yield
    finally:
        _thread.compiles = before


@contextmanager
def interpreting() -> Iterator[None]:
    """In this thread, use not even what is compiled, so that rounding can't depend on what is."""
    before, _thread.interprets = _thread.interprets, True
    try:
        yield
    finally:
        _thread.interprets = before


def is_interpreting() -> bool:
    return _thread.interprets


class Kernel(Generic[P, R]):
    """A decorator. Call the result as `kernel.sized(work)(arguments)`.

    Each class of first argument is compiled apart, when it is first needed.
    """

    def __init__(self, source: Callable[P, R]) -> None:
        self._source = source
        self._dispatcher: Any = None
        self._ready_for: set[type] = set()

    def sized(self, work: int) -> Callable[P, R]:
        """The version to run for about `work` turns of the innermost loop."""
        return partial(self._run, work)

    def _run(self, work: int, *arguments: Any) -> R:
        if _thread.interprets:
            return self._interpreted(*arguments)
        variant = type(arguments[0])
        if variant not in self._ready_for:
            choice = _thread.compiles
            if choice is None:
                _Ledger.interpreted_work += work
                choice = _Ledger.interpreted_work > _Ledger.allowance
            if not choice:
                return self._interpreted(*arguments)
            self._prepare()
        result: R = self._dispatcher(*arguments)
        self._ready_for.add(variant)
        return result

    def _interpreted(self, *arguments: Any, **keywords: Any) -> R:
        return self._source(*map(_as_memoryview, arguments), **keywords)

    def _prepare(self) -> None:
        import numba
        from numba.extending import register_jitable

        import hmm_tui.compute.simd_compiled  # noqa: F401

        with _compiler_lock:
            while _unregistered_helpers:
                register_jitable(forceinline=True, _nrt=False, **_OPTIONS)(
                    _unregistered_helpers.pop()
                )
            if self._dispatcher is None:
                self._source.__qualname__ += _shared_source_checksum()
                # Kernels allocate nothing, so they need no reference counts, which cost more than
                # the arithmetic when there are few states.
                options = {"nogil": True, "_nrt": False, **_OPTIONS}
                try:
                    self._dispatcher = numba.njit(cache=True, **options)(self._source)
                except RuntimeError:  # Neither the package's folder nor the user's is writable.
                    self._dispatcher = numba.njit(**options)(self._source)


@cache
def _shared_source_checksum() -> str:
    """Goes into a kernel's name in numba's cache, which watches only the kernel's own file."""
    package = Path(__file__).parents[1]
    files = sorted([*package.glob("compute/*.py"), *package.glob("lattice/kernels/*.py")])
    return f"_{zlib.crc32(b''.join(file.read_bytes() for file in files)):x}"


def _as_memoryview(argument: Any) -> Any:
    if isinstance(argument, np.ndarray):
        return argument.data
    if isinstance(argument, tuple) and hasattr(argument, "_make"):
        return argument._make(map(_as_memoryview, argument))
    return argument


@helper
def natural(index: int) -> int:
    """Shows the compiler that an index doesn't count from the end, which saves a test each use."""
    return index & 0x7FFF_FFFF_FFFF_FFFF
