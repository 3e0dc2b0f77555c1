import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from hmm_tui.views.plot.summary import CellSummary, CodeCounts
from hmm_tui.views.plot.viewport import Viewport

quick = settings(max_examples=150, derandomize=True, deadline=None)


@st.composite
def views(draw):
    frames = draw(st.one_of(st.integers(1, 300), st.integers(1, 60_000)))
    view = Viewport(frames, draw(st.integers(1, 60)))
    view = view.zoom_by(draw(st.sampled_from([0, 0, 1, 2, 5, 30])), 0)
    return view.place(draw(st.integers(0, frames - 1)), 0)


def frames_of_cells(view):
    edges = view.edges.tolist()
    return [range(edges[at], max(edges[at + 1], edges[at] + 1)) for at in range(view.cells)]


@quick
@given(views())
def test_summaries_count_every_frame_of_a_cell(view):
    random = np.random.default_rng(0)
    values, codes = random.normal(size=view.frames), random.integers(-1, 3, view.frames)
    cells = frames_of_cells(view)
    assert CellSummary(np.fmax, values).by_cell(view).tolist() == [values[c].max() for c in cells]
    assert CellSummary(np.fmin, values).by_dot(view).min() <= values[view.first : view.stop].min()
    expected = [[(codes[cell] == code).sum() for code in (0, 1, 2, -1)] for cell in cells]
    assert CodeCounts(codes, 3).by_cell(view).tolist() == expected


@quick
@given(views(), st.floats(0, 1))
def test_the_cursor_is_drawn_in_a_cell_that_holds_its_frame(view, share):
    frame = round(share * (view.frames - 1))
    view = view.follow(frame)
    for seen in (view, view.zoom_by(1, frame), view.zoom_by(-1, frame), view.resize(17, frame)):
        assert seen.shows(frame)
        assert frame in frames_of_cells(seen)[seen.cell_of(frame)]


@quick
@given(views())
def test_a_click_picks_a_frame_of_the_cell(view):
    assert all(view.frame_at(at) in cell for at, cell in enumerate(frames_of_cells(view)))


@quick
@given(views())
def test_zoomed_out_it_shows_everything(view):
    whole = view.zoom_by(-99, view.first)
    assert (whole.first, whole.stop) == (0, view.frames)
