"""The Markov chain under an HMM, and what follows from it alone."""

from collections.abc import Collection
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike

from hmm_tui.compute.jit import Kernel
from hmm_tui.hmm import stays
from hmm_tui.hmm.emissions.base import Scores
from hmm_tui.hmm.parameters import (
    Parameters,
    copy_read_only,
    read_probabilities,
    read_table,
    reestimate_rows,
)
from hmm_tui.hmm.sequences import require_whole
from hmm_tui.hmm.stationary import long_run_shares
from hmm_tui.hmm.transitions import Transitions, read_transitions
from hmm_tui.lattice.base import Lattice
from hmm_tui.lattice.dense import DenseLattice, Edges, EdgeTable
from hmm_tui.lattice.graph import StateGraph
from hmm_tui.lattice.recursions import Counts
from hmm_tui.lattice.sparse import SparseLattice
from hmm_tui.support.arrays import Floats, Ints, log_of, offsets_of
from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import MAX_SPARSE_STATES, MAX_STATES, require_memory
from hmm_tui.support.record import Record

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# An edge of the sparse lattice takes about as long as this many cells of the dense one.
_CELLS_PER_EDGE = 20
_UNUSED = 1e-300  # expected visits


class Chain(Parameters):
    """Immutable. `start` is (states,), and `transitions[i, j]` is P(j next | i now).

    `transitions` may be a scipy.sparse matrix. With `end`, each state's probability of stopping, a
    row of `transitions` and its `end` sum to 1. `advance`, `forecast`, `stationary` and `walk`
    suppose that the chain doesn't stop: from a state with no way on, it starts again.

    With a `min_stay`, a visit lasts that many frames before `transitions` apply. Its lattice then
    has several states for each of the chain's, which are its labels. `advance` and `forecast` don't
    know how long a visit has lasted, and keep only its mean length.
    """

    min_stay = 1

    def __init__(
        self, start: ArrayLike, transitions: ArrayLike, end: ArrayLike | None = None
    ) -> None:
        self._read(Record({"start": start, "transitions": transitions, "end": end}))

    def _read(self, record: Record) -> None:
        self._start = read_probabilities(record, "start", (None,))
        if self.states > MAX_SPARSE_STATES:
            raise record.refuse("start", f"has more than the limit of {MAX_SPARSE_STATES:,} states")
        self._end = read_table(record, "end", (self.states,), least=0) if "end" in record else None
        if self._end is not None and not self._end.any():
            raise record.refuse("end", "is 0 for every state, so no sequence could stop")
        self._edges = read_transitions(record, self.states, self._end)
        self._set_min_stay(record.optional("min_stay", int, 1))

    def _set_min_stay(self, frames: int) -> None:
        require_whole("min_stay", frames, 1, MAX_SPARSE_STATES // self.states)
        if frames > 1 and self._end is not None:
            raise InputError("A model with a minimum stay can't have probabilities of ending.")
        self.min_stay = frames

    def to_record(self) -> dict[str, Any]:
        fields: dict[str, Any] = {"start": self._start}
        if self.states > MAX_STATES:
            fields["edges"] = {name: part.copy() for name, part in self._edges._asdict().items()}
        else:
            fields["transitions"] = self.transitions
        if self._end is not None:
            fields["end"] = self._end
        if self.min_stay > 1:
            fields["min_stay"] = self.min_stay
        return fields

    def with_min_stay(self, frames: int) -> Self:
        """Visits keep their mean length, where that is above the minimum."""
        if frames == self.min_stay:
            return self
        leaving = 1 / np.maximum(self.dwell_times() - (frames - 1), 2)
        edges = stays.set_leaving(self._edges, self.states, leaving)
        chain = self._derive(self._start, edges, self._end)
        chain._set_min_stay(frames)
        return chain

    def unroll(self) -> Self:
        """With a state for each frame of a minimum stay, and so no minimum of its own."""
        if self.min_stay == 1:
            return self
        edges = Transitions.from_edges(*stays.unroll_edges(self._edges, self.states, self.min_stay))
        chain = self._derive(stays.unroll_start(self._start, self.min_stay), edges, None)
        chain.min_stay = 1
        return chain

    @property
    def start(self) -> Floats:
        return self._start

    @property
    def transitions(self) -> Floats:
        """The full table, built when first asked for."""
        return self._table

    @property
    def sparse_transitions(self) -> "csr_array":
        from scipy.sparse import csr_array

        sources, targets, probabilities = self._edges
        return csr_array((probabilities, (sources, targets)), (self.states, self.states))

    @property
    def end(self) -> Floats | None:
        return self._end

    @property
    def states(self) -> int:
        return len(self._start)

    @property
    def is_sparse(self) -> bool:
        """Whether its lattices are."""
        if self.min_stay > 1:
            return True
        edges = len(self._edges.sources) + self.states  # A state costs about as much as an edge.
        return self.states > MAX_STATES or edges * _CELLS_PER_EDGE < self.states**2

    @property
    def parameter_count(self) -> int:
        ends = 0 if self._end is None else np.count_nonzero(self._end)
        possible = np.count_nonzero(self._start) + len(self._edges.sources) + ends
        return int(possible) - self.states - 1

    def probability(self, source: int, target: int) -> float:
        """`transitions[source, target]`, without the full table."""
        sources, targets, probabilities = self._edges
        row = slice(*sources.searchsorted([source, source + 1]))
        return float(probabilities[row][targets[row] == target].sum())

    def lattice(self, scores: Scores, offsets: Ints) -> Lattice:
        start, edges = log_of(self._start), self._log_transitions
        end = None if self._end is None else log_of(self._end)
        if isinstance(edges, StateGraph):
            if self.min_stay > 1:
                start = log_of(stays.unroll_start(self._start, self.min_stay))
                scores = Scores(stays.bar_late_stays(scores, offsets, self.min_stay))
            return SparseLattice(offsets, start, edges, scores.table, scores.row, end=end)
        return DenseLattice(offsets, start, edges, scores.table, scores.row, end=end)

    def reestimate(
        self, counts: Counts, *, pseudo_count: float = 0.0, frozen: Collection[str] = ()
    ) -> Self:
        """Baum-Welch's M-step, from the expected counts on this chain's own lattice.

        What was 0 stays 0, and a state that was never left stays as it is. `frozen` may name
        "start" and "transitions"; `end` goes with the transitions.
        """
        start, edges, end = self._start, self._edges, self._end
        if "start" not in frozen:
            start = reestimate_rows(start, counts.start[:: self.min_stay], pseudo_count)
        if "transitions" in frozen:
            return self._derive(start, edges, end)
        sources, targets, before = edges
        moves = counts.edges[: len(sources)] if self.is_sparse else counts.edges[sources, targets]
        moves = moves + pseudo_count
        visits = edges.sum_by_source(moves, self.states)
        if end is not None:
            stops = (counts.end + pseudo_count) * (end > 0)
            visits += stops
            end = np.divide(stops, visits, out=end.copy(), where=visits > _UNUSED)
        visits = visits[sources]
        after = np.divide(moves, visits, out=before.copy(), where=visits > _UNUSED)
        kept = after > 0
        return self._derive(start, Transitions(sources[kept], targets[kept], after[kept]), end)

    def reordered(self, order: Ints) -> Self:
        place = np.argsort(order)
        sources, targets, probabilities = self._edges
        edges = Transitions.from_edges(place[sources], place[targets], probabilities)
        end = None if self._end is None else self._end[order]
        return self._derive(self._start[order], edges, end)

    def dwell_times(self) -> Floats:
        """The expected frames of a visit to each state; infinite for one that is never left."""
        sources, targets, probabilities = self._edges
        if self.is_partial:
            leaving = 1 - self._edges.sum_by_source(
                probabilities * (sources == targets), self.states
            )
        else:  # This sum stays exact for a sticky state, where 1 - P(staying) doesn't.
            leaving = self._edges.sum_by_source(probabilities * (sources != targets), self.states)
            leaving += 0.0 if self._end is None else self._end
        with np.errstate(divide="ignore"):
            return 1 / np.maximum(leaving, 0.0) + (self.min_stay - 1)

    def advance(self, rows: Floats) -> Floats:
        """Rows of (..., states) weights on the states, one step later."""
        matrix, is_dead_end = self._unending
        restarting = rows[..., is_dead_end].sum(axis=-1, keepdims=True)
        later: Floats = rows @ matrix + restarting * (self._start / self._start.sum())
        return later

    def forecast(self, now: ArrayLike, steps: int) -> Floats:
        """(steps, states): the distribution of each next state, from that of the present one."""
        require_whole("steps", steps, 0)
        require_memory(steps * self.states * 8, "a forecast of {:,} steps", steps)
        predicted = read_probabilities(Record({"now": now}), "now", (self.states,))
        ahead = np.empty((steps, self.states))
        for step in range(steps):
            predicted = self.advance(predicted)
            ahead[step] = predicted = predicted / predicted.sum()
        return ahead

    def stationary(self) -> Floats:
        """The long-run share of time in each state, from the start distribution."""
        if self.states > MAX_STATES:
            raise InputError(
                f"The stationary distribution is computed for up to {MAX_STATES:,} states, "
                f"and this model has {self.states:,}."
            )
        return long_run_shares(self._start, self.advance(np.eye(self.states)))

    def walk(self, steps: int, random: np.random.Generator) -> Ints:
        if self.min_stay > 1:
            return self.unroll().walk(steps, random) // self.min_stay
        sources, targets, probabilities = self._edges
        firsts = np.flatnonzero(self._start)
        offsets = offsets_of(np.append(np.bincount(sources, minlength=self.states), len(firsts)))
        targets = np.append(targets, firsts)
        running = np.concatenate([[0.0], probabilities, self._start[firsts]]).cumsum()
        path = np.empty(steps, dtype=np.int64)
        _walk.sized(8 * steps)(offsets, targets, running, random.random(steps), path)
        return path

    def _derive(self, start: Floats, edges: Transitions, end: Floats | None) -> Self:
        """A chain of values that come from this one's, and so need no checks."""
        chain = type(self).__new__(type(self))
        chain._start, chain._edges, chain.is_partial = copy_read_only(start), edges, self.is_partial
        chain._end = None if end is None else copy_read_only(end)
        chain.min_stay = self.min_stay
        return chain

    @cached_property
    def _table(self) -> Floats:
        require_memory(16 * self.states**2, "a full table for {:,} states", self.states)
        table = np.zeros((self.states, self.states))
        table[self._edges.sources, self._edges.targets] = self._edges.probabilities
        return copy_read_only(table)

    @cached_property
    def _log_transitions(self) -> Edges | StateGraph:
        if self.min_stay > 1:
            return stays.build_stay_graph(self._edges, self.states, self.min_stay)
        if not self.is_sparse:
            return Edges(EdgeTable(log_of(self._table)))
        sources, targets, probabilities = self._edges
        return StateGraph(sources, targets, np.log(probabilities), np.arange(self.states))

    @cached_property
    def _unending(self) -> tuple[Any, Any]:
        """The transitions given that the chain goes on, and which states have none."""
        if self.min_stay > 1:
            return self.with_min_stay(1)._unending
        totals = self._edges.sum_by_source(self._edges.probabilities, self.states)
        matrix: Any = self.sparse_transitions if self.states > MAX_STATES else self._table
        if self._end is not None or self.is_partial:
            matrix = matrix / np.where(totals > 0, totals, 1.0)[:, None]
        return matrix, totals == 0


@Kernel
def _walk(offsets: Ints, targets: Ints, running: Floats, draws: Floats, path: Ints) -> None:
    """The last list of edges is the start's. `running[e]` sums the probabilities before edge e."""
    state = start = offsets.shape[0] - 2
    for step in range(path.shape[0]):
        if offsets[state] == offsets[state + 1]:
            state = start
        low, high = offsets[state], offsets[state + 1]
        drawn = running[low] + draws[step] * (running[high] - running[low])
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if running[middle] <= drawn else (low, middle)
        path[step] = state = targets[low]
