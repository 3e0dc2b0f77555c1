"""A record as a zip file: `model.json`, and a `.npy` entry for each array. Nothing is pickled."""

import io
import zipfile
import zlib
from pathlib import Path
from typing import Any, BinaryIO

import msgspec
import numpy as np
from numpy.typing import NDArray

from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import MAX_MODEL_BYTES, require_memory

_FIELDS = "model.json"
# What the standard library and numpy raise for a zip, JSON or array that is cut short or garbled.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    MemoryError,
    NotImplementedError,
    OSError,
    RuntimeError,
    TypeError,
    ValueError,
    msgspec.DecodeError,
)


def write_archive(entries: dict[str, Any], file: BinaryIO) -> None:
    arrays: dict[str, NDArray[Any]] = {}
    fields = _without_arrays(entries, "", arrays)
    with zipfile.ZipFile(file, "w") as archive:
        _add(archive, _FIELDS, msgspec.json.encode(fields))
        for name, array in arrays.items():
            buffer = io.BytesIO()
            np.save(buffer, _narrowed(array), allow_pickle=False)
            _add(archive, f"{name}.npy", buffer.getvalue())


def read_archive(path: Path) -> dict[str, Any]:
    try:
        with zipfile.ZipFile(path) as archive:
            _require_room(sum(entry.file_size for entry in archive.infolist()))
            entries = msgspec.json.decode(archive.read(_FIELDS), type=dict[str, Any])
            for name in archive.namelist():
                if name.endswith(".npy"):
                    *branches, leaf = name.removesuffix(".npy").split("/")
                    table = entries
                    for branch in branches:
                        table = table[branch]
                    table[leaf] = np.load(io.BytesIO(archive.read(name)), allow_pickle=False)
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(f"The file is cut short, damaged, or not a model ({error}).") from None
    return entries


def _require_room(unpacked: int) -> None:
    if unpacked > MAX_MODEL_BYTES:
        raise InputError(f"It unpacks to {unpacked:,} bytes; the limit is {MAX_MODEL_BYTES:,}.")
    require_memory(4 * unpacked, "unpacking the model")


def _without_arrays(
    entries: dict[str, Any], prefix: str, arrays: dict[str, NDArray[Any]]
) -> dict[str, Any]:
    fields = {}
    for name, entry in entries.items():
        if isinstance(entry, np.ndarray):
            arrays[prefix + name] = entry
        elif isinstance(entry, dict):
            fields[name] = _without_arrays(entry, f"{prefix}{name}/", arrays)
        else:
            fields[name] = entry
    return fields


def _narrowed(array: NDArray[Any]) -> NDArray[Any]:
    if array.dtype.kind in "iu" and array.size and array.min() >= 0:
        return array.astype(np.min_scalar_type(array.max()))
    return array


def _add(archive: zipfile.ZipFile, name: str, data: bytes) -> None:
    # A bare ZipInfo is dated 1980, so that the same model gives the same bytes.
    entry = zipfile.ZipInfo(name)
    entry.external_attr = 0o644 << 16
    archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
