"""What `SeriesModel.decode` gives."""

from collections.abc import Sequence
from importlib import import_module
from typing import Any, NamedTuple, Self

import numpy as np

from hmm_tui.hmm.decoding import DecodedSequences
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
    classes: list[str] | None = None  # at each frame, that of its sequence

    @classmethod
    def from_result(
        cls, result: DecodedSequences, names: Sequence[str], row_order: Ints | slice, given: Any
    ) -> Self:
        states = np.array(names, dtype=object)[result.states[row_order]].tolist()
        path = cls(states, result.confidence[row_order], float(result.log_probabilities.sum()))
        path.row_index = given.index if hasattr(given, "iloc") else None
        return path

    def to_frame(self) -> Any:
        """A pandas DataFrame of `state` and `confidence`, on the input's index."""
        columns: dict[str, Any] = {"state": self.states, "confidence": self.confidence}
        if self.counts is not None:
            columns["repetitions"] = self.counts
        if self.classes is not None:
            columns["class"] = self.classes
        return import_module("pandas").DataFrame(columns, index=self.row_index)
