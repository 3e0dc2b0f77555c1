"""Models trained on some of the labelled sequences, and how they do on the others."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from hmm_tui.compute.threads import in_parallel
from hmm_tui.hmm.baum_welch import baum_welch
from hmm_tui.hmm.chain import Chain
from hmm_tui.hmm.decoding import best_labels
from hmm_tui.hmm.emissions.base import Emission, Scores
from hmm_tui.hmm.model import HMM
from hmm_tui.hmm.sequences import UNLABELLED, Sequences
from hmm_tui.support.arrays import Bools, Floats, Ints
from hmm_tui.training.counting import count_chain, estimate_from_labels, priors_for
from hmm_tui.training.recipe import Recipe
from hmm_tui.training.restarts import SHORT_RUN
from hmm_tui.training.scoring import SCORED_FRAMES, Score, log_likelihoods
from hmm_tui.training.subsets import FOLDS, deal, subsample

_WEIGHTS = (1.0, 0.5, 0.2, 0.1, 0.05, 0.02, 0.01, 0.005, 0.002, 0.001)
_FEWEST_FRAMES, _MOST_FRAMES = SCORED_FRAMES // FOLDS, 40_000  # in a fold
_FITTED_FRAMES = 12_000
_FEW_SEQUENCES = 8  # Each is a fold: one split of so few would choose by luck.
_MIXTURE_ITERATIONS, _GAP_ITERATIONS = 8, 3  # of EM within a state
_WORK_A_FOLD = 50_000_000


class Outcomes(NamedTuple):
    """For each held-out frame that has a label."""

    posteriors: Floats  # of the decoded state
    is_right: Bools
    sequence: Ints


def make_folds(data: Sequences, states: int) -> list[Sequences]:
    """Sequences are dealt out before any is cut short, so that no subject is in two folds."""
    affordable = _WORK_A_FOLD // (states * (states + 4 * data.channels**2))
    most = int(np.clip(affordable, _FEWEST_FRAMES, _MOST_FRAMES))
    if not data.is_fully_labelled:  # Each fold then takes Baum-Welch.
        return [subsample(part, _FEWEST_FRAMES) for part in deal(data)]
    parts = deal(data, singly_up_to=_FEW_SEQUENCES)
    return [subsample(part, most * FOLDS // len(parts)) for part in parts]


def score_folds(folds: list[Sequences], states: int, recipe: Recipe) -> Score:
    """Where the recipe leaves the emissions' weight open, the score is that of the best one."""
    if not folds:
        return Score(np.zeros(0), np.zeros(0))
    models = _fit_folds(folds, states, recipe)
    pairs = list(zip(models, folds, strict=True))
    tables = [emission.scores(held) for (_, emission), held in pairs]
    together = _join(folds)
    truth = together.labels
    # Features repeat one another and the frames before, so a likelier model need be no better.
    likelihoods = np.zeros(together.sequences)
    if not recipe.features:
        likelihoods = np.concatenate([log_likelihoods(*model, held) for model, held in pairs])
    assert truth is not None
    is_known = truth != UNLABELLED
    true_changes = np.count_nonzero(np.diff(truth[is_known]))

    tried: list[tuple[Score, int]] = []
    for weight in [recipe.emission_weight] if recipe.emission_weight else _WEIGHTS:
        lattices = (
            chain.lattice(Scores(scores.table * weight, scores.row), held.offsets)
            for ((chain, _), held), scores in zip(pairs, tables, strict=True)
        )
        path = np.concatenate([best_labels(lattice).states for lattice in lattices])
        correct = np.add.reduceat((path == truth).astype(np.float64), together.offsets[:-1])
        excess = int(np.count_nonzero(np.diff(path[is_known])) - true_changes)
        tried.append((Score(likelihoods, correct, int(is_known.sum()), weight), excess))
        if excess <= 0:  # A lower weight would only lose true changes.
            break
    return _choose_weight(tried)


def _choose_weight(tried: list[tuple[Score, int]]) -> Score:
    """The first, unless another is more accurate; then as few false changes as accuracy allows."""
    first, top = tried[0][0], max((score for score, _ in tried), key=lambda s: s.correct.sum())
    if not top.is_more_accurate_than(first):
        return first
    good = (pair for pair in tried if not top.is_more_accurate_than(pair[0]))
    return min(good, key=lambda pair: abs(pair[1]))[0]


def decode_folds(folds: list[Sequences], states: int, recipe: Recipe) -> Outcomes:
    results = [
        HMM.from_chain(chain.with_min_stay(recipe.min_stay), emission)
        .with_tuning(recipe.emission_weight or 1.0, None)
        .decode_sequences(held)
        for (chain, emission), held in zip(_fit_folds(folds, states, recipe), folds, strict=True)
    ]
    together = _join(folds)
    is_known = together.labels != UNLABELLED
    return Outcomes(
        np.concatenate([result.confidence for result in results])[is_known],
        (np.concatenate([result.states for result in results]) == together.labels)[is_known],
        np.repeat(np.arange(together.sequences), together.lengths)[is_known],
    )


def _fit_folds(folds: list[Sequences], states: int, recipe: Recipe) -> list[tuple[Chain, Emission]]:
    """For each fold, a model of the others."""

    def fit(held: int) -> tuple[Chain, Emission]:
        seen = _join(folds[:held] + folds[held + 1 :])
        # A stretch from the middle of a sequence need not begin in the first state.
        free = replace(recipe, topology="ergodic")
        if not seen.is_fully_labelled:
            priors = priors_for(seen, states, recipe)
            start = estimate_from_labels(seen, states, free, priors)
            return baum_welch(*start, seen, priors, *SHORT_RUN)[:2]
        sample = seen if recipe.lags else _thin(seen)
        priors = priors_for(sample, states, recipe)
        iterations = _MIXTURE_ITERATIONS if recipe.components else _GAP_ITERATIONS
        emission = estimate_from_labels(sample, states, free, priors, iterations)[1]
        return count_chain(seen, states, free, priors), emission

    return list(in_parallel(fit, range(len(folds))))


def _join(parts: list[Sequences]) -> Sequences:
    labels = np.concatenate([part.labels for part in parts if part.labels is not None])
    return Sequences.concatenate(parts)._replace(labels=labels)


def _thin(data: Sequences) -> Sequences:
    """Frames from every visit, which tell more than as many frames from a few visits."""
    if len(data.frames) <= _FITTED_FRAMES:
        return data
    assert data.labels is not None
    steps = np.sort(
        np.random.default_rng(0).choice(len(data.frames), _FITTED_FRAMES, replace=False)
    )
    return Sequences.single(data.frames[steps])._replace(labels=data.labels[steps])
