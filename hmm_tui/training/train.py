"""A model from nothing but data: with every frame labelled, with some, or with none."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from hmm_tui.compute.jit import interpreting
from hmm_tui.hmm.baum_welch import reproducibly
from hmm_tui.hmm.chain import Chain
from hmm_tui.hmm.model import HMM
from hmm_tui.hmm.sequences import UNLABELLED, ManySequences, Sequences
from hmm_tui.support.errors import InputError
from hmm_tui.support.progress import Progress, Step, silently
from hmm_tui.support.record import Record
from hmm_tui.training import scoring
from hmm_tui.training.count_data import choose_family
from hmm_tui.training.counting import (
    SMOOTHING,
    allowed_transitions,
    count_transitions,
    estimate_from_labels,
    priors_for,
)
from hmm_tui.training.features import apply_recipe, compute_features
from hmm_tui.training.model_selection import Scorer, select_model
from hmm_tui.training.outliers import recipe_for_outliers
from hmm_tui.training.recipe import DEFAULT_RECIPE, Recipe, check_training_data
from hmm_tui.training.restarts import best_fit, work_per_iteration
from hmm_tui.training.subsets import subsample
from hmm_tui.training.supervised import has_enough_labels, tune_on_labels
from hmm_tui.training.unsupervised import fit_what_changes, weigh_repeated_evidence
from hmm_tui.wording.training import Choice, Reason, describe_choice

# A pseudo-count that rules nothing out, yet leaves the maximum where it is, to four decimals.
TRACE = 1e-5
_START_PRIOR = 0.2  # sequences, shared among the states
_MANY_STATES = 50  # Past it, a model with a state for every few frames takes minutes.
_TINY = 6_000  # the work of an iteration, times the restarts


class Trained(NamedTuple):
    hmm: HMM  # its `report` is None if it was counted
    log_likelihood: float  # the maximum reached, of the frames together with their labels
    recipe: Recipe  # with nothing left open
    selection: Choice

    @property
    def choice(self) -> str:
        """What kind of model it is, and why, in sentences."""
        return describe_choice(self.selection)


@reproducibly
def train(
    sequences: ManySequences,
    lengths: ArrayLike | None = None,
    *,
    states: int,
    labels: ManySequences | None = None,
    recipe: Recipe = DEFAULT_RECIPE,
    progress: Progress = silently,
) -> Trained:
    """`labels` gives each frame's state, or -1. The same arguments give the same model."""
    data = check_training_data(sequences, lengths, recipe, states).with_labels(labels, states)
    if data.labels is not None and (data.labels == UNLABELLED).all():
        data = data._replace(labels=None)
    _check_labels(data, states, recipe)
    with interpreting_if_tiny(data, states, recipe):
        if has_enough_labels(data, states):
            return _train_on_labels(data, states, recipe, progress)
        return _find_states(data, states, recipe, progress)


def _train_on_labels(data: Sequences, states: int, recipe: Recipe, progress: Progress) -> Trained:
    emitted, recipe = compute_features(data, recipe)
    recipe, reason = choose_family(emitted, states, recipe)
    tuned = tune_on_labels(emitted, states, recipe, progress)
    if not recipe.features:
        emitted = compute_features(data, tuned.recipe)[0]
    choice = tuned.choice._replace(reason=reason)
    trained = finish(fit_recipe(emitted, states, tuned.recipe, choice, progress), data.channels)
    hmm = trained.hmm
    return trained._replace(hmm=hmm.with_tuning(hmm.emission_weight, tuned.calibration))


def _find_states(data: Sequences, states: int, recipe: Recipe, progress: Progress) -> Trained:
    def fit(recipe: Recipe) -> Trained:
        emitted, recipe = compute_features(data, recipe)
        selected, choice = choose_recipe(emitted, states, recipe, progress)
        trained = fit_recipe(emitted, states, selected, choice, progress)
        is_open = recipe.family is None and recipe.pooling is None and not recipe.is_left_to_right
        if is_open and data.labels is None:
            progress(Step("Checking the states", 0, 1))
            may_weigh = recipe.emission_weight is None and recipe.covariance is None
            if may_weigh and (weight := weigh_repeated_evidence(trained, emitted)) < 1:
                weighted = replace(selected, emission_weight=weight)
                choice = choice._replace(emission_weight=weight)
                trained = fit_recipe(emitted, states, weighted, choice, progress)
            elif robust := recipe_for_outliers(trained.hmm, selected, emitted):
                choice = Choice(robust.model_name(emitted.channels), Reason.OUTLIERS)
                trained = fit_recipe(emitted, states, robust, choice, progress)
        return finish(smooth_start(trained, emitted), data.channels)

    return fit_what_changes(data, recipe, fit)


