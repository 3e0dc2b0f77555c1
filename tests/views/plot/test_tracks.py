import numpy as np
import pytest
from rich.cells import cell_len

from hmm_tui.views.colours import colour_of
from hmm_tui.views.plot.bands import LabelTrack, initials
from hmm_tui.views.plot.signals import ChannelTrack, GcShare
from hmm_tui.views.plot.strips import ErrorTrack, PosteriorTrack, SymbolShares
from hmm_tui.views.plot.time_axis import TimeAxis
from hmm_tui.views.plot.track import PLAIN, Canvas, Ink
from hmm_tui.views.plot.viewport import Viewport

MILLION = 1_000_000
STATES = ("rest", "run", "fall")


def draw(track, frames, cells=10, rows=1, has_colour=True):
    return track.draw(Canvas(Viewport(frames, cells), Ink(True, has_colour), [PLAIN] * cells), rows)


def text(drawing):
    return ["".join(segment.text for segment in row) for row in drawing.rows]


def band(codes, names=STATES):
    return LabelTrack("state", np.array(codes), names, names)


def test_one_spike_in_a_million_frames_is_drawn_to_its_height():
    readings = np.zeros(MILLION)
    readings[654_321] = 9
    drawing = draw(ChannelTrack("x", readings), MILLION, rows=3)
    assert [cell for cell, dots in enumerate(text(drawing)[0]) if dots != " "] == [6]
    assert drawing.scale == ("0", "9")


def test_one_gap_in_a_million_frames_is_marked_and_a_long_one_is_shaded():
    readings = np.ones(MILLION)
    readings[[150_000, *range(700_000, 900_000)]] = np.nan
    assert text(draw(ChannelTrack("x", readings), MILLION, rows=3))[::2] == [
        "       ░░ ",
        " ░     ░░ ",
    ]


def test_one_frame_of_a_state_in_a_million_shows_in_its_colour_but_small():
    codes = np.zeros(MILLION, dtype=int)
    codes[654_321] = 2
    row = draw(band(codes), MILLION).rows[0]
    assert [segment.text for segment in row] == ["▏rest ", "▁", "▏re"]
    assert row[1].style.color.name == colour_of("fall", STATES)
    assert text(draw(band(codes), MILLION, has_colour=False)) == ["▏rest ▒▏re"]


def test_a_plain_boundary_is_not_taken_for_a_short_segment():
    assert text(draw(band([0] * 53 + [1] * 47), 100)) == ["▏rest▏run "]


def test_quick_changes_are_drawn_by_their_share():
    assert text(draw(band([0, 0, 0, 1] * 1000), 4000)) == ["▂" * 10]


def test_a_state_is_named_even_in_one_cell():
    assert text(draw(band([0, 1, 2, 1, 0]), 5, cells=5)) == ["rRfRr"]


def test_fifty_states_have_fifty_initials():
    marks = initials(tuple(f"state {number}" for number in range(1, 51)))
    assert len(set(marks)) == 50
    assert marks[:3] == ["1", "2", "3"]


@pytest.mark.parametrize("cells", range(1, 14))
def test_wide_and_unprintable_names_keep_the_band_in_line(cells):
    (line,) = text(draw(band([0, 0, 1], ("歩く", "\x1b[2J")), 3, cells))
    assert cell_len(line) == cells
    assert "\x1b" not in line


def test_one_error_and_one_likely_frame_in_a_million_show():
    is_odd = np.arange(MILLION) == 250_000
    assert text(draw(ErrorTrack(is_odd), MILLION)) == ["  ·       "]
    posteriors = PosteriorTrack(np.column_stack([~is_odd, is_odd]).astype(float), ("a", "b"))
    assert text(draw(posteriors, MILLION, rows=2)) == ["▇" * 10, "  ▁       "]


def test_gc_share_leaves_gaps_out():
    frames = np.arange(10_000)
    is_gap, is_gc = frames % 2 == 0, (frames % 2 == 1) & ((frames < 5000) | (frames % 8 == 1))
    assert draw(GcShare(is_gc, is_gap), 10_000, rows=3).scale == ("25%", "100%")


def test_symbols_that_dont_fit_are_added_up():
    shares = SymbolShares(np.array([0, 0, 0, 1, 2, 3, 3, -1]), "abcd")
    drawing = draw(shares, 8, cells=8, rows=4)
    assert dict(zip(drawing.names, text(drawing), strict=True)) == {
        "a": "▇▇▇     ",
        "d": "     ▇▇ ",
        "others": "   ▇▇   ",
        "gaps": "       ▇",
    }


def test_years_are_ticked_at_round_years():
    rule = TimeAxis(100, "year", lambda frame: str(1871 + frame)).rule(Viewport(100, 100))
    assert rule.index("┴1900") == 29


def test_a_curve_takes_a_states_colour_at_a_boundary_but_not_in_a_jumble():
    boundary, jumble, blip = [0] * 6 + [1] * 4, [1, 1, 0, 1, 2, 1, 1, 0, 0, 1], [2] * 8 + [0, 2]
    pens = band([*boundary, *jumble, *blip]).pens(Viewport(30, 3), Ink())
    rest, fall = (colour_of(state, STATES) for state in ("rest", "fall"))
    assert [pen.color and pen.color.name for pen in pens] == [rest, None, fall]
