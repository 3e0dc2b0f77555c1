"""The preset for counting repetitions of a movement: one state for rest, and one for effort.

It departs from the maximum of the likelihood in three ways, each found on recordings of squats.
"""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from hmm_tui.hmm.baum_welch import reproducibly
from hmm_tui.hmm.chain import Chain
from hmm_tui.hmm.emissions.options import Options
from hmm_tui.hmm.model import HMM
from hmm_tui.hmm.parameters import reestimated
from hmm_tui.hmm.sequences import ManySequences, Sequences
from hmm_tui.support.progress import Progress, silently
from hmm_tui.training import scoring
from hmm_tui.training.recipe import DEFAULT_RECIPE, Recipe, check_training_data
from hmm_tui.training.train import (
    TRACE,
    Trained,
    choose_recipe,
    fit_recipe,
    interpreting_if_tiny,
    smooth_start,
)
from hmm_tui.wording.training import Reason

STATES = 2
_SETTINGS: Options = {
    "covariance": "diagonal",  # A full covariance would absorb the movement itself.
    "pooling": 0.25,  # Unpooled, the state of rest is too narrow for another person's rest.
}
_USUAL_START = 0.8  # of the sequences


@reproducibly
def train_repetitions(
    sequences: ManySequences,
    lengths: ArrayLike | None = None,
    *,
    recipe: Recipe = DEFAULT_RECIPE,
    progress: Progress = silently,
) -> Trained:
    """What the recipe gives is kept, and the preset fills in the rest."""
    unset = {name: value for name, value in _SETTINGS.items() if getattr(recipe, name) is None}
    recipe = replace(recipe, **unset)
    data = check_training_data(sequences, lengths, recipe, STATES)._replace(labels=None)
    with interpreting_if_tiny(data, STATES, recipe):
        recipe, choice = choose_recipe(data, STATES, recipe, progress)
        choice = choice._replace(reason=Reason.REPETITIONS)
        trained = fit_recipe(data, STATES, recipe, choice, progress)
        return _with_common_start(trained, data) or smooth_start(trained, data)


def _with_common_start(trained: Trained, data: Sequences) -> Trained | None:
    """Where most sequences begin in one state, all do, unless BIC finds the exceptions real.

    Recordings of a movement begin alike, and a doubtful first frame shouldn't cost a repetition.
    """
    hmm = trained.hmm
    if data.sequences < 2 or hmm.start.max() < _USUAL_START:
        return None
    counts = np.eye(STATES)[hmm.start.argmax()] * data.sequences
    chain = Chain(reestimated(hmm.start, counts, TRACE), hmm.transitions)
    cost = trained.log_likelihood - float(scoring.log_likelihoods(chain, hmm.emission, data).sum())
    # The channels of a movement go together, so each of them gives the same evidence again.
    if cost / data.channels >= math.log(len(data.frames)) / 2:
        return None
    return trained._replace(
        hmm=HMM.from_chain(chain, hmm.emission, hmm.report),
        selection=trained.selection._replace(common_start_cost=cost),
    )
