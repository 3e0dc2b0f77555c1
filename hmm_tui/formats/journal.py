"""Corrections, kept in the user's folder from the moment that they are made.

Each step is a small file of its own, so a crash damages no other and two apps need no lock.
The tag of one whole word is a `.json` file, which is format 1. Anything else is in a `.list` file.
"""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from enum import StrEnum
from pathlib import Path

import msgspec

from hmm_tui.formats.atomic import atomic_write
from hmm_tui.formats.corpora.letters import join_letters, letters_of
from hmm_tui.formats.folders import user_folder
from hmm_tui.support.errors import InputError

_SOURCE_FILE = "source"
_MOST_SINGLE_FILES = 8  # for one step, since each waits for the disk


class Source(msgspec.Struct, frozen=True):
    """What is being corrected. Typed text has no path."""

    path: str
    tag_set: str


class Gap(StrEnum):
    """What lies between two letters."""

    JOINED = "joined"
    WORD = "word"
    SENTENCE = "sentence"


class Correction(msgspec.Struct, frozen=True, omit_defaults=True):
    """A word's tag, or the gap before a letter.

    It holds its whole sentence, as the source had it, so it can be found again in a file that has
    changed.
    """

    words: tuple[str, ...]
    occurrence: int  # among sentences of the same words
    position: int
    tag: str
    over: str = ""  # the file's own tag or gap
    is_saved: bool = False
    skip: int = 0  # letters of the word at `position` that come before it
    length: int = 0  # in letters, of a tagged word that isn't the whole word at `position`
    gap: Gap | None = None
    previous: tuple[tuple[str, ...], int] | None = None  # the sentence that this one is joined to

    @property
    def value(self) -> str:
        return self.gap or self.tag

    @property
    def start(self) -> int:
        """In letters of the sentence."""
        return len(join_letters(self.words[: self.position])) + self.skip

    @property
    def size(self) -> int:
        return 0 if self.gap else self.length or len(letters_of(self.words[self.position]))


class Journal:
    def __init__(self, source: Source) -> None:
        self.source = source
        self._folder = _journals_folder() / _digest(source)
        self._list_of: dict[Correction, Path] = {}

    def read(self) -> list[Correction]:
        """The oldest first. A damaged file costs no other."""
        files = []
        for path in [*self._folder.glob("*.json"), *self._folder.glob("*.list")]:
            with suppress(OSError):
                files.append((path.stat().st_mtime_ns, path))
        found = []
        for _, path in sorted(files):
            found += (corrections := _read(path))
            if path.suffix == ".list":
                self._list_of |= dict.fromkeys(corrections, path)
        return found

    def update(self, added: Collection[Correction], removed: Collection[Correction]) -> None:
        """Adds first, so that a crash in between loses nothing."""
        written = self._add(added) if added else ()
        by_list = defaultdict(set)
        for correction in removed:
            if correction in self._list_of:
                by_list[self._list_of[correction]].add(correction)
            elif self._path(correction) not in written and self.holds(correction):
                self._path(correction).unlink(missing_ok=True)
        for path, gone in by_list.items():
            if rest := [each for each in _read(path) if each not in gone]:
                _write(path, rest)
            else:
                path.unlink(missing_ok=True)
            for correction in gone:
                del self._list_of[correction]

    def holds(self, correction: Correction) -> bool:
        """False once another app has given the word another tag."""
        if correction in self._list_of:
            return True
        held = _read(self._path(correction)) if _is_format_1(correction) else []
        return any(each.tag == correction.tag for each in held)

    def _add(self, corrections: Collection[Correction]) -> Collection[Path]:
        if not (self._folder / _SOURCE_FILE).exists():
            try:
                self._folder.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise InputError(f"Can't make {self._folder}: {error.strerror}.") from None
            _write(self._folder / _SOURCE_FILE, self.source)
        if len(corrections) <= _MOST_SINGLE_FILES and all(map(_is_format_1, corrections)):
            for correction in corrections:
                _write(self._path(correction), correction)
            return list(map(self._path, corrections))
        path = self._folder / f"{_digest(list(corrections))}.list"
        _write(path, list(corrections))
        self._list_of |= dict.fromkeys(corrections, path)
        return [path]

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


def _is_format_1(correction: Correction) -> bool:
    return not (correction.gap or correction.skip or correction.length)


def _read(path: Path) -> list[Correction]:
    try:
        found = msgspec.json.decode(path.read_bytes(), type=Correction | list[Correction])
    except (OSError, msgspec.DecodeError, UnicodeError):
        return []
    return list(filter(_is_sound, found if isinstance(found, list) else [found]))


def _is_sound(correction: Correction) -> bool:
    words, position = correction.words, correction.position
    return (
        0 <= position < len(words)
        and all(words)
        and 0 <= correction.skip < len(letters_of(words[position]))
        and min(correction.length, correction.occurrence) >= 0
        and bool(correction.value)
    )


def _write(path: Path, value: object) -> None:
    with atomic_write(path, overwrite=True) as file:
        file.write(msgspec.json.encode(value))
