"""The sparse lattice: edges in lists, so that a step costs in proportion to the edges.

States may share an emission or a label, or be silent. A left-to-right model of three states:

    graph = StateGraph([0, 0, 1, 1, 2], [0, 1, 1, 2, 2], log_transitions, emission_of=[0, 1, 2])
    lattice = SparseLattice(offsets, log_start, graph, emissions, end=log_end)

A path may start and end in silent states. In a table of steps by states, a silent state's cell at
step t is for passing through it after that step's observation.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from hmm_tui.lattice.base import SILENT, Hop, Lattice, Moves, Pins
from hmm_tui.lattice.graph import StateGraph
from hmm_tui.support.arrays import Floats, Ints


@dataclass(frozen=True)
class SparseLattice(Lattice):
    transitions: StateGraph

    def __post_init__(self) -> None:
        graph = self.transitions
        if not len(self.start) == len(self.own_end_scores) == graph.states:
            raise ValueError("start and end need a score for each state")
        if self.emissions.shape[1] < graph.columns:
            raise ValueError("a state's column of emissions is missing")

    @property
    def labels(self) -> int:
        return self.transitions.labels

    @property
    def label_of(self) -> Ints:
        return self.transitions.label_of

    @property
    def emission_of(self) -> Ints:
        return self.transitions.emission_of

    @property
    def own_end_scores(self) -> Floats:
        """(states,): for ending in each state itself, with no silent state after it."""
        return np.where(self.transitions.is_silent, -np.inf, 0.0) if self.end is None else self.end

    def sum_by_label(self, table: Floats) -> Floats:
        return _sum_columns(table, self.label_of, self.labels)

    def moves_into(self, step: int, state: int, *, summed: bool = False) -> Moves:
        scores = self.transitions.propagate_from(state, summed=summed, backward=True)[1]
        sources = np.flatnonzero(scores > -np.inf)
        emission = self.emissions_at(step)[self.emission_of[state]]
        return Moves(sources, scores[sources], np.full(len(sources), emission))

    def moves_from(self, step: int, state: int, *, summed: bool = False) -> Moves:
        scores = self.transitions.propagate_from(state, summed=summed)[1]
        targets = np.flatnonzero(scores > -np.inf)
        emissions = self.emissions_at(step + 1)[self.emission_of[targets]]
        return Moves(targets, scores[targets], emissions)

    def score_moves(self, steps: Ints, sources: Ints, targets: Ints) -> tuple[Floats, Floats]:
        emissions = self.emissions[self.emission_rows(steps), self.emission_of[targets]]
        return self.transitions.score_transitions(sources, targets), emissions

    def alternatives(self, state: int) -> Ints:
        return np.flatnonzero(~self.transitions.is_silent)

    def successor(self, state: int, following: int) -> int:
        return following

    def start_scores(self, *, summed: bool = False) -> Floats:
        return self._add_silent_routes(self.start, summed=summed, backward=False)

    def end_scores(self, *, summed: bool = False) -> Floats:
        return self._add_silent_routes(self.own_end_scores, summed=summed, backward=True)

    def silent_route(self, source: int | None, target: int | None) -> list[Hop]:
        graph, edges = self.transitions, self.transitions.incoming
        if source is None:
            reached = graph.propagate(np.where(graph.is_silent, self.start, -np.inf), summed=False)
        else:
            reached = graph.propagate_from(source, summed=False)
        hops: list[Hop] = []
        while not hops or hops[-1].source != source:
            if target is None:
                states, scores = np.arange(self.states), self.own_end_scores
            else:
                span = slice(*edges.offsets[target : target + 2])
                states, scores = edges.neighbours[span].astype(np.int64), edges.scores[span]
            totals = reached[0, states] + scores
            top = totals.max(initial=-np.inf)
            if source is None and target is not None and self.start[target] >= top:
                hops.append(Hop(None, target, float(self.start[target])))
            elif top == -np.inf:
                return []
            else:
                best = totals.argmax()
                hops.append(Hop(int(states[best]), target, float(scores[best])))
            target = hops[-1].source
        return hops[::-1] if len(hops) > 1 else []

    def pinned(self, allowed: Pins) -> Self:
        if not allowed:
            return self
        graph, emitting = self.transitions, ~self.transitions.is_silent
        label_of_column = np.zeros(self.emissions.shape[1], np.int64)
        label_of_column[graph.emission_of[emitting]] = graph.label_of[emitting]
        if (label_of_column[graph.emission_of] == graph.label_of)[emitting].all():
            return self._close_columns(allowed, label_of_column)
        return self._with_a_column_for_each_label().pinned(allowed)

    def _with_a_column_for_each_label(self) -> Self:
        """A pin closes columns of emissions, so labels that share a column each need a copy."""
        graph, emitting = self.transitions, ~self.transitions.is_silent
        pairs = (graph.emission_of * self.labels + graph.label_of)[emitting]
        emission_of = np.full(self.states, SILENT)
        pairs, emission_of[emitting] = np.unique(pairs, return_inverse=True)
        graph = StateGraph(graph.sources, graph.targets, graph.scores, emission_of, graph.label_of)
        emissions = np.ascontiguousarray(self.emissions[:, pairs // self.labels])
        return replace(self, transitions=graph, emissions=emissions)

    def _add_silent_routes(self, scores: Floats, *, summed: bool, backward: bool) -> Floats:
        graph = self.transitions
        if not graph.has_silent_states:
            return scores
        silent = np.where(graph.is_silent, scores, -np.inf)
        routed = graph.propagate(silent, summed=summed, backward=backward)[1]
        combined = np.logaddexp(scores, routed) if summed else np.maximum(scores, routed)
        return np.where(graph.is_silent, -np.inf, combined)


def _sum_columns(table: Floats, group_of: Ints, groups: int) -> Floats:
    """Adds up the columns of each group. Those of the group SILENT are left out."""
    if np.array_equal(group_of, np.arange(groups)):
        return table
    order = np.argsort(group_of, kind="stable")[np.count_nonzero(group_of == SILENT) :]
    present, firsts = np.unique(group_of[order], return_index=True)
    sums = np.zeros((len(table), groups))
    sums[:, present] = np.add.reduceat(table[:, order], firsts, axis=1)
    return sums
