from pathlib import Path
from xml.etree import ElementTree

from tests.tui.driving import in_event_loop, running


@in_event_loop
async def test_stepping_fills_the_cells_and_then_traces_back(looks_right):
    async with running() as user:
        await user.press("f3")
        looks_right(user)
        await user.press("space")
        assert "step 1 of 18" in user.screen
        assert "0.0024" not in user.screen
        await user.press("n", "n")
        assert "0.09091 ×     0.3636 ×      0.4 =  0.01322 ◀ wins" in user.screen
        looks_right(user)
        await user.press("n", "space")
        assert "The best ending" in user.screen
        await user.press("space")
        assert "Tracing back: V at word 2" in user.screen
        await user.press("backspace", "enter")
        assert "word 3 of 3" in user.screen


@in_event_loop
async def test_each_kind_of_value_shows_as_probabilities_and_as_logs():
    async with running("activity") as user:
        await user.press("f3", "v", "l", *["n"] * 11)
        assert "The likelihood of the input is -10.669578" in user.screen
        await user.press("v", "space")
        assert "Backward (logs)" in user.screen
        assert "walk at frame 10" in user.screen
        await user.press("v", "l", "home", "right", "right", "down")
        assert "0.2523 is the share" in user.screen


@in_event_loop
async def test_the_best_paths_are_listed_and_drawn(looks_right):
    async with running("activity", size=(200, 50)) as user:
        await user.press("f3", "k", "down")
        assert "-11.731467" in user.screen
        assert f"{-11.731467 - 1.406914:.5f}" in user.screen
        looks_right(user)
        await user.choose("ctrl+p", "more or fewer")
        await user.type("3\n")
        assert "The 3 best paths" in user.screen


@in_event_loop
async def test_a_clicked_cell_can_be_pinned_and_the_tag_page_follows():
    async with running() as user:
        await user.press("f3")
        await user.click("0.091")
        await user.press("up", "ctrl+t", "f2")
        assert "Scores for học_sinh" in user.screen
        assert "●" in user.screen


@in_event_loop
async def test_playing_runs_to_the_end():
    async with running(text="tôi") as user:
        await user.press("f3", "p")
        assert " of 6" in user.screen
        for _ in range(300):
            if "word 1 of 1" not in user.screen:
                await user.pilot.pause(0.05)
        assert "word 1 of 1" in user.screen


@in_event_loop
async def test_the_trellis_is_exported():
    async with running() as user:
        await user.press("f3", "ctrl+x", "enter", "enter")
        assert "| V | 9.091e-8 | **0.01322** ← N |" in Path("trellis.md").read_text(
            encoding="utf-8"
        )
        await user.choose("ctrl+x", "svg")
        await user.press("enter")
        assert "học_sinh" in "".join(ElementTree.parse("trellis.svg").getroot().itertext())


@in_event_loop
async def test_a_word_far_into_the_sentence_is_shown_between_its_neighbours():
    async with running(text=" ".join(f"w_{number}" for number in range(30))) as user:
        await user.click("w_12")
        await user.press("f3")
        assert {"w_11", "w_12", "w_13"} <= set(user.screen.split("\n")[2].split())
