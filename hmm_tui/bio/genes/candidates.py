"""Every gene that a genome could hold: each start codon, with the next stop in its frame."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from hmm_tui.bio.genes.genetic_code import MYCOPLASMA, mark_starts, mark_stops
from hmm_tui.bio.genes.genome import OUTSIDE, Codons, Genome
from hmm_tui.compute.jit import Kernel, natural
from hmm_tui.support.arrays import Bools, Ints

SHORTEST_GENE = 90  # bases, with the stop codon
# Of random DNA, 4% lies in a frame that has no stop where seven are expected.
_STOPS_EXPECTED, _LEAST_DENSITY = 7, 0.2
_START, _STOP, _EDGE = 1, 2, 3


@dataclass(frozen=True, eq=False)
class CandidateGenes:
    """Those of one open reading frame are neighbours, the shortest first."""

    genome: Genome
    code: int
    starts: Ints  # the place of the first codon
    ends: Ints  # the place after the last

    def __len__(self) -> int:
        return len(self.starts)

    def select(self, rows: Ints | Bools) -> Self:
        """The rows must be in order."""
        return type(self)(self.genome, self.code, self.starts[rows], self.ends[rows])

    @cached_property
    def lengths(self) -> Ints:
        """In codons."""
        return (self.ends - self.starts) // 3

    @cached_property
    def has_start(self) -> Bools:
        """Else it begins beyond the sequence."""
        codons = self.genome.codons
        is_inside: Bools = codons[self.starts - 3] != OUTSIDE
        return is_inside | mark_starts()[codons[self.starts]]

    @cached_property
    def has_stop(self) -> Bools:
        return mark_stops(self.code)[self.genome.codons[self.ends - 3]]

    @cached_property
    def is_reverse(self) -> Bools:
        return self.starts >= self.genome.span

    @cached_property
    def lefts(self) -> Ints:
        """On the forward strand."""
        return np.where(self.is_reverse, 2 * self.genome.span - self.ends, self.starts)

    @cached_property
    def rights(self) -> Ints:
        return self.lefts + self.ends - self.starts

    @cached_property
    def frames(self) -> Ints:
        """A number for each open reading frame."""
        return np.cumsum(np.diff(self.ends, prepend=self.ends[:1]) != 0)


def find_candidates(genome: Genome, code: int) -> CandidateGenes:
    roles = (mark_starts() * _START + mark_stops(code) * _STOP).astype(np.uint8)
    roles[OUTSIDE] = _EDGE
    # No sequence has start codons closer than GTGTG has.
    starts, ends = np.empty((2, genome.span + 1), dtype=np.int64)
    count = _scan_frames.sized(len(genome.codons))(genome.codons, roles, starts, ends)
    return CandidateGenes(genome, code, starts[:count].copy(), ends[:count].copy())


def is_dense_with_genes(genome: Genome) -> bool:
    """Whether much of it lies in open frames that are too long for chance.

    TGA doesn't count as a stop, so this holds for either code.
    """
    is_stop = mark_stops(MYCOPLASMA)[genome.codons]
    too_long = _STOPS_EXPECTED * 2 * genome.known_bases / (np.count_nonzero(is_stop) + 1)
    ends = is_stop | (genome.codons == OUTSIDE)
    runs = np.concatenate([np.diff(np.flatnonzero(ends[frame::3])) for frame in range(3)])
    return bool(3 * runs[runs > too_long].sum() > _LEAST_DENSITY * genome.known_bases)


@Kernel
def _scan_frames(codons: Codons, roles: Codons, starts: Ints, ends: Ints) -> int:
    count = 0
    for frame in range(3):
        end = codons.shape[0] - 1 - frame
        for place in range(end, -1, -3):
            role = roles[codons[natural(place)]]
            if role == 0:
                continue
            if role == _START:
                if end - place >= SHORTEST_GENE:
                    starts[count], ends[count] = place, end
                    count += 1
            elif role == _STOP:
                end = place + 3
            else:
                if end - place - 3 >= SHORTEST_GENE and roles[codons[place + 3]] != _START:
                    starts[count], ends[count] = place + 3, end
                    count += 1
                end = place
    return count
