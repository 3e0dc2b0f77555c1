"""Chooses smoothing weights by how well they tag sentences that were held out of training."""

import math
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from hmm_tui.lattice.dense import DenseLattice
from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.text.taggers.unknown_words import log_softmax
from hmm_tui.text.training_data import TaggedSentences

SWEEPS = 2
_FEWEST_HELD_OUT = 200  # words; with fewer, the defaults do better
_MOST_HELD_OUT = 15_000
_STRETCHES = 5
_PRIOR_SPREAD = 0.2  # narrow, since the words of a text are far from independent trials


def hold_out(sentences: TaggedSentences) -> tuple[TaggedSentences, TaggedSentences] | None:
    """Gives those kept and those held out: a fifth at most, or None if that is too few.

    They go in stretches, since neighbouring sentences share rare words that new text won't have.
    """
    words = sum(map(len, sentences))
    share = min(1 / 5, _MOST_HELD_OUT / words)
    kept: list[Sequence[tuple[str, str]]] = []
    held_out: list[Sequence[tuple[str, str]]] = []
    for index, sentence in enumerate(sentences):
        is_held_out = (index * _STRETCHES / len(sentences)) % 1 >= 1 - share
        (held_out if is_held_out else kept).append(sentence)
    return (kept, held_out) if sum(map(len, held_out)) >= _FEWEST_HELD_OUT else None


def climb(
    defaults: Mapping[str, float],
    merit: Callable[[dict[str, float]], float],
    on_weight: Callable[[], None],
) -> dict[str, float]:
    """Moves one weight at a time, to the top of a parabola through its half and its double.

    `merit` is a log-likelihood. A log-normal prior holds the weights near the defaults until
    the data say otherwise.
    """

    def posterior(weights: dict[str, float]) -> float:
        penalty = sum(math.log(weights[name] / defaults[name]) ** 2 for name in defaults)
        return merit(weights) - penalty / (2 * _PRIOR_SPREAD**2)

    weights = dict(defaults)
    best = posterior(weights)
    for name in [*defaults] * SWEEPS:
        on_weight()
        here = weights[name]
        tried = {here: best}
        for value in (here / 2, here * 2):
            tried[value] = posterior(weights | {name: value})
        rise, bend = tried[here * 2] - tried[here / 2], 2 * best - tried[here * 2] - tried[here / 2]
        doublings = min(max(rise / max(2 * bend, 1e-9), -2), 2)
        if abs(doublings) > 0.15:
            value = float(f"{here * 2**doublings:.2g}")
            tried[value] = posterior(weights | {name: value})
        weights[name], best = max(tried.items(), key=lambda trial: trial[1])
    return weights


def pseudo_likelihood(lattice: DenseLattice, tags: Ints) -> float:
    """Σ log P(a word's tag | the words, all the other tags). No sentence may be empty.

    Unlike the likelihood of the words, it rewards only what tells tags apart.
    """
    steps, labels = np.arange(lattice.steps), np.arange(lattice.labels)
    sentence = np.repeat(np.arange(lattice.sequences), np.diff(lattice.offsets))
    is_first = steps == lattice.offsets[sentence]
    to_go = lattice.offsets[sentence + 1] - 1 - steps
    next_block = np.zeros(lattice.states, int) if lattice.next_block is None else lattice.next_block
    opening_block = int(lattice.start.argmax()) // len(labels)

    def entered(before: Ints) -> Ints:
        """The first state of the block that each step's state lies in."""
        return np.where(is_first, opening_block, next_block[np.roll(before, 1)]) * len(labels)

    # A state's next block depends on its label alone, so the tags serve as states here.
    blocks = entered(tags)
    states = blocks[:, None] + labels
    scores = _edge_scores(lattice, steps, np.roll(blocks + tags, 1)[:, None], labels)
    scores[is_first] = lattice.start[states[is_first]]
    scores += lattice.emissions
    for ahead in range(1, 2 if lattice.next_block is None else 3):
        later = np.minimum(steps + ahead, len(steps) - 1)
        onward = _edge_scores(lattice, later, states, tags[later, None])
        onward[to_go < ahead] = 0.0
        scores += onward
        states = next_block[states] * len(labels) + tags[later, None]
    return float(log_softmax(scores)[steps, tags].sum())


def _edge_scores(lattice: DenseLattice, steps: Ints, sources: Ints, labels: Ints) -> Floats:
    scores = np.zeros((len(steps), lattice.labels))
    for table, context in filter(None, (lattice.transitions, lattice.pair_emissions)):
        row_starts = 0 if context is None else context[steps, None] * lattice.states
        scores += table.rows.take(table.row_of.take(row_starts + sources) * lattice.labels + labels)
    return scores
