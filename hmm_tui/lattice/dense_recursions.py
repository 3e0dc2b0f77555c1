"""Runs the kernels of a dense lattice."""

import numpy as np

from hmm_tui.compute.simd import WIDTH, padded, with_slack
from hmm_tui.lattice.dense import DenseLattice
from hmm_tui.lattice.kernels import viterbi
from hmm_tui.lattice.kernels.forward import ForwardTables, forward
from hmm_tui.lattice.kernels.packed import pack, pack_for_speed, weights_of, work_of
from hmm_tui.lattice.kernels.smoothing import NextStep, smooth
from hmm_tui.lattice.kernels.weights import Weights, weigh_emissions
from hmm_tui.lattice.recursions import (
    Counts,
    Paths,
    Recursions,
    ScaledForward,
    borrow_table,
    longest_sequence,
    new_table,
    sum_rows,
)
from hmm_tui.support.arrays import Floats, Ints

_TYPICAL_DETOUR = 1000  # steps, before a changed path rejoins the best one


class DenseRecursions(Recursions):
    def __init__(self, lattice: DenseLattice) -> None:
        self._lattice = lattice
        self._packed, self._work = pack_for_speed(lattice), work_of(lattice)

    def viterbi(self, delta: Floats | None = None) -> Paths:
        lattice = self._lattice
        if delta is None:
            delta = borrow_table(longest_sequence(lattice.offsets), lattice.states)
        paths = Paths(np.empty(lattice.steps, dtype=np.int64), np.empty(lattice.sequences))
        viterbi.best_paths.sized(self._work)(self._packed, delta, *paths)
        return paths

    def forward(self, *, keep: bool) -> Floats:
        lattice = self._lattice
        states, rows = lattice.states, len(lattice.emissions)
        weights = Weights(*weights_of(lattice), new_table(rows, lattice.labels), np.empty(rows))
        flat = weights.emissions.reshape(1, -1)
        weigh_emissions.sized(40 * rows)(lattice.emissions, weights.emissions, flat, weights.peaks)
        predicted = new_table(lattice.steps, states) if keep else padded(2, states + WIDTH)
        log_scales = np.empty(lattice.steps if keep else 0)
        tables = ForwardTables(predicted, log_scales, with_slack(1, states), np.empty(states))
        scores = np.empty(lattice.sequences)
        forward.sized(self._work)(self._packed, weights, tables, scores)
        self._weights, self._tables = weights, tables
        return scores

    def smooth(self) -> Floats:
        return self._smooth(padded(0, self._lattice.labels))

    def smooth_and_count(self) -> tuple[Floats, Counts]:
        lattice = self._lattice
        edges = padded(lattice.states, lattice.labels)
        posteriors = self._smooth(edges)
        start, end = (
            sum_rows(posteriors, lattice.first_steps),
            sum_rows(posteriors, lattice.last_steps),
        )
        return posteriors, Counts(start, edges[:, : lattice.labels].copy(), end)

    def forward_table(self) -> ScaledForward:
        lattice = self._lattice
        self.forward(keep=True)
        table, log_scales, *_ = self._tables
        rows = slice(None) if lattice.emission_row is None else lattice.emission_row
        np.log(table, out=table, where=table > 0)
        emissions = lattice.emissions[rows] - log_scales[:, None]
        table += np.tile(emissions, lattice.states // lattice.labels)
        return ScaledForward(table, log_scales)

    def backward_table(self, *, summed: bool) -> Floats:
        table = new_table(self._lattice.steps, self._lattice.states)
        if len(table):
            viterbi.fill_backward.sized(self._work)(pack(self._lattice), summed, table)
        return table

    def trace_back(self, delta: Floats, step: int, path: Ints) -> None:
        work = self._lattice.states * min(step, _TYPICAL_DETOUR)
        viterbi.trace_back.sized(work)(pack(self._lattice), delta, step, path)

    def trace_forward(self, remaining: Floats, step: int, path: Ints) -> None:
        work = self._lattice.states * min(len(path) - step, _TYPICAL_DETOUR)
        viterbi.trace_forward.sized(work)(pack(self._lattice), remaining, step, path)

    def fill_onward(self, path: Ints, onward: Floats) -> None:
        viterbi.fill_onward.sized(onward.size)(pack(self._lattice), path, onward)

    def _smooth(self, counts: Floats) -> Floats:
        states, labels = self._lattice.states, self._lattice.labels
        later = NextStep(np.empty(states), padded(states // labels, labels))
        smooth.sized(self._work)(self._packed, self._weights, self._tables, later, counts)
        return self._tables.predicted
