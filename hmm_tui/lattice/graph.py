"""The states and edges of a sparse lattice. A model builds its graph once, and keeps it."""

from functools import cached_property
from graphlib import TopologicalSorter

import numpy as np
from numpy.typing import ArrayLike

from hmm_tui.lattice.base import SILENT
from hmm_tui.lattice.kernels.sparse_edges import EdgeLists, propagate
from hmm_tui.lattice.kernels.sparse_forward import WideFloats, widen
from hmm_tui.support.arrays import Floats, Ints, offsets_of


class StateGraph:
    """Edge e leads from `sources[e]` to `targets[e]`, and has the log score `scores[e]`.

    Edges and states may come in any order. `emission_of` gives each state its column of the
    lattice's emissions, or SILENT. `label_of` gives each its label, by default its column.

    A wrong index, an edge given twice, an unused label or a loop of silent states is a ValueError.
    """

    def __init__(
        self,
        sources: ArrayLike,
        targets: ArrayLike,
        scores: ArrayLike,
        emission_of: ArrayLike,
        label_of: ArrayLike | None = None,
    ) -> None:
        self.sources: Ints = np.asarray(sources, dtype=np.int64)
        self.targets: Ints = np.asarray(targets, dtype=np.int64)
        self.scores: Floats = np.asarray(scores, dtype=np.float64)
        self.emission_of: Ints = np.asarray(emission_of, dtype=np.int64)
        self.is_silent = self.emission_of == SILENT
        labels = self.emission_of if label_of is None else np.asarray(label_of, dtype=np.int64)
        self.label_of: Ints = np.where(self.is_silent, SILENT, labels)
        self.states = len(self.emission_of)
        self.labels = int(self.label_of.max()) + 1
        self.columns = int(self.emission_of.max()) + 1
        self._check_indices()

        keys = self.targets * self.states + self.sources
        self.incoming_order: Ints = keys.argsort(kind="stable")  # the edges, as `incoming` has them
        self._keys = keys[self.incoming_order]
        if (self._keys[1:] == self._keys[:-1]).any():
            raise ValueError("an edge is given twice")
        self._silent_order = self._sort_silent_states()
        self.incoming = self._list_edges(
            self.incoming_order, self.targets, self.sources, self._silent_order
        )

    @cached_property
    def outgoing(self) -> EdgeLists:
        order = np.lexsort((self.targets, self.sources))
        return self._list_edges(order, self.sources, self.targets, self._silent_order[::-1])

    @cached_property
    def weights(self) -> WideFloats:
        """The probabilities of the incoming edges."""
        return widen(self.incoming.scores)

    @property
    def has_silent_states(self) -> bool:
        return len(self._silent_order) > 0

    def propagate(self, scores: Floats, *, summed: bool, backward: bool = False) -> Floats:
        """Carries (states,) scores along the edges, or against them, to the next emitting states.

        Row 0 of the result is `scores` with the silent states on the way, and row 1 is what reaches
        each emitting state: by the best route, or the sum of all.
        """
        table = np.array([scores, np.full(self.states, -np.inf)])
        edges = self.outgoing if backward else self.incoming
        propagate.sized(4 * len(self.scores))(edges, summed, table)
        return table

    def propagate_from(self, state: int, *, summed: bool, backward: bool = False) -> Floats:
        scores = np.full(self.states, -np.inf)
        scores[state] = 0.0
        return self.propagate(scores, summed=summed, backward=backward)

    def score_transitions(self, sources: Ints, targets: Ints) -> Floats:
        """From emitting states to emitting states, each by its best route."""
        keys, places = np.unique(targets * self.states + sources, return_inverse=True)
        targets, sources = np.divmod(keys, self.states)
        edges = self._keys.searchsorted(keys)
        is_edge = edges < self._keys.searchsorted(keys, side="right")
        scores = np.full(len(keys), -np.inf)
        scores[is_edge] = self.incoming.scores[edges[is_edge]]
        # Routes through silent states cost a pass for each state, so start from the smaller side.
        entrances = np.intersect1d(sources, self.sources[self.is_silent[self.targets]])
        exits = np.intersect1d(targets, self.targets[self.is_silent[self.sources]])
        backward = len(exits) < len(entrances)
        near, far = (targets, sources) if backward else (sources, targets)
        for state in exits if backward else entrances:
            reached = self.propagate_from(state, summed=False, backward=backward)[1]
            scores[near == state] = reached[far[near == state]]
        return scores[places]

    def _check_indices(self) -> None:
        if not self.sources.shape == self.targets.shape == self.scores.shape == (self.scores.size,):
            raise ValueError("sources, targets and scores differ in shape")
        for states in (self.sources, self.targets):
            if states.size and not 0 <= states.min() <= states.max() < self.states:
                raise ValueError("an edge's state is out of range")
        if (np.minimum(self.emission_of, self.label_of)[~self.is_silent] < 0).any():
            raise ValueError("an emitting state has a negative column or label")
        if not np.bincount(self.label_of[~self.is_silent]).all():
            raise ValueError("a label has no state")

    def _sort_silent_states(self) -> Ints:
        sorter: TopologicalSorter[int] = TopologicalSorter()
        for state in np.flatnonzero(self.is_silent).tolist():
            sorter.add(state)
        between = self.is_silent[self.sources] & self.is_silent[self.targets]
        for source, target in np.array([self.sources[between], self.targets[between]]).T.tolist():
            sorter.add(target, source)
        return np.fromiter(sorter.static_order(), np.int64)

    def _list_edges(self, order: Ints, owners: Ints, neighbours: Ints, silent: Ints) -> EdgeLists:
        return EdgeLists(
            offsets=offsets_of(np.bincount(owners, minlength=self.states)).astype(np.uint32),
            neighbours=neighbours[order].astype(np.uint32),
            scores=self.scores[order],
            emitting=np.flatnonzero(~self.is_silent).astype(np.uint32),
            silent=silent.astype(np.uint32),
            emission_of=self.emission_of.astype(np.int32),
        )
