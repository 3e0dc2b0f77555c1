"""What a model expects after a frame."""

from typing import NamedTuple

from hmm_tui.support.arrays import Floats


class Forecast(NamedTuple):
    chances: Floats  # (steps, states)
    expected: Floats  # (steps, outcomes): each symbol's probability, or each channel's mean
    outcomes: tuple[str, ...]
    spreads: Floats | None = None  # (steps, outcomes): standard deviations; None for symbols
