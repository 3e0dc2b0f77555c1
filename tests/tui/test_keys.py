"""Keys that arrive in one burst, and keys that a terminal keeps for itself."""

from pathlib import Path

import pytest

from hmm_tui.tui.dialogs.checklist import Checklist
from hmm_tui.tui.dialogs.chooser import Chooser, MenuItem
from hmm_tui.tui.dialogs.files import FilePicker
from hmm_tui.tui.dialogs.prompts import Confirm
from tests.tui.driving import in_event_loop, running

NAMES = ["ant", "bat", "bee", "boar"]


async def answer(user, dialog, keys):
    await user.app.push_screen(dialog)
    await user.settle()
    await user.burst(*keys.split())


@in_event_loop
async def test_a_burst_of_keys_keeps_its_order_in_every_dialog():
    Path("zoo").mkdir()
    for name in NAMES:
        Path("zoo", name).touch()
    got = []
    choices = [MenuItem(name, lambda name=name: got.append(name)) for name in NAMES]
    async with running() as user:
        await answer(user, Chooser("", choices), "down down enter")
        await answer(user, Chooser("", choices), "b down enter")
        await answer(user, Chooser("", choices), "down enter down")
        picker = FilePicker("", lambda path: got.append(path.name))
        await answer(user, picker, "z tab b down down enter")
        await answer(
            user, Checklist("", [(n, "") for n in NAMES], [], got.append), "down space enter"
        )
        await answer(user, Confirm("", lambda: got.append("yes")), "left enter")
    assert got == ["bee", "bee", "bat", "boar", [1], "yes"]


@in_event_loop
async def test_help_commands_and_files_have_second_keys():
    async with running() as user:
        for key, title in {
            "alt+h": "Help: Tag",
            "alt+p": "─ Commands",
            "alt+o": "Open a file",
        }.items():
            await user.press(key)
            assert title in user.screen
            await user.press("escape")


@pytest.mark.parametrize("keys", ["alt+q", "ctrl+c ctrl+c", "ctrl+p ctrl+c ctrl+c"])
@in_event_loop
async def test_other_ways_to_quit(keys, monkeypatch):
    exits = []
    async with running() as user:
        monkeypatch.setattr(user.app, "exit", lambda: exits.append(True))
        await user.press("ctrl+c", "right", "ctrl+c", "right")
        assert not exits
        await user.press(*keys.split())
        assert exits