def finish(trained: Trained, channels: int) -> Trained:
    """Gives the model the recipe's features, of an input with these channels, and its stays."""
    return trained._replace(hmm=apply_recipe(trained.hmm, trained.recipe, channels))


def choose_recipe(
    data: Sequences, states: int, recipe: Recipe, progress: Progress
) -> tuple[Recipe, Choice]:
    """Fills in what is open, by BIC."""
    if data.labels is None and states > _MANY_STATES and len(data.frames) < 5 * states:
        raise InputError(
            f"{states:,} states are too many to find in {len(data.frames):,} frames. Try fewer."
        )
    recipe, reason = choose_family(data, states, recipe)
    sample = subsample(data, scoring.SCORED_FRAMES, whole_sequences=recipe.is_left_to_right)
    scorer = Scorer(
        lambda candidate: scoring.score_by_bic([sample], states, candidate),
        data.channels,
        len(sample.frames) / states,
        by_accuracy=False,
    )
    recipe, choice = select_model(recipe, scorer, [], progress)
    return recipe, choice._replace(reason=reason)


def fit_recipe(
    data: Sequences, states: int, recipe: Recipe, choice: Choice, progress: Progress
) -> Trained:
    """For a recipe with nothing left open."""
    priors = priors_for(data, states, recipe, TRACE if data.labels is None else SMOOTHING)
    if data.is_fully_labelled:
        progress(Step("Counting", 0, 1))
        hmm = HMM.from_chain(*estimate_from_labels(data, states, recipe, priors))
    else:
        hmm = HMM.from_chain(*best_fit(data, states, recipe, priors, progress))
    score = float(scoring.log_likelihoods(hmm.chain, hmm.emission, data).sum())
    return Trained(hmm, score, recipe, choice)


def smooth_start(trained: Trained, data: Sequences) -> Trained:
    """Gives every allowed start a floor, which falls as the number of sequences grows.

    At the maximum of the likelihood, a state that began no sequence has a start probability of 0.
    That would overrule the first frames of a new sequence that does begin there.
    """
    hmm = trained.hmm
    floor = _START_PRIOR / hmm.states / (np.count_nonzero(data.lengths) + _START_PRIOR)
    is_low = (hmm.start > 0) & (hmm.start < floor)
    if data.labels is not None or not is_low.any():  # Counting from labels smooths already.
        return trained
    rest = hmm.start * (1 - floor * is_low.sum()) / hmm.start[~is_low].sum()
    chain = Chain.from_record(
        Record(hmm.chain.to_record() | {"start": np.where(is_low, floor, rest)})
    )
    cost = trained.log_likelihood - float(scoring.log_likelihoods(chain, hmm.emission, data).sum())
    return trained._replace(
        hmm=HMM.from_chain(chain, hmm.emission, hmm.report),
        selection=trained.selection._replace(smoothed_start_cost=cost),
    )


def interpreting_if_tiny(
    data: Sequences, states: int, recipe: Recipe
) -> AbstractContextManager[object]:
    """A tiny job is over before the compiler could have loaded."""
    work = work_per_iteration(data, states) * (1 if data.is_fully_labelled else recipe.restarts)
    return interpreting() if work <= _TINY else nullcontext()


def _check_labels(data: Sequences, states: int, recipe: Recipe) -> None:
    if data.labels is None:
        return
    unused = np.setdiff1d(np.arange(states), data.labels)
    if len(unused) > np.count_nonzero(data.labels == UNLABELLED):
        raise InputError(
            f"No frame has the label {unused[0]}, so there is nothing to learn its state from."
        )
    counts, allowed = count_transitions(data, states), allowed_transitions(states, recipe)
    if any(used[is_open == 0].any() for used, is_open in zip(counts, allowed, strict=True)):
        raise InputError(
            "These labels don't run left to right: every sequence must begin in the first state, "
            "and then stay or move on to the next. Use the ergodic topology."
        )


train_hmm = train  # its public name, beside train_tagger
