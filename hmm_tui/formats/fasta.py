"""FASTA: a `>name description` line, then the letters of its sequence, wrapped at any width."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from hmm_tui.formats.tables.splitting import with_line_feeds
from hmm_tui.formats.tables.table import MISSING, Codes, Column, ColumnKind, Origin, Table
from hmm_tui.formats.text_source import TextSource
from hmm_tui.support.arrays import Floats, Ints, offsets_of
from hmm_tui.support.errors import InputError
from hmm_tui.support.quoting import quoted

_GAPS = "-.?"
_NAME_OR_COMMENT = re.compile(r"\n *([>;#`].*)")
# Digits and spaces are how GenBank numbers and groups the letters.
_IGNORED = b" \t0123456789"
_DIGITS = set("0123456789")
_RELATIVES = {
    "FASTQ": re.compile(r"@.*\n[A-Za-z]+\r?\n\+"),
    "GenBank": re.compile(r"LOCUS {2,}\S+ +\d+ (bp|aa)"),
}
_ALLOWED = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ*\n" + _GAPS.encode()


class LetterColumn(Column):
    """A letter a row, with no object for each."""

    name = "symbol"

    def __init__(self, letters: bytes, origin: Origin) -> None:
        self._letters = letters
        self._origin = origin

    @property
    def kind(self) -> ColumnKind:
        return ColumnKind.SYMBOLS

    def numbers(self) -> Floats:
        raise InputError(f"{self._origin.name} holds letters, and numbers are needed.")

    def codes(self) -> Codes:
        return self._codes

    def text(self, row: int) -> str:
        return chr(self._letters[row])

    @cached_property
    def _codes(self) -> Codes:
        present = [byte for byte in _ALLOWED if chr(byte) not in _GAPS and byte in self._letters]
        present.sort(key=self._letters.index)
        code_of_byte = np.full(256, MISSING, dtype=np.int64)
        code_of_byte[present] = np.arange(len(present))
        codes = code_of_byte[np.frombuffer(self._letters, dtype=np.uint8)]
        return Codes(codes, tuple(map(chr, present)))


class _Record(NamedTuple):
    line: int
    name: str


class _Stretch(NamedTuple):
    """Neighbouring lines of one record. `letters` keeps the line feeds."""

    record: _Record
    first_line: int
    letters: bytes


def is_fasta(head: list[str]) -> bool:
    lines = [line.strip() for line in head if line.strip() and line[0] not in ";#`"]
    if not lines or lines[0][0] != ">":
        return False
    # A quoted e-mail starts the same way, but goes on in words.
    words = [word for line in lines[:20] if line[0] != ">" for word in line.split()]
    letters = "".join(words)
    are_long = len(letters) > 7 * len(words)
    return len(words) < 3 or are_long or letters.isupper() or len(set(letters) - _DIGITS) < 8


def refuse_relatives(head: list[str], name: str) -> None:
    """Other formats for sequences, whose notes would be taken for symbols."""
    for format, start in _RELATIVES.items():
        if start.match("".join(head[:3])):
            raise InputError(f"{name} is in the {format} format. Convert it to FASTA.")


def read_fasta(source: TextSource) -> Table:
    return _table(list(_stretches(source)), source.name)


def follow_fasta(source: TextSource) -> Iterator[Table]:
    """What has arrived of one record at a time."""
    for stretch in _stretches(source):
        if stretch.letters.strip():
            yield _table([stretch], source.name)


def read_records(source: TextSource) -> Iterator[tuple[str, bytes]]:
    """Each record's name and its letters, in upper case. A record may be empty."""
    records = groupby(_stretches(source), attrgetter("record"))
    for number, (record, parts) in enumerate(records, 1):
        letters = b"".join(part.letters for part in parts).replace(b"\n", b"")
        yield record.name or str(number), letters


def _stretches(source: TextSource) -> Iterator[_Stretch]:
    record, line = None, 0
    for block in source.blocks():
        text = "\n" + with_line_feeds(block)[:-1]
        for index, part in enumerate(_NAME_OR_COMMENT.split(text)):
            if index % 2:
                line += 1
                if part[0] == ">":
                    record = _Record(line, "".join(part[1:].split()[:1]))
                    yield _Stretch(record, line, b"")
                continue
            if record is not None and part:
                yield _Stretch(record, line, _letters(part, source.name, line))
            elif part.strip():
                raise InputError(f"{source.name}: a FASTA file starts with a line such as '>name'.")
            line += part.count("\n")


def _letters(text: str, name: str, first_line: int) -> bytes:
    letters = text.replace("\xa0", "").encode().upper().translate(None, _IGNORED)
    if strays := letters.translate(None, _ALLOWED):
        stray = strays.decode(errors="ignore")[0]
        line = first_line + text.count("\n", 0, text.index(stray))
        raise InputError(
            f"{name}, line {line}: {quoted(stray)} can't be in a FASTA sequence, which holds the "
            "letters A to Z, * and - for a gap."
        )
    return letters


def _table(stretches: list[_Stretch], name: str) -> Table:
    names: list[str] = []
    lengths = []
    for record, parts in groupby(stretches, attrgetter("record")):
        length = sum(len(part.letters) - part.letters.count(b"\n") for part in parts)
        if not length:
            raise InputError(
                f"{name}, line {record.line}: the record {quoted(record.name)} has no sequence."
            )
        names.append(record.name or str(len(names) + 1))
        lengths.append(length)
    text = b"".join(stretch.letters for stretch in stretches)
    feeds = np.flatnonzero(np.frombuffer(text, dtype=np.uint8) == ord("\n"))
    origin = Origin(name, _line_numbers(stretches), feeds - np.arange(len(feeds)))
    column = LetterColumn(text.replace(b"\n", b""), origin)
    return Table((column,), origin, offsets_of(lengths), False, tuple(names))


def _line_numbers(stretches: Iterable[_Stretch]) -> Ints:
    """Each line of a stretch starts with its line feed."""
    spans = (
        range(stretch.first_line + 1, stretch.first_line + 1 + stretch.letters.count(b"\n"))
        for stretch in stretches
    )
    return np.fromiter((line for span in spans for line in span), dtype=np.int64)
