"""Random lattices of every shape, and their answers by listing every path."""

import itertools
from typing import NamedTuple

import numpy as np
from hypothesis import strategies as st

from hmm_tui.lattice.base import SILENT
from hmm_tui.lattice.dense import DenseLattice, Edges, EdgeTable
from hmm_tui.lattice.graph import StateGraph
from hmm_tui.lattice.sparse import SparseLattice
from hmm_tui.support.arrays import offsets_of


def draw_scores(draw, random):
    # The larger spreads are far past what a product of floats can hold.
    spread = draw(st.sampled_from([1, 30, 400, 5000]))
    zeros = draw(st.sampled_from([0, 0.1, 0.3]))

    def scores(*shape):
        values = 2 - spread * random.exponential(size=shape) * random.integers(0, 2, shape)
        return np.where(random.random(shape) < zeros, -np.inf, values - random.random(shape))

    return scores


@st.composite
def dense_lattices(draw, sequences=(1, 1), shortest=1):
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    labels = draw(st.integers(1, 3))
    second_order = draw(st.booleans())
    states = labels * (labels + 1) if second_order else labels
    lengths = draw(st.lists(st.integers(shortest, 5), min_size=sequences[0], max_size=sequences[1]))
    steps, scores = sum(lengths), draw_scores(draw, random)

    def edges():
        if draw(st.booleans()):
            return Edges(EdgeTable(scores(states, labels)))
        table = EdgeTable(scores(5, labels), random.integers(0, 5, (3, states)))
        return Edges(table, random.integers(0, 3, steps))

    shared_rows = draw(st.booleans())
    return DenseLattice(
        offsets=offsets_of(lengths),
        start=scores(states),
        transitions=edges(),
        emissions=scores(4 if shared_rows else steps, labels),
        emission_row=random.integers(0, 4, steps) if shared_rows else None,
        pair_emissions=edges() if draw(st.booleans()) else None,
        next_block=np.arange(states) % labels if second_order else None,
        end=scores(states) if draw(st.booleans()) else None,
    )


@st.composite
def sparse_lattices(draw, sequences=(1, 1), shortest=1):
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    emitting, silent = int(random.integers(1, 5)), int(random.integers(0, 4))
    states, columns = emitting + silent, int(random.integers(1, emitting + 2))
    lengths = draw(
        st.lists(
            st.integers(shortest, 4 - silent // 3), min_size=sequences[0], max_size=sequences[1]
        )
    )
    steps, scores = sum(lengths), draw_scores(draw, random)
    emission_of = random.permutation([*random.integers(0, columns, emitting), *[SILENT] * silent])
    is_silent, rank = emission_of == SILENT, random.permutation(states)
    label_of = np.zeros(states, int)
    label_of[~is_silent] = random.permutation(emitting) % random.integers(1, 4)
    could_loop = np.outer(is_silent, is_silent) & (rank[:, None] >= rank)
    edges = np.argwhere((random.random((states, states)) < 0.55) & ~could_loop)
    sources, targets = random.permutation(edges).T
    shared_rows = draw(st.booleans())
    return SparseLattice(
        offsets=offsets_of(lengths),
        start=scores(states),
        transitions=StateGraph(sources, targets, scores(len(edges)), emission_of, label_of),
        emissions=scores(4 if shared_rows else steps, columns),
        emission_row=random.integers(0, 4, steps) if shared_rows else None,
        end=scores(states) if draw(st.booleans()) else None,
    )


def lattices(**sizes):
    return dense_lattices(**sizes) | sparse_lattices(**sizes)


class Route(NamedTuple):
    """A path with its silent states."""

    cells: tuple  # (step, state); the step is -1 before the first observation
    edges: tuple  # indices into the expected counts
    path: tuple
    score: float


def every_route(lattice, sequence=0, length=None):
    """The possible ones. With `length`, their beginnings, with no end score."""
    first, stop = lattice.offsets[sequence : sequence + 2]
    if first == stop:
        return [Route((), (), (), 0.0)]
    listing = _sparse_routes if isinstance(lattice, SparseLattice) else _dense_routes
    routes = listing(lattice, first, length or stop - first)
    if length is None:
        end = lattice.end
        end = np.where(lattice.label_of == SILENT, -np.inf, 0) if end is None else end
        routes = (route._replace(score=route.score + end[route.cells[-1][1]]) for route in routes)
    return [route for route in routes if route.score > -np.inf]


def every_path(lattice, sequence=0, length=None):
    return best_of(every_route(lattice, sequence, length))


def best_of(routes):
    """Path → the score of its best route."""
    return {route.path: route.score for route in sorted(routes, key=lambda route: route.score)}


def _dense_routes(lattice, first, length):
    labels, later_steps = lattice.labels, range(first + 1, first + length)
    for state, *rest in itertools.product(
        range(lattice.states), *[range(labels)] * len(later_steps)
    ):
        path = [state]
        score = lattice.start[state] + lattice.emissions_at(first)[state % labels]
        for step, label in zip(later_steps, rest, strict=True):
            for edges in filter(None, [lattice.transitions, lattice.pair_emissions]):
                score += edges.at(step)[path[-1], label]
            score += lattice.emissions_at(step)[label]
            block = 0 if lattice.next_block is None else lattice.next_block[path[-1]]
            path.append(int(block * labels + label))
        yield Route(
            tuple(enumerate(path)), tuple(zip(path, rest, strict=False)), tuple(path), score
        )


def _sparse_routes(lattice, first, length):
    graph = lattice.transitions

    def enter(state, cells, edges, path, score):
        if graph.emission_of[state] != SILENT:
            if len(path) == length:
                return
            score += lattice.emissions_at(first + len(path))[graph.emission_of[state]]
            path = (*path, state)
        cells = (*cells, (len(path) - 1, state))
        if len(path) == length:
            yield Route(cells, edges, path, score)
        for edge in np.flatnonzero(graph.sources == state) if score > -np.inf else ():
            target = int(graph.targets[edge])
            yield from enter(target, cells, (*edges, edge), path, score + graph.scores[edge])

    for state in range(lattice.states):
        yield from enter(state, (), (), (), lattice.start[state])
