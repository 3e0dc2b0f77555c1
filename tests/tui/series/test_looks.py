import random

import pytest

from hmm_tui.formats.folders import sample_path
from hmm_tui.tui.series import guide
from hmm_tui.tui.series.plot_widget import Plot
from tests.tui.driving import in_event_loop, running
from tests.tui.series.reading import track


@pytest.mark.parametrize("size", [(80, 24), (200, 50)], ids=["small", "large"])
@in_event_loop
async def test_a_decoded_table(levels, tank, looks_right, size):
    async with running(levels, path=tank, size=size) as user:
        await user.press("e")
        looks_right(user)


@in_event_loop
async def test_no_file(looks_right):
    async with running() as user:
        await user.press("f6")
        looks_right(user)


@in_event_loop
async def test_no_model(tank, looks_right):
    async with running(path=tank) as user:
        looks_right(user)


@in_event_loop
async def test_dna_and_its_segments(looks_right):
    async with running("dna", path=sample_path("synthetic-dna.fa")) as user:
        await user.press("tab", "tab", "down")
        looks_right(user)


@in_event_loop
async def test_without_colour_every_segment_is_named(levels, tank, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with running(levels, path=tank) as user:
        await user.press("right_square_bracket", "end")
        assert track(user, "state")[0].strip("┃").split() == ["▏low", "▏high"] * 2 + ["▏low"]


@pytest.mark.parametrize(
    "sample", ["synthetic-wearable.csv", "synthetic-gestures.csv", "activity.txt"]
)
@in_event_loop
async def test_any_keys_at_any_size_leave_the_cursor_in_view(sample):
    chance = random.Random(sample)
    bindings = [*guide.BINDINGS, *Plot.BINDINGS]
    keys = [each.key.split(",")[0] for each in bindings if "ctrl" not in each.key]
    async with running(path=sample_path(sample)) as user:
        plot = user.app.page.plot
        for size in [(1, 1), (12, 6), (30, 9), (4, 40), (150, 19), (80, 24)]:
            await user.pilot.resize_terminal(*size)
            await user.burst(*chance.choices(keys, k=15))
            await user.press("escape", "escape")
            assert plot.view.shows(plot.frame)
            assert user.screen
