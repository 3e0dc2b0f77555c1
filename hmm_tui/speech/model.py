"""A recogniser: a left-to-right HMM for each word, and one state for silence."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import msgspec
import numpy as np

from hmm_tui.hmm.emissions.mixture import GaussianMixture
from hmm_tui.hmm.sequences import Sequences
from hmm_tui.lattice import inference
from hmm_tui.lattice.recursions import new_table
from hmm_tui.speech.decoded import Recognition, Transcript, find_word_spans
from hmm_tui.speech.features import Sound
from hmm_tui.speech.networks import (
    SILENCE,
    Network,
    Topology,
    build_alignment,
    build_choice,
    build_loop,
)
from hmm_tui.speech.settings import FeatureSettings
from hmm_tui.speech.spectrogram import Audio, as_spectrogram
from hmm_tui.speech.vocabulary import index_words
from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import MAX_ALIGNED_MINUTES, MAX_WORDS
from hmm_tui.support.phrasing import format_count
from hmm_tui.support.progress import Progress, Step, silently
from hmm_tui.support.record import Provenance, Record

WORD_PENALTY = 70.0
# A long recording is decoded a window at a time. The end of each window is decoded again.
_WINDOW_FRAMES, _UNSETTLED_FRAMES = 6000, 400


@dataclass(frozen=True, eq=False, repr=False)
class Recogniser:
    """A recording is a file's path, or a pair of samples and their rate."""

    words: tuple[str, ...]
    topology: Topology
    emission: GaussianMixture  # silence, then the states of each word in turn
    settings: FeatureSettings
    word_penalty: float = WORD_PENALTY  # off the log score, for each word of a string
    provenance: Provenance = field(default_factory=Provenance)

    kind = "speech"

    @classmethod
    def from_record(cls, record: Record) -> Self:
        words = record.names("spoken_words")
        if not 0 < len(words) <= MAX_WORDS:
            raise record.refuse("spoken_words", f"must have from 1 to {MAX_WORDS:,} words")
        sizes = record.ints("states_per_word", (len(words),), below=1000)
        if sizes.min() < 2:
            raise record.refuse("states_per_word", "holds a number below 2")
        stays = record.floats("stays", (int(sizes.sum()) + 1,))
        if not 0 < stays.min() <= stays.max() < 1:
            raise record.refuse("stays", "must hold probabilities above 0 and below 1")
        settings = record.value("features", FeatureSettings)
        emission = GaussianMixture.from_record(record.part("emission"))
        if (emission.states, emission.channels) != (len(stays), settings.channels):
            raise record.refuse(
                "emission", f"must have {len(stays)} states of {settings.channels} channels"
            )
        penalty = float(record.floats("word_penalty", ()))
        provenance = record.value("provenance", Provenance)
        return cls(words, Topology(sizes, stays), emission, settings, penalty, provenance)

    def to_record(self) -> dict[str, Any]:
        return {
            "format": 2,
            "spoken_words": self.words,
            "states_per_word": self.topology.sizes,
            "stays": self.topology.stays,
            "word_penalty": self.word_penalty,
            "features": msgspec.to_builtins(self.settings),
            "emission": self.emission.tables(),
            "provenance": self.provenance,
        }

    @property
    def labels(self) -> tuple[str, ...]:
        return self.words

    @property
    def summary(self) -> str:
        return f"recogniser of {format_count(len(self.words), 'spoken word')}"

    def __repr__(self) -> str:
        return f"<Recogniser of {format_count(len(self.words), 'word')}>"

    def find_sound(self, audio: "Audio | Sound") -> Sound:
        if isinstance(audio, Sound):
            return audio
        return Sound.find(as_spectrogram(audio, self.settings), self.settings)

    def score_frames(self, sound: Sound, first: int = 0, stop: int | None = None) -> Floats:
        """(frames, columns): the log density of each frame in each state."""
        frames = sound.features(self.settings, first, len(sound.steps) if stop is None else stop)
        return self.emission.scores(Sequences.single(frames)).table

    def recognise(self, audio: "Audio | Sound") -> Recognition:
        """Takes the recording as one word, with any silence around it."""
        sound = self.find_sound(audio)
        name = sound.spectrogram.name
        sound.require_one_word()
        if len(sound.steps) < self.topology.sizes.min():
            raise InputError(f"{name} is too short to hold a word.")
        emissions = self.score_frames(sound)
        scores, columns = self.choose_word(emissions)
        return Recognition(self.words, self.topology, sound, columns, scores)

    def transcribe(self, audio: "Audio | Sound", progress: Progress = silently) -> Transcript:
        """Takes the recording as any string of the model's words."""
        sound = self.find_sound(audio)
        total, first = len(sound.steps), 0
        columns = np.empty(total, dtype=np.int64)
        while first < total:
            progress(Step("Decoding", first, total))
            stop = min(first + _WINDOW_FRAMES, total)
            columns[first:stop] = _decode(self._loop, self.score_frames(sound, first, stop))
            first = stop if stop == total else first + self._find_restart(columns[first:stop])
        return Transcript(self.words, self.topology, sound, columns)

    def align(self, audio: "Audio | Sound", words: str | Sequence[str]) -> Transcript:
        """Finds when each of the given words is said."""
        indices = index_words(self.words, words)
        sound = self.find_sound(audio)
        name = sound.spectrogram.name
        if sound.seconds > 60 * MAX_ALIGNED_MINUTES:
            raise InputError(
                f"{name} has over {MAX_ALIGNED_MINUTES} minutes of sound, which is the limit for "
                "aligning. Split it."
            )
        if len(sound.steps) < self.topology.sizes[indices].sum():
            raise InputError(f"{name} is too short to hold {format_count(len(indices), 'word')}.")
        columns = self.find_path(self.score_frames(sound), indices)
        return Transcript(self.words, self.topology, sound, columns)

    def choose_word(self, emissions: Floats) -> tuple[Floats, Ints]:
        """Each word's log score for these scored frames, and the columns of the best path."""
        network = self._choice
        best = new_table(len(emissions), network.graph.states)
        path = inference.possible_paths(network.lattice(emissions), best).states
        scores = (best[-1] + network.end)[network.end > -np.inf].reshape(-1, 2).max(axis=1)
        return scores, network.graph.emission_of[path]

    def find_path(self, emissions: Floats, words: Sequence[int]) -> Ints:
        """The columns of the best path through these words."""
        return _decode(build_alignment(self.topology, words), emissions)

    def _find_restart(self, columns: Ints) -> int:
        """The last frame at which what follows the window can't matter, and no word is cut."""
        settled = len(columns) - _UNSETTLED_FRAMES
        starts = find_word_spans(columns, self.topology).firsts
        places = np.append(starts, np.flatnonzero(columns == SILENCE))
        places = places[(places > settled // 2) & (places <= settled)]
        return int(places.max()) if len(places) else len(columns)

    @cached_property
    def _choice(self) -> Network:
        return build_choice(self.topology)

    @cached_property
    def _loop(self) -> Network:
        return build_loop(self.topology, self.word_penalty)


def _decode(network: Network, emissions: Floats) -> Ints:
    return network.graph.emission_of[inference.possible_paths(network.lattice(emissions)).states]
