"""A model from nothing but data: with every frame labelled, with some, or with none."""

import math
from contextlib import nullcontext
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from hmm_tui.compute.jit import interpreting
from hmm_tui.hmm.baum_welch import reproducibly
from hmm_tui.hmm.chain import Chain
from hmm_tui.hmm.emissions.base import Emission
from hmm_tui.hmm.model import HMM
from hmm_tui.hmm.parameters import reestimated
from hmm_tui.hmm.sequences import UNLABELLED, ManySequences, Sequences
from hmm_tui.support.arrays import Ints
from hmm_tui.support.errors import InputError
from hmm_tui.support.progress import Progress, Step, silently
from hmm_tui.training import scoring
from hmm_tui.training.counting import (
    SMOOTHING,
    allowed_moves,
    counted,
    move_counts,
    priors_for,
)
from hmm_tui.training.family import is_smooth_movement, with_family
from hmm_tui.training.model_selection import Contest, Verdict, settled
from hmm_tui.training.recipe import DEFAULT_RECIPE, Recipe, training_batch
from hmm_tui.training.refits import remedy_for
from hmm_tui.training.restarts import best_fit, turns_in_a_pass
from hmm_tui.training.subsets import thinned

# Leaves the maximum of the likelihood where it is, to four decimals, yet rules nothing out.
TRACE = 1e-5
_USUAL_START = 0.8  # of the sequences
_MANY_STATES = 50  # Past it, a model with a state for every few frames takes minutes.
_TINY = 6_000  # turns of the inner loop in a pass, times the starts


class Trained(NamedTuple):
    hmm: HMM  # its `report` is None if it was counted
    log_likelihood: float  # of the frames, together with their labels
    recipe: Recipe  # with nothing left open
    choice: str  # a sentence: what kind of model it is, and why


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
    batch = training_batch(sequences, lengths, recipe, states).with_labels(labels, states)
    if batch.labels is not None and (batch.labels == UNLABELLED).all():
        batch = batch._replace(labels=None)
    if batch.labels is not None:
        _check_labels(batch, batch.labels, states, recipe)
    with interpreting() if _is_tiny(batch, states, recipe) else nullcontext():
        trained = fitted(batch, states, *chosen(batch, states, recipe, progress), progress)
        is_open = recipe.family is None and recipe.pooling is None and not recipe.is_left_to_right
        if is_open and batch.labels is None and trained.recipe.family == "gaussian":
            progress(Step("Checking the states", 0, 1))
            if remedy := remedy_for(trained.hmm, trained.recipe, batch):
                return fitted(batch, states, *remedy, progress)
        return trained


def chosen(batch: Sequences, states: int, recipe: Recipe, progress: Progress) -> tuple[Recipe, str]:
    if batch.labels is None and states > _MANY_STATES and len(batch.frames) < 5 * states:
        raise InputError(
            f"{states:,} states are too many to find in {len(batch.frames):,} frames. Try fewer."
        )
    recipe, reason = with_family(batch, states, recipe)
    sample = thinned(batch, scoring.JUDGED_FRAMES, whole_sequences=recipe.is_left_to_right)
    labels = np.empty(0, np.int64) if sample.labels is None else sample.labels
    counts = np.bincount(labels[labels != UNLABELLED], minlength=states)
    labelled = int(counts.sum())
    is_partial = batch.labels is not None and bool((batch.labels == UNLABELLED).any())
    # A handful of labels can't tell one kind of model from another.
    by_labels = labelled > 0 and (not is_partial or (labelled >= 10 * states and 0 not in counts))
    if by_labels:
        recipe = replace(recipe, restarts=1)  # the start that the labels give, as it is judged
    channels = batch.frames[0].size
    is_open = recipe.covariance is None and recipe.family != "poisson" and channels > 1
    if is_open and not by_labels and is_smooth_movement(sample.frames):
        recipe = replace(recipe, covariance="diagonal")
        reason = "the channels move smoothly, and a full covariance would absorb the movement"

    def judge(candidate: Recipe) -> Verdict:
        if by_labels:
            return scoring.held_out_labelling(sample, states, candidate)
        return Verdict.by_bic(scoring.quick_bic(sample, states, candidate))

    frames = labelled if by_labels else len(sample.frames)
    open_weight = by_labels and is_partial and recipe.unlabelled_weight is None
    is_counted = by_labels and not is_partial
    contest = Contest(
        judge, channels, frames / states, by_labels, is_counted, open_weight=open_weight
    )
    return settled(recipe, reason, contest, progress)


def fitted(
    batch: Sequences, states: int, recipe: Recipe, choice: str, progress: Progress
) -> Trained:
    """For a recipe with nothing left open."""
    priors = priors_for(batch, states, recipe, TRACE if batch.labels is None else SMOOTHING)
    report = None
    if batch.labels is not None and (batch.labels != UNLABELLED).all():
        progress(Step("Counting", 0, 1))
        chain, emission = counted(batch, batch.labels, states, recipe, priors)
    else:
        chain, emission, report = best_fit(batch, states, recipe, priors, progress)
    score = float(scoring.log_likelihoods(chain, emission, batch).sum())
    if batch.labels is None and batch.frames.ndim > 1 and is_smooth_movement(batch.frames):
        common, common_score = _with_a_common_start(chain, emission, batch, score)
        if score - common_score > 0.01:
            choice += (
                " All sequences are taken to begin in one state, as most clearly do; "
                f"that costs {score - common_score:.2f} of log-likelihood."
            )
        chain, score = common, common_score
    hmm = HMM(chain.start, chain.transitions, emission)
    hmm.report = report
    return Trained(hmm, score, recipe, choice)


def _is_tiny(batch: Sequences, states: int, recipe: Recipe) -> bool:
    """Whether training would be over before the compiler had loaded."""
    is_counted = batch.labels is not None and (batch.labels != UNLABELLED).all()
    return turns_in_a_pass(batch, states) * (1 if is_counted else recipe.restarts) <= _TINY


def _with_a_common_start(
    chain: Chain, emission: Emission, batch: Sequences, score: float
) -> tuple[Chain, float]:
    """Where most sequences begin in one state, all do, unless BIC finds the exceptions real.

    Recordings of a movement begin alike, and a doubtful first frame shouldn't cost a repetition.
    """
    usual = chain.start.argmax()
    if batch.sequences < 2 or not _USUAL_START <= chain.start[usual] < 1 - TRACE * chain.states:
        return chain, score
    counts = (np.arange(chain.states) == usual) * float(batch.sequences)
    common = Chain(reestimated(chain.start, counts, TRACE), chain.transitions)
    common_score = float(scoring.log_likelihoods(common, emission, batch).sum())
    # The channels of a movement go together, so each of them gives the same evidence again.
    is_enough = (score - common_score) / emission.channels < math.log(len(batch.frames)) / 2
    return (common, common_score) if is_enough else (chain, score)


def _check_labels(batch: Sequences, labels: Ints, states: int, recipe: Recipe) -> None:
    unused = np.setdiff1d(np.arange(states), labels)
    if len(unused) > np.count_nonzero(labels == UNLABELLED):
        raise InputError(
            f"No frame has the label {unused[0]}, so there is nothing to learn its state from."
        )
    counts, allowed = move_counts(batch, labels, states), allowed_moves(states, recipe)
    if any(used[is_open == 0].any() for used, is_open in zip(counts, allowed, strict=True)):
        raise InputError(
            "These labels don't run left to right: every sequence must begin in the first state, "
            "and then stay or move on to the next. Use the ergodic topology."
        )


train_hmm = train  # its public name, beside train_tagger
