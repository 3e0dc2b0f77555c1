from pathlib import Path

import numpy as np

from hmm_tui.formats.folders import sample_path
from tests.speech.voices import say, write, write_words
from tests.tui.conftest import scratch_folder  # noqa: F401
from tests.tui.driving import in_event_loop, running


@in_event_loop
async def test_a_recording_opens_with_its_words_and_the_reason_for_each():
    async with running(path=sample_path("synthetic-digits.wav")) as user:
        for shown in ("wave", "spectrum", "four three two one zero", "“four” beats"):
            assert shown in user.screen
        await user.press("n", "n")
        assert "“three” beats" in user.screen
        await user.press("ctrl+s", "enter")
        assert Path("synthetic-digits-labels.txt").read_text().split()[2::3][:2] == [
            "four",
            "three",
        ]
        await user.press("f7", "right")
        assert "The sound that each state expects" in user.screen
        assert "left to right" in user.screen


@in_event_loop
async def test_a_silent_recording_is_plotted_with_a_message(tmp_path):
    async with running("digits", path=write(tmp_path / "a.wav", np.zeros(8000))) as user:
        assert "holds no speech" in user.screen


@in_event_loop
async def test_a_folder_is_trained_on_and_an_error_of_its_evaluation_is_explained(tmp_path):
    test = write_words(tmp_path / "test", [9])
    write(test / "một/misfiled.wav", say("hai", 8))
    async with running(path=write_words(tmp_path / "words", range(2))) as user:
        assert "3 words · 6 recordings" in user.screen
        await user.press("enter")
        assert user.app.session.model.labels == ("bật đèn", "hai", "một")
        user.app.open_file(test, "evaluate")
        await user.settle()
        assert "75.00%" in user.screen
        await user.press("enter", "enter")
        assert "misfiled.wav" in user.screen
        assert "← the folder's" in user.screen
