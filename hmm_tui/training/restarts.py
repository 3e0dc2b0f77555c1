"""Baum-Welch from many starts: a short run from each, a longer one for the best few, then one."""

from typing import NamedTuple

import numpy as np

from hmm_tui.compute.threads import in_parallel
from hmm_tui.hmm.baum_welch import TOLERANCE, Fit, baum_welch
from hmm_tui.hmm.emissions.base import Emission, Priors
from hmm_tui.hmm.sequences import Sequences
from hmm_tui.support.arrays import Ints
from hmm_tui.support.progress import Progress, Step, silently
from hmm_tui.training.initialisation import initialise, start_from_path
from hmm_tui.training.recipe import Recipe
from hmm_tui.training.regrouping import propose_merges_and_splits
from hmm_tui.training.subsets import subsample


class Run(NamedTuple):
    """When a run of Baum-Welch stops."""

    iterations: int
    tolerance: float


class Schedule(NamedTuple):
    short: Run  # from every start
    long: Run  # from the best few


SHORT_RUN = Run(15, 1e-5)
_QUICK = Schedule(SHORT_RUN, Run(60, 1e-6))
# A start that climbs slowly often ends highest, and a small job can wait to see.
_THOROUGH = Schedule(Run(50, 1e-5), Run(200, 1e-6))
_SMALL_JOB = 500_000  # the work of an iteration
_SAMPLED_FRAMES = 50_000
_MOST_ROUNDS = 12
_CLEAR_GAIN = 0.5  # of log-likelihood; less may be the same optimum, climbed for longer


def best_fit(
    data: Sequences,
    states: int,
    recipe: Recipe,
    priors: Priors,
    progress: Progress = silently,
    tolerance: float = TOLERANCE,
) -> Fit:
    sample = subsample(data, _SAMPLED_FRAMES, whole_sequences=recipe.is_left_to_right)
    kept = max(recipe.restarts // 4, 1)
    is_small = kept > 1 and work_per_iteration(sample, states) <= _SMALL_JOB
    schedule = _THOROUGH if is_small else _QUICK
    fits = _short_runs(sample, states, recipe, priors, schedule.short, progress)
    promising = sorted(range(len(fits)), key=lambda number: _loss(fits[number]))[:kept]
    if kept > 1:
        starts = [fits[number][:2] for number in promising]
        longer = in_parallel(
            lambda start: baum_welch(*start, sample, priors, *schedule.long), starts
        )
        for done, fit in enumerate(longer):
            fits[promising[done]] = fit
            progress(Step("Comparing the best starts", done + 1, kept))
    best = min(promising, key=lambda number: _loss(fits[number]))
    fit, path = fits[best], None
    are_interchangeable = not recipe.is_left_to_right and data.labels is None  # the states
    if are_interchangeable and states > 2:
        fit, path = _merge_and_split(sample, fit, recipe, priors, schedule, progress)
    # On the same data the best runs again from its start, so that the report covers all of its run.
    if sample is not data:
        start = fit.chain, fit.emission
    elif path is None:
        start = initialise(data, states, recipe, priors, best)
    else:
        start = start_from_path(data, path, states, recipe, priors)
    fit = baum_welch(*start, data, priors, recipe.iterations, tolerance, progress)
    if not are_interchangeable:
        return fit
    order = _canonical_order(fit.emission)
    return Fit(fit.chain.reordered(order), fit.emission.reordered(order), fit.report)


def best_short_run(data: Sequences, states: int, recipe: Recipe, priors: Priors) -> Fit:
    """The best of the short runs: enough to compare one kind of model with another."""
    return min(_short_runs(data, states, recipe, priors, SHORT_RUN, silently), key=_loss)


def work_per_iteration(data: Sequences, states: int) -> int:
    """Roughly, in passes through an innermost loop."""
    return len(data.frames) * states * (states + data.channels**2)


def _canonical_order(emission: Emission) -> Ints:
    # Rounded, so that what only rounding errors tell apart falls to the next key.
    return np.lexsort(emission.sort_keys().round(3).T[::-1])


def _short_runs(
    data: Sequences,
    states: int,
    recipe: Recipe,
    priors: Priors,
    short: Run,
    progress: Progress,
) -> list[Fit]:
    def run(number: int) -> Fit:
        start = initialise(data, states, recipe, priors, number)
        return baum_welch(*start, data, priors, *short)

    fits: list[Fit] = []
    for fit in in_parallel(run, range(recipe.restarts)):
        fits.append(fit)
        progress(Step("Trying starts", len(fits), recipe.restarts))
    return fits


def _merge_and_split(
    data: Sequences,
    fit: Fit,
    recipe: Recipe,
    priors: Priors,
    schedule: Schedule,
    progress: Progress,
) -> tuple[Fit, Ints | None]:
    """Goes on while it helps. Gives the best fit, and the path that it began from if it is new."""
    states, best_path = fit.chain.states, None
    rounds = min(states, _MOST_ROUNDS) if recipe.restarts >= 3 else 0

    def run(path: Ints) -> tuple[Fit, Ints]:
        start = start_from_path(data, path, states, recipe, priors)
        return baum_welch(*start, data, priors, *schedule.short), path

    for done in range(rounds):
        progress(Step("Regrouping the states", done, rounds))
        paths = propose_merges_and_splits(data, fit, recipe, priors, recipe.restarts // 3)
        if not paths:
            break
        short, path = min(in_parallel(run, paths), key=lambda tried: _loss(tried[0]))
        rival = baum_welch(short.chain, short.emission, data, priors, *schedule.long)
        if _loss(rival) > _loss(fit) - _CLEAR_GAIN:
            break
        fit, best_path = rival, path
    return fit, best_path


def _loss(fit: Fit) -> float:
    return -fit.report.log_likelihoods[-1]
