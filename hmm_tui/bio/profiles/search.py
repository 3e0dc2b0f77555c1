"""Finds a family's members: a fast filter, then the forward algorithm, then domains and bias.

Only the sequences that may be reported are kept, so memory doesn't grow with the file.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from hmm_tui.bio.profiles.alphabets import DNA, Residues, reverse_complement
from hmm_tui.bio.profiles.domains import find_envelopes, measure_bias
from hmm_tui.bio.profiles.model import Profile
from hmm_tui.bio.profiles.scoring import ProfileScorer
from hmm_tui.bio.profiles.targets import Target, TargetBatch
from hmm_tui.support.errors import InputError

# The shares of unrelated sequences that pass each filter.
UNGAPPED_P_VALUE, FORWARD_P_VALUE = 0.02, 1e-4
DOMAIN_P_VALUE = 0.01  # for a domain to be listed, unless it is its hit's best


class Domain(NamedTuple):
    """The residues `start:stop` of the sequence as it was given, on either strand."""

    start: int
    stop: int
    bits: float
    e_value: float  # of the sequence, if this were its only domain
    strand: str = "+"


@dataclass(frozen=True)
class Hit:
    name: str
    description: str
    length: int
    bits: float
    e_value: float  # how many unrelated sequences would score as well, in a file of this size
    bias: float  # the bits that were taken off for its composition
    domains: tuple[Domain, ...]
    residues: Residues = field(repr=False, compare=False)


class SearchOutcome(NamedTuple):
    hits: list[Hit]
    sequences: int
    residues: int


class _Candidate(NamedTuple):
    number: int
    target: Target
    strand: str
    bits: float


def search_targets(
    profile: Profile, batches: Iterable[TargetBatch], *, evalue: float, filters: bool, bias: bool
) -> SearchOutcome:
    if not evalue > 0:
        raise InputError(f"The largest E-value must be above 0, not {evalue:g}.")
    scorer, strands = ProfileScorer(profile), "+-" if profile.alphabet is DNA else "+"
    candidates: list[_Candidate] = []
    sequences = residues = 0
    for batch in batches:
        # An E-value only grows as more is read, and the correction for bias only raises it.
        p_value = evalue / ((sequences + len(batch)) * len(strands))
        least = profile.calibration.forward_threshold(
            min(p_value, FORWARD_P_VALUE) if filters else p_value
        )
        candidates = [each for each in candidates if each.bits >= least]
        for strand in strands:
            for index, bits in _score_batch(scorer, batch, strand, least, filters=filters):
                candidates.append(_Candidate(sequences + index, batch.target(index), strand, bits))
        sequences += len(batch)
        residues += len(batch.residues)
    candidates.sort(key=lambda each: each.number)
    hits = []
    for _, same in groupby(candidates, lambda each: each.number):
        found = [_examine(scorer, each, sequences * len(strands), bias=bias) for each in same]
        if found := [hit for hit in found if hit.e_value <= evalue]:
            hits.append(_join_strands(found))
    hits.sort(key=lambda hit: -hit.bits)
    return SearchOutcome(hits, sequences, residues)


def _score_batch(
    scorer: ProfileScorer, batch: TargetBatch, strand: str, least: float, *, filters: bool
) -> Iterator[tuple[int, float]]:
    """The sequences whose forward score reaches `least` bits."""
    residues, offsets = batch.residues, batch.offsets
    if strand == "-":
        residues, offsets = reverse_complement(residues), len(residues) - offsets[::-1]
    is_wanted = offsets[1:] > offsets[:-1]
    if filters:
        threshold = scorer.profile.calibration.ungapped_threshold(UNGAPPED_P_VALUE)
        is_wanted &= scorer.score_ungapped(residues, offsets) >= threshold
    wanted = np.flatnonzero(is_wanted)
    bits = scorer.score_forward(residues, offsets[wanted], offsets[wanted + 1])
    indices = wanted if strand == "+" else len(batch) - 1 - wanted
    return zip(indices[bits >= least].tolist(), bits[bits >= least].tolist(), strict=True)


def _examine(scorer: ProfileScorer, candidate: _Candidate, trials: int, *, bias: bool) -> Hit:
    (name, description, residues), strand = candidate.target, candidate.strand
    p_value, length = scorer.profile.calibration.p_value, len(residues)
    envelopes = find_envelopes(scorer, residues if strand == "+" else reverse_complement(residues))
    domains = []
    for start, stop, bits, composition, _ in envelopes:
        bits -= measure_bias(composition) if bias else 0.0
        place = (start, stop) if strand == "+" else (length - stop, length - start)
        domains.append(Domain(*place, bits, trials * p_value(bits), strand))
    least = scorer.profile.calibration.forward_threshold(DOMAIN_P_VALUE)
    least = min(least, max((domain.bits for domain in domains), default=least))
    kept = tuple(sorted(domain for domain in domains if domain.bits >= least))
    correction = measure_bias(math.fsum(each.composition for each in envelopes)) if bias else 0.0
    bits = candidate.bits - correction
    return Hit(name, description, length, bits, trials * p_value(bits), correction, kept, residues)


def _join_strands(hits: list[Hit]) -> Hit:
    """The better strand's score, with the domains of both. Of two that overlap, the better."""
    if len(hits) == 1:
        return hits[0]
    kept: list[Domain] = []
    is_taken = np.zeros(hits[0].length, np.bool_)
    for domain in sorted(hits[0].domains + hits[1].domains, key=lambda each: -each.bits):
        if is_taken[domain.start : domain.stop].mean() < 0.5:
            is_taken[domain.start : domain.stop] = True
            kept.append(domain)
    return replace(max(hits, key=lambda hit: hit.bits), domains=tuple(sorted(kept)))
