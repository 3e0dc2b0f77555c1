"""Model selection: from the simplest model, try richer ones along one axis after another.

An axis is a list of changes to a recipe. The axes of the emission come from its family's options.
To add another, give `Recipe` a field and pass an `Axis` for it among the `other_axes`.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import Any, NamedTuple

from hmm_tui.hmm.emissions.families import FAMILIES
from hmm_tui.hmm.emissions.options import Option
from hmm_tui.support.progress import Progress, Step
from hmm_tui.training.recipe import Recipe
from hmm_tui.training.scoring import Score
from hmm_tui.wording.training import Choice, Comparison

Change = Mapping[str, Any]  # new values for some fields of a recipe


class Axis(NamedTuple):
    """Changes that make a model ever richer. They are tried until one brings no gain."""

    changes: tuple[Change, ...]
    bases: tuple[Change, ...] = ({},)  # applied to the best recipe so far; each starts a run
    simplest: Change = MappingProxyType({})  # its part in the recipe that the search starts from

    @classmethod
    def over(cls, field: str, values: Sequence[Any]) -> "Axis":
        """The values of one field, simplest first."""
        return cls(tuple({field: value} for value in values[1:]), simplest={field: values[0]})


class Scorer(NamedTuple):
    """How candidates are scored, and the facts of the data that limit which are tried."""

    score: Callable[[Recipe], Score]
    channels: int
    frames_per_state: float
    by_accuracy: bool  # on held-out labels; or else by BIC
    is_cheap: bool = False  # a candidate is counted, with no Baum-Welch


def select_model(
    recipe: Recipe, scorer: Scorer, other_axes: Sequence[Axis], progress: Progress
) -> tuple[Recipe, Choice]:
    """Gives the recipe with nothing left open."""
    axes = [*_own_axes(recipe, scorer), *other_axes]
    simplest = replace(recipe, family=recipe.emission_family.kind)
    simplest = replace(simplest, topology=recipe.topology or "ergodic")
    for axis in axes:
        simplest = replace(simplest, **axis.simplest)
    # Without labels, a state of a richer family can't be told from several simpler states.
    if recipe.family is None and scorer.by_accuracy:
        axes += _family_axes(recipe, scorer)
    scores = _search(simplest, axes, scorer, progress)
    best = _best(scores) if scores else simplest
    with_topology = any("topology" in axis.simplest for axis in axes)
    best_name, simplest_name = (
        one.model_name(scorer.channels, with_topology=with_topology) for one in (best, simplest)
    )
    if not scores:
        return best, Choice(best_name)
    comparison = Comparison(
        simplest_name,
        scorer.by_accuracy,
        scores[best].figure,
        scores[simplest].figure,
        scores[best].is_more_accurate_than(scores[simplest]),
    )
    return best, Choice(best_name, comparison=comparison)


def _search(
    simplest: Recipe, axes: Sequence[Axis], scorer: Scorer, progress: Progress
) -> dict[Recipe, Score]:
    """The score of each recipe that was tried, in the order in which they were."""
    scores: dict[Recipe, Score] = {}
    most = 1 + sum(len(axis.bases) * (len(axis.changes) + 1) for axis in axes)

    def score(recipe: Recipe) -> Score:
        if recipe not in scores:
            progress(Step("Choosing the model", len(scores), most))
            scores[recipe] = scorer.score(recipe)
        return scores[recipe]

    def improves(current: Recipe, richer: Recipe) -> bool:
        needed = richer.emission_family.frames_needed(scorer.channels, richer.emission_options)
        if scorer.frames_per_state < needed:
            return False
        score(simplest)
        before = score(current)
        return score(richer).gains_on(before)

    for axis in axes:
        best = _best(scores) if scores else simplest
        for base in axis.bases:
            current = replace(best, **base)
            for change in axis.changes:
                richer = replace(current, **change)
                if not improves(current, richer):
                    break
                current = richer
    return scores


def _best(scores: Mapping[Recipe, Score]) -> Recipe:
    """Among those about as accurate as any, the first, unless a later one is clearly likelier."""
    top = max(scores.values(), key=lambda score: score.correct.sum())
    best, *others = (r for r, score in scores.items() if not top.is_more_accurate_than(score))
    for other in others:
        if scores[other].is_clearly_likelier_than(scores[best]):
            best = other
    return best


def _own_axes(recipe: Recipe, scorer: Scorer) -> Iterator[Axis]:
    """One for each option of the family that the recipe leaves open."""
    for option in recipe.emission_family.options:
        if getattr(recipe, option.name) is None:
            candidates = option.candidates if _can_judge(option, scorer) else option.candidates[:1]
            yield Axis.over(option.name, candidates)._replace(bases=_bases(option, recipe, scorer))


def _family_axes(recipe: Recipe, scorer: Scorer) -> Iterator[Axis]:
    """One for each option that a richer family adds, such as a mixture's components."""
    simpler = recipe.emission_family
    added = [
        (family, option)
        for family in FAMILIES.values()
        for option in family.options
        if family.extends == simpler.kind and option not in simpler.options
    ]
    unset = dict.fromkeys(option.name for _, option in added)
    for family, option in added:
        changes = ({**unset, "family": family.kind, option.name: v} for v in option.candidates)
        yield Axis(tuple(changes), _bases(option, recipe, scorer))


def _bases(option: Option, recipe: Recipe, scorer: Scorer) -> tuple[Change, ...]:
    """The option's `tried_with`, if fits are cheap and all that they would set is open."""
    options = recipe.emission_family.options
    free = {o.name for o in options if getattr(recipe, o.name) is None and _can_judge(o, scorer)}
    is_free = all(base.keys() <= free for base in option.tried_with)
    return option.tried_with if option.tried_with and is_free and scorer.is_cheap else ({},)


def _can_judge(option: Option, scorer: Scorer) -> bool:
    if option.needs_channels and scorer.channels == 1:
        return False
    return scorer.by_accuracy or not option.needs_labels
