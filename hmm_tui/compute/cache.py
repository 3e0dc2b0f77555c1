"""Compiled kernels on disk, in the folder that numba chooses.

numba's own cache watches only the file that holds a kernel, and fails on a damaged or unwritable
entry. Here an entry counts only if it is whole, and was built from the code that is running now.
"""

import hashlib
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core.caching import CompileResultCacheImpl, NullCache
from numba.core.serialize import dumps

from hmm_tui.compute import narrow_compiled, simd_compiled

_DIGEST_BYTES = 32


class KernelCache(NullCache):  # type: ignore[misc]
    """One file for each kernel, signature and processor: a digest, then the machine code."""

    def __init__(self, source: Any, options: str, on_miss: Callable[[], object]) -> None:
        self._name = f"{source.__module__}.{source.__name__}"
        self._on_miss = on_miss
        self._fingerprint = fingerprint(source) + f"{options} {numba.__version__}".encode()
        self._store: Any = None
        with suppress(RuntimeError):  # Neither the package's folder nor the user's is writable.
            self._store = CompileResultCacheImpl(source)

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        if self._store:
            with suppress(OSError):
                entry = self._path(signature, context.codegen()).read_bytes()
                digest, code = entry[:_DIGEST_BYTES], entry[_DIGEST_BYTES:]
                if digest == self._digest(code):
                    return self._store.rebuild(context, pickle.loads(code))
        self._on_miss()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if self._store and self._store.check_cachable(compiled):
            code = dumps(self._store.reduce(compiled))
            path = self._path(signature, compiled.codegen)
            # A reader may see half a file, but its digest won't match.
            with suppress(OSError):
                path.write_bytes(self._digest(code) + code)

    def _digest(self, code: bytes) -> bytes:
        return hashlib.sha256(self._fingerprint + code).digest()

    def _path(self, signature: Any, codegen: Any) -> Path:
        variant = f"{signature} {codegen.magic_tuple()} {sys.implementation.cache_tag}"
        suffix = hashlib.sha256(variant.encode()).hexdigest()[:12]
        return Path(self._store.locator.get_cache_path(), f"{self._name}-{suffix}.nbc")


def fingerprint(kernel: Any) -> bytes:
    """A digest of a kernel's code, and of every helper, constant and named tuple that it uses."""
    digest = hashlib.sha256(Path(simd_compiled.__file__).read_bytes())
    digest.update(Path(narrow_compiled.__file__).read_bytes())
    for part in _describe(kernel, set()):
        digest.update(part.encode() + b"\0")
    return digest.digest()


def _describe(value: Any, seen: set[Any]) -> Iterator[str]:
    if isinstance(value, FunctionType | type):
        yield value.__qualname__
        if value not in seen:
            seen.add(value)
            yield from _describe(_dependencies(value), seen)
    elif isinstance(value, CodeType):
        yield value.co_code.hex()
        yield from _describe((value.co_consts, value.co_names), seen)
    elif isinstance(value, tuple | list):
        yield repr((len(value), getattr(value, "_fields", ())))
        for item in value:
            yield from _describe(item, seen)
    elif isinstance(value, np.ndarray):
        yield f"{value.dtype} {value.shape} {value.tobytes().hex()}"
    elif isinstance(value, int | float | str | bytes | np.generic | np.dtype | None):
        yield repr(value)
    elif isinstance(value, ModuleType):
        yield value.__name__


def _dependencies(value: Any) -> list[Any]:
    if isinstance(value, type):  # Compiled code finds a named tuple's fields by their order.
        fields = getattr(value, "_fields", ())
        return [fields, *(value.__annotations__.values() if fields else ())]
    names = list(_names_in(value.__code__))
    used = [value.__globals__[name] for name in names if name in value.__globals__]
    for module in [each for each in used if isinstance(each, ModuleType)]:
        used += [vars(module)[name] for name in names if name in vars(module)]
    used += [cell.cell_contents for cell in value.__closure__ or ()]
    return [value.__code__, value.__defaults__, *value.__annotations__.values(), *used]


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)
