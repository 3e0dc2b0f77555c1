"""Aligns a sequence to a profile, so that as many residues as can be expected are placed right."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from hmm_tui.bio.profiles.graph import ProfileStates, build_lattice
from hmm_tui.bio.profiles.model import Profile
from hmm_tui.bio.profiles.targets import Target, TargetBatch, list_targets
from hmm_tui.lattice.graph import StateGraph
from hmm_tui.lattice.inference import posteriors, viterbi
from hmm_tui.lattice.sparse import SparseLattice
from hmm_tui.support.arrays import Bools, Floats, Ints, offsets_of
from hmm_tui.support.errors import InputError
from hmm_tui.support.quoting import quoted


@dataclass(frozen=True, eq=False)
class AlignedSequence:
    """Each array has an entry for each residue."""

    name: str
    letters: str
    states: tuple[str, ...]  # such as N, M12, I12 and C
    # A match state's position, from 1, or the one that another state follows. N follows 0, and C
    # follows the last.
    positions: Ints
    is_match: Bools
    confidence: Floats  # the posterior probability of the state


def align_targets(profile: Profile, batches: Iterable[TargetBatch]) -> Iterator[AlignedSequence]:
    return (align_target(profile, target) for target in list_targets(batches))


def align_target(profile: Profile, target: Target) -> AlignedSequence:
    """One domain, by the path with the greatest sum of posteriors (Holmes and Durbin, 1998)."""
    residues, states = target.residues, ProfileStates(len(profile))
    if not len(residues):
        raise InputError(f"The record {quoted(target.name)} has no sequence.")
    offsets = offsets_of([len(residues)])
    lattice = build_lattice(profile, residues, offsets, len(residues), one_domain=True)
    table = posteriors(lattice).states
    path = viterbi(_reward_posteriors(lattice, table)).states
    positions = np.where(path < states.before, path % len(profile) + 1, 0)
    positions[path == states.after] = len(profile)
    return AlignedSequence(
        target.name,
        profile.alphabet.spell(residues),
        tuple(map(profile.labels.__getitem__, path.tolist())),
        positions,
        path < len(profile),
        np.minimum(table[np.arange(len(path)), path], 1.0),
    )


def _reward_posteriors(lattice: SparseLattice, table: Floats) -> SparseLattice:
    """The same paths, each scoring the sum of its states' posteriors."""
    graph = lattice.transitions
    free = StateGraph(graph.sources, graph.targets, np.zeros_like(graph.scores), graph.label_of)
    start, end = np.where(np.isfinite([lattice.start, lattice.own_end_scores]), 0.0, -np.inf)
    emissions = np.ascontiguousarray(table)
    return replace(
        lattice, start=start, transitions=free, emissions=emissions, emission_row=None, end=end
    )


class AlignmentColumns:
    """Lays sequences out in common columns: the match states', and room for the longest inserts."""

    def __init__(self, positions: int, sequences: Sequence[AlignedSequence]) -> None:
        room = np.zeros(positions + 1, np.int64)
        for each in sequences:
            room = np.maximum(room, np.bincount(each.positions[~each.is_match], None, len(room)))
        self.width = int(room.sum()) + positions
        self._first_inserts = offsets_of(room + 1)[:-1]
        self.matches: Ints = self._first_inserts[1:] - 1

    def place(self, sequence: AlignedSequence) -> Ints:
        """Each residue's column. Those before the domain are set against it."""
        positions = sequence.positions
        in_run = np.arange(len(positions)) - positions.searchsorted(positions)
        has_match = np.isin(positions, positions[sequence.is_match])
        columns: Ints = self._first_inserts[positions] + in_run - has_match
        columns[positions == 0] += self.matches[0] - np.count_nonzero(positions == 0)
        return columns

    def spell(self, sequence: AlignedSequence) -> str:
        """Capitals and '-' in the match states' columns; small letters and '.' in the others."""
        cased = [
            letter if is_match else letter.lower()
            for letter, is_match in zip(sequence.letters, sequence.is_match.tolist(), strict=True)
        ]
        return self._fill(self.place(sequence), cased, "-")

    def spell_confidence(self, sequence: AlignedSequence) -> str:
        """In tenths, to the nearest; '*' is from 95%."""
        tenths = np.round(sequence.confidence * 10).astype(np.int64)
        return self._fill(self.place(sequence), ["0123456789*"[each] for each in tenths], ".")

    def spell_consensus(self, consensus: str) -> str:
        return self._fill(self.matches, list(consensus), ".")

    def _fill(self, columns: Ints, letters: list[str], deleted: str) -> str:
        row = np.full(self.width, ".")
        row[self.matches] = deleted
        row[columns] = letters
        return "".join(row.tolist())
