"""A minimum stay of m frames, as m copies of each state in a row. Only the last may be left.

Copy j of state s has the number s × m + j.
"""

import numpy as np

from hmm_tui.hmm.emissions.base import Scores
from hmm_tui.hmm.transitions import Transitions
from hmm_tui.lattice.graph import StateGraph
from hmm_tui.support.arrays import Floats, Ints


def unroll_start(start: Floats, stay: int) -> Floats:
    return np.outer(start, np.eye(1, stay)).ravel()


def unroll_edges(edges: Transitions, states: int, stay: int) -> tuple[Ints, Ints, Floats]:
    """The chain's own edges in their order, and then the forced ones."""
    sources = edges.sources * stay + stay - 1
    targets = np.where(edges.sources == edges.targets, sources, edges.targets * stay)
    forced = np.arange(states * stay).reshape(states, stay)[:, :-1].ravel()
    probabilities = np.append(edges.probabilities, np.ones(len(forced)))
    return np.append(sources, forced), np.append(targets, forced + 1), probabilities


def build_stay_graph(edges: Transitions, states: int, stay: int) -> StateGraph:
    """The copies share a label and an emission, but for the first: see `bar_late_stays`."""
    sources, targets, probabilities = unroll_edges(edges, states, stay)
    labels, copies = np.divmod(np.arange(states * stay), stay)
    columns = np.where(copies == 0, labels + states, labels)
    return StateGraph(sources, targets, np.log(probabilities), columns, labels)


def bar_late_stays(scores: Scores, offsets: Ints, stay: int) -> Floats:
    """Adds the first copies' columns, which are closed where too few frames are left for a stay.

    End scores would do that too, but would rule out a sequence that is shorter than one stay.
    """
    table, lengths = scores.by_step(), np.diff(offsets)
    is_late = np.repeat(offsets[1:], lengths) - np.arange(len(table)) < stay
    is_late[offsets[:-1][lengths > 0]] = False
    return np.hstack([table, np.where(is_late[:, None], -np.inf, table)])


def set_leaving(edges: Transitions, states: int, leaving: Floats) -> Transitions:
    """With these probabilities of leaving each state, shared among its ways out as before."""
    is_out = edges.sources != edges.targets
    sources, targets, probabilities = (part[is_out] for part in edges)
    before = np.bincount(sources, probabilities, states)
    loops = np.arange(states)
    return Transitions.from_edges(
        np.append(sources, loops),
        np.append(targets, loops),
        np.append(probabilities / before[sources] * leaving[sources], 1 - leaving),
    )
