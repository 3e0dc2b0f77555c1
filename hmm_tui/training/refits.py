"""Other recipes, for when the likeliest Gaussians are not the states that anyone looks for."""

from dataclasses import replace

import numpy as np

from hmm_tui.hmm.chain import Chain
from hmm_tui.hmm.emissions.base import Emission
from hmm_tui.hmm.emissions.numeric import NumericEmission
from hmm_tui.hmm.model import HMM
from hmm_tui.hmm.sequences import Sequences
from hmm_tui.training import scoring
from hmm_tui.training.family import is_smooth_movement
from hmm_tui.training.model_selection import described
from hmm_tui.training.recipe import Recipe
from hmm_tui.training.subsets import thinned

# Unpooled, the state at rest is so narrow that a slightly different rest falls outside it.
_MOVEMENT_POOLING = 0.25
_GLITCH, _BRIEF_VISIT = 1.5, 5  # frames, on average
_FEW_STATES = 8  # Among more, the loss of one isn't worth a second training.
_FRAMES_A_PARAMETER = 5  # of the Gaussians; with fewer, components collapse onto single frames
_JUDGED_FRAMES = 5_000


def remedy_for(hmm: HMM, recipe: Recipe, batch: Sequences) -> tuple[Recipe, str] | None:
    """`hmm` was trained by `recipe`, with no labels. Gives a better one, and a sentence on why."""
    visit, channels = hmm.chain.dwell_times().min(), hmm.emission.channels
    if visit > _GLITCH and _has_two_levels(hmm.emission) and is_smooth_movement(batch.frames):
        pooled = replace(recipe, pooling=_MOVEMENT_POOLING)
        return pooled, described(pooled, channels, "the readings move smoothly between two levels")
    if visit > _BRIEF_VISIT or hmm.states > _FEW_STATES:
        return None
    sample = thinned(batch, _JUDGED_FRAMES)

    def bic(chain: Chain, emission: Emission) -> float:
        score = float(scoring.log_likelihoods(chain, emission, sample).sum())
        return scoring.bic(chain, emission, score, len(sample.frames))

    mixed = replace(recipe, family="mixture", components=2)
    if len(sample.frames) < _FRAMES_A_PARAMETER * hmm.emission.parameter_count:
        return None
    chain, emission, _ = scoring.quick_fit(sample, hmm.states, mixed)
    if chain.dwell_times().min() < 2 * visit or bic(chain, emission) > bic(hmm.chain, hmm.emission):
        return None
    return mixed, described(mixed, channels, "single Gaussians spend a state on stray readings")


def _has_two_levels(emission: Emission) -> bool:
    """Whether there are two states, which differ in more than their spread."""
    assert isinstance(emission, NumericEmission)
    distances = np.ptp(emission.centres, axis=0) / emission.spreads.max(axis=0)
    return emission.states == 2 and bool(np.median(distances) > 1)
