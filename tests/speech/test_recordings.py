"""Recordings as people make them give the clean result, and bad ones a message."""

import numpy as np
import pytest

from hmm_tui import InputError
from tests.speech.voices import WORDS, hiss, say, write


def with_click(samples):
    samples[2000:2010] = 0.95
    return samples


@pytest.mark.parametrize(
    ("name", "rate", "subtype", "change"),
    [
        ("a.flac", 11_025, None, lambda x: x),
        ("a.ogg", 16_000, None, lambda x: x),
        ("a.mp3", 44_100, None, lambda x: np.c_[x, x]),
        ("opposed.wav", 48_000, "PCM_24", lambda x: np.c_[x, -x]),
        ("one-sided.wav", 22_050, None, lambda x: np.c_[0 * x, x]),
        ("mu-law.wav", 8000, "ULAW", lambda x: x),
        ("quiet.wav", 8000, "FLOAT", lambda x: x / 1e4),
        ("offset.wav", 8000, None, lambda x: x + 0.2),
        ("padded.wav", 8000, None, lambda x: np.pad(x, 80_000)),
        ("noisy.wav", 8000, None, lambda x: np.r_[hiss(4, 0.01), x, hiss(4, 0.01), np.zeros(9000)]),
        ("click.wav", 8000, None, lambda x: with_click(np.r_[hiss(2), x, hiss(1)])),
    ],
)
def test_a_recording_gives_the_clean_result(model, tmp_path, name, rate, subtype, change):
    for word in WORDS:
        path = write(tmp_path / name, change(say(word, 9, rate)), rate, subtype)
        assert model.recognise(path).word == word


def test_neither_the_rate_nor_the_level_moves_the_scores(model):
    clean = model.recognise((say("hai", 9), 8000)).log_scores
    assert model.recognise((say("hai", 9) / 100, 8000)).log_scores == pytest.approx(clean, rel=1e-3)
    faster = model.recognise((say("hai", 9, 48_000), 48_000)).log_scores
    assert faster == pytest.approx(clean, abs=0.05 * np.ptp(clean))


def test_times_do_not_drift_where_a_frame_is_no_whole_number_of_samples(model):
    samples = np.r_[np.zeros(60 * 22_050), say("hai", 9, 22_050)]
    [(start, end)] = model.recognise((samples, 22_050)).times
    assert (start, end) == pytest.approx((60, len(samples) / 22_050), abs=0.04)


@pytest.mark.parametrize(
    ("samples", "message"),
    [
        (np.zeros(0), "is empty"),
        (hiss(0.03), "too short"),
        (np.zeros(8000), "no speech"),
        (hiss(0.5, 0.1), "no speech"),
        (np.pad(hiss(3), 8000), "no speech"),
        (hiss(3) * np.linspace(0, 6, 24_000).clip(0, 1), "no speech"),
        (np.sin(np.arange(16_000) / 3), "no speech"),
        (with_click(hiss(2)), "no speech"),
        (np.r_[say("hai"), np.nan], "damaged"),
    ],
)
def test_what_holds_no_word_is_not_named_one(model, tmp_path, samples, message):
    path = write(tmp_path / "a.wav", samples, subtype="FLOAT")
    for decode in (model.recognise, model.transcribe):
        with pytest.raises(InputError, match=message):
            decode(path)


@pytest.mark.parametrize("suffix", ["wav", "flac", "ogg", "mp3"])
@pytest.mark.parametrize(("share", "message"), [(0, "empty"), (0.002, "damaged"), (0.6, "damaged")])
def test_a_file_that_is_cut_short_is_refused(model, tmp_path, suffix, share, message):
    path = write(tmp_path / f"a.{suffix}", np.tile(say("hai"), 8))
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(InputError, match=message):
        model.recognise(path)


def test_a_streamed_wav_file_with_no_length_in_its_header_is_whole(model, tmp_path):
    content = bytearray(write(tmp_path / "a.wav", say("hai", 9)).read_bytes())
    content[4:8] = content[40:44] = b"\xff\xff\xff\xff"
    (tmp_path / "a.wav").write_bytes(content)
    assert model.recognise(tmp_path / "a.wav").word == "hai"


def test_an_mp3_file_that_would_be_read_only_in_part_is_refused(model, tmp_path):
    path = write(tmp_path / "a.mp3", np.tile(say("hai", 9, 44_100), 10), 44_100)
    path.write_bytes(path.read_bytes() * 3)
    with pytest.raises(InputError, match="longer than its header says"):
        model.transcribe(path)
