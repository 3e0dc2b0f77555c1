"""From the posterior of a decoded state to the chance that the state is right (Platt scaling)."""

from typing import NamedTuple, Self

import numpy as np

from hmm_tui.support.arrays import Floats
from hmm_tui.support.record import Record

_SUREST = 1e-9  # Nearer to 0 or 1 than this, a posterior says no more.


class Calibration(NamedTuple):
    """logit(confidence) = slope × logit(posterior) + intercept"""

    slope: float
    intercept: float

    @classmethod
    def from_record(cls, record: Record) -> Self | None:
        if "calibration" not in record:
            return None
        part = record.part("calibration")
        return cls(float(part.floats("slope", (), least=0)), float(part.floats("intercept", ())))

    def apply(self, posteriors: Floats) -> Floats:
        odds = self.slope * log_odds(posteriors) + self.intercept
        confidence: Floats = (1 + np.tanh(odds / 2)) / 2
        return confidence


def log_odds(posteriors: Floats) -> Floats:
    bounded = posteriors.clip(_SUREST, 1 - _SUREST)
    odds: Floats = np.log(bounded / (1 - bounded))
    return odds
