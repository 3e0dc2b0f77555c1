"""A profile HMM: a match, an insert and a delete state for each conserved column of a family."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import msgspec
import numpy as np

from hmm_tui.bio.profiles.alphabets import ALPHABETS, Alphabet
from hmm_tui.support.arrays import Floats, log_of
from hmm_tui.support.limits import MAX_PROFILE_POSITIONS
from hmm_tui.support.phrasing import format_count
from hmm_tui.support.record import Provenance, Record

if TYPE_CHECKING:
    from hmm_tui.bio.profiles.aligning import AlignedSequence
    from hmm_tui.bio.profiles.search import Hit
    from hmm_tui.bio.profiles.targets import Sequences

# The columns of `transitions`: from a match, an insert or a delete state, to one of those.
MM, MI, MD, IM, II, DM, DD = range(7)
TRANSITION_GROUPS = (slice(MM, IM), slice(IM, DM), slice(DM, DD + 1))
SUM_TOLERANCE = 0.01
DEFAULT_E_VALUE = 10.0
_LOWEST_SCORE = -20.0  # nats: for a stop, or a residue that a position never emits


class ScoreCalibration(msgspec.Struct, frozen=True):
    """Where the scores of unrelated sequences lie, in bits (Eddy, 2008).

    The best ungapped and gapped alignments follow Gumbel distributions with these modes. Forward
    scores have an exponential tail that starts at `forward`. All three share the slope, λ.
    """

    ungapped: float
    viterbi: float
    forward: float
    slope: float

    def p_value(self, bits: float) -> float:
        return math.exp(-self.slope * max(bits - self.forward, 0.0))

    def forward_threshold(self, p_value: float) -> float:
        return self.forward - math.log(p_value) / self.slope if p_value < 1 else -math.inf

    def ungapped_threshold(self, p_value: float) -> float:
        return self.ungapped - math.log(-math.log1p(-p_value)) / self.slope


@dataclass(frozen=True, eq=False)
class Profile:
    """Row k of `transitions` leads out of position k, from 1; row 0 leads into the first.

    Insert states emit residues at the background's frequencies.
    """

    name: str
    alphabet: Alphabet
    matches: Floats  # (positions, residues): what each match state emits
    transitions: Floats  # (positions + 1, 7)
    calibration: ScoreCalibration
    sequences: int = 0  # in the alignment that it was built from, if that is known
    effective_sequences: float = 0.0  # what they counted for, against the priors
    provenance: Provenance = field(default_factory=Provenance)

    kind = "profile"

    def __len__(self) -> int:
        return len(self.matches)

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """The emitting states. N is before the domains, J between them and C after them."""
        matches = (f"M{position}" for position in range(1, len(self) + 1))
        inserts = (f"I{position}" for position in range(1, len(self)))
        return (*matches, *inserts, "N", "J", "C")

    @property
    def summary(self) -> str:
        size = format_count(len(self), "position")
        return f"profile of the {self.alphabet.name} family {self.name} · {size}"

    @cached_property
    def consensus(self) -> str:
        return self.alphabet.spell(self.matches.argmax(axis=1).astype(np.uint8))

    @cached_property
    def information(self) -> Floats:
        """(positions,): each match state's relative entropy to the background, in bits."""
        return measure_information(self.matches, self.alphabet)

    @cached_property
    def match_scores(self) -> Floats:
        """(letters, positions): natural log odds. An ambiguous letter gets the expected score."""
        scores = np.maximum(log_of(self.matches / self.alphabet.background), _LOWEST_SCORE)
        shares = self.alphabet.shares
        return np.where(shares.any(axis=1, keepdims=True), shares @ scores.T, _LOWEST_SCORE)

    @cached_property
    def occupancy(self) -> Floats:
        """(positions,): the probability that a whole member uses each match state."""
        used = [1.0]
        for row in self.transitions[:-1].tolist():
            used.append(used[-1] * (row[MM] + row[MI]) + (1 - used[-1]) * row[DM])
        return np.array(used[1:])

    @cached_property
    def entries(self) -> Floats:
        """(positions,): the weight of beginning a local alignment at each match state.

        Leaving costs nothing, so over all pairs of a first and a last position they sum to 1.
        """
        used = np.maximum(self.occupancy, math.exp(_LOWEST_SCORE))
        entries: Floats = used / (used @ np.arange(len(self), 0, -1))
        return entries

    def search(
        self,
        sequences: "Sequences",
        *,
        evalue: float = DEFAULT_E_VALUE,
        filters: bool = True,
        bias: bool = True,
    ) -> "list[Hit]":
        """The family's members, best first, in a FASTA file or a mapping of names to letters."""
        from hmm_tui.bio.profiles.search import search_targets
        from hmm_tui.bio.profiles.targets import open_targets

        targets = open_targets(sequences, self.alphabet)
        return search_targets(self, targets, evalue=evalue, filters=filters, bias=bias).hits

    def align(self, sequences: "Sequences") -> "list[AlignedSequence]":
        from hmm_tui.bio.profiles.aligning import align_targets
        from hmm_tui.bio.profiles.targets import open_targets

        return list(align_targets(self, open_targets(sequences, self.alphabet)))

    def to_record(self) -> dict[str, Any]:
        return {
            "format": 2,
            "family": self.name,
            "alphabet": self.alphabet.name,
            "sequences": self.sequences,
            "effective_sequences": self.effective_sequences,
            "matches": self.matches,
            "transitions": self.transitions,
            "calibration": self.calibration,
            "provenance": self.provenance,
        }

    @classmethod
    def from_record(cls, record: Record) -> Self:
        alphabet = ALPHABETS.get(record.value("alphabet", str))
        if alphabet is None:
            raise record.refuse("alphabet", "must be 'protein' or 'DNA'")
        matches = record.floats("matches", (None, len(alphabet.residues)), least=0)
        if not 1 <= len(matches) <= MAX_PROFILE_POSITIONS:
            raise record.refuse("matches", f"must have from 1 to {MAX_PROFILE_POSITIONS:,} rows")
        transitions = record.floats("transitions", (len(matches) + 1, 7), least=0)
        groups = [("transitions", transitions[:, group]) for group in TRANSITION_GROUPS]
        for name, rows in [("matches", matches), *groups]:
            errors = np.abs(rows.sum(axis=1) - 1)
            if errors.max() > SUM_TOLERANCE:
                raise record.refuse(name, f"doesn't sum to 1 in row {errors.argmax() + 1}")
        calibration = record.value("calibration", ScoreCalibration)
        if not np.isfinite(msgspec.structs.astuple(calibration)).all() or calibration.slope <= 0:
            raise record.refuse("calibration", "must hold finite numbers, and a slope above 0")
        return cls(
            record.value("family", str),
            alphabet,
            matches,
            transitions,
            calibration,
            record.optional("sequences", int, 0),
            record.optional("effective_sequences", float, 0.0),
            record.optional("provenance", Provenance, Provenance()),
        )


def measure_information(matches: Floats, alphabet: Alphabet) -> Floats:
    ratios = np.where(matches > 0, matches / alphabet.background, 1.0)
    bits: Floats = (matches * np.log2(ratios)).sum(axis=1)
    return bits
