"""What a model expects after a frame."""

from typing import NamedTuple

from hmm_tui.hmm.emissions.categorical import Categorical
from hmm_tui.hmm.emissions.numeric import NumericEmission
from hmm_tui.series.model import SeriesModel
from hmm_tui.support.arrays import Floats


class Forecast(NamedTuple):
    chances: Floats  # (steps, states)
    expected: Floats  # (steps, outcomes): each symbol's probability, or each channel's mean
    outcomes: tuple[str, ...]


def forecast(model: SeriesModel, now: Floats, steps: int) -> Forecast:
    """`now` is the posterior of the states at the last frame."""
    chances, emission = model.hmm.chain.forecast(now, steps), model.hmm.emission
    if isinstance(emission, Categorical):
        return Forecast(chances, chances @ emission.probabilities, model.symbols)
    assert isinstance(emission, NumericEmission)
    return Forecast(chances, chances @ emission.centres, model.schema.channel_names)
