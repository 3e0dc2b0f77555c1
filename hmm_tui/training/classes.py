"""One HMM for each class of sequences, as a word recogniser has."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from hmm_tui.compute.threads import in_parallel
from hmm_tui.hmm.baum_welch import reproducibly
from hmm_tui.hmm.emissions.base import Priors
from hmm_tui.hmm.model import HMM
from hmm_tui.hmm.sequences import ManySequences, Sequences, as_array
from hmm_tui.support.arrays import Ints
from hmm_tui.support.errors import InputError
from hmm_tui.support.progress import Progress, Step, silently
from hmm_tui.training import scoring
from hmm_tui.training.counting import priors_for
from hmm_tui.training.family import with_family
from hmm_tui.training.model_selection import Contest, Verdict, settled
from hmm_tui.training.recipe import DEFAULT_RECIPE, Recipe, training_batch
from hmm_tui.training.restarts import best_fit, rough_fit
from hmm_tui.training.subsets import FOLDS, thinned

_TOLERANCE = 1e-4


class TrainedClasses(NamedTuple):
    hmms: tuple[HMM, ...]
    recipe: Recipe  # with nothing left open
    choice: str  # a sentence: what kind of models they are, and why


@reproducibly
def train_classes(
    sequences: ManySequences,
    lengths: ArrayLike | None = None,
    *,
    classes: ArrayLike,
    states: int,
    recipe: Recipe = DEFAULT_RECIPE,
    progress: Progress = silently,
) -> TrainedClasses:
    """`classes` gives each sequence's class, counted from 0."""
    batch = training_batch(sequences, lengths, recipe, states)
    class_of = _checked_classes(classes, batch)
    members = [
        batch.chosen((class_of == number) & (batch.lengths > 0))
        for number in range(class_of.max() + 1)
    ]
    # The classes share their floors, so that none wins by being allowed narrower states.
    by_class = batch._replace(labels=np.repeat(class_of, batch.lengths))
    recipe, reason = with_family(by_class, states, recipe)
    priors = priors_for(by_class, states, replace(recipe, family=recipe.family or "gaussian"))
    recipe, choice = settled(recipe, reason, _contest(members, states, priors), progress)

    # Nearly any good optimum tells classes apart, so a few starts and a loose tolerance will do.
    quick = replace(recipe, restarts=-(-recipe.restarts // 4))
    priors = priors._replace(pooling=recipe.pooling or 0.0)

    def fit(member: Sequences) -> HMM:
        chain, emission, report = best_fit(member, states, quick, priors, tolerance=_TOLERANCE)
        hmm = HMM(chain.start, chain.transitions, emission)
        hmm.report = report
        return hmm

    hmms: list[HMM] = []
    progress(Step("Training the classes", 0, len(members)))
    for hmm in in_parallel(fit, members):
        hmms.append(hmm)
        progress(Step("Training the classes", len(hmms), len(members)))
    return TrainedClasses(tuple(hmms), recipe, choice)


def _checked_classes(classes: ArrayLike, batch: Sequences) -> Ints:
    numbers = as_array(classes, "classes")
    if numbers.shape != (batch.sequences,) or numbers.dtype.kind not in "iu" or numbers.min() < 0:
        raise InputError("'classes' must have a whole number, from 0 up, for each sequence.")
    found = np.unique(numbers[batch.lengths > 0])
    if len(found) <= numbers.max():
        missing = np.setdiff1d(np.arange(len(found) + 1), found)[0]
        raise InputError(f"Class {missing} has no frames to learn from.")
    return numbers.astype(np.int64)


def _contest(members: list[Sequences], states: int, priors: Priors) -> Contest:
    """By held-out accuracy; or by BIC, where some class has too few sequences to hold any out."""
    can_hold_out = len(members) > 1 and min(member.sequences for member in members) >= FOLDS
    share = max(scoring.JUDGED_FRAMES // len(members), 200 * states)
    samples = [_sample(member, share, whole_sequences=can_hold_out) for member in members]

    def judge(recipe: Recipe) -> Verdict:
        if not can_hold_out:
            return Verdict.by_bic(sum(scoring.quick_bic(one, states, recipe) for one in samples))
        once = replace(recipe, restarts=1)
        held_back = priors._replace(pooling=recipe.pooling or 0.0)
        verdicts = in_parallel(
            lambda fold: _held_out(samples, fold, states, once, held_back), range(FOLDS)
        )
        return scoring.pooled(list(verdicts))

    frames = float(np.median([len(sample.frames) for sample in samples]))
    channels = members[0].frames[0].size
    return Contest(judge, channels, frames / states, can_hold_out, open_topology=can_hold_out)


def _sample(member: Sequences, frames: int, *, whole_sequences: bool) -> Sequences:
    sample = thinned(member, frames, whole_sequences=whole_sequences)
    return (
        member.chosen(np.arange(FOLDS)) if whole_sequences and sample.sequences < FOLDS else sample
    )


def _held_out(
    members: list[Sequences], fold: int, states: int, recipe: Recipe, priors: Priors
) -> Verdict:
    is_held = [np.arange(member.sequences) % FOLDS == fold for member in members]
    held = [member.chosen(mask) for member, mask in zip(members, is_held, strict=True)]
    together = Sequences(
        np.concatenate([part.frames for part in held]),
        np.concatenate([[0], *(part.lengths for part in held)]).cumsum(),
    )
    truth = np.repeat(np.arange(len(members)), [part.sequences for part in held])
    fits = [
        rough_fit(member.chosen(~mask), states, recipe, priors)
        for member, mask in zip(members, is_held, strict=True)
    ]
    scores = np.array([scoring.log_likelihoods(*fit[:2], together) for fit in fits])
    correct = (scores.argmax(axis=0) == truth).astype(np.float64)
    return Verdict(scores[truth, np.arange(len(truth))], correct, len(truth))
