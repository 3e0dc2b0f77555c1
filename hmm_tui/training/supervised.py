"""With labels: the features, the model, its weight and its calibration, all by held-out frames."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from hmm_tui.hmm.calibration import Calibration
from hmm_tui.hmm.features import Features
from hmm_tui.hmm.sequences import UNLABELLED, Sequences
from hmm_tui.support.limits import MAX_WINDOW
from hmm_tui.support.progress import Progress, Step
from hmm_tui.training.calibration import fit_calibration
from hmm_tui.training.features import measure_visit
from hmm_tui.training.held_out import decode_folds, make_folds, score_folds
from hmm_tui.training.model_selection import Axis, Scorer, select_model
from hmm_tui.training.recipe import Recipe
from hmm_tui.training.scoring import Score
from hmm_tui.training.trends import features_for_trends
from hmm_tui.wording.training import Choice, Comparison

# Where the model fits badly, unlabelled frames pull the states away from what the labels mean.
_UNLABELLED_WEIGHTS = (0.01, 0.1, 1.0)
_LABELS_PER_STATE = 10  # Fewer can't tell one kind of model from another.
_VISIT_SHARES = (81, 27, 9, 3)  # A window is a visit's length over one of these.
_FRAMES_PER_STATE = 50  # With fewer, one of many features wins by luck.
_SHORTEST_WINDOW = 3
_MOST_CHANNELS = 32  # A table with more has its features already.
_MOST_FEATURES = 48  # A full covariance costs their square.
_PROBE = Recipe("gaussian", covariance="full", pooling=0.25)  # what features are compared by


class Tuned(NamedTuple):
    recipe: Recipe  # with nothing left open
    choice: Choice
    score: Score
    calibration: Calibration | None = None


def has_enough_labels(data: Sequences, states: int) -> bool:
    if data.labels is None:
        return False
    counts = np.bincount(data.labels[data.labels != UNLABELLED], minlength=states)
    return data.is_fully_labelled or bool(counts.all() and counts.mean() >= _LABELS_PER_STATE)


def tune_on_labels(data: Sequences, states: int, recipe: Recipe, progress: Progress) -> Tuned:
    """`data` has been through the recipe's features. If they are open, it is the input."""
    is_open = recipe.family is None and recipe.covariance is None
    if not (is_open or recipe.features or recipe.lags) and recipe.emission_weight is None:
        recipe = replace(recipe, emission_weight=1.0)  # A named model stays the textbook's.
    recipe = replace(recipe, restarts=1)  # The labels give the one start.
    folds = make_folds(data, states)
    best = plain = _select(
        data, folds, states, replace(recipe, features=recipe.features or ()), progress
    )
    may_add = is_open and recipe.features is None and data.is_fully_labelled
    if may_add and folds and (probe := _probe_features(data, folds, states, progress)):
        computed = _compute(folds, probe)
        pooling = probe.pooling if recipe.pooling is None else recipe.pooling
        asked = replace(recipe, features=probe.features, covariance=probe.covariance)
        rival = _select(data, computed, states, replace(asked, pooling=pooling), progress)
        if rival.score.is_more_accurate_than(plain.score):
            best, folds = _compare(rival, plain), computed
    if not folds:
        return best
    progress(Step("Calibrating", 0, 1))
    outcomes = decode_folds(folds, states, best.recipe)
    if calibration := fit_calibration(outcomes):
        figures = float(outcomes.posteriors.mean()), float(outcomes.is_right.mean())
        best = best._replace(choice=best.choice._replace(calibrated=figures))
    return best._replace(calibration=calibration)


def _select(
    data: Sequences, folds: list[Sequences], states: int, recipe: Recipe, progress: Progress
) -> Tuned:
    score = cache(lambda candidate: score_folds(folds, states, candidate))
    channels = (folds[0] if folds else data).channels
    labelled = sum(np.count_nonzero(fold.labels != UNLABELLED) for fold in folds)
    scorer = Scorer(score, channels, labelled / states, True, is_cheap=data.is_fully_labelled)
    axes = []
    if not data.is_fully_labelled and recipe.unlabelled_weight is None:
        axes.append(Axis.over("unlabelled_weight", _UNLABELLED_WEIGHTS))
    chosen, choice = select_model(recipe, scorer, axes, progress)
    weight = chosen.emission_weight or score(chosen).emission_weight
    choice = choice._replace(emission_weight=weight)
    return Tuned(replace(chosen, emission_weight=weight), choice, score(chosen))


def _compare(rival: Tuned, plain: Tuned) -> Tuned:
    figures = rival.score.figure, plain.score.figure
    comparison = Comparison(plain.choice.model, True, *figures, is_more_accurate=True)
    return rival._replace(choice=rival.choice._replace(comparison=comparison))


def _probe_features(
    data: Sequences, folds: list[Sequences], states: int, progress: Progress
) -> Recipe | None:
    """The most accurate features under one quick model, if they beat the input itself."""
    frames = sum(len(fold.frames) for fold in folds) / states
    if frames < _FRAMES_PER_STATE or data.channels > _MOST_CHANNELS:
        return None

    def probe(texts: tuple[str, ...]) -> tuple[Recipe, Score]:
        recipe = replace(_PROBE, features=texts)
        computed = _compute(folds, recipe)
        if any(np.isnan(fold.frames).all(axis=0).any() for fold in computed):
            return recipe, Score(np.zeros(0), np.zeros(0))
        needed = recipe.emission_family.frames_needed(computed[0].channels, recipe.emission_options)
        if frames < needed:
            recipe = replace(recipe, covariance="diagonal")
        return recipe, score_folds(computed, states, recipe)

    tried = [probe(())]
    candidates = list(_list_features(data)) if tried[0][1].can_be_beaten else []
    for done, texts in enumerate(candidates):
        progress(Step("Choosing features", done, len(candidates)))
        tried.append(probe(texts))
    best = max(tried, key=lambda pair: pair[1].correct.sum())[0]
    return best if best.features else None


def _compute(folds: list[Sequences], recipe: Recipe) -> list[Sequences]:
    features = Features.parse(recipe.features or (), folds[0].channels)
    return list(map(features.apply, folds)) if features else folds


def _list_features(data: Sequences) -> Iterator[tuple[str, ...]]:
    """None needs the frames to come, so a default model can always decode live."""
    if trends := features_for_trends(data):
        yield trends
    yield "raw", "difference"
    visit = measure_visit(data)
    moving = np.flatnonzero(np.fmax.reduce(data.frames) > np.fmin.reduce(data.frames)) + 1
    sources = "" if len(moving) in (0, data.channels) else "@" + "+".join(map(str, moving))
    windows = [round(visit / share) for share in _VISIT_SHARES]
    windows = [window for window in windows if _SHORTEST_WINDOW <= window <= MAX_WINDOW]
    for window in windows if len(moving) else ():
        # Where a signal lies, how far it swings, and how fast; then its finer grain.
        spread, short = f"deviation:{window}/log{sources}", round(window**0.5)
        texts = ["raw", spread, f"mean:{window}", f"difference/{spread}"]
        if short > _SHORTEST_WINDOW:
            texts += [f"mean:{short}", f"deviation:{short}/log{sources}"]
        yield tuple(texts[: max(2, _MOST_FEATURES // data.channels)])
