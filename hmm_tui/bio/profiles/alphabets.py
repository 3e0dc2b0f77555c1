"""The residues of proteins and of DNA, their usual frequencies, and the letters for a doubt."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from hmm_tui.support.arrays import Floats

Residues = NDArray[np.uint8]  # indices into an alphabet's `letters`

GAP, STRAY = 254, 255  # the codes of what isn't a letter of the alphabet
GAP_LETTERS = "-._~?"
_NUCLEOTIDES = b"ACGTUNacgtun"
_NUCLEOTIDE_SHARE = 0.9  # In proteins, these letters are about 27%.


@dataclass(frozen=True, eq=False)
class Alphabet:
    name: str
    residues: str
    frequencies: tuple[float, ...]
    ambiguous: Mapping[str, str]  # a letter, and the residues that it may stand for
    matrix: str  # of substitution scores

    @cached_property
    def letters(self) -> str:
        return self.residues + "".join(self.ambiguous)

    @cached_property
    def background(self) -> Floats:
        return np.divide(self.frequencies, sum(self.frequencies), dtype=np.float64)

    @cached_property
    def shares(self) -> Floats:
        """(letters, residues): the probability that a letter is each residue. A stop is none."""
        meanings = [*self.residues, *self.ambiguous.values()]
        weights = self.background * [[each in one for each in self.residues] for one in meanings]
        totals = weights.sum(axis=1, keepdims=True)
        shares: Floats = weights / np.where(totals > 0, totals, 1)
        return shares

    @cached_property
    def code_of_byte(self) -> Residues:
        codes = np.full(256, STRAY, np.uint8)
        codes[list(GAP_LETTERS.encode())] = GAP
        for letters in (self.letters, self.letters.lower()):
            codes[list(letters.encode())] = np.arange(len(letters))
        return codes

    def encode(self, letters: bytes) -> Residues:
        return self.code_of_byte[np.frombuffer(letters, np.uint8)]

    def spell(self, residues: Residues) -> str:
        return np.frombuffer(self.letters.encode(), np.uint8)[residues].tobytes().decode()


# The composition of Swiss-Prot 50.8, which the scores in Pfam's files are relative to.
_SWISS_PROT = {
    "A": 0.0787945, "C": 0.0151600, "D": 0.0535222, "E": 0.0668298, "F": 0.0397062,
    "G": 0.0695071, "H": 0.0229198, "I": 0.0590092, "K": 0.0594422, "L": 0.0963728,
    "M": 0.0237718, "N": 0.0414386, "P": 0.0482904, "Q": 0.0395639, "R": 0.0540978,
    "S": 0.0683364, "T": 0.0540687, "V": 0.0673417, "W": 0.0114135, "Y": 0.0304133,
}  # fmt: skip
_AMINO_ACIDS = "".join(_SWISS_PROT)
PROTEIN = Alphabet(
    "protein",
    _AMINO_ACIDS,
    tuple(_SWISS_PROT.values()),
    {"B": "DN", "J": "IL", "Z": "EQ", "O": "K", "U": "C", "X": _AMINO_ACIDS, "*": ""},
    "BLOSUM62",
)
_IUPAC = {
    "U": "T", "R": "AG", "Y": "CT", "M": "AC", "K": "GT", "S": "CG", "W": "AT",
    "H": "ACT", "B": "CGT", "V": "ACG", "D": "AGT", "N": "ACGT", "X": "ACGT",
}  # fmt: skip
DNA = Alphabet("DNA", "ACGT", (0.25,) * 4, _IUPAC, "NUC.4.4")
ALPHABETS = {alphabet.name: alphabet for alphabet in (PROTEIN, DNA)}

_COMPLEMENTS = DNA.encode(b"TGCAAYRKMSWDVBHNX")


def reverse_complement(residues: Residues) -> Residues:
    return _COMPLEMENTS[residues[::-1]]


def guess_alphabet(letters: bytes) -> Alphabet:
    letters = letters.translate(None, GAP_LETTERS.encode())
    others = letters.translate(None, _NUCLEOTIDES)
    return DNA if len(others) <= (1 - _NUCLEOTIDE_SHARE) * len(letters) else PROTEIN
