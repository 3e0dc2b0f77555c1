"""Every sequence of a recording decoded, in flat arrays."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hmm_tui.hmm.model import HMM
from hmm_tui.hmm.sequences import Sequences
from hmm_tui.series.classes import ClassModel, class_chances
from hmm_tui.series.model import SeriesModel
from hmm_tui.series.recording import Recording
from hmm_tui.series.segments import Segments, segments_of
from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.support.labels import distinct, indices_in


@dataclass(frozen=True, eq=False)
class Classified:
    classes: tuple[str, ...]
    log_likelihoods: Floats  # (sequences, classes)

    @cached_property
    def winners(self) -> Ints:
        best: Ints = self.log_likelihoods.argmax(axis=1)
        return best

    @cached_property
    def confidence(self) -> Floats:
        """(sequences,): the winner's posterior."""
        best: Floats = class_chances(self.log_likelihoods).max(axis=1)
        return best


@dataclass(frozen=True, eq=False)
class Decoded:
    """With a class model, each sequence has the path of its winning class."""

    recording: Recording
    names: tuple[str, ...]  # of the states
    states: Ints  # (frames,)
    confidence: Floats  # (frames,): the posterior of that state
    log_probabilities: Floats  # (sequences,)
    classified: Classified | None = None

    @cached_property
    def segments(self) -> Segments:
        return segments_of(self.states, self.recording.offsets)


def classify(model: ClassModel, recording: Recording) -> Classified:
    return Classified(model.classes, model.log_likelihoods(recording.frames, recording.lengths))


def decode(
    model: SeriesModel | ClassModel, recording: Recording, method: str = "viterbi"
) -> Decoded:
    batch = Sequences(recording.frames, recording.offsets)
    if isinstance(model, SeriesModel):
        return Decoded(recording, model.states, *_paths(model.hmm, batch, method))
    classified = classify(model, recording)
    names = distinct([name for member in model.models for name in member.states])
    states, confidence = np.zeros(len(recording), dtype=np.int64), np.zeros(len(recording))
    scores = np.zeros(recording.sequences)
    for winner in np.unique(classified.winners):
        member, won = model.models[winner], classified.winners == winner
        steps = np.repeat(won, recording.lengths)
        path, confidence[steps], scores[won] = _paths(member.hmm, batch.chosen(won), method)
        states[steps] = indices_in(names, member.states)[path]
    return Decoded(recording, names, states, confidence, scores, classified)


def _paths(hmm: HMM, batch: Sequences, method: str) -> tuple[Ints, Floats, Floats]:
    paths = hmm.decode_many(batch.frames, batch.lengths, method=method)
    states = np.concatenate([np.empty(0, np.int64), *(path.states for path in paths)])
    chances = hmm.posterior(batch.frames, batch.lengths)
    confidence = np.take_along_axis(chances, states[:, None], axis=1)[:, 0].clip(max=1)
    return states, confidence, np.array([path.log_probability for path in paths])
