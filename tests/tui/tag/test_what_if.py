import pytest

from hmm_tui.jobs import store
from tests.tui.driving import in_event_loop, running


def words_of(user):
    return list(user.app.session.selection.sentence.source)


@in_event_loop
async def test_a_pin_changes_its_neighbour_and_the_score(looks_right):
    async with running(text="tôi nấu cơm") as user:
        await user.press("tab", "down", "ctrl+t")
        assert "2 changes" in user.screen
        assert "(was -30.827424)" in user.screen
        looks_right(user)
        await user.press("ctrl+z")
        assert "●" not in user.screen
        await user.press("ctrl+y")
        assert "●" in user.screen
        await user.press("ctrl+t")
        assert "log P -30.827424" in user.screen


@in_event_loop
async def test_a_pin_stays_with_its_word_while_others_are_typed():
    async with running(text="đọc sách") as user:
        await user.press("tab", "down", "ctrl+t", "home")
        await user.type("đi ")
        assert list(user.app.session.selection.decoding.pins) == [2]


@in_event_loop
async def test_words_can_be_split_and_joined():
    async with running(text="học_sinh học bài") as user:
        await user.press("ctrl+k")
        assert words_of(user) == ["học", "sinh", "học", "bài"]
        await user.press("tab", "ctrl+n")
        assert words_of(user) == ["học", "sinh_học", "bài"]
        await user.press("tab", "ctrl+k")
        assert "one syllable" in user.messages
        await user.press("ctrl+z", "ctrl+z")
        assert words_of(user) == ["học_sinh", "học", "bài"]


@in_event_loop
async def test_another_model_keeps_the_sentence_and_shows_what_changed():
    async with running(text="tôi rất vui .") as user:
        await user.choose("ctrl+o", "vi")
        assert words_of(user) == ["tôi", "rất", "vui", "."]
        assert "changes from vi-textbook" in user.screen
        assert "was V" in user.screen
        assert "was P" not in user.screen  # P and PRON mean the same.


@in_event_loop
async def test_one_key_loads_the_activity_example(looks_right):
    async with running() as user:
        await user.press("f12")
        rows = [line.strip("│ ").split() for line in user.screen.split("\n")]
        posteriors = ".0139 .0417 .2523 .1312 .1737 .6032 .9633 .9915 .9776 .9814"
        assert ["P(run)", *posteriors.split()] in rows
        assert next(row for row in rows if row[:1] == ["classifier"])[3] == "run≠"
        for value in ("-11.731467", "-10.669578", "1.406914", "walk × 2, run × 8"):
            assert value in user.screen
        looks_right(user)
        await user.choose("ctrl+o", "vi-textbook")
        assert words_of(user) == ["học_sinh", "học", "bài"]


@in_event_loop
async def test_a_wrong_reading_gets_a_message_and_stays_in_the_box():
    async with running("activity") as user:
        await user.type("slow fa")
        assert "'fa' is unfinished" in user.screen
        await user.type("t")
        assert "slow fat" in user.screen
        assert "It knows 'slow', 'medium', 'fast'" in user.screen


@in_event_loop
async def test_editing_the_stickiness_changes_the_path_and_saves(looks_right):
    async with running("activity") as user:
        await user.press("ctrl+g", "left", "enter")
        await user.type("2\n")
        assert "from 0 to 1" in user.screen
        await user.type("\b0,6\n")
        assert user.app.session.selection.decoding.name(2) == "run"
        assert "(was -11.731467)" in user.screen
        looks_right(user)
        await user.press("ctrl+s")
        await user.type("loose\n")
        assert store.load("loose").hmm.transitions.ravel() == pytest.approx([0.6, 0.4, 0.4, 0.6])
        assert store.load("activity").hmm.transitions[0, 0] == 0.9
        await user.press("ctrl+z", "ctrl+z", "ctrl+z", "escape")
        assert "log P -11.731467" in user.screen
        assert "Scores for frame 3" in user.screen
