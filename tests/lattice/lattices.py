"""Random lattices of every shape, and their answers by listing every path."""

import itertools

import numpy as np
from hypothesis import strategies as st

from hmm_tui.lattice.dense import Edges, EdgeTable, Lattice
from hmm_tui.support.arrays import offsets_of


@st.composite
def lattices(draw, sequences=(1, 1), shortest=1):
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    labels = draw(st.integers(1, 3))
    second_order = draw(st.booleans())
    states = labels * (labels + 1) if second_order else labels
    lengths = draw(st.lists(st.integers(shortest, 5), min_size=sequences[0], max_size=sequences[1]))
    steps = sum(lengths)
    # The larger spreads are far past what a product of floats can hold.
    spread = draw(st.sampled_from([1, 30, 400, 5000]))
    zeros = draw(st.sampled_from([0, 0.1, 0.3]))

    def scores(*shape):
        values = 2 - spread * random.exponential(size=shape) * random.integers(0, 2, shape)
        return np.where(random.random(shape) < zeros, -np.inf, values - random.random(shape))

    def edges():
        if draw(st.booleans()):
            return Edges(EdgeTable(scores(states, labels)))
        table = EdgeTable(scores(5, labels), random.integers(0, 5, (3, states)))
        return Edges(table, random.integers(0, 3, steps))

    shared_rows = draw(st.booleans())
    return Lattice(
        offsets=offsets_of(lengths),
        start=scores(states),
        transitions=edges(),
        emissions=scores(4 if shared_rows else steps, labels),
        emission_row=random.integers(0, 4, steps) if shared_rows else None,
        pair_emissions=edges() if draw(st.booleans()) else None,
        next_block=np.arange(states) % labels if second_order else None,
    )


def every_path(lattice, sequence=0, length=None):
    """Path → score, for the possible paths. With `length`, for their beginnings."""
    first, stop = lattice.offsets[sequence : sequence + 2]
    if first == stop:
        return {(): 0.0}
    labels, found = lattice.labels, {}
    later_steps = range(first + 1, stop if length is None else first + length)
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
        if score > -np.inf:
            found[tuple(path)] = score
    return found
