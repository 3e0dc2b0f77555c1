"""Models by name or path: the user's folder of saved models, then the bundled ones."""

import os
import re
import unicodedata
from pathlib import Path
from typing import Any, NamedTuple

from hmm_tui.formats import atomic
from hmm_tui.formats.folders import BUNDLED_MODELS, expand_home, saved_models_folder
from hmm_tui.jobs.kinds import Model
from hmm_tui.jobs.model_file import SUFFIXES, read_model, suffix_for, write_model
from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import MAX_NAME_CHARACTERS

DEFAULT_MODEL = "vi"

_NAME = re.compile(rf"\w([\w .+=,()-]{{0,{MAX_NAME_CHARACTERS - 2}}}[\w)])?")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)

NameOrPath = str | os.PathLike[str]


class Entry(NamedTuple):
    name: str
    path: Path
    bundled: bool


class Listing(NamedTuple):
    """An entry with its model, or else with the reason that it can't be used."""

    entry: Entry
    model: Model | None
    problem: str = ""


def entries() -> list[Entry]:
    """Without opening any. A saved model hides a bundled one of the same name."""
    found: dict[str, Entry] = {}
    for folder in (BUNDLED_MODELS, saved_models_folder()):
        for path in sorted(folder.glob("[!.]*")):
            if path.suffix in SUFFIXES:
                found[_key(path.stem)] = Entry(path.stem, path, folder == BUNDLED_MODELS)
    return sorted(found.values(), key=lambda entry: (not entry.bundled, _key(entry.name)))


def listings() -> list[Listing]:
    found = []
    for entry in entries():
        try:
            found.append(Listing(entry, read_model(entry.path)))
        except InputError as error:
            found.append(Listing(entry, None, str(error)))
    return found


def locate(model: NameOrPath) -> Path:
    if not is_path(model) and (entry := _entry(str(model))):
        return entry.path
    path = expand_home(model)
    if path.is_file():
        return path
    if is_path(model):
        raise InputError(f"There is no model file {path}.")
    known = ", ".join(entry.name for entry in entries())
    raise InputError(f"There is no model named '{model}'. There are: {known}.")


def load(model: NameOrPath = DEFAULT_MODEL) -> Any:
    """Opens a model by its path, or by the name of a saved or bundled one.

    The file decides which class it is, and each class has methods of its own.
    """
    return read_model(locate(model))


def require_savable(target: NameOrPath, *, overwrite: bool = False) -> None:
    """Call it before training, so that a bad name fails at once."""
    if is_path(target):
        atomic.require_writable(expand_home(target), overwrite=overwrite)
        return
    if not _NAME.fullmatch(_to_nfc(str(target))) or _WINDOWS_DEVICE.fullmatch(str(target)):
        raise InputError(
            f"'{target}' can't be a model's name. Use up to {MAX_NAME_CHARACTERS} letters, digits, "
            "spaces, '-', '_' and '.', or give a path with a folder in it."
        )
    if not overwrite and (entry := _entry(str(target))):
        if entry.bundled:
            raise atomic.AlreadyExistsError(
                f"There is already a bundled model named '{entry.name}'."
            )
        raise atomic.AlreadyExistsError(f"There is already a saved model named '{entry.name}'.")


def save(model: Model, target: NameOrPath, *, overwrite: bool = False) -> Path:
    """Saves under a name, or to a path: a value with a folder, or that ends in .hmm or .toml."""
    require_savable(target, overwrite=overwrite)
    if is_path(target):
        path, old = expand_home(target), None
    else:
        old = _entry(str(target))
        path = _saved_path(old.name if old else str(target), suffix_for(model))
    write_model(model, path, overwrite=overwrite)
    if old and not old.bundled and old.path != path:  # Its kind has the other suffix.
        old.path.unlink(missing_ok=True)
    return path


def import_file(path: Path, name: str | None = None, *, overwrite: bool = False) -> Path:
    """Checks a model file, and saves its model under a name, by default the file's."""
    name = name or path.stem
    _require_name(name)
    return save(load(path), name, overwrite=overwrite)


def rename(name: str, new_name: str) -> None:
    old = _saved_entry(name)
    _require_name(new_name)
    only_case_differs = _key(new_name) == _key(name)
    require_savable(new_name, overwrite=only_case_differs)
    target = _saved_path(new_name, old.path.suffix)
    try:
        if only_case_differs:
            old.path.rename(target)
        else:
            atomic.move(old.path, target)
    except OSError as error:
        raise InputError(f"Can't rename '{name}': {error.strerror}.") from None


def delete(name: str) -> None:
    try:
        _saved_entry(name).path.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Can't delete '{name}': {error.strerror}.") from None


def is_path(value: NameOrPath) -> bool:
    if not isinstance(value, str):
        return True
    return "/" in value or os.sep in value or value.lower().endswith(SUFFIXES)


def _require_name(name: str) -> None:
    if is_path(name):
        raise InputError(f"'{name}' is a path. Give a name, with no folder or extension.")


def _to_nfc(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def _key(name: str) -> str:
    """Ignores case and Unicode form, as some file systems do, so names match on any system."""
    return _to_nfc(name).casefold()


def _entry(name: str) -> Entry | None:
    return next((entry for entry in entries() if _key(entry.name) == _key(name)), None)


def _saved_entry(name: str) -> Entry:
    entry = _entry(name)
    if entry is None:
        raise InputError(f"There is no saved model named '{name}'.")
    if entry.bundled:
        raise InputError(f"'{name}' is bundled with hmm-tui, and can't be renamed or deleted.")
    return entry


def _saved_path(name: str, suffix: str) -> Path:
    folder = saved_models_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Can't make the folder {folder}: {error.strerror}.") from None
    return folder / (_to_nfc(name) + suffix)
