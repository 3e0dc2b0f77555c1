"""What a recogniser makes of a recording."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hmm_tui.speech.features import Sound
from hmm_tui.speech.networks import SILENCE, Topology
from hmm_tui.support.arrays import Floats, Ints

# Neighbouring frames overlap, yet each is scored as new evidence. That overstates every margin.
_TEMPERING = 0.1


class WordSpans(NamedTuple):
    """Counted in the frames that were decoded."""

    words: Ints
    firsts: Ints
    stops: Ints


def find_word_spans(columns: Ints, topology: Topology) -> WordSpans:
    """A word has at least two states, so its first state shows where it is said again."""
    changes = np.flatnonzero(np.diff(columns, prepend=-1))
    entered = columns[changes]
    is_word = np.isin(entered, topology.offsets)
    is_boundary = is_word | (entered == SILENCE)
    stops = np.append(changes[is_boundary][1:], len(columns))[is_word[is_boundary]]
    return WordSpans(topology.word_of[entered[is_word]], changes[is_word], stops)


@dataclass(frozen=True, eq=False)
class Transcript:
    """The words of a recording, and when each is said."""

    vocabulary: tuple[str, ...]
    topology: Topology
    sound: Sound
    columns: Ints  # the state of each frame of `sound`, as its column of emissions

    @cached_property
    def spans(self) -> WordSpans:
        return find_word_spans(self.columns, self.topology)

    @property
    def words(self) -> list[str]:
        return [self.vocabulary[word] for word in self.spans.words]

    @property
    def frames(self) -> Ints:
        """(words, 2): each word's first frame in the recording, and the frame after its last."""
        steps, spans = self.sound.steps, self.spans
        return np.column_stack([steps[spans.firsts], steps[spans.stops - 1] + 1])

    @property
    def times(self) -> list[tuple[float, float]]:
        """Each word's start and end, in seconds."""
        seconds = (self.frames * self.sound.spectrogram.frame_seconds).round(3)
        return [(start, end) for start, end in seconds.tolist()]

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {' '.join(self.words)!r}>"


@dataclass(frozen=True, eq=False, repr=False)
class Recognition(Transcript):
    """A recording taken as one word."""

    log_scores: Floats  # (words,): of each word's best path; -inf if the recording is too short

    @property
    def word(self) -> str:
        return self.words[0]

    @property
    def confidence(self) -> float:
        """The word's share of the tempered probabilities."""
        return float(1 / np.exp(_TEMPERING * (self.log_scores - self.log_scores.max())).sum())

    @property
    def scores(self) -> dict[str, float]:
        """Each word's log score, best first."""
        order = np.argsort(-self.log_scores, kind="stable")
        return {self.vocabulary[word]: float(self.log_scores[word]) for word in order}
