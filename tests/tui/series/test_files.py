import csv

import pytest

from hmm_tui.formats import settings
from hmm_tui.formats.folders import sample_path
from hmm_tui.views.pages.host import FramePlace
from hmm_tui.views.pages.kind import list_samples
from tests.tui.driving import in_event_loop, running
from tests.tui.series.reading import frame, has_row, track


@pytest.mark.parametrize(
    ("title", "model", "result"),
    [
        ("Spoken digits", "digits", "four three two one zero"),
        ("A bacterial genome", "synthetic-genome-genes", "Why the gene"),
        ("A wearable's readings", "wearable", "% right"),
        ("A knee during squats", "knee", "8 repetitions"),
        ("A stretch of DNA", "dna", "2× into GC-rich"),
        ("Hand gestures", "gestures", "✓ circle"),
    ],
)
@in_event_loop
async def test_the_empty_page_offers_each_sample_with_its_model(title, model, result):
    row = [sample.title for sample in list_samples("series")].index(title)
    async with running() as user:
        await user.press("f6", *["down"] * (row + 1), "enter")
        assert result in user.screen
        assert user.app.session.model_name == model


@in_event_loop
async def test_a_file_gets_the_saved_model_that_fits_it_for_this_run_only(levels, tank):
    async with running(path=tank) as user:
        assert user.messages.startswith("Using the model levels, which fits tank.csv.")
        assert track(user, "state")[1] == "low"
        assert settings.read_settings().model != levels


@in_event_loop
async def test_a_file_that_no_model_fits_is_plotted_with_an_offer_to_train(tank):
    async with running(path=tank) as user:
        assert track(user, "level")[1] == "0.1"
        assert track(user, "truth")[1] == "low"
        assert "vi-textbook doesn't suit this file" in user.screen
        await user.press("n", "v", "ctrl+s", "enter")
        assert user.app.page_name == "train"
        assert "tank.csv" in user.screen


@in_event_loop
async def test_a_chosen_model_is_never_overruled(levels, tank):
    async with running(levels, path=tank) as user:
        await user.press("n")
        await user.choose("ctrl+o", "knee")
        assert user.app.session.model_name == "knee"
        assert "tank.csv has no column 'knee_angle'" in user.screen
        await user.click("Use levels")
        assert (frame(user), track(user, "state")[1]) == (21, "high")


@in_event_loop
async def test_the_plot_outlasts_a_tagger_on_another_page(levels, tank):
    async with running(levels, path=tank) as user:
        await user.press("n", "f2")
        await user.choose("ctrl+o", "vi-textbook")
        await user.press("f6")
        assert (frame(user), track(user, "state")[1]) == (21, "high")
        assert user.app.session.model_name == levels


@in_event_loop
async def test_a_bad_file_is_a_message_and_the_open_one_stays(levels, tank, scratch_folder):
    bad = scratch_folder / "bad.fa"
    bad.write_text(">nothing here\n")
    async with running(levels, path=bad) as user:
        assert "bad.fa" in user.screen
        assert "Open a file  " in user.screen
        await user.choose("ctrl+f", tank)
        await user.choose("ctrl+f", bad)
        assert "bad.fa" in user.messages
        assert track(user, "state")[1] == "low"


@in_event_loop
async def test_another_page_opens_a_frame_against_a_state(levels, tank):
    async with running(levels) as user:
        user.app.go_to(
            "series", then=lambda page: page.open_file(tank, FramePlace(1, 44, 44 + 1, "low"))
        )
        await user.settle()
        assert "second · 2 of 2" in user.screen
        assert frame(user) == 45
        assert "▸low" in user.screen


@in_event_loop
async def test_posterior_decoding_changes_the_band_and_the_saved_table(scratch_folder):
    path = scratch_folder / "steps.csv"
    path.write_text("speed\nslow\nslow\nmedium\nfast\n")
    async with running("activity", path=path) as user:
        await user.press("right", "right")
        assert (track(user, "state")[1], track(user, "P(run)")[1][:2]) == ("run", "45")
        await user.press("v")
        assert (frame(user), track(user, "state")[1]) == (3, "walk")
        assert "frame 3 of 4 · posterior" in user.screen
        await user.press("ctrl+s", "enter", "v")
        assert track(user, "state")[1] == "run"
    with (scratch_folder / "steps-decoded.csv").open() as saved:
        assert [row["state"] for row in csv.DictReader(saved)] == ["walk", "walk", "walk", "run"]


@in_event_loop
async def test_saving_adds_the_states_and_asks_before_replacing(levels, tank, scratch_folder):
    saved = scratch_folder / "tank-decoded.csv"
    saved.write_text("precious")
    async with running(levels, path=tank) as user:
        await user.press("ctrl+s", "enter")
        assert saved.read_text() == "precious"
        await user.press("y")
        assert user.messages == "Saved tank-decoded.csv."
        await user.choose("ctrl+x", "segments")
        await user.press("enter")
    rows = list(csv.reader(saved.read_text().splitlines()))
    assert [row[:3] for row in rows] == list(csv.reader(tank.read_text().splitlines()))
    assert [row[3] for row in rows[:61]] == ["state", *["low"] * 20, *["high"] * 20, *["low"] * 20]
    segments = (scratch_folder / "tank-segments.csv").read_text().splitlines()
    assert segments[2].startswith("first,high,21,40,20,")


@in_event_loop
async def test_the_open_file_is_never_saved_over(levels, tank):
    before = tank.read_bytes()
    async with running(levels, path=tank) as user:
        await user.choose("ctrl+s", "./tank.csv")
        assert "is the file that is open" in user.screen
    assert tank.read_bytes() == before


@in_event_loop
async def test_picking_channels_and_posteriors():
    async with running("wearable", path=sample_path("synthetic-wearable.csv")) as user:
        await user.press("c", "down", "o", "down", "space", "enter")
        assert "heart_rate ╭" not in user.screen
        assert "2 of 3 channels" in user.screen
        assert "P(rest)" not in user.screen
        await user.press("p")
        assert track(user, "P(rest)")[1].endswith("%")
        await user.press("f")
        assert "Scores" not in user.screen


@in_event_loop
async def test_names_in_a_file_stay_text(scratch_folder):
    path = scratch_folder / "[b]odd.csv"
    rows = (f"[@click=app.quit]{row // 5},{row % 3}.5,[/]\x1b[2J" for row in range(10))
    path.write_text("\n".join(["subject,[/]x,label", *rows]))
    async with running(path=path, size=(160, 30)) as user:
        await user.press("tab")
        assert "[b]odd.csv · [@click=app.quit]0" in user.screen
        assert has_row(user, "[@click=app.quit]1", "5")
        assert track(user, "label")[1] == "[/]␛[2J"
        assert "\x1b" not in user.screen


@in_event_loop
async def test_a_file_that_loads_behind_another_page_is_drawn_on_return(levels, tank):
    async with running(levels, path=tank) as user:
        await user.press("f2")
        user.app.pages["series"].open_file(sample_path("synthetic-wearable.csv"))
        await user.settle()
        await user.press("f6")
        assert "heart_rate" in user.screen
