"""Audio files, read a block at a time as one channel, whatever their format."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import MAX_AUDIO_HOURS

Samples = NDArray[np.float32]

_SUFFIXES = frozenset(
    ".wav .wave .flac .ogg .oga .opus .mp3 .aif .aiff .aifc .au .caf .w64 .sph".split()  # noqa: SIM905
)
# Phones record in these, and libsndfile can't read them.
_UNREADABLE_SUFFIXES = frozenset((".m4a", ".aac", ".amr", ".wma", ".3gp", ".webm"))
_BLOCK_SAMPLES = 2**19
# libsndfile reads what is left of a file that was cut short, and says so only in its log.
_MISSING_DATA = re.compile(r"^\s*(?:data|SSND|Data Size)\s*: (\d+) \(should be (\d+)\)", re.M)
_UNFINISHED_OGG = re.compile(r"lacks an end-of-stream|without an End-Of-Stream", re.I)
_UNKNOWN_SIZE = 0x7FFF_0000  # or more: what a program writes when it streams a WAV file
_TAG_BYTES = 4096  # that may follow the sound in an MP3 file
_LEAST_SHARE_READ = 0.9  # of the stated length, which an MP3 file may only estimate


def is_audio_name(path: Path) -> bool:
    """Hidden files are not: macOS leaves a `._name.wav` beside each file that it copies."""
    suffix = path.suffix.lower()
    return not path.name.startswith(".") and (suffix in _SUFFIXES or suffix in _UNREADABLE_SUFFIXES)


def mix_channels(samples: Samples) -> Samples:
    """(samples, channels) to one channel. One that is wired the wrong way round doesn't cancel."""
    if samples.shape[1] == 1:
        return samples[:, 0]
    products = samples.T @ samples
    signs = np.where(products[products.diagonal().argmax()] < 0, -1, 1)
    signs *= signs[0]
    mixed: Samples = samples @ (signs / len(signs)).astype(np.float32)
    return mixed


class AudioReader:
    def __init__(self, sound: Any, file: IO[bytes], name: str) -> None:
        self._sound, self._file, self._name = sound, file, name
        self.rate: int = sound.samplerate

    def read_blocks(self) -> Iterator[Samples]:
        sound, count = self._sound, 0
        log = sound.extra_info
        sizes = _MISSING_DATA.search(log)
        lacks_data = sizes and int(sizes[2]) + 1 < int(sizes[1]) < _UNKNOWN_SIZE
        if lacks_data or _UNFINISHED_OGG.search(log):
            raise self._refuse_as_cut()
        size = max(_BLOCK_SAMPLES // sound.channels, 1)
        while len(block := sound.read(size, dtype="float32", always_2d=True)):
            count += len(block)
            if not np.isfinite(block).all():
                raise InputError(f"{self._name} is damaged: some of its samples are not numbers.")
            if count > MAX_AUDIO_HOURS * 3600 * self.rate:
                raise InputError(f"{self._name} is past the limit of {MAX_AUDIO_HOURS} hours.")
            yield mix_channels(block)
            if len(block) < size:
                break
        if count < _LEAST_SHARE_READ * sound.frames:
            raise self._refuse_as_cut()
        if sound.format == "MP3":
            self._require_all_read()

    def _require_all_read(self) -> None:
        """libsndfile stops at its guess of the length, if the file doesn't state one."""
        reached = self._file.tell()
        if reached + _TAG_BYTES < _LEAST_SHARE_READ * self._file.seek(0, os.SEEK_END):
            raise InputError(
                f"{self._name} is longer than its header says, and can't be read to its end. "
                "Save it again, or as WAV or FLAC."
            )

    def _refuse_as_cut(self) -> InputError:
        return InputError(f"{self._name} is damaged: it is cut short. Copy or record it again.")


@contextmanager
def open_audio(source: Path | IO[bytes], name: str) -> Iterator[AudioReader]:
    """The content decides the format, whatever the file's name."""
    import soundfile

    try:
        if isinstance(source, Path):
            # A descriptor is read faster than a Python file, and takes any name.
            with (
                source.open("rb", buffering=0) as file,
                soundfile.SoundFile(file.fileno(), closefd=False) as sound,
            ):
                yield AudioReader(sound, file, name)
        else:
            with soundfile.SoundFile(source) as sound:
                yield AudioReader(sound, source, name)
    except soundfile.LibsndfileError:
        raise _refuse_unreadable(source, name) from None
    except OSError as error:
        raise InputError(f"Can't read {name}: {error.strerror}.") from None


def _refuse_unreadable(source: Path | IO[bytes], name: str) -> InputError:
    if isinstance(source, Path) and source.stat().st_size == 0:
        return InputError(f"{name} is empty.")
    if Path(name).suffix.lower() in _UNREADABLE_SUFFIXES:
        return InputError(f"{name} is in a format that can't be read. Save it as WAV or FLAC.")
    return InputError(f"{name} is damaged, or is not audio. WAV, FLAC, Ogg and MP3 can be read.")
