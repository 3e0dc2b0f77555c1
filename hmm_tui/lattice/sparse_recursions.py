"""Runs the kernels of a sparse lattice."""

import math

import numpy as np

from hmm_tui.compute.simd import with_slack
from hmm_tui.lattice.kernels import sparse_forward, sparse_viterbi
from hmm_tui.lattice.kernels.sparse_edges import SparsePacked
from hmm_tui.lattice.kernels.sparse_forward import LOG_BASE, SparseWeights, WideFloats, widen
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
from hmm_tui.lattice.sparse import SparseLattice
from hmm_tui.support.arrays import Floats, Ints, log_of
from hmm_tui.support.capacity import require_room_for_tables

# Viterbi keeps a table of up to this many cells whole. Of a larger one it keeps about 2 √steps
# rows, and takes twice the time.
WHOLE_TABLE_CELLS = 2**22
BLOCK_CELLS = 2**17  # at least; a block of this size stays in a core's cache

_A_ROW_A_STEP = np.empty(0, dtype=np.int64)


class SparseRecursions(Recursions):
    def __init__(self, lattice: SparseLattice) -> None:
        self._lattice, self._graph = lattice, lattice.transitions
        self._work = 4 * lattice.steps * (len(self._graph.scores) + lattice.states)

    def viterbi(self, delta: Floats | None = None) -> Paths:
        lattice = self._lattice
        rows = longest = longest_sequence(lattice.offsets)
        if delta is None:
            if longest * lattice.states > WHOLE_TABLE_CELLS:
                rows = max(math.isqrt(longest) + 1, BLOCK_CELLS // lattice.states)
            delta = borrow_table(rows, lattice.states)
        checkpoints = new_table(longest // (rows - 1) if rows < longest else 0, lattice.states)
        paths = Paths(np.zeros(lattice.steps, dtype=np.int64), np.empty(lattice.sequences))
        sparse_viterbi.best_paths.sized(self._work)(
            self._pack(), self._graph.incoming, delta, checkpoints, *paths
        )
        return paths

    def forward(self, *, keep: bool) -> Floats:
        lattice = self._lattice
        rows, states = lattice.steps if keep else 2, lattice.states
        require_room_for_tables(2, rows, states)
        self._packed = self._pack(summed=True)
        self._alpha = WideFloats(new_table(rows, states), borrow_table(rows, states))
        self._log_scales = np.empty(rows if keep else 0)
        columns = lattice.emissions.shape[1]
        emissions = WideFloats(with_slack(1, columns), np.empty((1, columns)))
        weights = SparseWeights(widen(self._packed.start), self._graph.weights, emissions)
        scores = np.empty(lattice.sequences)
        sparse_forward.forward.sized(3 * self._work)(
            self._packed, self._graph.incoming, weights, self._alpha, self._log_scales, scores
        )
        return scores

    def smooth(self) -> Floats:
        return self._smooth(np.zeros(len(self._graph.scores)), np.zeros(self._graph.states))

    def smooth_and_count(self) -> tuple[Floats, Counts]:
        graph = self._graph
        incoming, end = np.zeros(len(graph.scores)), np.zeros(graph.states)
        posteriors = self._smooth(incoming, end)
        firsts = sum_rows(posteriors, self._lattice.first_steps)
        start, edges = self._count_start(np.where(graph.is_silent, 0.0, firsts))
        edges[graph.incoming_order] += incoming
        return posteriors, Counts(start, edges, end)

    def forward_table(self) -> ScaledForward:
        self.forward(keep=True)
        table = log_of(self._alpha.mantissas)
        table += self._alpha.exponents * LOG_BASE
        return ScaledForward(table, self._log_scales)

    def backward_table(self, *, summed: bool) -> Floats:
        table = new_table(self._lattice.steps, self._lattice.states)
        sparse_viterbi.fill_backward.sized(self._work)(
            self._pack(), self._graph.outgoing, summed, table, np.empty((1, self._graph.states))
        )
        return table

    def trace_back(self, delta: Floats, step: int, path: Ints) -> None:
        sparse_viterbi.trace_back.sized(step)(self._graph.incoming, delta, step, path)

    def trace_forward(self, remaining: Floats, step: int, path: Ints) -> None:
        sparse_viterbi.trace_forward.sized(len(path) - step)(
            self._pack(), self._graph.outgoing, remaining, step, path
        )

    def fill_onward(self, path: Ints, onward: Floats) -> None:
        scratch = np.empty((2, self._graph.states))
        sparse_viterbi.fill_onward.sized(self._work)(self._graph.outgoing, path, scratch, onward)

    def _pack(self, *, summed: bool = False) -> SparsePacked:
        lattice = self._lattice
        rows = _A_ROW_A_STEP if lattice.emission_row is None else lattice.emission_row
        start = lattice.start_scores(summed=summed)
        return SparsePacked(lattice.offsets, start, lattice.own_end_scores, lattice.emissions, rows)

    def _smooth(self, edge_counts: Floats, end_counts: Floats) -> Floats:
        graph, gamma = self._graph, np.empty(self._graph.states)
        sparse_forward.smooth.sized(3 * self._work)(
            self._packed, graph.incoming, graph.weights, self._alpha, gamma, edge_counts, end_counts
        )
        return self._alpha.mantissas

    def _count_start(self, firsts: Floats) -> tuple[Floats, Floats]:
        """The expected starts, and the uses of each edge before the first observation.

        `firsts` is how often each emitting state comes first. This is forward-backward over the
        silent states that lead to them.
        """
        graph, start = self._graph, self._lattice.start
        if not graph.has_silent_states:
            return firsts, np.zeros(len(graph.scores))
        alpha = graph.propagate(np.where(graph.is_silent, start, -np.inf), summed=True)[0]
        ratios = log_of(firsts) - np.where(firsts > 0, self._packed.start, 0.0)
        beta = graph.propagate(ratios, summed=True, backward=True)[0]
        edges = np.exp(alpha[graph.sources] + graph.scores + beta[graph.targets])
        return np.exp(start + beta), edges
