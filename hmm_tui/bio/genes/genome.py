"""A genome's records, laid end to end, with the codon that begins at each place of each strand."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from hmm_tui.formats.fasta import is_fasta, read_records, refuse_relatives
from hmm_tui.formats.text_source import TextSource
from hmm_tui.support.arrays import Ints, offsets_of
from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import require_memory
from hmm_tui.support.quoting import quoted

Codons = NDArray[np.uint8]
GenomeLike: TypeAlias = "Genome | str | PathLike[str] | Mapping[str, str]"

BASES = "ACGT"
CODONS = tuple(a + b + c for a in BASES for b in BASES for c in BASES)
# Besides the 64 codons: one with an unknown base, and one that reaches past the sequence.
UNKNOWN, OUTSIDE, N_CODES = 64, 65, 66
PADDING = 64  # between records, so that nothing that a gene reads lies in another record
ASSEMBLY_GAP = 30  # So many unknown bases in a row end a sequence, as in a scaffold.

_BYTES_PER_BASE = 40
_UNKNOWN_BASE, _NO_BASE = 4, 5
_CODE_OF_LETTER = bytes(
    {**dict(zip(b"ACGTU", (0, 1, 2, 3, 3), strict=True)), 0: _NO_BASE}.get(byte, _UNKNOWN_BASE)
    for byte in range(256)
)


@dataclass(frozen=True, eq=False)
class Genome:
    """A place is an index of `codons`: the forward strand, and then its reverse complement."""

    name: str  # for messages
    names: tuple[str, ...]  # of the records
    lengths: Ints
    origins: Ints  # the place of each record's first base
    bases: Codons  # of the forward strand, with the padding
    has_renamed: bool = False  # Records that shared a name got numbers.

    @classmethod
    def of_records(cls, records: Iterable[tuple[str, bytes]], name: str = "the genome") -> Self:
        names, sequences = [], []
        for record, letters in records:
            _require_dna(letters, record, name)
            names.append(record)
            sequences.append(letters)
        if not names:
            raise InputError(f"{name} has no sequence.")
        lengths = np.array([len(letters) for letters in sequences], dtype=np.int64)
        offsets = offsets_of(lengths + PADDING)
        require_memory(int(offsets[-1]) * _BYTES_PER_BASE, "genes in {:,} bases", lengths.sum())
        text = bytes(PADDING).join([b"", *sequences, b""])
        bases = np.frombuffer(text.translate(_CODE_OF_LETTER), dtype=np.uint8)
        unique = _make_unique(names)
        return cls(name, unique, lengths, offsets[:-1] + PADDING, bases, unique != tuple(names))

    @property
    def description(self) -> str:
        return f"{Path(self.name).name}: {self.known_bases:,} bases"

    @property
    def span(self) -> int:
        """The places of one strand."""
        return len(self.bases)

    @cached_property
    def known_bases(self) -> int:
        return int(np.count_nonzero(self.bases < _UNKNOWN_BASE))

    @cached_property
    def codons(self) -> Codons:
        strands = np.concatenate([self.bases, 3 - self.bases[::-1]]) & 3
        codons = np.empty_like(strands)
        codons[:-2] = strands[:-2] * 16 + strands[1:-1] * 4 + strands[2:]
        others = np.flatnonzero(self.bases >= _UNKNOWN_BASE)
        runs = np.cumsum(np.diff(others, prepend=0) != 1)
        is_outside = (np.bincount(runs) >= ASSEMBLY_GAP)[runs]
        for code, places in ((UNKNOWN, others), (OUTSIDE, others[is_outside])):
            for back in range(3):
                codons[places - back] = codons[len(codons) - 1 - places - back] = code
        return codons

    def spell(self, first: int, stop: int) -> str:
        """The bases at these places, all of one strand. Outside a record they are spaces."""
        if first >= self.span:
            forward = self.spell(2 * self.span - stop, 2 * self.span - first)
            return forward[::-1].translate(str.maketrans(BASES, BASES[::-1]))
        return "".join("ACGTN "[base] for base in self.bases[first:stop].tolist())

    def find_records(self, places: Ints) -> Ints:
        """For places on the forward strand."""
        return np.searchsorted(self.origins, places, side="right") - 1


def read_genome(source: TextSource) -> Genome:
    head = source.head(20)
    refuse_relatives(head, source.name)
    if not any(line.strip() for line in head):
        raise InputError(f"{source.name} is empty. Give a genome in the FASTA format.")
    if not is_fasta(head):
        raise InputError(f"{source.name} isn't FASTA, which starts with a line such as '>name'.")
    return Genome.of_records(read_records(source), source.name)


def as_genome(genome: GenomeLike) -> Genome:
    """From the path of a FASTA file, or from sequences by name."""
    if isinstance(genome, Genome):
        return genome
    if isinstance(genome, Mapping):
        return Genome.of_records(
            (str(name), "".join(str(letters).split()).upper().encode())
            for name, letters in genome.items()
        )
    if isinstance(genome, str) and len(genome) > 250 and set(genome.upper()) <= set("ACGTN\n"):
        raise InputError("Give a FASTA file's path, or sequences by name: {'name': 'ATG…'}.")
    return read_genome(TextSource.of_path(Path(genome)))


def _make_unique(names: list[str]) -> tuple[str, ...]:
    """The second `contig` becomes `contig.2`."""
    taken, unique = set(names), []
    counts: Counter[str] = Counter()
    for name in names:
        counts[name] += 1
        if counts[name] > 1:
            while f"{name}.{counts[name]}" in taken:
                counts[name] += 1
            name = f"{name}.{counts[name]}"
            taken.add(name)
        unique.append(name)
    return tuple(unique)


def _require_dna(letters: bytes, record: str, name: str) -> None:
    """Codes such as R and Y are unknown bases. Two thirds of a protein's letters are others."""
    sample = letters[:10_000]
    if len(sample.translate(None, b"ACGTUNX-.?")) > max(len(sample) / 4, 10):
        raise InputError(
            f"{name}: the record {quoted(record)} looks like a protein. Genes are found in DNA."
        )
