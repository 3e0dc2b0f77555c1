"""Runs one kernel source either way: interpreted while the work is small, compiled once it isn't.

Importing numba and loading a cached kernel takes most of a second, and a first compile takes
several, which a typed sentence should not pay.

A kernel gets its arrays as memoryviews when interpreted, which is several times faster than
indexing numpy. So it only indexes single elements and reads `.shape`; it neither slices nor
allocates; and it avoids log(0), exp(710) and division by 0, which raise in Python.
"""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np

P = ParamSpec("P")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., Any])

# Python runs about this many iterations of an inner loop in the time that numba takes to load.
LOADING_COST = 2_500_000

# Not fastmath=True: that assumes that nothing is infinite, and log 0 is.
_FAST_MATH = ("reassoc", "contract", "nsz")
# Kernels allocate nothing, so they need no reference counts (_nrt), which cost more than the
# arithmetic when there are few states.
_OPTIONS: dict[str, Any] = {"fastmath": set(_FAST_MATH), "error_model": "numpy", "_nrt": False}
_OPTIONS_TEXT = repr({**_OPTIONS, "fastmath": _FAST_MATH})  # A set's order changes between runs.

_unregistered_helpers: list[Callable[..., Any]] = []
_compilation_listeners: list[Callable[[], object]] = []
_compiler_lock = threading.Lock()


class _ThreadSettings(threading.local):
    compiles: bool | None = None
    interprets = False


_thread = _ThreadSettings()


class _Budget:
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
    """In this thread, always interpret, so that rounding doesn't depend on what is compiled."""
    before, _thread.interprets = _thread.interprets, True
    try:
        yield
    finally:
        _thread.interprets = before


@contextmanager
def on_compilation(listener: Callable[[], object]) -> Iterator[None]:
    """Calls `listener`, from any thread, before compiling each kernel that isn't cached."""
    _compilation_listeners.append(listener)
    try:
        yield
    finally:
        _compilation_listeners.remove(listener)


def _announce_compilation() -> None:
    for listener in tuple(_compilation_listeners):
        listener()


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

    @property
    def is_compiled(self) -> bool:
        """Whether this process has run it compiled."""
        return bool(self._ready_for)

    def sized(self, work: int) -> Callable[P, R]:
        """The version to run for about `work` iterations of the innermost loop."""
        if np.ndarray in self._ready_for and not _thread.interprets:
            compiled: Callable[P, R] = self._dispatcher  # Such a kernel has no other variant.
            return compiled
        return partial(self._run, work)

    def _run(self, work: int, *arguments: Any) -> R:
        if _thread.interprets:
            return self._interpreted(*arguments)
        variant = type(arguments[0])
        if variant not in self._ready_for:
            choice = _thread.compiles
            if choice is None:
                _Budget.interpreted_work += work
                choice = _Budget.interpreted_work > _Budget.allowance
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

        from hmm_tui.compute.cache import KernelCache

        with _compiler_lock:
            while _unregistered_helpers:
                register_jitable(forceinline=True, **_OPTIONS)(_unregistered_helpers.pop())
            if self._dispatcher is not None:
                return
            dispatcher: Any = numba.njit(nogil=True, **_OPTIONS)(self._source)
            if dispatcher is self._source:  # NUMBA_DISABLE_JIT is set.
                dispatcher = self._interpreted
            else:
                dispatcher._cache = KernelCache(self._source, _OPTIONS_TEXT, _announce_compilation)
            self._dispatcher = dispatcher


def _as_memoryview(argument: Any) -> Any:
    if isinstance(argument, np.ndarray):
        return argument.data
    if isinstance(argument, tuple) and hasattr(argument, "_make"):
        return argument._make(map(_as_memoryview, argument))
    return argument


@helper
def natural(index: int) -> int:
    """Tells the compiler that an index isn't negative, so it omits the test for one that is."""
    return index & 0x7FFF_FFFF_FFFF_FFFF
