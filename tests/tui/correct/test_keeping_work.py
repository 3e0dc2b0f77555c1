import errno
from pathlib import Path

import pytest

from hmm_tui.formats import journal
from tests.tui.driving import in_event_loop, running


def fail_to_write(*arguments, **options):
    raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize("opens_another_text", [False, True])
@in_event_loop
async def test_quitting_asks_until_a_correction_is_on_the_disk(monkeypatch, opens_another_text):
    Path("other.txt").write_text("bài này khó", "utf-8")
    exits = []
    async with running(text="học_sinh học bài") as user:
        monkeypatch.setattr(user.app, "exit", lambda: exits.append(True))
        with monkeypatch.context() as full_disk:
            full_disk.setattr(journal, "atomic_write", fail_to_write)
            await user.press("f5", "right")
            await user.type("a\n")
            if opens_another_text:
                await user.choose("ctrl+f", "other.txt")
            await user.press("ctrl+q")
            assert "corrections of Typed text couldn't be written" in user.screen
            assert not exits
            await user.press("n")
        await user.press("ctrl+q")
        assert exits
    assert [count for _, count in journal.unsaved_work()] == [1]


@in_event_loop
async def test_a_picked_text_stays_on_a_page_that_can_use_it():
    Path("story.txt").write_text("Bài này khó.", "utf-8")
    Path("levels.csv").write_text("level\n" + "1.5\n2.5\n" * 5)
    async with running() as user:
        for key, page in {"f3": "trellis", "f4": "compare", "f5": "correct"}.items():
            await user.press(key)
            await user.choose("ctrl+f", "story.txt")
            assert user.app.page_name == page
            assert "khó" in user.screen
        assert "story.txt" in user.screen
        await user.choose("ctrl+f", "levels.csv")
        assert user.app.page_name == "series"
