"""A job's input as a recording."""

import io

from hmm_tui.jobs.inputs import Input
from hmm_tui.speech.decoded import Transcript
from hmm_tui.speech.features import Sound
from hmm_tui.speech.model import Recogniser
from hmm_tui.speech.spectrogram import read_spectrogram
from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import MAX_WORD_SECONDS
from hmm_tui.support.progress import Progress, silently


def read_sound(model: Recogniser, given: Input) -> Sound:
    if given.path is None and given.stream is None:
        raise InputError("A recogniser takes a recording, and there is no file of that name.")
    if given.path and given.path.is_file():
        return model.find_sound(read_spectrogram(given.path, given.name, model.settings))
    with given.open_binary() as stream:
        content = io.BytesIO(stream.read())  # Audio is read with seeks, which a pipe can't do.
    return model.find_sound(read_spectrogram(content, given.name, model.settings))


def decode_any(model: Recogniser, sound: Sound, progress: Progress = silently) -> Transcript:
    """As a string of words if it has several, and else as one word."""
    transcript = model.transcribe(sound, progress)
    is_string = len(transcript.words) > 1 or sound.seconds > MAX_WORD_SECONDS
    return transcript if is_string else model.recognise(sound)


def encode_labels(transcript: Transcript) -> bytes:
    """As Audacity imports them: the start, the end and the word, with tabs between."""
    pairs = zip(transcript.times, transcript.words, strict=True)
    lines = (f"{start:.6f}\t{end:.6f}\t{' '.join(word.split())}\n" for (start, end), word in pairs)
    return "".join(lines).encode()
