import shutil
from pathlib import Path

import pytest

from hmm_tui.jobs import store
from hmm_tui.text.model import TextModel
from tests.tui.driving import in_event_loop, running


@in_event_loop
async def test_a_taggers_transitions_words_and_look_up(looks_right):
    async with running() as user:
        await user.press("f7")
        # The cursor starts at the commonest tag, and at what most often follows it.
        assert "N → V 36.4%" in user.screen  # (3 + 1) / (6 + 5)
        looks_right(user)
        await user.press("w")
        await user.type("hoc\b\bọc")
        assert "Seen 2 times" in user.screen
        await user.type("xyz")
        assert "Never seen" in user.screen
        await user.press("escape", "ctrl+d")
        assert "The tables of vi-textbook" in user.screen


@in_event_loop
async def test_a_states_distribution_and_dwell_time(looks_right):
    async with running("activity") as user:
        await user.press("f7", "down")
        assert "a visit lasts 10.0 frames" in user.screen
        looks_right(user)


@in_event_loop
async def test_a_forecast_goes_on_from_the_typed_readings_or_from_a_state():
    async with running("activity", "fast") as user:
        await user.press("f7", "f", "enter")
        assert "30.0%" in user.screen  # P(walk | fast) is 0.25, and 0.25 × 0.9 + 0.75 × 0.1 = 0.3
        await user.press("escape", "f", "down", "enter")
        assert "82.0%" in user.screen  # 0.9² + 0.1²


@in_event_loop
async def test_a_sample_is_saved_and_plotted():
    async with running("activity") as user:
        await user.press("f7", "s")
        await user.type("40 seed 3\n")
        await user.press("enter")
        assert user.app.page_name == "series"
    rows = Path("activity-sample.csv").read_text().splitlines()
    model = store.load("activity")
    states = [model.states[state] for state in model.hmm.sample(40, 3).states]
    assert [row.split(",")[1] for row in rows[1:]] == states


@in_event_loop
async def test_each_class_shows_its_own_hmm():
    async with running("gestures") as user:
        await user.press("f7")
        for name in user.app.session.model.labels:
            assert f"Class {name}" in user.screen
            await user.press("c")


@in_event_loop
async def test_a_model_is_imported_renamed_exported_and_deleted():
    shutil.copy(store.locate("activity"), "gait.toml")
    async with running() as user:
        await user.press("f7", "d")
        assert "no saved model" in user.messages
        await user.choose("i", "gait.toml")
        await user.press("enter", "r", "enter")
        await user.type("stride\n")
        assert user.app.session.model_name == "stride"
        await user.press("ctrl+x", "enter", "d", "enter", "enter")
        assert store.locate("stride").is_file()
        await user.press("d", "enter", "y")
    assert not [entry for entry in store.entries() if not entry.bundled]
    assert store.load("stride.toml").labels == ("walk", "run")


@in_event_loop
async def test_a_state_is_renamed_in_a_copy():
    async with running("activity") as user:
        await user.press("f7")
        await user.choose("ctrl+p", "Rename this state")
        await user.type("stroll\n")
        await user.press("enter")
    assert store.load("activity-2").labels == ("stroll", "run")


@in_event_loop
async def test_a_word_list_makes_a_new_model():
    Path("words.txt").write_text("học/A\n", "utf-8")
    async with running() as user:
        await user.press("f7")
        await user.choose("ctrl+p", "Add a word list")
        await user.type("words.txt\n")
        await user.press("enter")
    assert store.load("vi-textbook-words").tag(["tôi", "học"])[1] == "A"


@pytest.mark.parametrize("size", [(80, 24), (200, 50)])
@in_event_loop
async def test_the_last_cell_of_fifty_tags_can_be_reached(size, looks_right):
    tags = [f"T{number:02}" for number in range(50)]
    sentences = [[(f"w{tag}", tag) for tag in tags[first::3]] for first in range(3)]
    store.save(TextModel.train(sentences, "textbook"), "fifty")
    async with running("fifty", size=size) as user:
        await user.press("f7", "end", *["pagedown"] * 5)
        assert "T49 → T49" in user.screen
        looks_right(user)
