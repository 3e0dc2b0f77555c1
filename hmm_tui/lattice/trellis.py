"""Every table of one sequence, each computed when first asked for."""

from functools import cached_property, partial

import numpy as np

from hmm_tui.lattice import inference
from hmm_tui.lattice.base import SILENT, Lattice
from hmm_tui.lattice.outliers import centre_outliers
from hmm_tui.lattice.recursions import new_table
from hmm_tui.support.arrays import Floats, Ints


class Trellis:
    """Tables are (steps, states) and in logs, but for the posteriors.

    They hold true scores. Paths are compared on the lattice with its outliers centred.
    """

    def __init__(self, lattice: Lattice) -> None:
        self.lattice = lattice
        self._delta = new_table(lattice.steps, lattice.states)
        viterbi = partial(inference.possible_paths, delta=self._delta)
        self._centred, paths, self._shifts = centre_outliers(lattice, viterbi)
        self._recursions = inference.recursions_for(self._centred)
        self._total_shift = 0.0 if self._shifts is None else float(self._shifts.sum())
        self.path: Ints = paths.states
        self.log_probability = float(paths.log_probabilities[0]) + self._total_shift

    @cached_property
    def best(self) -> Floats:
        """Viterbi's delta: the score of the best path up to and including the state."""
        if self._shifts is None:
            return self._delta
        table: Floats = self._delta + self._shifts.cumsum()[:, None]
        return table

    @cached_property
    def best_remaining(self) -> Floats:
        """The score of the best way from the state to the end."""
        if self._shifts is None:
            return self._remaining
        later = np.append(self._shifts[:0:-1].cumsum()[::-1], 0.0)
        table: Floats = self._remaining + later[:, None]
        return table

    @cached_property
    def forward(self) -> Floats:
        """alpha: log P(the input up to and including the step, the state)."""
        table, log_scales = inference.scaled_forward(self.lattice)
        table += log_scales.cumsum()[:, None]
        return table

    @cached_property
    def backward(self) -> Floats:
        """beta: log P(the input after the step, and the end | the state)."""
        return inference.recursions_for(self.lattice).backward_table(summed=True)

    @property
    def posterior(self) -> Floats:
        return self._posteriors.states

    @property
    def log_likelihood(self) -> float:
        return float(self._posteriors.log_likelihoods[0]) + self._total_shift

    def losses_by_label(self, step: int) -> tuple[Ints, Floats]:
        """For each label at a step, the state of the best whole path through it, and its loss.

        The loss is how far that path scores below the best one; infinite if there is no such path.
        """
        through = self._delta[step] + self._remaining[step]
        states = best_of_each_label(self.lattice, through)
        return states, through[states].max() - through[states]

    def path_through(self, step: int, state: int) -> Ints:
        """The best whole path with this state at this step, which must be a possible one."""
        path = self.reroute(self.path, step, state)
        self._recursions.trace_forward(self._remaining, step, path)
        return path

    def reroute(self, path: Ints, step: int, state: int) -> Ints:
        """The best path into this state at this step, and then the rest of `path`.

        Up to that step, `path` must follow the back-pointers.
        """
        path = path.copy()
        path[step] = state
        self._recursions.trace_back(self._delta, step, path)
        return path

    def rerouting_losses(self, path: Ints, steps: int) -> Floats:
        """(steps, states): what `reroute` would lose, for each of the path's first steps."""
        scores = np.empty((steps, self.lattice.states))
        self._recursions.fill_onward(path, scores[: len(path) - 1])
        scores[len(path) - 1 :] = self.lattice.end_scores()
        scores += self._delta[:steps]
        own = np.arange(steps), path[:steps]
        np.subtract(scores[own][:, None], scores, out=scores)
        scores[own] = np.inf
        return scores

    @cached_property
    def _posteriors(self) -> inference.Posteriors:
        return inference.posteriors(self._centred)

    @cached_property
    def _remaining(self) -> Floats:
        return self._recursions.backward_table(summed=False)


def best_of_each_label(lattice: Lattice, scores: Floats) -> Ints:
    """(labels,): each label's state with the highest score; the first of a tie."""
    label_of = lattice.label_of
    order = np.lexsort((-scores, label_of))[np.count_nonzero(label_of == SILENT) :]
    states: Ints = order[label_of[order].searchsorted(np.arange(lattice.labels))]
    return states
