"""Chooses the covariance, mixture size and topology: a richer model must earn its place."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from hmm_tui.support.arrays import Floats
from hmm_tui.support.progress import Progress, Step
from hmm_tui.training.recipe import Recipe

_POOLINGS = (0.25, 0.5)
_COMPONENTS = (2, 4, 8)
# Where the model fits badly, unlabelled frames pull the states away from what the labels mean.
_UNLABELLED_WEIGHTS = (0.01, 0.1, 1.0)
_MOST_TRIALS = 2 * (1 + len(_POOLINGS) + len(_COMPONENTS))
_SLIGHT_GAIN = 0.003  # of accuracy, which one of many trials may have by luck
# Below this many frames for each parameter of a mean, a normal can collapse onto its frames.
_FRAMES_A_CHANNEL = 3


class Verdict(NamedTuple):
    """How a kind of model did on each held-out sequence. By BIC: one entry, and no cases."""

    log_likelihoods: Floats
    correct: Floats
    cases: int = 0

    @classmethod
    def by_bic(cls, bic: float) -> "Verdict":
        return cls(np.array([-bic / 2]), np.zeros(1))

    def is_more_accurate_than(self, other: "Verdict") -> bool:
        gains = self.correct - other.correct
        return _is_a_gain(gains, standard_errors=1) and gains.sum() > _SLIGHT_GAIN * self.cases

    def beats(self, other: "Verdict") -> bool:
        is_likelier = _is_a_gain(self.log_likelihoods - other.log_likelihoods, standard_errors=2)
        return is_likelier and bool(self.correct.sum() >= other.correct.sum())

    def shows_promise_over(self, other: "Verdict") -> bool:
        is_likelier = self.log_likelihoods.sum() > other.log_likelihoods.sum()
        return bool(is_likelier or self.correct.sum() > other.correct.sum())


class Contest(NamedTuple):
    judge: Callable[[Recipe], Verdict]
    channels: int
    frames_a_state: float
    by_accuracy: bool  # Without it, a mixture's components can't be told from more states.
    is_counted: bool = False  # so that a trial is cheap, with no Baum-Welch
    open_topology: bool = False
    open_weight: bool = False  # of the unlabelled frames


def settled(
    recipe: Recipe, reason: str, contest: Contest, progress: Progress
) -> tuple[Recipe, str]:
    """The recipe with nothing left open, and a sentence on what it is, and why."""
    verdicts: dict[Recipe, Verdict] = {}

    def verdict(candidate: Recipe) -> Verdict:
        if candidate not in verdicts:
            progress(Step("Choosing the model", len(verdicts), _MOST_TRIALS))
            verdicts[candidate] = contest.judge(candidate)
        return verdicts[candidate]

    def climb(rung: Recipe, ladder: Iterable[dict[str, Any]]) -> None:
        """Judges one change after another, for as long as each shows promise."""
        for change in ladder:
            below, rung = rung, replace(rung, **change)
            if not _has_enough_frames(rung, contest):
                break
            incumbent = verdict(below)
            if not verdict(rung).shows_promise_over(incumbent):
                break

    def leader() -> Recipe:
        return _winner(verdicts) if verdicts else simplest

    simplest = _simplest(recipe, contest)
    covariances = [simplest.covariance]
    if simplest.is_normal and recipe.covariance is None and contest.channels > 1:
        covariances.append("full")
        climb(simplest, [{"covariance": "full"}])
    may_pool = simplest.is_normal and recipe.pooling is None and contest.by_accuracy
    for covariance in covariances[covariances.index(leader().covariance) :] if may_pool else ():
        climb(replace(simplest, covariance=covariance), ({"pooling": p} for p in _POOLINGS))
    if recipe.topology is None and contest.open_topology:
        climb(leader(), [{"topology": "ergodic"}])
    may_mix = recipe.family == "mixture" or (recipe.family is None and contest.by_accuracy)
    if may_mix and recipe.components is None:
        single = leader()
        counts = [count for count in _COMPONENTS if count != single.components]
        bases = [single]
        if contest.is_counted and may_pool and len(covariances) > 1:
            # Full components have many parameters to steady; diagonal ones suit narrow states.
            bases = [simplest, replace(simplest, covariance="full", pooling=_POOLINGS[0])]
        for base in bases:
            climb(base, ({"family": "mixture", "components": count} for count in counts))
    if contest.open_weight:
        climb(leader(), ({"unlabelled_weight": share} for share in _UNLABELLED_WEIGHTS[1:]))
    best = leader()
    comparison = _comparison(best, simplest, verdicts, contest) if verdicts else ""
    reasons = "; ".join(filter(None, (reason, comparison)))
    return best, described(best, contest.channels, reasons, with_topology=contest.open_topology)


def described(recipe: Recipe, channels: int, reason: str, *, with_topology: bool = False) -> str:
    name = _name(recipe, channels, with_topology)
    return f"{name[0].upper()}{name[1:]}{': ' if reason else ''}{reason}."


def _winner(verdicts: dict[Recipe, Verdict]) -> Recipe:
    """Of those about as accurate as any, the first, unless a later one beats it."""
    top = max(verdicts.values(), key=lambda verdict: verdict.correct.sum())
    best, *others = (r for r, verdict in verdicts.items() if not top.is_more_accurate_than(verdict))
    for other in others:
        if verdicts[other].beats(verdicts[best]):
            best = other
    return best


def _has_enough_frames(recipe: Recipe, contest: Contest) -> bool:
    channels = contest.channels if recipe.covariance == "full" else 1
    needed = _FRAMES_A_CHANNEL * (recipe.components or 1) * (channels + 1)
    return contest.frames_a_state >= needed


def _simplest(recipe: Recipe, contest: Contest) -> Recipe:
    topology = recipe.topology or ("left-to-right" if contest.open_topology else "ergodic")
    recipe = replace(recipe, family=recipe.family or "gaussian", topology=topology)
    if contest.open_weight:
        recipe = replace(recipe, unlabelled_weight=_UNLABELLED_WEIGHTS[0])
    if recipe.family == "mixture":
        recipe = replace(recipe, components=recipe.components or _COMPONENTS[0])
    if recipe.is_normal:
        recipe = replace(
            recipe, covariance=recipe.covariance or "diagonal", pooling=recipe.pooling or 0.0
        )
    return recipe


def _is_a_gain(gains: Floats, standard_errors: float) -> bool:
    return bool(gains.sum() > standard_errors * gains.std() * np.sqrt(len(gains)))


def _name(recipe: Recipe, channels: int, with_topology: bool) -> str:
    name = {
        "categorical": "categorical emissions",
        "poisson": "Poisson emissions",
        "gaussian": "Gaussian emissions",
        "mixture": f"mixtures of {recipe.components} Gaussians",
    }[recipe.family or "gaussian"]
    if recipe.covariance and channels > 1:
        name += f" with {recipe.covariance} covariance"
    if recipe.pooling:
        name += f" ({recipe.pooling:.0%} of the variance pooled)"
    if recipe.unlabelled_weight not in (None, 1):
        name += f" and a weight of {recipe.unlabelled_weight:g} for unlabelled frames"
    return f"{name}, {recipe.topology}" if recipe.is_left_to_right or with_topology else name


def _comparison(
    best: Recipe, simplest: Recipe, verdicts: dict[Recipe, Verdict], contest: Contest
) -> str:
    def figure(recipe: Recipe) -> str:
        scores, correct, cases = verdicts[recipe]
        return f"{correct.sum() / cases:.1%}" if cases else f"{-2 * scores.sum():,.0f}"

    measure = "held-out accuracy" if contest.by_accuracy else "BIC"
    if best == simplest:
        return f"nothing richer did clearly better ({measure} {figure(best)})"
    rival = _name(simplest, contest.channels, contest.open_topology)
    if contest.by_accuracy and not verdicts[best].is_more_accurate_than(verdicts[simplest]):
        return f"{measure} is {figure(best)}, and held-out data is likelier than under {rival}"
    return f"{measure} is {figure(best)}, against {figure(simplest)} for {rival}"
