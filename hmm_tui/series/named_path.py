"""What `SeriesModel.decode` gives."""

from importlib import import_module
from typing import Any, NamedTuple

from hmm_tui.support.arrays import Floats, Ints


class _PathFields(NamedTuple):
    states: list[str]
    confidence: Floats  # the posterior of each of those states, calibrated if the model is
    log_probability: float


class NamedPath(_PathFields):
    """In the input's own order of rows. It unpacks as its three fields."""

    row_index: Any = None  # of the input, if that came from pandas
    counts: Ints | None = None  # at each frame, the repetitions that its sequence has begun
    repetitions: int | None = None  # in all the sequences

    def to_frame(self) -> Any:
        """A pandas DataFrame of `state` and `confidence`, on the input's index."""
        columns: dict[str, Any] = {"state": self.states, "confidence": self.confidence}
        if self.counts is not None:
            columns["repetitions"] = self.counts
        return import_module("pandas").DataFrame(columns, index=self.row_index)
