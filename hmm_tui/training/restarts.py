"""Baum-Welch from many starts: a short run from each, a longer one for the best few, then one."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from hmm_tui.compute.threads import in_parallel
from hmm_tui.hmm.baum_welch import TOLERANCE, Fit, baum_welch
from hmm_tui.hmm.emissions.base import Emission, Priors
from hmm_tui.hmm.emissions.categorical import Categorical
from hmm_tui.hmm.emissions.numeric import NumericEmission
from hmm_tui.hmm.sequences import Sequences
from hmm_tui.support.arrays import Ints
from hmm_tui.support.progress import Progress, Step, silently
from hmm_tui.training.initialisation import from_guesses, start
from hmm_tui.training.recipe import Recipe
from hmm_tui.training.regrouping import regroupings
from hmm_tui.training.subsets import thinned


class Trials(NamedTuple):
    """The iterations and the tolerance of the two rounds."""

    heat: tuple[int, float]
    final: tuple[int, float]


HEAT = (15, 1e-5)
_BRISK = Trials(HEAT, (60, 1e-6))
# A start that climbs slowly often ends highest, and a small job can wait to see.
_PATIENT = Trials((50, 1e-5), (200, 1e-6))
_SMALL_JOB = 500_000  # turns of the inner loop in a pass
_TRIAL_FRAMES = 50_000
_MOST_ROUNDS = 12
_CLEAR_GAIN = 0.5  # of log-likelihood; less may be the same optimum, climbed for longer


def best_fit(
    batch: Sequences,
    states: int,
    recipe: Recipe,
    priors: Priors,
    progress: Progress = silently,
    tolerance: float = TOLERANCE,
) -> Fit:
    trial = thinned(batch, _TRIAL_FRAMES, whole_sequences=recipe.is_left_to_right)
    places = max(recipe.restarts // 4, 1)
    is_small = places > 1 and turns_in_a_pass(trial, states) <= _SMALL_JOB
    trials = _PATIENT if is_small else _BRISK
    fits = dict(enumerate(_heats(trial, states, recipe, priors, trials, progress)))
    finalists = sorted(fits, key=lambda number: _rank(fits[number]))[:places]
    if places > 1:
        begins = [fits[number][:2] for number in finalists]
        finals = in_parallel(lambda begin: baum_welch(*begin, trial, priors, *trials.final), begins)
        for place, fit in enumerate(finals):
            fits[finalists[place]] = fit
            progress(Step("Comparing the best starts", place + 1, len(finalists)))
    winner = min(finalists, key=lambda number: _rank(fits[number]))
    # The winner runs again from its start, so that the report and the limit cover its whole climb.
    begin = start(batch, states, recipe, priors, winner) if trial is batch else fits[winner][:2]
    are_free = not recipe.is_left_to_right and batch.labels is None  # the states, to swap places
    if are_free and states > 2:
        for guesses, better in _improvements(trial, fits[winner], recipe, priors, trials, progress):
            is_whole = trial is batch
            begin = from_guesses(batch, guesses, states, recipe, priors) if is_whole else better[:2]
    fit = baum_welch(*begin, batch, priors, recipe.iterations, tolerance, progress)
    if not are_free:
        return fit
    order = canonical_order(fit.emission)
    return Fit(fit.chain.reordered(order), fit.emission.reordered(order), fit.report)


def rough_fit(batch: Sequences, states: int, recipe: Recipe, priors: Priors) -> Fit:
    """The best of the short runs: enough to compare one kind of model with another."""
    return min(_heats(batch, states, recipe, priors, _BRISK, silently), key=_rank)


def turns_in_a_pass(batch: Sequences, states: int) -> int:
    return len(batch.frames) * states * (states + int(batch.frames[0].size) ** 2)


def canonical_order(emission: Emission) -> Ints:
    """By the first channel's mean, then the next one's; for symbols, by their mean number."""
    if isinstance(emission, Categorical):
        mean_symbols = emission.probabilities @ np.arange(emission.symbols)
        keys = np.column_stack([mean_symbols, -emission.probabilities[:, :64]])
    else:
        assert isinstance(emission, NumericEmission)
        centres, spreads = emission.centres, emission.spreads
        keys = np.hstack([(centres - centres.min(axis=0)), spreads]) / np.tile(
            spreads.min(axis=0), 2
        )
    # Rounded, so that what only rounding errors tell apart falls to the next key.
    return np.lexsort(keys.round(3).T[::-1])


def _heats(
    batch: Sequences,
    states: int,
    recipe: Recipe,
    priors: Priors,
    trials: Trials,
    progress: Progress,
) -> list[Fit]:
    def run(number: int) -> Fit:
        begin = start(batch, states, recipe, priors, number)
        return baum_welch(*begin, batch, priors, *trials.heat)

    fits: list[Fit] = []
    for fit in in_parallel(run, range(recipe.restarts)):
        fits.append(fit)
        progress(Step("Trying starts", len(fits), recipe.restarts))
    return fits


def _improvements(
    batch: Sequences,
    fit: Fit,
    recipe: Recipe,
    priors: Priors,
    trials: Trials,
    progress: Progress,
) -> Iterator[tuple[Ints, Fit]]:
    """Joins and splits states for as long as that helps. Gives each new start's guesses and fit."""
    states = fit.chain.states
    rounds = min(states, _MOST_ROUNDS) if recipe.restarts >= 3 else 0

    def run(guesses: Ints) -> tuple[Ints, Fit]:
        begin = from_guesses(batch, guesses, states, recipe, priors)
        return guesses, baum_welch(*begin, batch, priors, *trials.heat)

    for done in range(rounds):
        progress(Step("Regrouping the states", done, rounds))
        tries = regroupings(batch, fit, recipe, priors, recipe.restarts // 3)
        best = min(in_parallel(run, tries), key=lambda tried: _rank(tried[1]), default=None)
        if best is None:
            return
        rival = baum_welch(*best[1][:2], batch, priors, *trials.final)
        if _rank(rival) > _rank(fit) - _CLEAR_GAIN:
            return
        fit = rival
        yield best[0], fit


def _rank(fit: Fit) -> float:
    return -fit.report.log_likelihoods[-1]
