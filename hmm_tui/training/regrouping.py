"""Ways out of the usual poor optimum, in which two states share one job and another does two."""

from dataclasses import replace

import numpy as np

from hmm_tui.hmm.baum_welch import Fit
from hmm_tui.hmm.decoding import best_labels
from hmm_tui.hmm.emissions.base import Priors
from hmm_tui.hmm.lattices import lattice_of
from hmm_tui.hmm.sequences import Sequences
from hmm_tui.support.arrays import Ints
from hmm_tui.training.initialisation import cluster_frames, start_from_path
from hmm_tui.training.recipe import Recipe

_WINDOWS = (1, 4, 12)
_FEWEST_FRAMES = 8


def propose_merges_and_splits(
    data: Sequences, fit: Fit, recipe: Recipe, priors: Priors, count: int
) -> list[Ints]:
    """Paths to start from, best first: each merges two states, and splits another."""
    path = best_labels(lattice_of(fit.chain, fit.emission, data, priors.emission_weight)).states
    random = np.random.default_rng(recipe.seed)
    recipe = replace(recipe, min_stay=1)  # A state's frames, put end to end, keep no stays.

    def part(steps: Ints) -> Sequences:
        return Sequences.single(data.frames[steps])

    def gain_of_split(steps: Ints, halves: Ints) -> float:
        """How much likelier these frames are in two states than in one."""
        if not halves.any() or halves.all():
            return 0.0
        apart = _score(part(steps), halves, recipe, priors)
        return apart - _score(part(steps), np.zeros_like(halves), recipe, priors)

    merges = []
    for pair in _similar_pairs(data, fit, path):
        steps = np.flatnonzero(np.isin(path, pair))
        merges.append((gain_of_split(steps, (path[steps] == pair[0]).astype(np.int64)), pair))
    splits = []
    for state in np.flatnonzero(np.bincount(path) >= _FEWEST_FRAMES).tolist():
        steps = np.flatnonzero(path == state)
        ways = [
            cluster_frames(part(steps), 2, random, window, clip_outliers=True)
            for window in _WINDOWS
        ]
        gains = [gain_of_split(steps, halves) for halves in ways]
        splits.append((max(gains), state, steps[ways[int(np.argmax(gains))] == 1]))
    moves = [
        (loss - gain, pair, leaving)
        for loss, pair in sorted(merges)[: 2 * count]
        for gain, state, leaving in splits
        if state not in pair
    ]
    proposals = []
    for _, (freed, host), leaving in sorted(moves, key=lambda move: move[0])[:count]:
        proposals.append(np.where(path == freed, host, path))
        proposals[-1][leaving] = freed
    return proposals


def _similar_pairs(data: Sequences, fit: Fit, path: Ints) -> list[tuple[int, int]]:
    """Each state with the other one that suits its frames best."""
    scores = fit.emission.scores(data).by_step()
    states = range(fit.chain.states)
    totals = np.array([scores[path == state].sum(axis=0) for state in states])
    np.fill_diagonal(totals, -np.inf)
    pairs = enumerate(totals.argmax(axis=1).tolist())
    return sorted({(min(pair), max(pair)) for pair in pairs})


def _score(data: Sequences, path: Ints, recipe: Recipe, priors: Priors) -> float:
    """The log probability of the frames on this path, under the model that it gives."""
    chain, emission = start_from_path(data, path, int(path.max()) + 1, recipe, priors)
    emitted = emission.scores(data).by_step()[np.arange(len(path)), path]
    return float(emitted.sum() + np.log(chain.transitions[path[:-1], path[1:]]).sum())
