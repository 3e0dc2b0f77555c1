"""Measures of a kind of model, taken on the training data alone."""

import math
from dataclasses import replace

import numpy as np

from hmm_tui.compute.threads import in_parallel
from hmm_tui.hmm.baum_welch import Fit, baum_welch, lattice_of
from hmm_tui.hmm.chain import Chain
from hmm_tui.hmm.emissions.base import Emission
from hmm_tui.hmm.sequences import UNLABELLED, Sequences
from hmm_tui.lattice import inference
from hmm_tui.support.arrays import Floats
from hmm_tui.training.counting import counted, priors_for
from hmm_tui.training.model_selection import Verdict
from hmm_tui.training.recipe import Recipe
from hmm_tui.training.restarts import HEAT, rough_fit
from hmm_tui.training.subsets import folds

JUDGED_FRAMES = 30_000
_QUICK_RESTARTS = 4


def log_likelihoods(chain: Chain, emission: Emission, batch: Sequences) -> Floats:
    """(sequences,): of the frames together with such labels as they have; -inf if impossible."""

    def score(shard: Sequences) -> Floats:
        return inference.log_likelihoods(lattice_of(chain, emission, shard), allow_impossible=True)

    return np.concatenate(list(batch.in_shards(chain.states, score)))


def bic(chain: Chain, emission: Emission, log_likelihood: float, frames: int) -> float:
    parameters = chain.parameter_count + emission.parameter_count
    return parameters * math.log(frames) - 2 * log_likelihood


def quick_fit(batch: Sequences, states: int, recipe: Recipe) -> Fit:
    quick = replace(recipe, restarts=min(recipe.restarts, _QUICK_RESTARTS))
    return rough_fit(batch, states, quick, priors_for(batch, states, recipe))


def quick_bic(batch: Sequences, states: int, recipe: Recipe) -> float:
    chain, emission, report = quick_fit(batch, states, recipe)
    return bic(chain, emission, report.log_likelihoods[-1], len(batch.frames))


def held_out_likelihood(batch: Sequences, states: int, recipe: Recipe) -> float:
    """The log-likelihood of a frame, on average, under models that were trained without it."""

    def score(fold: tuple[Sequences, Sequences]) -> float:
        return float(log_likelihoods(*quick_fit(fold[0], states, recipe)[:2], fold[1]).sum())

    return sum(in_parallel(score, folds(batch))) / len(batch.frames)


def held_out_labelling(batch: Sequences, states: int, recipe: Recipe) -> Verdict:
    """How well models that are trained on some of the labels give the others."""

    def score(fold: tuple[Sequences, Sequences]) -> Verdict:
        seen, held = fold
        assert seen.labels is not None and held.labels is not None
        # A stretch from the middle of a sequence need not begin in the first state.
        free = replace(recipe, topology="ergodic")
        priors = priors_for(seen, states, recipe)
        model = counted(seen, seen.labels, states, free, priors)
        if (seen.labels == UNLABELLED).any():
            model = baum_welch(*model, seen, priors, *HEAT)[:2]
        path = inference.viterbi(lattice_of(*model, held._replace(labels=None))).states
        correct = np.add.reduceat((path == held.labels).astype(np.float64), held.offsets[:-1])
        cases = int(np.count_nonzero(held.labels != UNLABELLED))
        return Verdict(log_likelihoods(*model, held), correct, cases)

    return pooled(list(in_parallel(score, folds(batch))))


def pooled(verdicts: list[Verdict]) -> Verdict:
    scores, correct, cases = zip(*verdicts, strict=True)
    return Verdict(np.concatenate(scores), np.concatenate(correct), sum(cases))
