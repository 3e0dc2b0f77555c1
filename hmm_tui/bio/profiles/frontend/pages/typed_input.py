"""Typed or pasted residues, for the Tag and Trellis pages."""

import re

import numpy as np

from hmm_tui.analysis.scored_input import ScoredInput
from hmm_tui.bio.profiles.alphabets import GAP_LETTERS, STRAY
from hmm_tui.bio.profiles.model import Profile
from hmm_tui.bio.profiles.sampling import draw_background
from hmm_tui.bio.profiles.scored_residues import ScoredResidues
from hmm_tui.jobs.typed_input import Joins, Reader, TextSpan, TypedSentence
from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import MAX_TYPED_FRAMES
from hmm_tui.support.quoting import quoted

_NAME_OR_LETTER = re.compile(rf">.*|[^\s\d{re.escape(GAP_LETTERS)}]")
_EDGES_A_POSITION = 10
_SUGGESTED_POSITIONS, _FLANK = 24, 3


class ResidueReader(Reader):
    """As in FASTA, a line that starts with '>' begins another sequence."""

    title = "Residues"

    def __init__(self, profile: Profile) -> None:
        super().__init__(_EDGES_A_POSITION * len(profile))
        self._profile = profile
        self.prompt = f"Type or paste a {profile.alphabet.name} sequence"

    def suggest_input(self) -> tuple[str, int]:
        """The start of the consensus, less one residue, so that a delete state is on the path."""
        start = self._profile.consensus[:_SUGGESTED_POSITIONS]
        gap = len(start) // 2
        flank = draw_background(self._profile, _FLANK, np.random.default_rng(0))
        return flank + start[:gap] + start[gap + 1 :], _FLANK + max(gap - 1, 0)

    def split(self, block: str, raw: bool, joins: Joins) -> list[TypedSentence]:
        alphabet = self._profile.alphabet
        records: list[list[TextSpan]] = [[]]
        for count, found in enumerate(_NAME_OR_LETTER.finditer(block)):
            if count > MAX_TYPED_FRAMES:
                raise InputError("This is too long to edit here. Open it as a file, with ^F.")
            if found[0][0] == ">":
                records.append([])
            elif found[0].isascii() and found[0].upper() in alphabet.letters:
                records[-1].append(TextSpan(found[0].upper(), *found.span()))
            else:
                raise InputError(f"{quoted(found[0])} can't be in a {alphabet.name} sequence.")
        return [
            TypedSentence(tuple(spans), ("".join(span.text for span in spans),))
            for spans in records
            if spans
        ]

    def score(self, source: tuple[str, ...]) -> ScoredInput:
        residues = self._profile.alphabet.encode(source[0].encode())
        if (residues == STRAY).any():  # The Compare page passes on what another profile has read.
            raise InputError(f"This is no {self._profile.alphabet.name} sequence.")
        return ScoredResidues(self._profile, residues)
