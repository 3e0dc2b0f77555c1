"""Trains `digits`, and synthesises the sample that goes with it.

HMM_TUI_DATA must hold `speech/train/WORD/`, with recordings of the Free Spoken Digit Dataset. The
sample is spoken by eSpeak NG, which must be installed. No person's voice is in it.
"""

import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import soundfile
from scipy.signal import resample_poly

from hmm_tui.jobs import store
from hmm_tui.speech.corpus import list_word_recordings
from hmm_tui.speech.training import train_on_recordings
from hmm_tui.support.progress import silently
from hmm_tui.support.record import Provenance

MODELS = Path(__file__).parent
SAMPLE = MODELS.parent / "samples" / "synthetic-digits.wav"
SAMPLE_WORDS, SAMPLE_RATE = ("four", "three", "two", "one", "zero"), 8000
DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")

PROVENANCE = Provenance(
    description="The English digits, zero to nine, as four men say them",
    trained_on="Free Spoken Digit Dataset (commit 26eb9aa; takes 5 to 34 of four speakers)",
    credit="Zohar Jackson and contributors, https://github.com/Jakobovski/free-spoken-digit-dataset",
    licence="CC BY-SA 4.0",
)


def build_digits(folder: Path) -> None:
    found = list_word_recordings([folder])
    trained = train_on_recordings({word: found[word] for word in DIGITS}, PROVENANCE, silently)
    store.save(trained.model, MODELS / "digits.hmm", overwrite=True)


def synthesise_word(word: str) -> np.ndarray:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "word.wav")
        subprocess.run(["espeak-ng", "-v", "en-us", "-s", "160", "-w", path, word], check=True)
        samples, rate = soundfile.read(path)
    return resample_poly(np.trim_zeros(samples), SAMPLE_RATE, rate)


def build_sample() -> None:
    pause = np.zeros(SAMPLE_RATE // 8)
    parts = [part for word in SAMPLE_WORDS for part in (synthesise_word(word), pause)]
    samples = 0.8 * np.concatenate([pause, *parts])
    samples += np.random.default_rng(0).normal(0, 0.0005, len(samples))
    soundfile.write(SAMPLE, samples, SAMPLE_RATE, "PCM_16")


if __name__ == "__main__":
    build_digits(Path(os.environ["HMM_TUI_DATA"], "speech", "train"))
    build_sample()
