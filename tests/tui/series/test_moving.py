import numpy as np
from textual import events

from hmm_tui.formats.folders import sample_path
from tests.tui.driving import in_event_loop, running
from tests.tui.series.reading import frame, has_row, track


@in_event_loop
async def test_the_cursor_drives_the_explanation():
    async with running("activity", path=sample_path("activity.txt")) as user:
        await user.press("right", "right")
        values = [track(user, name)[1] for name in ("symbol", "state", "alone", "P(run)")]
        assert values == ["fast", "walk", "run", "25.2%"]
        assert "Why walk, not run?" in user.screen
        assert "1.406914" in user.screen
        await user.press("ctrl+d")
        assert "Details" in user.screen


@in_event_loop
async def test_the_score_and_a_forecast_from_the_last_frame():
    async with running("activity", path=sample_path("activity.txt"), size=(140, 40)) as user:
        assert "log-likelihood -10.669578" in user.screen
        await user.choose("ctrl+p", "forecast")
        run_next = 0.9814 * 0.9 + 0.0186 * 0.1
        assert f"{run_next:.1%}" in next(line for line in user.screen.split("\n") if "+1 " in line)


@in_event_loop
async def test_another_row_of_the_scores_asks_why_not_that_state():
    async with running("wearable", path=sample_path("synthetic-wearable.csv")) as user:
        asked = set()
        for _ in range(3):
            await user.press("down")
            asked |= {s for s in ("walk", "run", "cycle") if f"Why rest, not {s}?" in user.screen}
        assert asked == {"walk", "run", "cycle"}


@in_event_loop
async def test_jumps_go_to_segments_doubts_and_errors_across_sequences(levels, tank):
    async with running(levels, path=tank) as user:
        await user.press("n")
        assert (frame(user), track(user, "state")[1]) == (21, "high")
        await user.press("d")
        assert frame(user) == 41
        await user.press("N")
        assert frame(user) == 21
        await user.press("e")
        assert "second · 2 of 2" in user.screen
        assert (frame(user), track(user, "true")[1], track(user, "errors")[1]) == (
            55,
            "high",
            "wrong",
        )
        assert "96.7% right" in user.screen
        await user.press("ctrl+g")
        assert "first · 1 of 2" in user.screen
        assert frame(user) == 41


@in_event_loop
async def test_a_jump_to_nothing_says_so(levels, scratch_folder):
    (scratch_folder / "calm.csv").write_text("level\n0.1\n-0.2\n0.1\n")
    async with running(levels, path=scratch_folder / "calm.csv") as user:
        await user.press("d")
        assert user.messages == "Nothing here is doubtful."


@in_event_loop
async def test_going_to_a_frame_by_number():
    async with running("dna", path=sample_path("synthetic-dna.fa")) as user:
        await user.press("g")
        await user.type("6001\n")
        assert "Type a frame's number, from 1 to 6,000." in user.screen
        await user.type("\b\b\b\b2,000\n")
        assert (frame(user), track(user, "state")[1]) == (2000, "GC-rich")


@in_event_loop
async def test_zooming_in_on_dna_spells_it_out_and_panning_moves_on():
    path = sample_path("synthetic-dna.fa")
    bases = "".join(path.read_text().split("\n")[1:])
    async with running("dna", path=path) as user:
        assert "Zoom in" in track(user, "base")[0]
        await user.burst(*["plus"] * 8)
        assert track(user, "base")[0].replace(" ", "").startswith(bases[:20])
        await user.press("pagedown")
        assert bases[15:30] in track(user, "base")[0].replace(" ", "")
        assert not track(user, "base")[0].replace(" ", "").startswith(bases[:5])
        await user.press("end")
        assert track(user, "base")[0].replace(" ", "").endswith(bases[-20:])
        await user.press("0", "shift+left")
        assert "zoom" not in user.screen.split("\n")[1]
        assert frame(user) == 5999


@in_event_loop
async def test_the_mouse_points_zooms_and_drags(levels, tank):
    async with running(levels, path=tank) as user:
        await user.click("high")
        assert frame(user) in (21, 22)
        plot = user.app.page.plot
        await user.pilot._post_mouse_events([events.MouseScrollUp], offset=(40, 4))
        await user.settle()
        assert "zoom 2×" in user.screen
        first = plot.view.first
        await user.pilot.mouse_down(offset=(40, 4))
        await user.pilot.hover(offset=(50, 4))
        await user.pilot.mouse_up(offset=(50, 4))
        await user.settle()
        assert first - plot.view.first in (4, 5)
        await user.click("Segments")
        assert "3 segments" in user.screen


@in_event_loop
async def test_the_lists_count_repetitions_and_move_the_cursor(levels, tank):
    async with running(levels, path=tank) as user:
        await user.press("shift+tab")
        assert has_row(user, "first", "60", "100%", "1", "1")
        assert has_row(user, "second", "60", "96.7%", "2", "2")
        await user.press("down", "shift+tab", "down", "down", "down")
        assert has_row(user, "high", "41", "50", "10")
        assert frame(user) == 41
        await user.press("shift+tab")
        assert has_row(user, "h", "high", "2", "20", "33.3%", "10.0")
        await user.press("down", "enter")
        assert frame(user) == 11


@in_event_loop
async def test_quick_keys_through_the_sequences_add_up():
    async with running("gestures", path=sample_path("synthetic-gestures.csv")) as user:
        await user.burst(*["right_square_bracket"] * 5, "left_square_bracket")
        assert "g05 · 5 of 24" in user.screen
        assert "✓ wave" in user.screen
        assert "wins, true" in next(line for line in user.screen.split("\n") if "▸wave" in line)


@in_event_loop
async def test_one_odd_frame_in_a_million_is_seen_and_reached(levels, scratch_folder):
    readings = np.tile(["0.1", "-0.2"], 500_000)
    readings[654_320] = "9"
    (scratch_folder / "long.csv").write_text("level\n" + "\n".join(readings))
    async with running(levels, path=scratch_folder / "long.csv") as user:
        band = track(user, "state")[0]
        assert band.count("▁") == 1
        assert band.index("▁") == 654_320 * len(band) // 1_000_000
        await user.press("tab", "tab", "down", "enter")
        assert (frame(user), track(user, "level")[1]) == (654_321, "9")
        assert "h" in track(user, "state")[0]
        assert "▁" not in track(user, "state")[0]


@in_event_loop
async def test_a_rival_that_differs_for_thousands_of_frames_is_summed_up(levels, home, tank):
    model = home / "models" / "levels.toml"
    model.write_text(model.read_text().replace("[0.05, 0.95]]", "[0, 1]]"))
    tank.write_text("level\n" + "0\n" * 2500 + "4\n" * 100)
    async with running(levels, path=tank, size=(200, 50)) as user:
        margin = 2500 * (8 + np.log(0.95)) + np.log(0.05 / 0.95)
        assert f"margin {margin:.6f}" in user.screen
        await user.press("n")
        assert "Why high, not low?" in user.screen


@in_event_loop
async def test_the_explanation_scrolls_to_terms_that_name_their_frames():
    async with running("wearable", path=sample_path("synthetic-wearable.csv")) as user:
        await user.press("n")
        assert "emits frame 50" not in user.screen
        await user.press("shift+down", "shift+down")
        assert "emits frame 50" in user.screen, user.screen
