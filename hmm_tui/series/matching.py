"""Matches states that were found without labels to true labels, one to one."""

import numpy as np

from hmm_tui.formats.tables.table import MISSING, Codes
from hmm_tui.support.arrays import Ints
from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import MAX_STATES


def match_states(names: tuple[str, ...], path: Ints, truth: Codes) -> dict[str, str]:
    """A label for each state, so that the most frames agree. A state left over has none."""
    from scipy.optimize import linear_sum_assignment

    is_known = truth.codes != MISSING
    used, labels = np.unique(truth.codes[is_known], return_inverse=True)
    if len(used) > MAX_STATES:
        raise InputError(f"There are {len(used):,} different labels, too many to match to states.")
    shared = np.bincount(path[is_known] * len(used) + labels, minlength=len(names) * len(used))
    shared = shared.reshape(len(names), len(used))
    return {
        names[state]: truth.symbols[used[label]]
        for state, label in zip(*linear_sum_assignment(shared, maximize=True), strict=True)
        if shared[state, label]
    }


def are_foreign(names: tuple[str, ...], truth: Codes) -> bool:
    """Whether no frame's label is a state's name. Those come first among the symbols."""
    known = truth.codes[truth.codes != MISSING]
    return bool(len(known) and known.min() >= len(names))
