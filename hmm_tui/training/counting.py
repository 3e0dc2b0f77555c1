"""Parameters from frames whose states are given, or guessed."""

import numpy as np

from hmm_tui.hmm.chain import Chain
from hmm_tui.hmm.emissions.base import Emission, Estimation, Priors
from hmm_tui.hmm.parameters import reestimate_rows
from hmm_tui.hmm.sequences import UNLABELLED, Sequences
from hmm_tui.support.arrays import Floats
from hmm_tui.training.recipe import Recipe

SMOOTHING = 0.1  # the pseudo-count of a model that is to label new data


def priors_for(
    data: Sequences, states: int, recipe: Recipe, pseudo_count: float = SMOOTHING
) -> Priors:
    priors = Priors(
        pseudo_count=pseudo_count,
        pooling=recipe.pooling or 0.0,
        unlabelled_weight=1.0 if recipe.unlabelled_weight is None else recipe.unlabelled_weight,
        emission_weight=(data.labels is None and recipe.emission_weight) or 1.0,
    )
    return recipe.emission_family.add_training_priors(priors, data, states)


def estimate_from_labels(
    data: Sequences, states: int, recipe: Recipe, priors: Priors, iterations: int = 20
) -> tuple[Chain, Emission]:
    """Unlabelled frames count for nothing. `iterations` are of EM within each state."""
    how = Estimation(recipe.emission_options, priors, recipe.seed, iterations)
    chain = count_chain(data, states, recipe, priors)
    return chain, recipe.emission_family.estimate(data, states, how)


def count_chain(data: Sequences, states: int, recipe: Recipe, priors: Priors) -> Chain:
    start, transitions = allowed_transitions(states, recipe)
    start_counts, transition_counts = count_transitions(data, states)
    return Chain(
        reestimate_rows(start, start_counts, priors.pseudo_count),
        reestimate_rows(transitions, transition_counts, priors.pseudo_count),
    )


def allowed_transitions(states: int, recipe: Recipe) -> tuple[Floats, Floats]:
    """1 for each start and transition that the topology allows, and 0 for the rest."""
    if recipe.is_left_to_right:
        return np.eye(1, states)[0], np.eye(states) + np.eye(states, k=1)
    return np.ones(states), np.ones((states, states))


def count_transitions(data: Sequences, states: int) -> tuple[Floats, Floats]:
    """How often each label starts a sequence, and how often it follows each label."""
    assert data.labels is not None
    previous = np.roll(data.labels, 1)
    previous[data.offsets[:-1][data.lengths > 0]] = states  # an extra row, for the start
    known = (previous != UNLABELLED) & (data.labels != UNLABELLED)
    counts = np.bincount((previous * states + data.labels)[known], minlength=(states + 1) * states)
    table = counts.reshape(-1, states).astype(np.float64)
    return table[-1], table[:-1]
