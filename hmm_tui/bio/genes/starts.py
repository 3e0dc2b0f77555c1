"""What the bases around a start say: its codon, its ribosome site, and its other neighbours."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from hmm_tui.bio.genes.candidates import CandidateGenes
from hmm_tui.bio.genes.coding import COMPOSITION_WEIGHT
from hmm_tui.bio.genes.genetic_code import STARTS
from hmm_tui.bio.genes.genome import BASES, N_CODES, UNKNOWN, Codons
from hmm_tui.compute.jit import Kernel, natural
from hmm_tui.support.arrays import Floats, Ints

SITE_WIDTH = 6
SPACERS = np.arange(3, 16)  # bases between the site and the start codon
# The triplets that are read beside the site, by their distance from the start codon.
NEIGHBOURS = np.array([*range(-36, -15, 3), -3, *range(3, 21, 3)])
_SITE_ITERATIONS = 3  # in each round of training
_PRIOR_GENES = 100  # the weight of the usual bases, beside a start
_BASES_OF_WORD = np.indices((4,) * SITE_WIDTH).reshape(SITE_WIDTH, -1)
_BASES_OF_CODON = np.indices((4,) * 3).reshape(3, -1)


@dataclass(frozen=True, eq=False)
class RibosomeSite:
    """A motif of six bases, each of which depends on the one before, at a varying distance."""

    pairs: Floats  # P(base, next base), for each of the five steps
    spacers: Floats  # P(site, at this spacer). What they leave of 1 is the share with no site.
    background: Floats  # P(word) anywhere in the genome

    @property
    def profile(self) -> Floats:
        """P(base) at each position."""
        return np.vstack([self.pairs.sum(2), self.pairs[-1].sum(0)])

    @property
    def consensus(self) -> str:
        return "".join(BASES[base] for base in self.profile.argmax(1))

    @cached_property
    def odds(self) -> Floats:
        """For each word, and last for one with an unknown base."""
        steps = self.pairs / self.pairs.sum(2, keepdims=True)
        words = self.profile[0][_BASES_OF_WORD[0]]
        for position, step in enumerate(steps):
            words = words * step[_BASES_OF_WORD[position], _BASES_OF_WORD[position + 1]]
        return np.append(words / self.background, 1)

    @classmethod
    def seed(cls, words: Ints, background: Floats) -> Self:
        """From the word that is most in excess before the starts."""
        seen = np.bincount(words.ravel(), minlength=4097)[:4096] + 1
        best = np.argmax(seen * np.log(seen / (seen.sum() * background)))
        profile = 0.1 + 0.6 * np.eye(4)[_BASES_OF_WORD[:, best]]
        pairs = profile[:-1, :, None] * profile[1:, None, :]
        return cls(pairs, np.full(len(SPACERS), 0.5 / len(SPACERS)), background)

    def reestimate(self, words: Ints, posteriors: Floats) -> Self:
        """A step of expectation-maximisation."""
        weights = self.odds[words] * self.spacers
        weights /= weights.sum(1, keepdims=True) + 1 - self.spacers.sum()
        weights *= posteriors[:, None]
        seen = np.bincount(words.ravel(), weights.ravel(), 4097)[:4096]
        steps = 4 * _BASES_OF_WORD[:-1] + _BASES_OF_WORD[1:]
        pairs = np.array([np.bincount(step, seen, 16) + 1 for step in steps], dtype=np.float64)
        pairs /= pairs.sum(1, keepdims=True)
        spacers = (weights.sum(0) + 1) / (posteriors.sum() + 2 * len(SPACERS))
        return type(self)(pairs.reshape(-1, 4, 4), spacers, self.background)


@dataclass(frozen=True, eq=False)
class StartModel:
    codon_shares: Floats  # of ATG, GTG and TTG among genes
    codon_background: Floats  # and among all such triplets
    site: RibosomeSite
    neighbours: Floats  # log odds of each triplet, at each of NEIGHBOURS

    def score(self, candidates: CandidateGenes) -> Floats:
        """Rows of log odds: for the codon, the site and the neighbours."""
        codons, starts = candidates.genome.codons, candidates.starts
        site_odds = np.ones((N_CODES, N_CODES))
        site_odds[:64, :64] = self.site.odds[:-1].reshape(64, 64)
        neighbours = np.pad(self.neighbours, ((0, 0), (0, N_CODES - 64)))
        scores = np.empty((3, len(starts)))
        scores[0] = score_start_codons(candidates, self.codon_shares / self.codon_background)
        _read_surroundings.sized(len(starts) * (len(SPACERS) + len(NEIGHBOURS)))(
            codons, starts, site_odds, SPACERS, self.site.spacers, NEIGHBOURS, neighbours, scores
        )
        scores[1] = np.log(scores[1] + 1 - self.site.spacers.sum())
        scores[:, ~candidates.has_start] = 0
        return scores

    @classmethod
    def estimate(
        cls, genes: CandidateGenes, weights: Floats, anywhere: Floats, before: Self | None
    ) -> Self:
        """`weights` are the genes' posteriors. `anywhere` counts the genome's pairs of codons."""
        weights, genes = weights[genes.has_start], genes.select(genes.has_start)
        codons, starts = genes.genome.codons, genes.starts
        triplets = anywhere.sum(0) + 1
        background = anywhere + 64 * triplets / triplets.sum()
        words = read_words(codons, starts)
        site = (
            before.site
            if before
            else RibosomeSite.seed(words, background.ravel() / background.sum())
        )
        for _ in range(_SITE_ITERATIONS):
            site = site.reestimate(words, weights)

        def count_triplets(places: Ints) -> Floats:
            return np.bincount(codons[places], weights, N_CODES)[:64].astype(np.float64)

        middles = starts + 3 * (genes.lengths // 2)
        inside = np.sum([count_triplets(middles + step) for step in range(-30, 30, 3)], axis=0) + 1
        neighbours = [
            _compare_bases(count_triplets(starts + distance), inside if distance > 0 else triplets)
            for distance in NEIGHBOURS
        ]
        used = count_triplets(starts)[STARTS] + 1
        return cls(
            used / used.sum(),
            triplets[STARTS] / triplets[STARTS].sum(),
            site,
            COMPOSITION_WEIGHT * np.array(neighbours),
        )


def score_start_codons(candidates: CandidateGenes, odds: Floats) -> Floats:
    """From the odds of ATG, GTG and TTG."""
    scores = np.zeros(N_CODES)
    scores[STARTS] = np.log(odds)
    return scores[candidates.genome.codons[candidates.starts]]


def read_words(codons: Codons, starts: Ints) -> Ints:
    """The word of six bases at each spacer before each start; 4096 if a base is unknown."""
    places = starts[:, None] - SPACERS - SITE_WIDTH
    first, second = codons[places].astype(np.int64), codons[places + 3]
    return np.where(np.maximum(first, second) < UNKNOWN, 64 * first + second, 4096)


def _compare_bases(seen: Floats, usual: Floats) -> Floats:
    """Each triplet's log odds, as the sum of its three bases'."""
    usual = usual / usual.sum()
    seen = seen + _PRIOR_GENES * usual
    seen /= seen.sum()
    scores = np.zeros(64)
    for bases in _BASES_OF_CODON:
        scores += np.log(np.bincount(bases, seen) / np.bincount(bases, usual))[bases]
    return scores


@Kernel
def _read_surroundings(
    codons: Codons,
    starts: Ints,
    site_odds: Floats,
    spacers: Ints,
    spacer_shares: Floats,
    distances: Ints,
    neighbours: Floats,
    scores: Floats,
) -> None:
    for row in range(starts.shape[0]):
        start, odds, score = starts[row], 0.0, 0.0
        for index in range(spacers.shape[0]):
            place = natural(start - spacers[index] - SITE_WIDTH)
            odds += spacer_shares[index] * site_odds[codons[place], codons[natural(place + 3)]]
        for index in range(distances.shape[0]):
            score += neighbours[index, codons[natural(start + distances[index])]]
        scores[1, row], scores[2, row] = odds, score
