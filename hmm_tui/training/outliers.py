"""A refit with mixtures, for when the likeliest Gaussians spend a whole state on outliers."""

from dataclasses import replace

from hmm_tui.hmm.chain import Chain
from hmm_tui.hmm.emissions.base import Emission
from hmm_tui.hmm.emissions.families import DEFAULT_FAMILY
from hmm_tui.hmm.model import HMM
from hmm_tui.hmm.sequences import Sequences
from hmm_tui.training import scoring
from hmm_tui.training.recipe import Recipe
from hmm_tui.training.subsets import subsample

_BRIEF_VISIT = 5  # frames, on average
_FEW_STATES = 8  # Among more, the loss of one isn't worth a second training.
_FRAMES_PER_PARAMETER = 5  # of the Gaussians; with fewer, components collapse onto single frames
_SCORED_FRAMES = 5_000


def recipe_for_outliers(hmm: HMM, recipe: Recipe, data: Sequences) -> Recipe | None:
    """`hmm` was trained by `recipe`, with no labels.

    A state that is only ever visited briefly may hold nothing but outliers. Two components take
    its place if they at least double the shortest visit, and have the lower BIC.
    """
    visit = hmm.chain.dwell_times().min()
    if recipe.family != DEFAULT_FAMILY or visit > _BRIEF_VISIT or hmm.states > _FEW_STATES:
        return None
    sample = subsample(data, _SCORED_FRAMES)
    if len(sample.frames) < _FRAMES_PER_PARAMETER * hmm.emission.parameter_count:
        return None

    def bic(chain: Chain, emission: Emission) -> float:
        score = float(scoring.log_likelihoods(chain, emission, sample).sum())
        return scoring.bic(chain, emission, score, len(sample.frames))

    mixtures = replace(recipe, family="mixture", components=2)
    chain, emission, _ = scoring.quick_fit(sample, hmm.states, mixtures)
    if chain.dwell_times().min() < 2 * visit or bic(chain, emission) > bic(hmm.chain, hmm.emission):
        return None
    return mixtures
