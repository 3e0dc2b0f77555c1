"""The genetic codes of bacteria, by NCBI's numbers."""

import numpy as np

from hmm_tui.bio.genes.genome import CODONS, N_CODES
from hmm_tui.support.arrays import Bools
from hmm_tui.support.errors import InputError

STANDARD, MYCOPLASMA = 11, 4
START_CODONS = ("ATG", "GTG", "TTG")
STARTS = np.array([CODONS.index(codon) for codon in START_CODONS])
TGA = CODONS.index("TGA")

_AMINO_ACIDS = "KNKNTTTTRSRSIIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVV*Y*YSSSS{TGA}CWCLFLFXX"
_MEANING_OF_TGA = {STANDARD: "*", MYCOPLASMA: "W"}


def list_amino_acids(code: int) -> str:
    """A letter for each codon, with * for a stop."""
    if code not in _MEANING_OF_TGA:
        raise InputError(
            f"The genetic code must be 11 (most bacteria) or 4 (TGA is tryptophan), not {code}."
        )
    return _AMINO_ACIDS.format(TGA=_MEANING_OF_TGA[code])


def mark_stops(code: int) -> Bools:
    return np.array([letter == "*" for letter in list_amino_acids(code)])


def mark_starts() -> Bools:
    return np.isin(np.arange(N_CODES), STARTS)
