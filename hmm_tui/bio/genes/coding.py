"""What a gene's codons say: a Markov chain for each class of genes, against the genome's."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from hmm_tui.bio.genes.candidates import CandidateGenes
from hmm_tui.bio.genes.genetic_code import mark_stops
from hmm_tui.bio.genes.genome import CODONS, N_CODES, Codons, Genome
from hmm_tui.compute.jit import Kernel, helper, natural
from hmm_tui.support.arrays import Bools, Floats, Ints

CLASSES = ("typical", "atypical")
# A chain takes each codon as fresh evidence, but those of one gene share its protein's biases.
# So log odds from the composition of bases count for half.
COMPOSITION_WEIGHT = 0.5
GC_OF_CODON = np.array([sum(base in "GC" for base in codon) / 3 for codon in CODONS])
_COMPLEMENT = 63 - np.arange(64).reshape(4, 4, 4).T.ravel()
_PRIOR_CODONS = 200  # the weight of a shorter context
_CLASS_PRIOR_CODONS = 1_000  # the weight of all genes' chain, in a class's
_ATYPICAL_AT_FIRST = 0.15


@dataclass(frozen=True, eq=False)
class CodingModel:
    """Each table holds log P(codon | the codon before, and whether this one is a stop)."""

    genes: Floats  # for each class
    shares: Floats  # of the classes
    background: Floats  # the whole genome, in every frame

    @cached_property
    def log_odds(self) -> Floats:
        """By the codon before, the codon and the class. Unknown bases say nothing."""
        table = np.zeros((N_CODES, N_CODES, len(CLASSES)))
        table[:64, :64] = np.moveaxis(self.genes - self.background, 0, -1)
        return COMPOSITION_WEIGHT * table

    def score(self, candidates: CandidateGenes) -> tuple[Floats, Ints]:
        """Each one's log odds in its best class, and that class."""
        scores, classes = np.empty(len(candidates)), np.empty(len(candidates), dtype=np.int64)
        codons, table = candidates.genome.codons, self.log_odds.reshape(-1, len(CLASSES))
        priors = COMPOSITION_WEIGHT * np.log(self.shares)
        _sum_codons.sized(min(len(codons), int(candidates.lengths.sum())))(
            codons, candidates.starts, candidates.ends, table, priors, scores, classes
        )
        return scores, classes

    @classmethod
    def estimate(cls, genes: CandidateGenes, classes: Ints, anywhere: Floats) -> Self:
        """`anywhere` counts the genome's pairs of codons."""
        is_stop = mark_stops(genes.code)[:64]
        members = [classes == index for index in range(len(CLASSES))]
        counts = np.array(
            [
                count_pairs(genes.genome, genes.starts[rows] + 3, genes.ends[rows], 3)
                for rows in members
            ]
        )
        pooled, usage = _smooth(counts.sum(0)), counts.sum((0, 1)) + 1
        # A class starts from all genes' chain, tilted to its own use of codons.
        tilts = (counts.sum(1, keepdims=True) + _PRIOR_CODONS * _normalise(usage)) / usage
        tables = counts + _CLASS_PRIOR_CODONS * _normalise(pooled * tilts)
        return cls(
            _condition_on_stops(tables, is_stop),
            _normalise(np.sum(members, axis=1) + 1),
            _condition_on_stops(_smooth(anywhere), is_stop),
        )


def split_by_composition(genes: CandidateGenes) -> Ints:
    """First classes. Genes that came from other species are mostly poorer in G and C."""
    steps = (np.linspace(0, 1, 100) * (genes.lengths[:, None] - 1)).astype(np.int64)
    shares = np.append(GC_OF_CODON, [0.5, 0.5])[
        genes.genome.codons[genes.starts[:, None] + 3 * steps]
    ].mean(1)
    return np.where(shares < np.quantile(shares, _ATYPICAL_AT_FIRST), 1, 0)


def count_pairs(genome: Genome, starts: Ints, ends: Ints, step: int) -> Floats:
    """Of the codon at every `step`th place of each stretch, and the codon before it."""
    counts = np.zeros(N_CODES * N_CODES, dtype=np.int64)
    _count_pairs.sized(int((ends - starts).sum()) // step)(
        genome.codons, starts, ends, step, counts
    )
    return counts.reshape(N_CODES, N_CODES)[:64, :64].astype(np.float64)


def count_all_pairs(genome: Genome) -> Floats:
    """In all six frames."""
    forward = count_pairs(genome, genome.origins, genome.origins + genome.lengths, 1)
    return forward + forward[_COMPLEMENT][:, _COMPLEMENT].T


def _normalise(counts: Floats) -> Floats:
    return np.asarray(counts / counts.sum(-1, keepdims=True))


def _smooth(counts: Floats) -> Floats:
    """Interpolates between contexts of a whole codon, of its last base, and of nothing."""
    usage = _normalise(counts.sum(0) + 1)
    after_base = _normalise(counts.reshape(16, 4, 64).sum(0) + _PRIOR_CODONS * usage)
    return _normalise(counts + _PRIOR_CODONS * np.tile(after_base, (16, 1)))


def _condition_on_stops(counts: Floats, is_stop: Bools) -> Floats:
    """Where the stop comes is for the model of lengths to score."""
    stops, others = (counts[..., kind].sum(-1, keepdims=True) for kind in (is_stop, ~is_stop))
    return np.asarray(np.log(counts / np.where(is_stop, stops, others)))


@Kernel
def _count_pairs(codons: Codons, starts: Ints, ends: Ints, step: int, counts: Ints) -> None:
    for row in range(starts.shape[0]):
        for place in range(starts[row], ends[row], step):
            counts[_read_pair(codons, place)] += 1


@helper
def _read_pair(codons: Codons, place: int) -> int:
    return natural(codons[natural(place - 3)] * N_CODES + codons[natural(place)])


@Kernel
def _sum_codons(
    codons: Codons,
    starts: Ints,
    ends: Ints,
    table: Floats,
    priors: Floats,
    scores: Floats,
    classes: Ints,
) -> None:
    """Walks back from each stop, so that a frame's candidates share their sums."""
    end = reached = -1
    typical = atypical = 0.0
    for row in range(starts.shape[0]):
        if ends[row] != end:
            end = ends[row]
            reached = end - 3
            typical, atypical = priors[0], priors[1]
        while reached > starts[row]:
            pair = _read_pair(codons, reached)
            typical += table[pair, 0]
            atypical += table[pair, 1]
            reached -= 3
        scores[row] = max(typical, atypical)
        classes[row] = 1 if atypical > typical else 0
