"""A decoded recording: the results of `HMM.decode_sequences`, with the names that go with them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hmm_tui.hmm.decoding import DecodedSequences
from hmm_tui.series.recording import Recording
from hmm_tui.series.segments import Segments, segments_of
from hmm_tui.support.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Classified:
    classes: tuple[str, ...]
    log_likelihoods: Floats  # (sequences, classes)

    @cached_property
    def winners(self) -> Ints:
        best: Ints = self.log_likelihoods.argmax(axis=1)
        return best

    @cached_property
    def posteriors(self) -> Floats:
        """(sequences, classes), where all classes are equally likely beforehand."""
        weights = np.exp(self.log_likelihoods - self.log_likelihoods.max(axis=1, keepdims=True))
        posteriors: Floats = weights / weights.sum(axis=1, keepdims=True)
        return posteriors

    @cached_property
    def confidence(self) -> Floats:
        """(sequences,): the winner's posterior."""
        best: Floats = self.posteriors.max(axis=1)
        return best


@dataclass(frozen=True, eq=False)
class Decoded:
    """With a class model, each sequence has the path of its winning class."""

    recording: Recording
    names: tuple[str, ...]  # of the states
    result: DecodedSequences
    classified: Classified | None = None
    counts_repetitions: bool = False

    @property
    def states(self) -> Ints:
        return self.result.states

    @property
    def confidence(self) -> Floats:
        return self.result.confidence

    @property
    def log_probabilities(self) -> Floats:
        return self.result.log_probabilities

    @property
    def log_likelihoods(self) -> Floats:
        return self.result.log_likelihoods

    @property
    def posteriors(self) -> Floats | None:
        return self.result.posteriors

    @cached_property
    def segments(self) -> Segments:
        return segments_of(self.states, self.recording.data.offsets)

    @cached_property
    def repetitions(self) -> Segments | None:
        return self.segments.visits_to(len(self.names) - 1) if self.counts_repetitions else None
