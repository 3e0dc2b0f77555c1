"""Where a hit's domains lie, by posterior decoding, and how much of its score is composition."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from hmm_tui.bio.profiles.alphabets import Residues
from hmm_tui.bio.profiles.kernels import ANOTHER_DOMAIN, BEGINNING, ENDING, FLANKS, LOG_SCALE
from hmm_tui.bio.profiles.scoring import BIT, ProfileScorer, Sweep, score_null
from hmm_tui.compute.narrow import SINGLES
from hmm_tui.support.arrays import Floats
from hmm_tui.support.limits import require_memory

# Posterior probabilities. An envelope goes on while its domain may well do so; it needs a residue
# that is fairly likely to be in a domain; and it is cut where two domains are likelier than one.
_GOES_ON, _PEAK, _TWO_DOMAINS = 0.1, 0.25, 0.5
_OUT_OF_ORDER = 0.02  # It is a half for two whole domains.
_BYTES_A_RESIDUE = 120
_BIAS_PRIOR = 1 / 256  # the odds of a stretch being no relative, but of the profile's composition


class Envelope(NamedTuple):
    start: int
    stop: int
    bits: float  # of the whole sequence, if this were its only domain
    composition: float  # the log odds of its residues, at the aligned states' mean frequencies
    coverage: Floats  # (positions,): how many times each match state is used


def find_envelopes(scorer: ProfileScorer, residues: Residues) -> list[Envelope]:
    require_memory(_BYTES_A_RESIDUE * len(residues), "a hit of {:,} residues", len(residues))
    forward, backward, scales = _sweep_both_ways(scorer, residues, len(residues), cells=False)
    begins = forward.trace[:, BEGINNING] * backward.trace[:, ENDING] * scales
    ends = forward.trace[:, ENDING] * backward.trace[:, BEGINNING] * scales
    envelopes: list[Envelope] = []
    for start, stop in _find_spans(begins, ends):
        envelope = _score_envelope(scorer, residues, start, stop)
        if envelopes and _are_one_domain(envelopes[-1], envelope):
            envelope = _score_envelope(scorer, residues, envelopes.pop().start, stop)
        envelopes.append(envelope)
    return envelopes


def _are_one_domain(first: Envelope, second: Envelope) -> bool:
    """Whether the second goes on where the first left off, in the sequence and in the profile.

    A long insert can cost more than leaving the profile and entering it again.
    """
    if second.start - first.stop > len(first.coverage) // 2:
        return False
    # The chance that a match state of the second comes no later than one of the first.
    out_of_order = first.coverage @ second.coverage.cumsum()
    return bool(out_of_order < _OUT_OF_ORDER * first.coverage.sum() * second.coverage.sum())


def measure_bias(composition: float) -> float:
    """The bits to take off a score, when a second null model has these log odds."""
    return float(np.logaddexp(0.0, math.log(_BIAS_PRIOR) + composition)) / BIT


def _sweep_both_ways(
    scorer: ProfileScorer, residues: Residues, length: int, *, cells: bool
) -> tuple[Sweep, Sweep, Floats]:
    """With the factor at each residue that turns a product of the two into a posterior."""
    forward = scorer.sweep(residues, length, backward=False, cells=cells)
    backward = scorer.sweep(residues, length, backward=True, cells=cells)
    log_scales = forward.trace[:, LOG_SCALE] + backward.trace[:, LOG_SCALE]
    return forward, backward, np.exp(log_scales + (math.log(ANOTHER_DOMAIN) - forward.log_odds))


def _find_spans(begins: Floats, ends: Floats) -> Iterator[tuple[int, int]]:
    """From the probabilities that a domain begins, and that one ends, at each residue."""
    begun, ended = begins.cumsum(), ends.cumsum()
    goes_on = begun - ended
    inside = goes_on + ends
    is_joined = np.zeros(len(begins) + 1, np.bool_)
    np.greater_equal(goes_on[:-1], _GOES_ON, out=is_joined[1:-1])
    edges = np.flatnonzero(is_joined[1:] != is_joined[:-1]).tolist()
    pending = [(first, last + 1) for first, last in zip(edges[::2], edges[1::2], strict=True)][::-1]
    while pending:
        start, stop = pending.pop()
        ended_before = ended[start : stop - 1] - (ended[start] - ends[start])
        begun_after = begun[stop - 1] - begun[start : stop - 1]
        cuts = np.flatnonzero(np.minimum(ended_before, begun_after) >= _TWO_DOMAINS) + start
        if len(cuts):
            cut = int(cuts[goes_on[cuts].argmin()]) + 1
            pending += [(cut, stop), (start, cut)]
        elif inside[start:stop].max() >= _PEAK:
            yield start, stop


def _score_envelope(scorer: ProfileScorer, residues: Residues, start: int, stop: int) -> Envelope:
    length, inside, odds = len(residues), residues[start:stop], scorer.striped_odds
    require_memory(16 * len(inside) * odds.shape[1], "a domain of {:,} residues", len(inside))
    forward, backward, scales = _sweep_both_ways(scorer, inside, length, cells=True)
    products = forward.cells * backward.cells
    products /= odds[inside]
    usage = scales.astype(np.float32) @ products / len(inside)
    # The other states emit at the background's frequencies, which is at odds of 1.
    mean_odds = odds @ usage + max(1 - float(usage.sum()), 1e-6)
    flanks = -(length - len(inside)) * math.log1p(FLANKS / length)
    bits = (forward.log_odds + flanks - float(score_null(length))) / BIT
    coverage = usage.reshape(-1, SINGLES).T.ravel()[: len(scorer.profile)] * float(len(inside))
    return Envelope(start, stop, bits, float(np.log(mean_odds)[inside].sum()), coverage)
