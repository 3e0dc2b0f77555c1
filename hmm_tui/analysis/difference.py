"""Two models on one test: how far apart they are, and how much of that may be chance."""

from typing import NamedTuple

import numpy as np

from hmm_tui.analysis.evaluation import Evaluation
from hmm_tui.support.errors import InputError

_FEWEST_GROUPS = 5
_BLOCKS = 20


class Difference(NamedTuple):
    """The first model's accuracy less the second's. One item alone gives no interval."""

    accuracy: float
    interval: tuple[float, float] | None  # 95%
    only_first_right: int
    only_second_right: int


def difference(first: Evaluation, second: Evaluation) -> Difference:
    """A paired t interval in which a sentence, not a word, is one observation.

    Neighbours' errors go together, so taking them as independent would narrow the interval. A test
    with too few sequences is cut into equal blocks instead.
    """
    from scipy.special import stdtrit

    if first.has_runs != second.has_runs or not np.array_equal(first.labelled, second.labelled):
        raise InputError("The two models don't label the same things, so they can't be compared.")
    gains = first.right.astype(np.int64) - second.right
    gain = float(gains.sum() / first.count)
    offsets = np.unique(first.offsets)
    if len(offsets) <= _FEWEST_GROUPS:
        offsets = np.unique(np.linspace(0, len(gains), _BLOCKS + 1).astype(np.int64))
    sizes = np.add.reduceat(first.labelled.astype(np.int64), offsets[:-1])
    residuals = (np.add.reduceat(gains, offsets[:-1]) - gain * sizes)[sizes > 0]
    interval = None
    if (groups := len(residuals)) > 1:
        error = np.sqrt(groups / (groups - 1) * (residuals**2).sum()) / first.count
        reach = float(stdtrit(groups - 1, 0.975) * error)
        interval = (max(gain - reach, -1.0), min(gain + reach, 1.0))
    return Difference(gain, interval, int((gains > 0).sum()), int((gains < 0).sum()))
