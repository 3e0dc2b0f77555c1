"""How many states: a model of each size, side by side."""

from collections.abc import Iterable
from typing import NamedTuple

from numpy.typing import ArrayLike

from hmm_tui.hmm.baum_welch import reproducibly
from hmm_tui.hmm.sequences import ManySequences, Sequences, require_whole
from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import MAX_STATES
from hmm_tui.support.progress import Progress, Step, silently
from hmm_tui.training import scoring
from hmm_tui.training.features import compute_features
from hmm_tui.training.recipe import DEFAULT_RECIPE, Recipe, check_training_data
from hmm_tui.training.subsets import FOLDS, subsample
from hmm_tui.training.train import Trained, choose_recipe, finish, fit_recipe, smooth_start
from hmm_tui.training.unsupervised import fit_what_changes


class Size(NamedTuple):
    states: int
    log_likelihood: float
    bic: float  # lower is better
    held_out: float  # the log-likelihood of a frame that was left out of training, on average


class Sizes(NamedTuple):
    rows: tuple[Size, ...]
    best: Trained  # by BIC


@reproducibly
def compare_sizes(
    sequences: ManySequences,
    lengths: ArrayLike | None = None,
    *,
    sizes: Iterable[int] = range(2, 9),
    recipe: Recipe = DEFAULT_RECIPE,
    progress: Progress = silently,
) -> Sizes:
    """Every size gets the same kind of emission, which is chosen for the middle one."""
    counts = []
    for states in sizes:
        require_whole("states", states, 1, MAX_STATES)
        counts.append(states)
    if not counts:
        raise InputError("There are no sizes to compare. Give the smallest first, as in 2..8.")
    data = check_training_data(sequences, lengths, recipe, max(counts))._replace(labels=None)
    if len(data.frames) < FOLDS:
        raise InputError(f"It takes {FOLDS} frames or more to compare sizes.")
    tables: dict[tuple[str, ...] | None, tuple[Size, ...]] = {}

    def fit_best(recipe: Recipe) -> Trained:
        rows, best = _fit_each_size(data, counts, recipe, progress)
        tables[best.recipe.features] = rows
        return best

    best = fit_what_changes(data, recipe, fit_best)
    return Sizes(tables[best.recipe.features], best)


def _fit_each_size(data: Sequences, counts: list[int], recipe: Recipe, progress: Progress) -> Sizes:
    channels = data.channels
    data, recipe = compute_features(data, recipe)
    recipe, choice = choose_recipe(data, counts[len(counts) // 2], recipe, progress)
    sample = subsample(data, scoring.SCORED_FRAMES, whole_sequences=recipe.is_left_to_right)

    def fit(states: int) -> tuple[Size, Trained]:
        def report(step: Step) -> None:
            progress(step._replace(stage=f"{states} states: {step.stage}"))

        trained = fit_recipe(data, states, recipe, choice, report)
        hmm, score = trained.hmm, trained.log_likelihood
        bic = scoring.bic(hmm.chain, hmm.emission, score, len(data.frames))
        held_out = scoring.held_out_likelihood(sample, states, recipe)
        return Size(states, score, bic, held_out), trained

    results = [fit(states) for states in counts]
    best = min(results, key=lambda result: result[0].bic)[1]
    return Sizes(tuple(row for row, _ in results), finish(smooth_start(best, data), channels))
