"""Forward-backward on one long sequence, a block at a time, so that no table is held whole.

Neighbouring blocks share a frame. What is known of its state sums up all before it, or all after.
"""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from hmm_tui.lattice import inference
from hmm_tui.lattice.base import Lattice
from hmm_tui.support.arrays import Floats, Ints, log_of

LONG_CELLS = 2**23  # frames × states; with fewer, whole tables are small enough, and quicker
_BLOCK_CELLS = 2**18


def smooth_in_blocks(lattice: Lattice, labels: Ints) -> tuple[Floats, Floats]:
    """The posterior of each frame's given label, and the log-likelihood. The input is possible."""
    last = lattice.steps - 1
    bounds = list(pairwise([*range(0, last, max(_BLOCK_CELLS // lattice.states, 100)), last]))

    def block(first: int, stop: int, start: Floats, end: Floats | None) -> Lattice:
        emissions = lattice.emissions[lattice.emission_rows(np.arange(first, stop + 1))]
        if first:
            emissions[0] = 0  # It is counted in `start`.
        offsets = np.array([0, len(emissions)])
        return replace(
            lattice, offsets=offsets, emissions=emissions, emission_row=None, start=start, end=end
        )

    filtered, log_likelihood = [lattice.start], 0.0
    for first, stop in bounds:
        alpha, log_scales = inference.scaled_forward(block(first, stop, filtered[-1], None))
        total = np.logaddexp.reduce(alpha[-1])
        filtered.append(alpha[-1] - total)
        log_likelihood += log_scales[-1] + total + log_scales[:-1].sum()
    log_likelihood += np.logaddexp.reduce(filtered[-1] + lattice.end_scores())

    confidence, end = np.empty(lattice.steps), lattice.end
    for (first, stop), start in zip(bounds[::-1], filtered[-2::-1], strict=True):
        table = inference.posteriors(block(first, stop, start, end)).states
        span = slice(first, stop + 1)
        confidence[span] = lattice.sum_by_label(table)[np.arange(len(table)), labels[span]]
        end = log_of(table[0]) - np.where(table[0] > 0, start, 0)
    return np.minimum(confidence, 1, out=confidence), np.array([log_likelihood])
