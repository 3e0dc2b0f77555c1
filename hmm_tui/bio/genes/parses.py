"""Viterbi and forward-backward for a generalised HMM, whose states emit whole genes.

A parse is a row of candidates, from left to right. Its score is its log odds against a genome
with no gene: the sum of its genes' scores, and of a score for each gap shorter than FAR.
"""

from math import exp, log1p
from typing import NamedTuple

import numpy as np

from hmm_tui.bio.genes.candidates import CandidateGenes
from hmm_tui.bio.genes.layout import FAR, LONGEST_OVERLAP, tabulate_spacing
from hmm_tui.compute.jit import Kernel, helper
from hmm_tui.support.arrays import Bools, Floats, Ints

_NEGLIGIBLE = 30.0  # A term so far below another, in logs, adds under 1e-13 to it.


class Parse(NamedTuple):
    rows: Ints  # from left to right
    score: float


class _Sweep(NamedTuple):
    """Candidates in the order of their right ends."""

    rows: Ints
    lefts: Ints
    rights: Ints
    strands: Ints
    gap_scores: Floats


class Parses:
    """All the parses of some candidates. Each method takes their scores."""

    def __init__(self, candidates: CandidateGenes, spacing: Floats) -> None:
        self._candidates = candidates
        self._gap_scores = tabulate_spacing(spacing)
        self._forward = _order(
            candidates.lefts, candidates.rights, candidates.is_reverse, self._gap_scores
        )

    def find_best(self, scores: Floats) -> Parse:
        _, total, rows = _sweep(self._forward, scores, is_sum=False)
        return Parse(rows, total)

    def score_gaps(self, rows: Ints) -> Floats:
        """Of the gaps between the genes of a parse."""
        found = self._candidates
        strands = found.is_reverse[rows].astype(np.int64)
        gaps = found.lefts[rows[1:]] - found.rights[rows[:-1]]
        near = self._gap_scores[
            strands[:-1], strands[1:], np.minimum(gaps, FAR - 1) + LONGEST_OVERLAP
        ]
        return np.where(gaps < FAR, near, 0)

    def find_posteriors(self, scores: Floats) -> Floats:
        """For each candidate, the share of all parses' probability in those that hold it."""
        candidates = self._candidates
        # Backward is forward on the other strand, where the same gaps have the same scores.
        backward = _order(
            -candidates.rights, -candidates.lefts, ~candidates.is_reverse, self._gap_scores
        )
        alphas, total, _ = _sweep(self._forward, scores, is_sum=True)
        betas, _, _ = _sweep(backward, scores, is_sum=True)
        return np.exp(np.minimum(alphas + betas + scores - total, 0))


def _order(lefts: Ints, rights: Ints, is_reverse: Bools, gap_scores: Floats) -> _Sweep:
    rows = np.argsort(rights, kind="stable")
    return _Sweep(rows, lefts[rows], rights[rows], is_reverse[rows].astype(np.int64), gap_scores)


def _sweep(sweep: _Sweep, scores: Floats, *, is_sum: bool) -> tuple[Floats, float, Ints]:
    """The score of all that leads up to each candidate; the total; and the best parse."""
    count = len(scores)
    before, totals = np.empty(count), np.zeros(count + 1)
    previous, lasts, path = np.full((3, count + 1), -1)
    firsts = np.searchsorted(sweep.rights, sweep.lefts - FAR, side="right")
    length = _run_recursion.sized(20 * count)(
        sweep, scores[sweep.rows], firsts, is_sum, before, totals, previous, lasts, path
    )
    by_row = np.empty(count)
    by_row[sweep.rows] = before
    return by_row, float(totals[-1]), sweep.rows[path[:length][::-1]]


@helper
def _add_logs(first: float, second: float) -> float:
    high, low = max(first, second), min(first, second)
    return high + log1p(exp(low - high)) if low > high - _NEGLIGIBLE else high


@Kernel
def _run_recursion(
    sweep: _Sweep,
    scores: Floats,
    firsts: Ints,
    is_sum: bool,
    before: Floats,
    totals: Floats,
    previous: Ints,
    lasts: Ints,
    path: Ints,
) -> int:
    """`totals[n]` covers all parses of the first n candidates, and `lasts[n]` ends the best."""
    for gene in range(scores.shape[0]):
        left, strand, near = sweep.lefts[gene], sweep.strands[gene], firsts[gene]
        score, best = totals[near], lasts[near]
        # No gene is as short as an overlap, so this stops before it reaches the gene itself.
        while sweep.rights[near] <= left + LONGEST_OVERLAP:
            gap = left - sweep.rights[near] + LONGEST_OVERLAP
            through = (
                before[near] + scores[near] + sweep.gap_scores[sweep.strands[near], strand, gap]
            )
            if is_sum:
                score = _add_logs(score, through)
            elif through > score:
                score, best = through, near
            near += 1
        before[gene], previous[gene] = score, best
        score += scores[gene]
        if is_sum:
            totals[gene + 1] = _add_logs(totals[gene], score)
        else:
            totals[gene + 1] = max(totals[gene], score)
            lasts[gene + 1] = gene if score > totals[gene] else lasts[gene]
    length, last = 0, lasts[scores.shape[0]]
    while last >= 0:
        path[length] = last
        length, last = length + 1, previous[last]
    return length
