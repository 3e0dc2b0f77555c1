"""How long genes are, and how they lie beside each other."""

from dataclasses import dataclass
from math import log1p

import numpy as np

from hmm_tui.bio.genes.candidates import SHORTEST_GENE, CandidateGenes
from hmm_tui.bio.genes.genetic_code import mark_starts
from hmm_tui.bio.genes.genome import OUTSIDE
from hmm_tui.support.arrays import Floats, Ints

# Bases between neighbours; an overlap is negative. ATGA (-4) and TAATG (-1) have their own bins.
GAP_EDGES = np.array(
    [1 - SHORTEST_GENE, -60, -40, -25, -15, -8, -4, -3, -1, 0, 5, 10, 15, 25, 40, 60]
)
LONGEST_OVERLAP, FAR = -int(GAP_EDGES[0]), int(GAP_EDGES[-1])
ORIENTATIONS = ("same strand", "end to end", "start to start")
ORIENTATION_OF_STRANDS = np.array([[0, 1], [2, 0]])  # by whether the left and right are reverse
_LONGEST_TABULATED = 3_000  # codons
_AMPLE_ROOM = 3_000  # bases, which few genes exceed
# Ten common values steady a small sample.
_USUAL_LENGTHS, _USUAL_GAPS = [100, 500] * 5, [100] * 10
_LARGEST_SHAPE = 10


@dataclass(frozen=True)
class LengthModel:
    """Genes' lengths have a gamma distribution. Those of chance frames are geometric."""

    mean: float  # in codons
    shape: float
    gene_rate: float  # genes that start at a place of one strand, far from the gene before
    start_rate: float  # start codons at a place, by chance
    stop_rate: float

    @property
    def probabilities(self) -> Floats:
        """Of each length, from 1 codon. Longer genes than these are scored as the last."""
        sizes = np.arange(1, _LONGEST_TABULATED + 1) / self.mean
        density: Floats = sizes ** (self.shape - 1) * np.exp(-self.shape * sizes) + 1e-30
        return density / float(density.sum())

    def score(self, candidates: CandidateGenes) -> Floats:
        """The log odds of a gene, from only the length of its open frame."""
        whole = self.probabilities
        # A gene that runs off the sequence may have any greater length.
        cut_once = whole[::-1].cumsum()[::-1]
        cut_twice = cut_once[::-1].cumsum()[::-1]
        table = np.log(
            self.gene_rate
            * np.array(
                [
                    [cut_twice, cut_once / self.stop_rate],
                    [cut_once / self.start_rate, whole / self.start_rate / self.stop_rate],
                ]
            )
        )
        lengths = candidates.lengths
        ends = candidates.has_start.view(np.uint8), candidates.has_stop.view(np.uint8)
        scores: Floats = table[*ends, np.minimum(lengths, _LONGEST_TABULATED) - 1]
        # With no gene, each codon must by chance be no stop, and start no gene on either strand.
        by_chance = log1p(-self.stop_rate) - 6 * self.gene_rate
        return scores - (lengths - 2) * by_chance


def estimate_lengths(genes: CandidateGenes) -> tuple[float, float]:
    """The mean and the shape, from genes that had room to be long: a short contig has few such."""
    genome = genes.genome
    records = genome.find_records(genes.lefts)
    firsts = genome.origins[records]
    room = np.where(
        genes.is_reverse, genes.rights - firsts, firsts + genome.lengths[records] - genes.lefts
    )
    lengths = np.append(genes.lengths[genes.has_start & (room >= _AMPLE_ROOM)], _USUAL_LENGTHS)
    return float(lengths.mean()), min(float(lengths.mean() ** 2 / lengths.var()), _LARGEST_SHAPE)


def _measure_gaps(genes: CandidateGenes) -> tuple[Ints, Ints]:
    """The orientation of each pair of neighbours, and the bases between them."""
    order = np.argsort(genes.lefts)
    strands = genes.is_reverse[order].astype(np.int64)
    lefts, rights = genes.lefts[order[1:]], genes.rights[order[:-1]]
    # A gap that holds the end of a contig has no known length.
    breaks = np.flatnonzero(genes.genome.codons[: genes.genome.span] == OUTSIDE)
    is_known = breaks.searchsorted(lefts) == breaks.searchsorted(rights)
    return ORIENTATION_OF_STRANDS[strands[:-1], strands[1:]][is_known], (lefts - rights)[is_known]


def guess_spacing() -> Floats:
    """Before any gene is known: each base of an overlap costs a little."""
    return np.tile(np.minimum(GAP_EDGES[:-1], 0) / 10, (len(ORIENTATIONS), 1))


def estimate_spacing(genes: CandidateGenes, start_rate: float) -> tuple[Floats, float]:
    """The log odds of each gap, in each orientation, against a far one; and a far gene's rate."""
    orientations, gaps = _measure_gaps(genes)
    far = gaps[gaps >= FAR] - FAR
    # The median is deaf to the few long gaps, which hold genes for RNA.
    mean_far = float(np.median(np.append(far, _USUAL_GAPS))) / np.log(2) + 1
    rate = (len(far) + 1) / (len(gaps) + 2) / mean_far / 2
    chances = np.outer([1, 0.5, 0.5], np.diff(GAP_EDGES)) * rate * (len(gaps) + 2)
    # A start that shares bases with a stop is likelier by chance alone.
    stops = genes.ends[genes.has_stop]
    for gap in (-4, -1):
        shared = mark_starts()[genes.genome.codons[stops + gap]].sum() + start_rate
        chances[0, GAP_EDGES.searchsorted(gap)] *= shared / (len(stops) + 1) / start_rate
    seen = np.array([np.histogram(gaps[orientations == k], GAP_EDGES - 0.5)[0] for k in range(3)])
    prior = np.exp(guess_spacing())
    return np.log((seen + 1) / (chances + 1 / prior)), float(rate)


def tabulate_spacing(spacing: Floats) -> Floats:
    """By the left gene's strand, the right one's, and the gap plus LONGEST_OVERLAP."""
    return np.ascontiguousarray(
        np.repeat(spacing, np.diff(GAP_EDGES), axis=1)[ORIENTATION_OF_STRANDS]
    )
