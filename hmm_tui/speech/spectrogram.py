"""A recording as the power in each mel band, frame by frame.

The bands are the same at every sample rate, so nothing is resampled.
"""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import IO, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hmm_tui.formats.audio import Samples, mix_channels, open_audio
from hmm_tui.formats.folders import expand_home
from hmm_tui.speech.settings import FeatureSettings
from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import MAX_SAMPLE_RATE, MIN_SAMPLE_RATE

Power = NDArray[np.float32]  # (frames, bands)
# A file's path, or samples and their rate, as `soundfile.read` gives them.
Audio: TypeAlias = "str | os.PathLike[str] | tuple[ArrayLike, int] | Spectrogram"


class Spectrogram(NamedTuple):
    name: str  # for messages
    power: Power
    frame_seconds: float  # from one frame to the next, which is a whole number of samples

    @property
    def seconds(self) -> float:
        return len(self.power) * self.frame_seconds


def as_spectrogram(audio: Audio, settings: FeatureSettings) -> Spectrogram:
    if isinstance(audio, Spectrogram):
        return audio
    if isinstance(audio, str | os.PathLike):
        return read_spectrogram(expand_home(audio), str(audio), settings)
    wrong = InputError("Give a recording as its path, or as a pair: its samples and their rate.")
    try:
        given, rate = audio
        samples, rate = np.asarray(given, dtype=np.float32), int(rate)
    except (TypeError, ValueError):
        raise wrong from None
    if samples.ndim not in (1, 2) or (samples.ndim == 2 and not 0 < samples.shape[1] <= 64):
        raise InputError("The samples must have the shape (samples,) or (samples, channels).")
    if not np.isfinite(samples).all():
        raise InputError("The samples hold NaN or infinity.")
    mono = samples if samples.ndim == 1 else mix_channels(samples)
    blocks = np.array_split(mono, len(mono) // 2**19 + 1)
    return compute_spectrogram(blocks, rate, "The recording", settings)


def read_spectrogram(source: Path | IO[bytes], name: str, settings: FeatureSettings) -> Spectrogram:
    with open_audio(source, name) as reader:
        return compute_spectrogram(reader.read_blocks(), reader.rate, name, settings)


def compute_spectrogram(
    blocks: Iterable[Samples], rate: int, name: str, settings: FeatureSettings
) -> Spectrogram:
    import kaldi_native_fbank as kaldi

    if not MIN_SAMPLE_RATE <= rate <= MAX_SAMPLE_RATE:
        raise InputError(
            f"{name} has {rate:,} samples a second, and speech needs from {MIN_SAMPLE_RATE:,} "
            f"to {MAX_SAMPLE_RATE:,}."
        )
    step = round(rate * settings.step_ms / 1000)
    options = kaldi.FbankOptions()
    options.use_log_fbank = False
    framing, mel = options.frame_opts, options.mel_opts
    framing.samp_freq, framing.dither, framing.snip_edges = rate, 0.0, False
    framing.frame_length_ms = settings.window_ms
    framing.frame_shift_ms = (step + 0.5) * 1000 / rate  # Kaldi rounds it down to whole samples.
    framing.preemph_coeff = 0.0  # Its effect depends on the rate, so the bands are weighted below.
    mel.num_bins, mel.low_freq, mel.high_freq = settings.bands, settings.low_hz, settings.high_hz
    bank, parts, taken = kaldi.OnlineFbank(options), [], 0

    def take_frames() -> None:
        nonlocal taken
        ready = bank.num_frames_ready
        frames = np.array([bank.get_frame(at) for at in range(taken, ready)], dtype=np.float32)
        parts.append(frames.reshape(-1, settings.bands))
        bank.pop(ready - taken)
        taken = ready

    for block in blocks:
        bank.accept_waveform(rate, block.tolist())
        take_frames()
    bank.input_finished()
    take_frames()
    power = np.concatenate(parts)
    if not np.isfinite(power).all():
        raise InputError(f"{name} is damaged: its samples are far too large for sound.")
    power *= settings.emphasis
    return Spectrogram(name, power, step / rate)
