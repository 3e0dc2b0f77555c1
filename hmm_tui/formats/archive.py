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
# Inflating more than this would be felt at start-up, so a larger model is stored as it is.
_MOST_DEFLATED_BYTES = 3_000_000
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
    fields = _take_arrays_out(entries, "", arrays)
    members = {_FIELDS: msgspec.json.encode(fields)}
    for name, array in arrays.items():
        buffer = io.BytesIO()
        np.save(buffer, _narrow(array), allow_pickle=False)
        members[f"{name}.npy"] = buffer.getvalue()
    is_small = sum(map(len, members.values())) <= _MOST_DEFLATED_BYTES
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in members.items():
            _add(archive, name, data, zipfile.ZIP_DEFLATED if is_small else zipfile.ZIP_STORED)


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


def _take_arrays_out(
    entries: dict[str, Any], prefix: str, arrays: dict[str, NDArray[Any]]
) -> dict[str, Any]:
    fields = {}
    for name, entry in entries.items():
        if isinstance(entry, np.ndarray):
            arrays[prefix + name] = entry
        elif isinstance(entry, dict):
            fields[name] = _take_arrays_out(entry, f"{prefix}{name}/", arrays)
        else:
            fields[name] = entry
    return fields


def _narrow(array: NDArray[Any]) -> NDArray[Any]:
    if array.dtype.kind in "iu" and array.size and array.min() >= 0:
        return array.astype(np.min_scalar_type(array.max()))
    return array


def _add(archive: zipfile.ZipFile, name: str, data: bytes, method: int) -> None:
    # A bare ZipInfo is dated 1980, so that the same model gives the same bytes.
    entry = zipfile.ZipInfo(name)
    entry.external_attr = 0o644 << 16
    archive.writestr(entry, data, method)
