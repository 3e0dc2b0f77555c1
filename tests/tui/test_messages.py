"""Errors, notices, and what a page says when it has nothing to show."""

import time
from pathlib import Path

import pytest

from tests.tui.driving import in_event_loop, running


@in_event_loop
async def test_a_name_too_long_to_save_under_is_a_short_message():
    async with running() as user:
        await user.choose("ctrl+x", "as Markdown")
        await user.paste("x" * 400)
        await user.press("enter")
        assert "too long" in user.screen
        assert "Errno" not in user.screen
        assert "Enter OK" in user.screen


@in_event_loop
async def test_an_error_in_training_names_no_option_of_the_command():
    Path("two.csv").write_text("a,b\n" + "1.5,2.5\n2.5,0.5\n3.5,1.25\n" * 2)
    async with running() as user:
        await user.press("f8")
        await user.choose("ctrl+f", "two.csv")
        await user.click("Emission")
        await user.press("right", "ctrl+r")
        assert "A model of symbols reads one column" in user.screen, user.screen
        assert "--columns" not in user.screen


@in_event_loop
async def test_a_message_gives_way_when_the_user_moves_on():
    async with running() as user:
        await user.press("f12")
        assert "Frame 3" in user.messages
        await user.press("tab")
        assert not user.messages
        for key in ("f3", "f1"):
            await user.choose("ctrl+x", "copy")
            assert "Copied" in user.messages
            await user.press(key)
            assert not user.messages


@pytest.mark.parametrize(("key", "own_key"), [("f3", "Space Step"), ("f4", "s Swap")])
@in_event_loop
async def test_a_page_with_no_input_leads_to_one(key, own_key):
    async with running(text="") as user:
        await user.press(key)
        assert own_key not in user.screen
        await user.press("enter")
        await user.type("tôi đọc sách")
        await user.press(key)
        assert own_key in user.screen
        assert "Type on the Tag page" not in user.screen
        await user.press("right")
        assert user.app.focused is user.app.page


@in_event_loop
async def test_an_error_outlasts_keys_only_until_there_has_been_time_to_see_it():
    async with running() as user:
        await user.press("ctrl+r")
        (message,) = user.app._notifications
        message.raised_at = time.time() + 600
        await user.press("tab")
        assert "history is empty" in user.messages
        message.raised_at = time.time() - 3
        await user.press("tab")
        assert not user.messages
