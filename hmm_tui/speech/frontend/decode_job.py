"""`decode`, for a recording or a folder of them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hmm_tui.formats.tables.writing import Style
from hmm_tui.jobs.inputs import Input
from hmm_tui.jobs.results import Note, Piece, Result, Results
from hmm_tui.speech.corpus import find_recordings
from hmm_tui.speech.decoded import Recognition, Transcript
from hmm_tui.speech.features import Sound
from hmm_tui.speech.frontend.recordings import encode_labels, read_sound
from hmm_tui.speech.model import Recogniser
from hmm_tui.support.errors import InputError

_LONG_FOR_A_WORD = 1.0  # seconds of sound, past which it is checked for being several


@dataclass(frozen=True)
class DecodedAudio(Result):
    transcript: Transcript
    is_one_of_many: bool = False
    has_heading: bool = True

    @property
    def _name(self) -> str:
        return self.transcript.sound.spectrogram.name.encode(errors="replace").decode()

    def as_json(self) -> Iterator[dict[str, Any]]:
        found = self.transcript
        facts = {"recording": self._name, "words": found.words, "times": found.times}
        if isinstance(found, Recognition):
            choice = {"class": found.word, "class_confidence": found.confidence}
            yield {**facts, **choice, "scores": found.scores}
        else:
            yield {**facts, "class": " ".join(found.words)}

    def as_plain(self) -> Iterator[bytes]:
        found, text = self.transcript, Style().text
        name = text(self._name)
        if isinstance(found, Recognition):
            titles = ["class", "confidence", *(text(f"score({word})") for word in found.vocabulary)]
            scores = (f"{score:.6f}" for score in found.log_scores)
            rows = [[name, text(found.word), f"{found.confidence:.4f}", *scores]]
        else:
            titles = ["start", "end", "word"]
            pairs = zip(found.times, found.words, strict=True)
            rows = [
                [name, f"{start:.3f}", f"{end:.3f}", text(word)] for (start, end), word in pairs
            ]
        if self.has_heading:
            rows.insert(0, ["recording", *titles])
        yield "".join(",".join(row) + "\n" for row in rows).encode()

    def as_rich(self) -> Iterator[Piece]:
        from hmm_tui.speech.frontend import reports

        if self.is_one_of_many:
            yield reports.name_words(self.transcript, self._name)
        else:
            yield from reports.report_transcript(self.transcript)

    def as_file(self) -> Iterator[bytes]:
        yield from self.as_plain() if self.is_one_of_many else [encode_labels(self.transcript)]


def decode(
    model: Recogniser,
    given: Input,
    *,
    connected: bool = False,
    words: str | None = None,
    output: Path | None = None,
) -> Results:
    decode_sound: Callable[[Sound], Transcript] = model.transcribe if connected else model.recognise
    if given.path and given.is_folder:
        if words is not None:
            raise InputError("Words can be aligned to one recording, but not to a folder.")
        yield from _decode_folder(model, given.path, decode_sound)
        return
    sound = read_sound(model, given)
    found = decode_sound(sound) if words is None else model.align(sound, words)
    if not found.words:
        raise InputError(f"{given.name} holds none of the model's words.")
    yield DecodedAudio(found)
    if isinstance(found, Recognition) and sound.seconds > _LONG_FOR_A_WORD:
        count = len(model.transcribe(sound).words)
        if count > 1:
            yield Note(f"This may be {count:,} words. To decode them all, add --connected.")


def _decode_folder(
    model: Recogniser, folder: Path, decode_sound: Callable[[Sound], Transcript]
) -> Results:
    is_first = True
    for path in find_recordings(folder):
        try:
            found = decode_sound(model.find_sound(path))
        except InputError as error:
            yield Note(f"Left out: {error}")
        else:
            yield DecodedAudio(found, is_one_of_many=True, has_heading=is_first)
            is_first = False
    if is_first:
        raise InputError(f"{folder} has no recording that can be decoded.")
