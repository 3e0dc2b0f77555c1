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
from hmm_tui.training.count_data import choose_family
from hmm_tui.training.counting import priors_for
from hmm_tui.training.features import apply_recipe, compute_features
from hmm_tui.training.model_selection import Axis, Scorer, select_model
from hmm_tui.training.recipe import DEFAULT_RECIPE, Recipe, check_training_data
from hmm_tui.training.restarts import best_fit, best_short_run
from hmm_tui.training.scoring import Score
from hmm_tui.training.subsets import FOLDS, subsample
from hmm_tui.wording.training import Choice, describe_choice

_TOLERANCE = 1e-4


class TrainedClasses(NamedTuple):
    hmms: tuple[HMM, ...]
    recipe: Recipe  # with nothing left open
    selection: Choice

    @property
    def choice(self) -> str:
        """What kind of models they are, and why, in sentences."""
        return describe_choice(self.selection)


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
    data = check_training_data(sequences, lengths, recipe, states)._replace(labels=None)
    class_of = _check_classes(classes, data)
    channels = data.channels
    data, recipe = compute_features(data, recipe)
    members = [
        data.select((class_of == number) & (data.lengths > 0))
        for number in range(class_of.max() + 1)
    ]
    # The classes share their floors, so that none wins by being allowed narrower states.
    by_class = data._replace(labels=np.repeat(class_of, data.lengths))
    recipe, reason = choose_family(by_class, states, recipe)
    priors = priors_for(by_class, states, recipe)
    scorer = _scorer(members, states, priors)
    axes = []
    if scorer.by_accuracy and recipe.topology is None:
        axes.append(Axis.over("topology", ("left-to-right", "ergodic")))
    recipe, choice = select_model(recipe, scorer, axes, progress)

    # Nearly any good optimum tells classes apart, so a few starts and a loose tolerance will do.
    quick = replace(recipe, restarts=-(-recipe.restarts // 4))
    priors = priors._replace(pooling=recipe.pooling or 0.0)

    def fit(member: Sequences) -> HMM:
        return HMM.from_chain(*best_fit(member, states, quick, priors, tolerance=_TOLERANCE))

    hmms: list[HMM] = []
    progress(Step("Training the classes", 0, len(members)))
    for hmm in in_parallel(fit, members):
        hmms.append(apply_recipe(hmm, recipe, channels))
        progress(Step("Training the classes", len(hmms), len(members)))
    return TrainedClasses(tuple(hmms), recipe, choice._replace(reason=reason))


def _check_classes(classes: ArrayLike, data: Sequences) -> Ints:
    numbers = as_array(classes, "classes")
    if numbers.shape != (data.sequences,) or numbers.dtype.kind not in "iu" or numbers.min() < 0:
        raise InputError("'classes' must have a whole number, from 0 up, for each sequence.")
    found = np.unique(numbers[data.lengths > 0])
    if len(found) <= numbers.max():
        missing = np.setdiff1d(np.arange(len(found) + 1), found)[0]
        raise InputError(f"Class {missing} has no frames to learn from.")
    return numbers.astype(np.int64)


def _scorer(members: list[Sequences], states: int, priors: Priors) -> Scorer:
    """By held-out accuracy; or by BIC, where some class has too few sequences to hold any out."""
    can_hold_out = len(members) > 1 and min(member.sequences for member in members) >= FOLDS
    share = max(scoring.SCORED_FRAMES // len(members), 200 * states)
    samples = [_sample(member, share, whole_sequences=can_hold_out) for member in members]

    def score(recipe: Recipe) -> Score:
        if not can_hold_out:
            return scoring.score_by_bic(samples, states, recipe)
        once = replace(recipe, restarts=1)
        pooled = priors._replace(pooling=recipe.pooling or 0.0)
        scores = in_parallel(
            lambda fold: _score_fold(samples, fold, states, once, pooled), range(FOLDS)
        )
        return scoring.join_scores(scores)

    frames = float(np.median([len(sample.frames) for sample in samples]))
    return Scorer(score, members[0].channels, frames / states, by_accuracy=can_hold_out)


def _sample(member: Sequences, frames: int, *, whole_sequences: bool) -> Sequences:
    sample = subsample(member, frames, whole_sequences=whole_sequences)
    return (
        member.select(np.arange(FOLDS)) if whole_sequences and sample.sequences < FOLDS else sample
    )


def _score_fold(
    members: list[Sequences], fold: int, states: int, recipe: Recipe, priors: Priors
) -> Score:
    is_held = [np.arange(member.sequences) % FOLDS == fold for member in members]
    held = [member.select(mask) for member, mask in zip(members, is_held, strict=True)]
    together = Sequences.concatenate(held)
    truth = np.repeat(np.arange(len(members)), [part.sequences for part in held])
    fits = [
        best_short_run(member.select(~mask), states, recipe, priors)
        for member, mask in zip(members, is_held, strict=True)
    ]
    scores = np.array([scoring.log_likelihoods(*fit[:2], together) for fit in fits])
    correct = (scores.argmax(axis=0) == truth).astype(np.float64)
    return Score(scores[truth, np.arange(len(truth))], correct, len(truth))
