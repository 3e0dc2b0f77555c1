"""From folders of recordings to a recogniser, leaving out those that can't be used."""

import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import msgspec

from hmm_tui.formats.folders import expand_home
from hmm_tui.hmm.sequences import require_whole
from hmm_tui.speech.corpus import list_word_recordings
from hmm_tui.speech.features import Sound
from hmm_tui.speech.fitting import COMPONENTS, ITERATIONS, fit_recogniser
from hmm_tui.speech.model import Recogniser
from hmm_tui.speech.settings import FeatureSettings
from hmm_tui.speech.spectrogram import Audio, as_spectrogram
from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import MAX_COMPONENTS, MAX_WORDS
from hmm_tui.support.progress import Progress, Step, silently
from hmm_tui.support.quoting import listed
from hmm_tui.support.record import Provenance

_MOST_STATES = 100


class TrainedRecogniser(NamedTuple):
    model: Recogniser
    counts: dict[str, int]  # the recordings of each word that were used
    seconds: float
    problems: list[str]  # why the others weren't


def train_recogniser(
    recordings: str | os.PathLike[str] | Mapping[str, Sequence[Audio]],
    *,
    states: int | None = None,
    components: int = COMPONENTS,
    iterations: int = ITERATIONS,
    seed: int = 0,
    progress: Progress = silently,
) -> Recogniser:
    """From a folder with a folder for each word, or from a list of recordings for each word.

    By default a word has more `states` the longer it is. A recording that is empty, silent or
    damaged is left out, with a warning.
    """
    if not isinstance(recordings, Mapping):
        recordings = list_word_recordings([expand_home(recordings)])
    trained = train_on_recordings(
        recordings, Provenance(), progress, states, components, iterations, seed
    )
    for problem in trained.problems:
        warnings.warn(problem, stacklevel=2)
    return trained.model


def train_on_recordings(
    recordings: Mapping[str, Sequence[Audio]],
    provenance: Provenance,
    progress: Progress,
    states: int | None = None,
    components: int = COMPONENTS,
    iterations: int = ITERATIONS,
    seed: int = 0,
) -> TrainedRecogniser:
    if states is not None:
        require_whole("states", states, 2, _MOST_STATES)
    require_whole("components", components, 1, MAX_COMPONENTS)
    require_whole("iterations", iterations, 1)
    require_whole("seed", seed, 0)
    require_word_count(list(recordings))
    settings = FeatureSettings()
    sounds, problems = _read_sounds(recordings, settings, progress)
    model = fit_recogniser(sounds, settings, states, components, iterations, seed, progress)
    method = "Baum-Welch on MFCCs with deltas, with varied voices and added noise"
    model = replace(model, provenance=msgspec.structs.replace(provenance, method=method))
    counts = {word: len(own) for word, own in sounds.items()}
    seconds = sum(sound.seconds for own in sounds.values() for sound in own)
    return TrainedRecogniser(model, counts, seconds, problems)


def require_word_count(words: Sequence[str]) -> None:
    if len(words) < 2:
        raise InputError(
            f"A recogniser needs two words or more, and there is only {listed(words) or 'none'}. "
            "Put each word's recordings in a folder that is named for the word, and give the "
            "folder that holds those."
        )
    if len(words) > MAX_WORDS:
        raise InputError(f"There are {len(words):,} words, and the limit is {MAX_WORDS:,}.")


def _read_sounds(
    recordings: Mapping[str, Sequence[Audio]], settings: FeatureSettings, progress: Progress
) -> tuple[dict[str, list[Sound]], list[str]]:
    sounds: dict[str, list[Sound]] = {}
    problems: list[str] = []
    every = [(word, audio) for word, own in recordings.items() for audio in own]
    for done, (word, audio) in enumerate(every):
        progress(Step("Reading recordings", done, len(every)))
        try:
            sound = Sound.find(as_spectrogram(audio, settings), settings)
            sound.require_one_word()
        except InputError as error:
            problems.append(str(error))
        else:
            sounds.setdefault(word, []).append(sound)
    if lacking := [word for word in recordings if word not in sounds]:
        message = f"No recording of {listed(lacking)} can be used."
        raise InputError(" ".join([message, *problems[:1]]))
    return sounds, problems
