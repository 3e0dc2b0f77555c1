"""Why one word and not another: both best paths, compared stretch by stretch."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hmm_tui.speech.decoded import Transcript
from hmm_tui.speech.model import Recogniser
from hmm_tui.speech.networks import SILENCE, Topology
from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.support.errors import InputError
from hmm_tui.support.quoting import quoted

_MOST_SILENCE = 300  # frames on each side of a word of a string, in which a rival may lie


class StateStretch(NamedTuple):
    """Frames that the word spends in one state. Scores are the word's less the rival's."""

    start: float  # seconds
    end: float
    state: int  # from 1; 0 for silence
    rival_states: tuple[int, int]  # at the first frame and the last
    emissions: float
    transitions: float

    @property
    def difference(self) -> float:
        return self.emissions + self.transitions


class WordExplanation(NamedTuple):
    word: str
    rival: str
    margin: float  # of the two log scores, which the stretches add up to
    stretches: list[StateStretch]


@dataclass(frozen=True, eq=False)
class WordComparison:
    """Every word of the model, tried between the neighbours of one word of a transcript."""

    model: Recogniser
    transcript: Transcript
    position: int

    @property
    def word(self) -> int:
        return int(self.transcript.spans.words[self.position])

    @cached_property
    def frames(self) -> slice:
        spans, at, total = self.transcript.spans, self.position, len(self.transcript.columns)
        if len(spans.words) == 1:
            return slice(0, total)
        first = max(spans.stops[at - 1] if at else 0, spans.firsts[at] - _MOST_SILENCE)
        stop = spans.firsts[at + 1] if at + 1 < len(spans.words) else total
        return slice(int(first), int(min(stop, spans.stops[at] + _MOST_SILENCE)))

    @cached_property
    def emissions(self) -> Floats:
        return self.model.score_frames(self.transcript.sound, self.frames.start, self.frames.stop)

    @cached_property
    def log_scores(self) -> Floats:
        return self.model.choose_word(self.emissions)[0]

    @property
    def rivals(self) -> list[int]:
        """The other words that fit in the time, best first."""
        order = np.argsort(-self.log_scores, kind="stable").tolist()
        return [word for word in order if word != self.word and self.log_scores[word] > -np.inf]

    def explain(self, rival: int | None = None) -> WordExplanation:
        """By default, against the runner-up."""
        words, topology = self.model.words, self.model.topology
        if not self.rivals:
            raise InputError("No other word is short enough to be said in this time.")
        rival = self.rivals[0] if rival is None else rival
        if rival == self.word:
            raise InputError(f"{quoted(words[rival])} is the word that was chosen. Name another.")
        if rival not in self.rivals:
            raise InputError(f"{quoted(words[rival])} has more states than this has frames.")
        own = self.transcript.columns[self.frames]
        other = self.model.find_path(self.emissions, [rival])
        frames = np.arange(len(own))
        firsts = np.flatnonzero(np.diff(own, prepend=-1))
        lasts = np.append(firsts[1:], len(own)) - 1
        emissions = self.emissions[frames, own] - self.emissions[frames, other]
        transitions = _score_moves(own, topology) - _score_moves(other, topology)
        sound = self.transcript.sound
        steps, seconds = sound.steps[self.frames], sound.spectrogram.frame_seconds
        states, rival_states = number_states(own, topology), number_states(other, topology)
        stretches = [
            StateStretch(
                round(int(steps[first]) * seconds, 3),
                round(int(steps[last] + 1) * seconds, 3),
                int(states[first]),
                (int(rival_states[first]), int(rival_states[last])),
                float(emissions[first : last + 1].sum()),
                float(transitions[first : last + 1].sum()),
            )
            for first, last in zip(firsts, lasts, strict=True)
        ]
        margin = float(self.log_scores[self.word] - self.log_scores[rival])
        return WordExplanation(words[self.word], words[rival], margin, stretches)


def number_states(columns: Ints, topology: Topology) -> Ints:
    """Each state's place in its word, from 1; and 0 for silence."""
    firsts = topology.offsets[topology.word_of[columns]]
    return np.where(columns == SILENCE, 0, columns - firsts + 1)


def _score_moves(columns: Ints, topology: Topology) -> Floats:
    """At each frame, for staying in its state or for leaving it."""
    stays = topology.stays[columns]
    return np.log(np.where(np.diff(columns, append=-1) == 0, stays, 1 - stays))
