"""Scores for model selection, taken on the training data alone."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from hmm_tui.compute.threads import in_parallel
from hmm_tui.hmm.baum_welch import Fit
from hmm_tui.hmm.chain import Chain
from hmm_tui.hmm.emissions.base import Emission
from hmm_tui.hmm.lattices import lattice_of
from hmm_tui.hmm.sequences import Sequences
from hmm_tui.lattice import inference
from hmm_tui.support.arrays import Floats
from hmm_tui.training.counting import priors_for
from hmm_tui.training.recipe import Recipe
from hmm_tui.training.restarts import best_short_run
from hmm_tui.training.subsets import folds

SCORED_FRAMES = 30_000
_QUICK_RESTARTS = 4
_SLIGHT_GAIN = 0.003  # of accuracy, which one of many candidates may have by luck


class Score(NamedTuple):
    """How a recipe did on each held-out sequence. By BIC: one entry of -BIC/2, and no cases."""

    log_likelihoods: Floats
    correct: Floats  # labels
    cases: int = 0  # the labels that were held out
    emission_weight: float = 1.0  # at which they were decoded

    @property
    def figure(self) -> float:
        """The accuracy, or else the BIC."""
        if self.cases:
            return float(self.correct.sum() / self.cases)
        return float(-2 * self.log_likelihoods.sum())

    @property
    def can_be_beaten(self) -> bool:
        return self.figure < 1 - _SLIGHT_GAIN

    def gains_on(self, other: "Score") -> bool:
        """In likelihood or in accuracy, by any amount."""
        is_likelier = self.log_likelihoods.sum() > other.log_likelihoods.sum()
        return bool(is_likelier or self.correct.sum() > other.correct.sum())

    def is_more_accurate_than(self, other: "Score") -> bool:
        gains = self.correct - other.correct
        is_large = bool(gains.sum() > _SLIGHT_GAIN * self.cases)
        return is_large and is_significant(gains, standard_errors=1)

    def is_clearly_likelier_than(self, other: "Score") -> bool:
        """And no less accurate."""
        gains = self.log_likelihoods - other.log_likelihoods
        is_as_accurate = bool(self.correct.sum() >= other.correct.sum())
        return is_as_accurate and is_significant(gains, standard_errors=2)


def is_significant(gains: Floats, standard_errors: float) -> bool:
    return bool(gains.sum() > standard_errors * gains.std() * np.sqrt(len(gains)))


def log_likelihoods(chain: Chain, emission: Emission, data: Sequences) -> Floats:
    """(sequences,): of the frames together with such labels as they have; -inf if impossible."""

    def score(shard: Sequences) -> Floats:
        return inference.log_likelihoods(lattice_of(chain, emission, shard), allow_impossible=True)

    return np.concatenate(list(data.in_shards(chain.states, score)))


def bic(chain: Chain, emission: Emission, log_likelihood: float, frames: int) -> float:
    parameters = chain.parameter_count + emission.parameter_count
    return parameters * math.log(frames) - 2 * log_likelihood


def quick_fit(data: Sequences, states: int, recipe: Recipe) -> Fit:
    quick = replace(recipe, restarts=min(recipe.restarts, _QUICK_RESTARTS))
    return best_short_run(data, states, quick, priors_for(data, states, recipe))


def score_by_bic(samples: Iterable[Sequences], states: int, recipe: Recipe) -> Score:
    """With a model of its own for each sample."""
    total = 0.0
    for sample in samples:
        chain, emission, report = quick_fit(sample, states, recipe)
        total += bic(chain, emission, report.log_likelihoods[-1], len(sample.frames))
    return Score(np.array([-total / 2]), np.zeros(1))


def held_out_likelihood(data: Sequences, states: int, recipe: Recipe) -> float:
    """The log-likelihood of a frame, on average, under models that were trained without it."""

    def score(fold: tuple[Sequences, Sequences]) -> float:
        return float(log_likelihoods(*quick_fit(fold[0], states, recipe)[:2], fold[1]).sum())

    return sum(in_parallel(score, folds(data))) / len(data.frames)


def join_scores(scores: Iterable[Score]) -> Score:
    likelihoods, correct, cases, _ = zip(*scores, strict=True)
    return Score(np.concatenate(likelihoods), np.concatenate(correct), sum(cases))
