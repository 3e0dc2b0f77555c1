"""Recordings with their words: a folder for each word, or a file of transcripts."""

import csv
import os
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from hmm_tui.formats.audio import is_audio_name
from hmm_tui.formats.text_source import TextSource
from hmm_tui.speech.vocabulary import word_key
from hmm_tui.support.errors import InputError
from hmm_tui.support.labels import natural_order

_LAYOUT = "Put each word's recordings directly in a folder that is named for the word."


class Utterance(NamedTuple):
    path: Path
    text: str


def find_recordings(folder: Path) -> Iterator[Path]:
    """At any depth, in order. Folders that start with `.` or `_`, like `__MACOSX`, are skipped."""
    for root, folders, names in os.walk(folder):
        folders[:] = sorted(filter(_is_listed, folders), key=natural_order)
        paths = (Path(root, name) for name in sorted(names, key=natural_order))
        yield from (path for path in paths if is_audio_name(path) and path.is_file())


def list_word_recordings(folders: Sequence[Path]) -> dict[str, list[Path]]:
    """Each folder holds a folder for each word, or is itself a word's."""
    found: dict[str, list[Path]] = {}
    spellings: dict[str, str] = {}
    for folder in folders:
        for name, paths in _list_words(folder).items():
            word = unicodedata.normalize("NFC", os.fsencode(name).decode(errors="replace")).strip()
            found.setdefault(spellings.setdefault(word_key(word), word), []).extend(paths)
    return {word: found[word] for word in sorted(found, key=natural_order)}


def _list_words(folder: Path) -> dict[str, list[Path]]:
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. {_LAYOUT}")
    try:
        inner = sorted(path for path in folder.iterdir() if _is_listed(path.name) and path.is_dir())
    except OSError as error:
        raise InputError(f"Can't read {folder}: {error.strerror}.") from None
    words = {path.name: paths for path in inner if (paths := list(find_recordings(path)))}
    nested = [path.parent.parent != folder for paths in words.values() for path in paths]
    if 2 * sum(nested) > len(nested):
        raise InputError(
            f"The recordings in {folder} lie in folders within folders, so it isn't clear which "
            f"names are the words. {_LAYOUT}"
        )
    if words:
        return words
    if paths := list(find_recordings(folder)):
        return {folder.resolve().name: paths}
    raise InputError(f"{folder} has no recordings (WAV, FLAC, Ogg or MP3). {_LAYOUT}")


def _is_listed(folder_name: str) -> bool:
    return not folder_name.startswith((".", "_"))


def read_transcripts(source: TextSource) -> list[Utterance]:
    """A line has a recording's path, a tab and its words. Paths start from the file's folder."""
    base = source.path.parent if source.path else Path()
    lines = [(number, line) for number, line in enumerate(source.lines(), 1) if line.strip()]
    lines = [(number, line) for number, line in lines if not line.startswith("#")]
    utterances = []
    for number, line in lines:
        separator = next((mark for mark in "\t;," if mark in line), "\t")
        try:
            name, text, *_ = (*next(csv.reader([line], delimiter=separator)), "")
        except csv.Error as error:
            raise InputError(f"Can't read line {number:,} of {source.name}: {error}.") from None
        path = _locate(name.strip(), base)
        if path:
            utterances.append(Utterance(path, text))
        elif number > lines[0][0] or is_audio_name(Path(name.strip())):  # Or else it is a header.
            raise InputError(
                f"Line {number:,} of {source.name} names no recording that exists in {base}/. "
                "A line should have a recording's path, a tab, and its words."
            )
    if not utterances:
        raise InputError(
            f"{source.name} has no transcripts. A line should have a recording's path, a tab, and "
            "its words."
        )
    return utterances


def _locate(name: str, base: Path) -> Path | None:
    """Names may have been written on another system, with its slashes and its accents."""
    forms = [unicodedata.normalize(form, name.replace("\\", "/")) for form in ("NFC", "NFD")]
    paths = (folder / form for folder in (base, Path()) for form in (name, *forms))
    return next((path for path in paths if os.path.isfile(path)), None)  # noqa: PTH113
