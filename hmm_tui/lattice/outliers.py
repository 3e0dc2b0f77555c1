"""Keeps a wild observation, such as a fill value of 9.9e37, from spoiling the rest of a path.

Such an observation scores about -1e75 in every state, and a float that large can't register any
other score that is added to it. Subtracting one number from all the emission scores of a step
changes no comparison between paths. So at each wild step, the best path's own score is subtracted,
and the paths are compared again.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from hmm_tui.lattice.base import Lattice
from hmm_tui.lattice.recursions import Paths, lowest_score
from hmm_tui.support.arrays import Floats

_PRECISE_TOTAL = 1e7  # A smaller score is exact to nine decimals.
_WILD_EMISSION = 1e4
# A round can't rank the paths at a step that is 1e16 times milder than the wildest one.
_MOST_ROUNDS = 20


class Centred(NamedTuple):
    lattice: Lattice
    paths: Paths  # the best ones, with their scores in this lattice
    shifts: Floats | None  # (steps,): what was subtracted at each step; None if nothing was


def centre_outliers(lattice: Lattice, viterbi: Callable[[Lattice], Paths]) -> Centred:
    """The last call of `viterbi` is on the lattice that is returned."""
    found = Centred(lattice, viterbi(lattice), None)
    if lowest_score(found.paths.log_probabilities) > -_PRECISE_TOTAL:
        return found
    if lattice.emissions.min() >= -_WILD_EMISSION and lattice.emissions.max() <= _WILD_EMISSION:
        return found  # The sequence is only long.
    rows, shifts = lattice.emission_rows(np.arange(lattice.steps)), np.zeros(lattice.steps)
    for _ in range(_MOST_ROUNDS):
        emitted = lattice.emissions[rows, lattice.emission_of[found.paths.states]]
        is_wild = np.abs(emitted - shifts) > _WILD_EMISSION
        if not is_wild.any():
            break
        shifts[is_wild] = emitted[is_wild]
        steps = np.flatnonzero(shifts)
        moved = lattice.emissions[rows[steps]] - shifts[steps, None]
        centred = lattice.with_emissions_at(steps, moved)
        found = Centred(centred, viterbi(centred), shifts)
    return found
