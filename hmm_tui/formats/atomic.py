"""Saves so that a crash, Ctrl+C or a full disk leaves the old file whole."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from hmm_tui.support.errors import InputError


class AlreadyExistsError(InputError):
    """Each front end adds its own way to allow replacing the file."""


def require_writable(path: Path, *, overwrite: bool) -> None:
    """Call it before long work, so that a bad path fails at once."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give the name of a file.")
    if not path.parent.is_dir():
        raise InputError(f"Can't write {path}: there is no folder {path.parent}.")
    if path.is_file() and not overwrite:
        raise AlreadyExistsError(f"{path} already exists.")


@contextmanager
def atomic_write(path: str | Path, *, overwrite: bool = False) -> Iterator[BinaryIO]:
    path = Path(path)
    try:
        require_writable(path, overwrite=overwrite)
        if path.exists() and not path.is_file():  # A pipe or a device can't be swapped.
            with path.open("wb") as stream:
                yield stream
        else:
            with _write_then_replace(path.resolve(), overwrite) as file:
                yield file
    except FileExistsError:
        raise AlreadyExistsError(f"{path} already exists.") from None
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"Can't write {path}: {error.strerror}.") from None


def move(source: Path, target: Path) -> None:
    """Renames, but never over a file, even one that another process has only just made."""
    try:
        os.link(source, target)
    except FileExistsError:
        raise
    except OSError:  # FAT and some network drives have no hard links.
        target.touch(exist_ok=False)
        source.replace(target)
    else:
        source.unlink()


@contextmanager
def _write_then_replace(target: Path, overwrite: bool) -> Iterator[BinaryIO]:
    draft = target.with_name(f".hmm-tui-{os.urandom(6).hex()}.part")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        if overwrite:
            draft.replace(target)
        else:
            move(draft, target)
    finally:
        draft.unlink(missing_ok=True)
