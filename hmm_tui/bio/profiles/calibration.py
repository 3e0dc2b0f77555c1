"""Finds where unrelated sequences score, by scoring random ones (Eddy, 2008)."""

import math

import numpy as np

from hmm_tui.bio.profiles.graph import build_lattice, score_background
from hmm_tui.bio.profiles.model import Profile, ScoreCalibration
from hmm_tui.bio.profiles.scoring import BIT, ProfileScorer, score_null
from hmm_tui.compute.jit import compiling
from hmm_tui.lattice.inference import viterbi
from hmm_tui.support.arrays import Floats

_LENGTH = 200
_SEQUENCES = 5_000
_VITERBI_SEQUENCES = 100  # Only other programs use this score, for a filter.
_TAIL = 0.01  # the share of forward scores that is taken to be exponential


def calibrate(profile: Profile) -> ScoreCalibration:
    alphabet, scorer = profile.alphabet, ProfileScorer(profile)
    # In theory the slope is log 2. Short alignments steepen it, the more so the less they say.
    slope = BIT + 1.44 / max(float(profile.information.sum()), 1.44)
    draws = np.random.default_rng(0).random(_SEQUENCES * _LENGTH)
    residues = alphabet.background.cumsum()[:-1].searchsorted(draws).astype(np.uint8)
    offsets = np.arange(_SEQUENCES + 1) * _LENGTH
    few = residues[: _VITERBI_SEQUENCES * _LENGTH]
    lattice = build_lattice(profile, few, offsets[: _VITERBI_SEQUENCES + 1], _LENGTH)
    null = score_background(profile)[few].reshape(-1, _LENGTH).sum(axis=1) + score_null(_LENGTH)
    with compiling(True):
        ungapped = scorer.score_ungapped(residues, offsets)
        forward = scorer.score_forward(residues, offsets[:-1], offsets[1:])
        gapped = (viterbi(lattice).log_probabilities - null) / BIT
    tail_start = float(np.quantile(forward, 1 - _TAIL)) + math.log(_TAIL) / slope
    numbers = _fit_gumbel_mode(ungapped, slope), _fit_gumbel_mode(gapped, slope), tail_start, slope
    return ScoreCalibration(*(round(number, 4) for number in numbers))


def _fit_gumbel_mode(bits: Floats, slope: float) -> float:
    """By maximum likelihood, with the slope known."""
    return -math.log(np.exp(-slope * bits).mean()) / slope
