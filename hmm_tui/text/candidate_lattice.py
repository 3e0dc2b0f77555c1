"""A lattice whose states are candidates that change from step to step, such as respellings."""

import numpy as np

from hmm_tui.lattice.dense import DenseLattice, Edges, EdgeTable
from hmm_tui.support.arrays import Floats, Ints


def make_candidate_lattice(offsets: Ints, edges: Edges, emissions: Floats) -> DenseLattice:
    """The edges go in as pair emissions, so that it runs on the kernels compiled for the tagger."""
    states = emissions.shape[1]
    no_cost = Edges(EdgeTable(np.zeros((states, states))))
    return DenseLattice(offsets, np.zeros(states), no_cost, emissions, pair_emissions=edges)
