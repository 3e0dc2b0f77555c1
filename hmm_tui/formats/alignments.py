"""Multiple sequence alignments: Stockholm, Clustal and aligned FASTA."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from hmm_tui.formats.text_source import TextSource
from hmm_tui.support.errors import InputError
from hmm_tui.support.quoting import quoted

_BLOCK_FORMATS = ("# STOCKHOLM", "CLUSTAL")


class Alignment(NamedTuple):
    source: str
    family: str
    description: str
    names: list[str]
    rows: list[str]  # of one length, as they were written


def is_in_blocks(head: Iterable[str]) -> bool:
    """Whether these are the first lines of a Stockholm or a Clustal file."""
    return next((line for line in head if line.strip()), "").lstrip().startswith(_BLOCK_FORMATS)


def read_alignment(source: TextSource) -> Alignment:
    notes: dict[str, str] = {}
    if is_in_blocks(source.head(20)):
        names, rows = _read_blocks(source, notes)
    else:
        names, rows = read_fasta_rows(source.lines(), source.name)
    if not any(rows):
        raise InputError(f"There is no sequence in {source.name}.")
    _require_one_length(names, rows, source.name)
    stem = source.path.name.partition(".")[0] if source.path else ""
    family = notes.get("ID") or stem or "family"
    return Alignment(source.name, family, notes.get("DE", ""), names, rows)


def read_fasta_rows(lines: Iterable[str], name: str) -> tuple[list[str], list[str]]:
    """The names, and the letters with their gaps."""
    names: list[str] = []
    pieces: list[list[str]] = []
    for line in map(str.strip, lines):
        if line.startswith(">"):
            names.append("".join(line[1:].split()[:1]) or str(len(names) + 1))
            pieces.append([])
        elif line and line[0] not in ";#":
            if not pieces:
                raise InputError(f"{name} is no alignment in Stockholm, Clustal or FASTA.")
            pieces[-1] += line.split()
    return names, ["".join(row) for row in pieces]


def _read_blocks(source: TextSource, notes: dict[str, str]) -> tuple[list[str], list[str]]:
    pieces: dict[str, list[str]] = {}
    in_block: set[str] = set()
    lines = enumerate(source.lines(), 1)
    is_clustal = next(line for _, line in lines if line.strip()).lstrip().startswith("CLUSTAL")
    for number, line in lines:
        words = line.split()
        if words == ["//"]:
            break
        if not words:
            in_block.clear()
        elif words[0] == "#=GF" and len(words) > 2:
            notes.setdefault(words[1], " ".join(words[2:]))
        elif not words[0].startswith("#") and not (is_clustal and line[0].isspace()):
            if len(words) != 2 and not (len(words) == 3 and words[2].isdecimal()):
                raise InputError(f"{source.name}, line {number}: this should be a name and a row.")
            if words[0] in in_block:
                raise InputError(f"{source.name}, line {number}: {quoted(words[0])} comes twice.")
            in_block.add(words[0])
            pieces.setdefault(words[0], []).append(words[1])
    else:
        if pieces and not is_clustal:
            _require_one_length([*pieces], ["".join(row) for row in pieces.values()], source.name)
            raise InputError(f"{source.name} may be cut short: Stockholm ends with a line '//'.")
    if any(line.strip() for _, line in lines):
        raise InputError(f"{source.name} holds several alignments. Give one family at a time.")
    return list(pieces), ["".join(row) for row in pieces.values()]


def _require_one_length(names: list[str], rows: list[str], source: str) -> None:
    lengths = [len(row) for row in rows]
    usual = Counter(lengths).most_common(1)[0][0]
    for name, length in zip(names, lengths, strict=True):
        if length != usual:
            raise InputError(
                f"{source} isn't aligned: {quoted(name)} has {length:,} columns, and "
                f"{quoted(names[lengths.index(usual)])} has {usual:,}. The rows of an alignment "
                "are all of one length, with '-' for a gap."
            )
