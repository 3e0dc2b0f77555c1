"""Ways out of the usual poor optimum, in which two states share one job and another does two."""

import numpy as np

from hmm_tui.hmm.baum_welch import Fit, lattice_of
from hmm_tui.hmm.emissions.base import Priors
from hmm_tui.hmm.sequences import Sequences
from hmm_tui.lattice import inference
from hmm_tui.support.arrays import Ints, offsets_of
from hmm_tui.training.initialisation import by_likeness, from_guesses
from hmm_tui.training.recipe import Recipe

_WINDOWS = (1, 4, 12)
_FEWEST_FRAMES = 8


def regroupings(
    batch: Sequences, fit: Fit, recipe: Recipe, priors: Priors, count: int
) -> list[Ints]:
    """New guesses at the frames' states, best first: each joins two states, and splits another."""
    path = inference.viterbi(lattice_of(fit.chain, fit.emission, batch)).states
    random = np.random.default_rng(recipe.seed)

    def part(steps: Ints) -> Sequences:
        return Sequences(batch.frames[steps], offsets_of([len(steps)]))

    def worth(steps: Ints, halves: Ints) -> float:
        """How much likelier these frames are in two states than in one."""
        if not halves.any() or halves.all():
            return 0.0
        apart = _score(part(steps), halves, recipe, priors)
        return apart - _score(part(steps), np.zeros_like(halves), recipe, priors)

    joins = []
    for pair in _alike(batch, fit, path):
        steps = np.flatnonzero(np.isin(path, pair))
        joins.append((worth(steps, (path[steps] == pair[0]).astype(np.int64)), pair))
    splits = []
    for state in np.flatnonzero(np.bincount(path) >= _FEWEST_FRAMES).tolist():
        steps = np.flatnonzero(path == state)
        ways = [by_likeness(part(steps), 2, random, window, tamed=True) for window in _WINDOWS]
        gains = [worth(steps, halves) for halves in ways]
        splits.append((max(gains), state, steps[ways[int(np.argmax(gains))] == 1]))
    moves = [
        (loss - gain, pair, leaving)
        for loss, pair in sorted(joins)[: 2 * count]
        for gain, state, leaving in splits
        if state not in pair
    ]
    guesses = []
    for _, (freed, host), leaving in sorted(moves, key=lambda move: move[0])[:count]:
        guesses.append(np.where(path == freed, host, path))
        guesses[-1][leaving] = freed
    return guesses


def _alike(batch: Sequences, fit: Fit, path: Ints) -> list[tuple[int, int]]:
    """Each state with the other one that suits its frames best."""
    scores = fit.emission.scores(batch.frames).by_step()
    states = range(fit.chain.states)
    totals = np.array([scores[path == state].sum(axis=0) for state in states])
    np.fill_diagonal(totals, -np.inf)
    pairs = enumerate(totals.argmax(axis=1).tolist())
    return sorted({(min(pair), max(pair)) for pair in pairs})


def _score(batch: Sequences, path: Ints, recipe: Recipe, priors: Priors) -> float:
    """The log probability of the frames on this path, under the model that it gives."""
    chain, emission = from_guesses(batch, path, int(path.max()) + 1, recipe, priors)
    emitted = emission.scores(batch.frames).by_step()[np.arange(len(path)), path]
    return float(emitted.sum() + np.log(chain.transitions[path[:-1], path[1:]]).sum())
