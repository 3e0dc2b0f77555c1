"""The sequences to search or align, read a batch at a time: FASTA, UniProt's text, bare letters."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from hmm_tui.bio.profiles.alphabets import DNA, GAP, STRAY, Alphabet, Residues, guess_alphabet
from hmm_tui.compute.jit import Kernel, natural
from hmm_tui.formats.fasta import refuse_relatives
from hmm_tui.formats.tables.splitting import with_line_feeds
from hmm_tui.formats.text_source import TextSource
from hmm_tui.support.arrays import Ints
from hmm_tui.support.errors import InputError
from hmm_tui.support.quoting import quoted

Sequences = str | os.PathLike[str] | Mapping[str, str]

_BATCH_CHARACTERS = 2**19
_LETTERS_TO_JUDGE = 5_000
_FEWEST_TO_JUDGE = 25  # A shorter peptide could be all of A, C, G, T and N.
_SKIPPED = b" \t\r\n0123456789"
_LINE_FEED, _NAME_MARK, _COMMENT_MARK, _HASH = b"\n>;#"
_UNIPROT = re.compile(r"ID   \S+")
_BARE_NAME = "sequence"


class Target(NamedTuple):
    name: str
    description: str
    residues: Residues


@dataclass(frozen=True, eq=False)
class TargetBatch:
    residues: Residues
    offsets: Ints
    text: bytes
    name_starts: Ints  # in `text`; few names are ever needed, so they are read only then

    def __len__(self) -> int:
        return len(self.name_starts)

    def target(self, index: int) -> Target:
        start = self.name_starts[index]
        line = self.text[start : self.text.index(b"\n", start)].decode()
        name, description = [*line.strip().split(maxsplit=1), "", ""][:2]
        residues = self.residues[self.offsets[index] : self.offsets[index + 1]].copy()
        return Target(name or _BARE_NAME, description, residues)


def open_targets(sequences: Sequences, alphabet: Alphabet) -> Iterator[TargetBatch]:
    if isinstance(sequences, Mapping):
        records = (f">{name}\n{letters}\n".encode() for name, letters in sequences.items())
        return read_targets(TextSource(records, "the input"), alphabet)
    return read_targets(TextSource.of_path(os.fspath(sequences)), alphabet)


def list_targets(batches: Iterable[TargetBatch]) -> Iterator[Target]:
    return (batch.target(index) for batch in batches for index in range(len(batch)))


def read_targets(source: TextSource, alphabet: Alphabet) -> Iterator[TargetBatch]:
    """Gaps are dropped, so an aligned file serves too."""
    has_residues = False
    for text in _whole_records(_as_fasta(source)):
        batch = _encode_batch(text.encode(), alphabet, source.name)
        if not has_residues:
            _require_alphabet(batch.residues, alphabet, source.name)
        has_residues |= len(batch.residues) > 0
        if len(batch):
            yield batch
    if not has_residues:
        raise InputError(f"There is no sequence in {source.name}.")


def _as_fasta(source: TextSource) -> Iterator[str]:
    head = source.head(3)
    refuse_relatives(head, source.name)
    if head and head[0].startswith(("# STOCKHOLM", "CLUSTAL", "HMMER")):
        raise InputError(
            f"{source.name} holds an alignment or a profile. Give sequences, in FASTA."
        )
    if head and _UNIPROT.match(head[0]):
        return _convert_uniprot(source.lines())
    blocks = map(with_line_feeds, source.blocks())
    first = next(blocks, "")
    is_bare = re.match(r"\s*[^\s>;#]", first) is not None
    return chain([f">{_BARE_NAME}\n"] if is_bare else [], [first], blocks)


def _convert_uniprot(lines: Iterable[str]) -> Iterator[str]:
    for line in lines:
        if _UNIPROT.match(line):
            yield f">{line.split()[1].rstrip(';')}\n"
        elif line.startswith("  "):
            yield line.rstrip() + "\n"


def _whole_records(blocks: Iterable[str]) -> Iterator[str]:
    held: list[str] = []
    size = 0
    for block in blocks:
        size += len(block)
        cut = block.rfind("\n>") + 1
        if size >= _BATCH_CHARACTERS and (cut or block.startswith(">")):
            yield "".join([*held, block[:cut]])
            held, size, block = [], len(block) - cut, block[cut:]
        held.append(block)
    yield "".join(held)


@cache
def _code_table(alphabet: Alphabet) -> Residues:
    codes = alphabet.code_of_byte.copy()
    codes[list(_SKIPPED)] = GAP
    return codes


def _encode_batch(text: bytes, alphabet: Alphabet, name: str) -> TargetBatch:
    text = text.replace("\xa0".encode(), b" ") if not text.isascii() else text
    characters = np.frombuffer(text, np.uint8)
    records = int(np.count_nonzero(characters == _NAME_MARK))
    residues = np.empty(len(text) + 1, np.uint8)
    offsets, name_starts = np.empty(records + 1, np.int64), np.empty(records, np.int64)
    records, stopped = _encode.sized(3 * len(text))(
        characters, _code_table(alphabet), residues, offsets, name_starts
    )
    batch = TargetBatch(
        residues[: offsets[records]], offsets[: records + 1], text, name_starts[:records]
    )
    if stopped < len(text) or offsets[0] > 0:
        raise _describe_stray(batch, text[stopped : stopped + 4], alphabet, name)
    return batch


def _describe_stray(batch: TargetBatch, stray: bytes, alphabet: Alphabet, name: str) -> InputError:
    if not len(batch) or batch.offsets[0] > 0:
        return InputError(f"{name}: a FASTA file starts with a line such as '>name'.")
    letter, record = stray.decode(errors="ignore")[:1], batch.target(len(batch) - 1).name
    problem = f"In {name}, {quoted(record)} has {quoted(letter)}, which"
    if alphabet is DNA and letter.isalpha():
        return InputError(f"{problem} is no nucleotide. This profile is for DNA, not for proteins.")
    return InputError(f"{problem} can't be in a {alphabet.name} sequence. Is it a FASTA file?")


def _require_alphabet(residues: Residues, alphabet: Alphabet, name: str) -> None:
    if alphabet is DNA or len(residues) < _FEWEST_TO_JUDGE:
        return
    sample = residues[:: len(residues) // _LETTERS_TO_JUDGE + 1]
    if guess_alphabet(alphabet.spell(sample).encode()) is DNA:
        raise InputError(
            f"There is DNA in {name}, and this profile is for proteins. Translate it first: "
            "'hmm-tui genes' finds the proteins of a bacterial genome."
        )


@Kernel
def _encode(
    text: Any, code_of: Any, residues: Any, offsets: Any, name_starts: Any
) -> tuple[int, int]:
    """Gives the number of records, and where it stopped: early, at a character that is wrong."""
    at = count = records = 0
    size = text.shape[0]
    while at < size:
        character = text[natural(at)]
        code = code_of[character]
        if code != STRAY:
            residues[natural(count)] = code
            count += code != GAP
            at += 1
            continue
        if character == _NAME_MARK:
            offsets[records] = count
            name_starts[records] = at + 1
            records += 1
        elif character != _COMMENT_MARK and character != _HASH:
            break
        while at < size and text[natural(at)] != _LINE_FEED:
            at += 1
    offsets[records] = count
    return records, at
