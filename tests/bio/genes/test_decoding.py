"""Candidates, scores and parses, against plain loops and brute force."""

import math
import random
from itertools import combinations, pairwise

import numpy as np
import pytest

from hmm_tui.bio.genes.candidates import find_candidates
from hmm_tui.bio.genes.explanation import explain_candidate
from hmm_tui.bio.genes.genome import as_genome
from hmm_tui.bio.genes.layout import GAP_EDGES
from hmm_tui.bio.genes.parses import Parses
from hmm_tui.compute.jit import interpreting
from tests.bio.genes.synthetic import CODONS, STOPS, reverse_complement


def random_bases(seed, size):
    return "".join(random.Random(seed).choices("ACGT", [2, 3, 3, 2], k=size))


def list_by_hand(bases, code):
    for strand, text in (("+", bases), ("-", reverse_complement(bases))):
        for first in range(len(text) - 2):
            if first < 3 or text[first : first + 3] in ("ATG", "GTG", "TTG"):
                ends = range(first + 3, len(text) + 1, 3)
                end = next((at for at in ends if text[at - 3 : at] in STOPS[code]), ends[-1])
                if end - first >= 90:
                    yield (
                        (first, end, strand)
                        if strand == "+"
                        else (len(text) - end, len(text) - first, strand)
                    )


def list_found(found):
    origin = found.genome.origins[0]
    strands = np.where(found.is_reverse, "-", "+").tolist()
    return list(
        zip((found.lefts - origin).tolist(), (found.rights - origin).tolist(), strands, strict=True)
    )


@pytest.mark.parametrize("code", [11, 4])
@pytest.mark.parametrize("seed", range(6))
def test_every_start_with_its_stop_is_a_candidate(seed, code):
    bases = random_bases(seed, 1500 + seed)
    found = find_candidates(as_genome({"a": bases}), code)
    assert sorted(list_found(found)) == sorted(list_by_hand(bases, code))


def score_by_hand(genes, spacing):
    """The gaps' scores, or None if two genes overlap too far."""
    total = 0
    for (_, right, first), (left, _, second) in pairwise(genes):
        if left - right <= -90:
            return None
        if left - right < 60:
            orientation = 0 if first == second else 1 if first == "+" else 2
            total += spacing[orientation, sum(edge <= left - right for edge in GAP_EDGES) - 1]
    return total


@pytest.mark.parametrize("seed", range(8))
def test_the_best_parse_and_the_posteriors_agree_with_brute_force(seed):
    rng = np.random.default_rng(seed)
    found = find_candidates(as_genome({"a": random_bases(seed, 900)}), 11)
    found = found.select(np.sort(rng.permutation(len(found))[:11]))
    genes, scores = list_found(found), rng.normal(1, 2, len(found))
    spacing = rng.normal(0, 2, (3, len(GAP_EDGES) - 1))
    in_order = sorted(range(len(genes)), key=genes.__getitem__)
    totals = {}
    for size in range(len(genes) + 1):
        for rows in combinations(in_order, size):
            if (gaps := score_by_hand([genes[row] for row in rows], spacing)) is not None:
                totals[rows] = gaps + scores[list(rows)].sum()
    everything = sum(map(math.exp, totals.values()))
    expected = [
        sum(math.exp(total) for rows, total in totals.items() if row in rows) / everything
        for row in range(len(genes))
    ]
    parses = Parses(found, spacing)
    best = parses.find_best(scores)
    assert tuple(best.rows) == max(totals, key=totals.get)
    assert best.score == pytest.approx(max(totals.values()))
    assert parses.find_posteriors(scores) == pytest.approx(expected)


def test_the_coding_score_is_half_the_log_odds_of_the_best_class(annotation, made_up):
    coding = annotation.model.coding
    for gene, row in zip(annotation[:8], annotation.rows, strict=False):
        bases = made_up[0][gene.start - 1 : gene.end]
        bases = bases if gene.strand == "+" else reverse_complement(bases)
        codons = [CODONS.index(bases[at : at + 3]) for at in range(0, len(bases), 3)]
        odds = [
            math.log(share)
            + sum(table[pair] - coding.background[pair] for pair in pairwise(codons))
            for table, share in zip(coding.genes, coding.shares, strict=True)
        ]
        assert annotation.terms[0, row] == pytest.approx(max(odds) / 2)


def test_the_other_strand_has_the_same_genes(annotation, made_up):
    size = len(made_up[0])
    mirrored = annotation.model.find_genes({"a": reverse_complement(made_up[0])})[::-1]
    assert [(size + 1 - g.end, size + 1 - g.start) for g in mirrored] == [
        (g.start, g.end) for g in annotation
    ]
    assert [g.start_confidence for g in mirrored] == pytest.approx(
        [g.start_confidence for g in annotation]
    )


def test_interpreted_kernels_agree_with_compiled(annotation, made_up):
    piece = {"a": made_up[0][:4000]}
    compiled = annotation.model.find_genes(piece).genes
    with interpreting():
        interpreted = annotation.model.find_genes(piece).genes
    assert len(compiled) > 2
    for one, other in zip(compiled, interpreted, strict=True):
        assert tuple(one) == pytest.approx(tuple(other))


def test_an_explanations_terms_add_up_to_the_decoders_margin(annotation):
    has_displaced = False
    for row in [*annotation.rows.tolist(), *range(0, len(annotation.candidates), 9)]:
        why = explain_candidate(annotation, row)
        rivals = list(filter(None, (why.no_gene, why.next_start)))
        for rival in rivals:
            assert sum(rival.differences.values()) == pytest.approx(rival.margin, abs=1e-6)
            has_displaced |= bool(rival.gained)
        assert (min(rival.margin for rival in rivals) > 0) == (row in annotation.rows)
    assert has_displaced
