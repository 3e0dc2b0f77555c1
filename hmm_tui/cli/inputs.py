"""INPUT on the command line: a file, standard input, or the text itself."""

import glob
import os
import re
import sys
from pathlib import Path

from hmm_tui.cli.output import note
from hmm_tui.formats.folders import expand_home
from hmm_tui.jobs.inputs import Input
from hmm_tui.support.errors import InputError

_DATA_FILE = re.compile(
    r"[\w)*?]\.(txt|csv|tsv|conllu?|jsonl?|fa|fasta|fna|faa|sto|dat|md|pos|xlsx?|ods|parquet|gz"
    r"|wav|flac|ogg|mp3)$",
    re.IGNORECASE,
)
_ONE_WORD_WITH_EXTENSION = re.compile(r"[^\s@]*\w\.[a-z][a-z0-9]{1,5}")
_STARTS_AS_A_PATH = re.compile(r"(\.\.?|~|[A-Za-z]:)?[/\\]\w")
_URL = re.compile(r"://|\bwww\.")


def find_input(arguments: list[str] | None) -> Input:
    """Several arguments are the words of one text, so that a sentence needs no quotes."""
    if not arguments or arguments == ["-"]:
        return find_file("-")
    if len(arguments) > 1 and all(map(_is_file_name, arguments)):
        raise InputError("Give one file at a time.")
    text = " ".join(arguments)
    return find_file(text) if _is_file_name(text) else Input.of_text(text)


def find_file(name: str) -> Input:
    """For an argument that can't be the text itself."""
    if name != "-":
        first, *others = expand_wildcards([name])
        if others:
            raise InputError(f"{name} matches {len(others) + 1} files. Give one file at a time.")
        return Input.of_path(first)
    if sys.stdin is None:
        raise InputError("Standard input is closed. Give a file, or the text itself.")
    if sys.stdin.isatty():
        note(f"Reading what you type; end with Ctrl+{'Z, Enter' if os.name == 'nt' else 'D'}.")
    return Input.of_stream(sys.stdin.buffer)


def expand_wildcards(names: list[str]) -> list[str]:
    """Windows' shells leave this to the program. Only file names come here, and never text."""
    expanded = []
    for name in names:
        pattern = str(expand_home(name)) if name.startswith("~") else name
        is_literal = name == "-" or os.path.lexists(pattern)
        matches = [] if is_literal else sorted(glob.glob(pattern, recursive=True))  # noqa: PTH207
        expanded += matches or [pattern]
    return expanded


def _is_file_name(text: str) -> bool:
    # Unlike Path's methods, these say False for a text that is too long to be a name.
    if os.path.exists(text) and not os.path.isdir(text):  # noqa: PTH110, PTH112
        return True
    if "\n" in text or len(text) > 250 or _URL.search(text):
        return False
    folder = Path(text).parent
    return bool(
        _DATA_FILE.search(text)
        or _ONE_WORD_WITH_EXTENSION.fullmatch(text)
        or _STARTS_AS_A_PATH.match(text)
        or (folder.name and os.path.isdir(folder))  # noqa: PTH112
        or (text.strip(". ") and os.path.isdir(text))  # noqa: PTH112
    )
