"""Every table of one sequence, each computed when first asked for."""

from functools import cached_property

import numpy as np

from hmm_tui.compute.simd import with_slack
from hmm_tui.lattice import inference
from hmm_tui.lattice.dense import Lattice
from hmm_tui.lattice.kernels.packed import pack, work_of
from hmm_tui.lattice.kernels.viterbi import fill_remaining, trace_back, trace_on
from hmm_tui.support.arrays import Floats, Ints


class Trellis:
    """Tables are (steps, states) and in logs, but for the posteriors."""

    def __init__(self, lattice: Lattice) -> None:
        self.lattice = lattice
        paths, self.best = inference.viterbi_with_table(lattice)
        self.path: Ints = paths.states
        self.log_probability = float(paths.log_probabilities[0])

    @cached_property
    def _posteriors(self) -> inference.Posteriors:
        return inference.posteriors(self.lattice)

    @property
    def posterior(self) -> Floats:
        return self._posteriors.states

    @property
    def log_likelihood(self) -> float:
        return float(self._posteriors.log_likelihoods[0])

    @cached_property
    def forward(self) -> Floats:
        """log P(the input up to and including the step, the state)."""
        lattice = self.lattice
        (table, resets, *_), weights, _ = inference.run_forward(lattice, keep=True)
        rows = slice(None) if lattice.emission_row is None else lattice.emission_row
        np.log(table, out=table, where=table > 0)
        table[1:] += (weights.peaks[rows] + resets).cumsum()[:-1, None]
        table += np.tile(lattice.emissions[rows], lattice.states // lattice.labels)
        return table

    @cached_property
    def backward(self) -> Floats:
        """log P(the input after the step | the state)."""
        return self._remaining(summed=True)

    @cached_property
    def best_remaining(self) -> Floats:
        return self._remaining(summed=False)

    def best_by_label(self, step: int) -> tuple[Ints, Floats]:
        """For each label at a step, the state and the score of the best whole path through it."""
        labels = self.lattice.labels
        through = (self.best[step] + self.best_remaining[step]).reshape(-1, labels)
        return through.argmax(axis=0) * labels + np.arange(labels), through.max(axis=0)

    def path_through(self, step: int, state: int) -> Ints:
        """The best whole path with this state at this step, which must be a possible one."""
        path = self.path.copy()
        # A detour mostly rejoins the best path within a few steps.
        work = self.lattice.states * min(len(path), 1000)
        packed = pack(self.lattice)
        trace_back.sized(work)(packed, self.best, step, state, path)
        trace_on.sized(work)(packed, self.best_remaining, step, path)
        return path

    def _remaining(self, *, summed: bool) -> Floats:
        lattice = self.lattice
        table = with_slack(*self.best.shape)
        if lattice.steps:
            fill_remaining.sized(work_of(lattice))(pack(lattice), summed, table)
        return table
