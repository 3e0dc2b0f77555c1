"""Corrections, kept in the user's folder from the moment that they are made.

Each is a small file of its own, so a crash damages none and two apps need no lock.
"""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from hmm_tui.formats.atomic import atomic_write
from hmm_tui.formats.folders import user_folder
from hmm_tui.support.errors import InputError

_SOURCE_FILE = "source"


class Source(msgspec.Struct, frozen=True):
    """What is being corrected. Typed text has no path."""

    path: str
    tag_set: str


class Correction(msgspec.Struct, frozen=True):
    """It holds its whole sentence, so it can be found again in a file that has changed."""

    words: tuple[str, ...]
    occurrence: int  # among sentences of the same words
    position: int
    tag: str
    over: str = ""  # the file's own tag
    is_saved: bool = False


class Journal:
    def __init__(self, source: Source) -> None:
        self.source = source
        self._folder = _journals_folder() / _digest(source)

    def read(self) -> list[Correction]:
        """The oldest first. A damaged entry costs no other."""
        found = []
        for path in self._folder.glob("*.json"):
            with suppress(OSError):
                if correction := _read(path):
                    found.append((path.stat().st_mtime_ns, correction))
        return [correction for _, correction in sorted(found, key=lambda pair: pair[0])]

    def add(self, correction: Correction) -> None:
        if not (self._folder / _SOURCE_FILE).exists():
            try:
                self._folder.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise InputError(f"Can't make {self._folder}: {error.strerror}.") from None
            _write(self._folder / _SOURCE_FILE, self.source)
        _write(self._path(correction), correction)

    def holds(self, correction: Correction) -> bool:
        """False once another app has given the word another tag."""
        held = _read(self._path(correction))
        return held is not None and held.tag == correction.tag

    def remove(self, correction: Correction) -> None:
        if self.holds(correction):
            self._path(correction).unlink(missing_ok=True)

    def _path(self, correction: Correction) -> Path:
        place = correction.words, correction.occurrence, correction.position
        return self._folder / f"{_digest(place)}.json"


def unsaved_work() -> Iterator[tuple[Source, int]]:
    """Each source that has unsaved corrections, and how many."""
    for path in sorted(_journals_folder().glob(f"*/{_SOURCE_FILE}")):
        with suppress(OSError, msgspec.DecodeError, UnicodeError):
            source = msgspec.json.decode(path.read_bytes(), type=Source)
            if count := sum(not each.is_saved for each in Journal(source).read()):
                yield source, count


def _journals_folder() -> Path:
    return user_folder() / "corrections"


def _digest(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value)).hexdigest()[:24]


def _read(path: Path) -> Correction | None:
    try:
        correction = msgspec.json.decode(path.read_bytes(), type=Correction)
    except (OSError, msgspec.DecodeError, UnicodeError):
        return None
    return correction if 0 <= correction.position < len(correction.words) else None


def _write(path: Path, value: object) -> None:
    with atomic_write(path, overwrite=True) as file:
        file.write(msgspec.json.encode(value))
