"""The brute-force tests have few labels. These cross the edges of the machine vectors."""

import numpy as np
import pytest
from scipy.special import logsumexp

from hmm_tui.compute.simd import with_slack
from hmm_tui.lattice import inference
from hmm_tui.lattice.dense import DenseLattice, Edges, EdgeTable
from hmm_tui.lattice.kernels.weights import weigh_emissions
from hmm_tui.lattice.trellis import Trellis

pytestmark = pytest.mark.usefixtures("either_way")


@pytest.mark.parametrize("labels", [1, 7, 8, 9, 16, 17, 31])
@pytest.mark.parametrize("second_order", [False, True])
def test_any_number_of_labels_agrees_with_dense_recursions_in_logs(labels, second_order):
    random = np.random.default_rng(labels)
    steps, states = 6, labels * (labels + 1) if second_order else labels
    next_block = np.arange(states) % labels if second_order else np.zeros(states, dtype=np.int64)
    start, rows = random.normal(size=states), random.normal(size=(states, labels))
    emissions = random.normal(size=(steps, labels)) * 3
    dense = np.full((states, states), -np.inf)
    targets = next_block[:, None] * labels + np.arange(labels)
    np.put_along_axis(dense, targets, rows, axis=1)
    emitted = np.tile(emissions, states // labels)
    best, forward, backward = start + emitted[0], [start + emitted[0]], [np.zeros(states)]
    for step in range(1, steps):
        best = (best[:, None] + dense).max(axis=0) + emitted[step]
        forward.append(logsumexp(forward[-1][:, None] + dense, axis=0) + emitted[step])
        backward.insert(0, logsumexp(dense + emitted[-step] + backward[0], axis=1))
    total = logsumexp(forward[-1])

    offsets, edges = np.array([0, steps]), Edges(EdgeTable(rows))
    lattice = DenseLattice(offsets, start, edges, emissions, next_block=next_block)
    trellis = Trellis(lattice)
    assert trellis.log_probability == pytest.approx(best.max())
    assert (trellis.best + trellis.best_remaining)[2].max() == pytest.approx(best.max())
    assert inference.log_likelihoods(lattice)[0] == pytest.approx(total)
    np.testing.assert_allclose(trellis.backward, backward)
    np.testing.assert_allclose(trellis.posterior, np.exp(np.add(forward, backward) - total))
    flows = sum(
        np.exp(forward[step - 1][:, None] + dense + emitted[step] + backward[step] - total)
        for step in range(1, steps)
    )
    counts = inference.expectations(lattice).counts.edges
    np.testing.assert_allclose(counts, np.take_along_axis(flows, targets, axis=1))


def test_emission_weights_are_exp_to_the_last_digits():
    scores = np.column_stack([np.zeros(2001), [*np.linspace(-706, 0, 2000), -np.inf]])
    weights = with_slack(*scores.shape)
    weigh_emissions.sized(scores.size)(scores, weights, weights.reshape(1, -1), np.empty(2001))
    np.testing.assert_allclose(weights, np.exp(scores), rtol=1e-15)
