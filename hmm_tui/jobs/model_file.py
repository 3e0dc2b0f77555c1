"""Model files: TOML that a person can edit, a zip of large arrays, or another program's format."""

from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from hmm_tui.formats.archive import read_archive, write_archive
from hmm_tui.formats.atomic import atomic_write
from hmm_tui.formats.text_source import TextSource
from hmm_tui.jobs.kinds import Model, all_kinds, kind_of
from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import MAX_MODEL_BYTES
from hmm_tui.support.record import Record

FIRST_FORMAT, LATEST_FORMAT = 1, 2
_HEAD_BYTES = 256
ARCHIVE_SUFFIX, TOML_SUFFIX = SUFFIXES = (".hmm", ".toml")


def suffix_for(model: Model) -> str:
    return ARCHIVE_SUFFIX if kind_of(model).is_archived else TOML_SUFFIX


def write_model(model: Model, path: Path, *, overwrite: bool = False) -> None:
    """In format 1, which every release reads, unless the model's record asks for a later one.

    A kind that has another program's format, as profiles have HMMER's, uses it for a `.hmm` file.
    """
    kind = kind_of(model)
    entries = {"format": FIRST_FORMAT, **model.to_record()}
    with atomic_write(path, overwrite=overwrite) as file:
        if "encode_foreign_file" in kind.parts and path.suffix.lower() == ARCHIVE_SUFFIX:
            file.write(kind.part("encode_foreign_file")(model))
        elif kind.is_archived:
            write_archive(entries, file)
        else:
            file.write(_as_toml(entries).encode())


def read_model(path: Path) -> Model:
    """The content decides how it is read, whatever the file's name."""
    try:
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
        for kind in all_kinds():
            if kind.is_foreign_file and kind.is_foreign_file(head):
                model: Model = kind.part("read_foreign_file")(path)
                return model
        is_archive = head.startswith(b"PK")
        return _model_of(Record(read_archive(path) if is_archive else _read_toml(path)))
    except OSError as error:
        raise InputError(f"Can't read the model {path}: {error.strerror}.") from None
    except InputError as error:
        raise InputError(f"Can't use the model {path}. {error}") from None


def _model_of(record: Record) -> Model:
    version = record.value("format", int)
    if version > LATEST_FORMAT:
        problem = f"is {version}, and this hmm-tui reads up to {LATEST_FORMAT}. Upgrade hmm-tui"
        raise record.refuse("format", problem)
    if version < FIRST_FORMAT:
        raise record.refuse("format", f"must be {FIRST_FORMAT} or {LATEST_FORMAT}")
    kind = next(kind for kind in all_kinds() if not kind.record_key or kind.record_key in record)
    model: Model = kind.model_class.from_record(record)
    record.refuse_unknown()
    return model


def _read_toml(path: Path) -> dict[str, Any]:
    import tomllib

    if path.stat().st_size > MAX_MODEL_BYTES:
        raise InputError(f"It is larger than the limit of {MAX_MODEL_BYTES:,} bytes.")
    try:
        return tomllib.loads(TextSource.of_path(path).read())
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"It is neither a model archive nor valid TOML: {error}.") from None


def _as_toml(entries: dict[str, Any]) -> str:
    import tomlkit

    def item(entry: Any) -> Any:
        if isinstance(entry, dict):
            return {name: item(value) for name, value in entry.items() if value is not None}
        if isinstance(entry, list | tuple) and entry and isinstance(entry[0], dict):
            return [item(table) for table in entry]
        if isinstance(entry, list | tuple) and entry and isinstance(entry[0], list | tuple):
            return tomlkit.item(list(entry)).multiline(True)  # a row a line
        return entry

    return tomlkit.dumps(item(msgspec.to_builtins(entries, enc_hook=_array_to_list)))


def _array_to_list(array: np.ndarray[Any, Any]) -> Any:
    return array.tolist()
