"""A new kind of model, or a new page, needs no change to the pages that exist."""

import math
import sys
from pathlib import Path

import pytest

from hmm_tui.jobs import kinds
from hmm_tui.tui.pages import TABS, Tab
from tests.tui import toy_kind
from tests.tui.driving import in_event_loop, running


@pytest.fixture
def threshold(monkeypatch):
    monkeypatch.setitem(sys.modules, "toy.frontend.kind", toy_kind)
    monkeypatch.setattr(kinds, "PACKAGES", ["toy", *kinds.PACKAGES])
    return toy_kind.Threshold()


@pytest.mark.parametrize("size", [(80, 24), (200, 50)])
@in_event_loop
async def test_a_new_kind_plots_a_binary_file_and_draws_its_model(threshold, size):
    Path("sound.pcm").write_bytes(bytes([0] * 40 + [255] * 30 + [7] * 30))
    async with running(size=size) as user:
        user.app.session.use_model(threshold, "toy")
        await user.press("f3", "f4", "f5", "f2")
        assert "This model reads files" in user.screen
        await user.choose("ctrl+f", "sound.pcm")
        assert all(text in user.screen for text in ("wave", "loud", "It is 0."))
        await user.press("n")
        assert "sample 41 of 100" in user.screen
        assert "It is 255." in user.screen
        await user.press("tab", "down", "down", "tab")
        assert "It is 7." in user.screen
        await user.press("f7", "right")
        assert "picture 1" in user.screen
        assert "card 1" in user.screen


@in_event_loop
async def test_train_takes_a_folder_and_asks_what_it_leaves_open(threshold):
    Path("sounds").mkdir()
    async with running() as user:
        await user.press("f8")
        await user.choose("ctrl+f", "sounds/")
        assert "? to be answered" in user.screen
        await user.press("enter")
        assert "What is a byte?" in user.screen
        await user.press("down", "enter", "ctrl+r")
        assert "Would train on unsigned bytes." in user.screen


@in_event_loop
async def test_more_tabs_than_fit_are_shortened(monkeypatch):
    for title, key in {"Concordance": "F10", "Search": "F11", "Zoo": ""}.items():
        monkeypatch.setitem(TABS, title.lower(), Tab(title, "", key))
    async with running() as user:
        bar = user.screen.split("\n")[0]
    assert "¹⁰Con ¹¹Sea Zoo" in bar
    assert "vi-textbook" in bar


@in_event_loop
async def test_typed_input_is_explained_through_silent_states(threshold, monkeypatch):
    monkeypatch.setattr(toy_kind.ThresholdPages, "make_reader", lambda *_: toy_kind.LevelReader())
    async with running(size=(200, 50)) as user:
        user.app.session.use_model(threshold, "toy")
        await user.settle()
        await user.type("sh AH")
        assert "Why loud, not quiet?" in user.screen
        assert "the path goes through silent states: quiet → pause → loud" in user.screen
        assert "pause → quiet: 0.250" in user.screen
        assert f"margin {math.log(0.75 * 0.9 / (0.25 * 0.1)):.6f}" in user.screen
        await user.press("ctrl+d")
        assert "the rival goes through silent states: quiet → pause → end" in user.screen
        await user.press("escape", "f3", "k", "down", "k", *["space"] * 7, "v", "v", "v")
        assert "Posterior" in user.screen
