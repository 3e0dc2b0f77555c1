"""A recording, in the form that the Series page takes."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from hmm_tui.jobs import store
from hmm_tui.speech.decoded import Recognition, Transcript
from hmm_tui.speech.explanation import number_states
from hmm_tui.speech.frontend.pages.panels import WordPanels
from hmm_tui.speech.frontend.pages.tracks import SpectrogramTrack, WaveformTrack
from hmm_tui.speech.frontend.recordings import decode_any, encode_labels
from hmm_tui.speech.model import Recogniser
from hmm_tui.speech.settings import FeatureSettings
from hmm_tui.speech.spectrogram import Spectrogram, read_spectrogram
from hmm_tui.support.errors import InputError
from hmm_tui.support.phrasing import format_count, percent
from hmm_tui.support.progress import Progress
from hmm_tui.views.pages.series import FileExport, FittingModel, OpenFile, OpenSequence
from hmm_tui.views.plot.bands import LabelTrack
from hmm_tui.views.plot.picture import Tracks
from hmm_tui.views.plot.time_axis import TimeAxis

_WORDS_IN_A_TITLE = 8


def preview_recording(path: Path) -> OpenFile:
    settings = FeatureSettings()
    spectrogram = read_spectrogram(path, path.name, settings)
    if not len(spectrogram.power):
        raise InputError(f"{path.name} is empty.")
    found = [each for each in store.listings() if isinstance(each.model, Recogniser)]
    fits = [FittingModel(entry.name, model, len(found) == 1) for entry, model, _ in found if model]
    return replace(_open(path, spectrogram, _plot(path, spectrogram, settings)), fits=fits)


def decode_recording(path: Path, model: Recogniser, name: str, progress: Progress) -> OpenFile:
    spectrogram = read_spectrogram(path, path.name, model.settings)
    transcript = decode_any(model, model.find_sound(spectrogram), progress)
    if not transcript.words:
        raise InputError(f"{path.name} holds none of the model's words.")
    plain, panels = _plot(path, spectrogram, model.settings), WordPanels(model, transcript)
    words, states = _make_bands(transcript)
    sequence = replace(
        plain,
        tracks=replace(plain.tracks, states=words, annotations=[states]),
        outcome=_describe_outcome(transcript),
        panels={"Why": panels.explain, "Scores": panels.show_scores},
        lists={"Words": panels.list_words()},
    )
    title = "Save the words as Audacity labels"
    return replace(
        _open(path, spectrogram, sequence),
        model=model,
        model_name=name,
        landmarks={"segment": panels.firsts},
        save=FileExport(
            title, title, f"{path.stem}-labels.txt", lambda _: [encode_labels(transcript)]
        ),
    )


def _open(path: Path, spectrogram: Spectrogram, sequence: OpenSequence) -> OpenFile:
    lengths = np.array([len(spectrogram.power)])
    return OpenFile(path, [path.name], lengths, lambda index, progress: sequence, layout="audio")


def _plot(path: Path, spectrogram: Spectrogram, settings: FeatureSettings) -> OpenSequence:
    def time_at(frame: int) -> str:
        return f"{frame * spectrogram.frame_seconds:.2f}"

    signals = [WaveformTrack(path, spectrogram), SpectrogramTrack(spectrogram, settings)]
    tracks = Tracks(TimeAxis(len(spectrogram.power), "seconds", time_at), signals, [1, 0])
    return OpenSequence(tracks, time_at=lambda frame: f"{time_at(frame)} s")


def _make_bands(transcript: Transcript) -> tuple[LabelTrack, LabelTrack]:
    """The words, and the states within them. Silence has no label."""
    sound, topology, vocabulary = transcript.sound, transcript.topology, transcript.vocabulary
    words, states = np.full((2, len(sound.spectrogram.power)), -1)
    words[sound.steps] = topology.word_of[transcript.columns]
    states[sound.steps] = number_states(transcript.columns, topology) - 1
    numbers = [str(number + 1) for number in range(topology.sizes.max())]
    return (
        LabelTrack("word", words, vocabulary, vocabulary),
        LabelTrack("state", states, numbers, numbers),
    )


def _describe_outcome(transcript: Transcript) -> list[str]:
    words = transcript.words
    if isinstance(transcript, Recognition):
        return [transcript.word, f"{percent(transcript.confidence)} sure"]
    return [
        " ".join(words) if len(words) <= _WORDS_IN_A_TITLE else format_count(len(words), "word")
    ]
