import threading
from pathlib import Path

import pytest

from hmm_tui.formats import settings
from hmm_tui.formats.folders import sample_path
from hmm_tui.support.errors import InputError
from hmm_tui.support.progress import CancelledError, Step
from hmm_tui.tui.pages import TABS
from hmm_tui.views.pages.kind import list_examples
from tests.tui import monkey
from tests.tui.driving import in_event_loop, new_app, running


@in_event_loop
async def test_pages_are_reached_by_key_click_and_palette():
    async with running() as user:
        assert list(user.app.pages) == ["tag"]
        for name, tab in TABS.items():
            await user.press(tab.key.lower())
            assert user.app.page_name == name
            assert user.app.page in user.app.focused.ancestors_with_self
            assert user.screen.split("\n")[-1].startswith(" F1 Help  ^Q Quit")
        await user.click("Trellis")
        assert user.app.page_name == "trellis"
        await user.choose("ctrl+p", "go to tag")
        await user.type("tôi")
        assert "Scores for tôi" in user.screen


@in_event_loop
async def test_the_help_lists_the_keys_and_the_glossary(looks_right):
    async with running(size=(100, 80)) as user:
        await user.press("f1")
        looks_right(user)
        await user.press("end")
        assert "preposition · giới từ" in user.screen


@in_event_loop
async def test_the_palette_has_the_keys_of_the_page(looks_right):
    async with running() as user:
        await user.press("ctrl+p")
        looks_right(user)
        await user.type("pin the\n")
        assert "V●" in user.screen


@in_event_loop
async def test_keys_typed_ahead_reach_the_dialog():
    async with running() as user:
        await user.burst("ctrl+o", *"activity", "enter")
        assert user.app.session.model_name == "activity"


@in_event_loop
async def test_the_model_the_theme_and_the_history_are_remembered():
    async with running() as user:
        await user.type("bài này khó")
        await user.choose("ctrl+p", "theme")
        await user.type("hmm-light\n")
        await user.choose("ctrl+o", "activity")
        await user.type(" fast")
    assert settings.read_settings().model == "activity"
    async with running() as user:
        assert user.app.theme == "hmm-light"
        await user.choose("ctrl+r", "bai nay")
        assert user.app.session.typed.text == "bài này khó"
        await user.choose("ctrl+r", "fast fast")
        assert user.app.session.model_name == "activity"


@in_event_loop
async def test_a_broken_model_is_listed_and_stops_nothing(home):
    (home / "models").mkdir()
    (home / "models" / "broken.toml").write_text("format = 1")
    (home / "settings.json").write_text("{")
    async with running() as user:
        await user.choose("ctrl+o", "broken")
        assert "Can't use the model" in user.messages
        assert "margin 14.180154" in user.screen


@pytest.mark.parametrize(
    ("sample", "page"),
    [("raw-vi.txt", "tag"), ("tiny-corpus.txt", "correct"), ("synthetic-dna.fa", "series")],
)
@in_event_loop
async def test_a_file_goes_to_the_page_that_suits_it(sample, page):
    async with running("activity", path=sample_path(sample)) as user:
        assert user.app.page_name == page


@in_event_loop
async def test_the_file_picker_browses_and_completes():
    Path("bài tập").mkdir()
    Path("bài tập/[b.txt").write_bytes("tôi đọc sách\r\n".encode("utf-16"))
    async with running() as user:
        await user.choose("ctrl+f", "missing.txt")
        assert "There is no file missing.txt" in user.screen
        await user.press("ctrl+u")
        await user.type("bai\n")
        assert "[b.txt" in user.screen
        await user.press("enter")
        assert "log P -5.722132" in user.screen


@in_event_loop
async def test_every_example_opens():
    async with running() as user:
        for example in list_examples():
            await user.choose("ctrl+l", example.title)
            assert (user.app.page_name, user.app.session.model_name) == (
                example.page,
                example.model,
            )
            assert example.notice in user.messages
            assert not user.app.session.problem


@in_event_loop
async def test_a_job_shows_progress_and_can_be_cancelled():
    stopped, results = threading.Event(), []

    def endless(progress):
        try:
            while not stopped.wait(0.01):
                progress(Step("Counting", 1, 4))
        except CancelledError:
            stopped.set()

    def refused(progress):
        raise InputError("Not this.")

    async with running() as user:
        user.app.page.run_job("Working", endless, results.append)
        for _ in range(300):
            if "25%" not in user.screen:
                await user.pilot.pause(0.05)
        assert "25% Working · Counting  Esc Cancel" in user.screen
        await user.pilot.press("ctrl+q")
        assert "This isn't finished: Working" in user.screen
        await user.pilot.press("n")
        await user.press("escape")
        assert stopped.wait(30)
        user.app.page.run_job("Working", refused, results.append)
        await user.settle()
        assert (results, user.messages) == ([], "Not this.")
        assert "học_sinh học bài" in user.screen


@pytest.mark.parametrize(("theme", "keys"), [("hmm-dark", []), ("hmm-light", ["f3"])])
def test_the_colours_of_each_theme(snap_compare, theme, keys):
    settings.remember(theme=theme)
    assert snap_compare(new_app(), press=keys)


@pytest.mark.parametrize("seed", [1, 2])
@in_event_loop
async def test_random_use_crashes_nothing(seed):
    await monkey.drive(150, seed)
