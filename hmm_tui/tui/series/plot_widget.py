"""The plot: a cursor, a zoom and a pan over the tracks of one sequence, by key and by mouse."""

from typing import Any, ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip

from hmm_tui.tui.widgets.painting import Painted
from hmm_tui.views.plot import picture
from hmm_tui.views.plot.overlay import Overlay
from hmm_tui.views.plot.picture import Margins, PlotOptions, Tracks
from hmm_tui.views.plot.track import Ink, Track
from hmm_tui.views.plot.viewport import Viewport


class Plot(Painted, can_focus=True):
    ALLOW_SELECT = False
    COMPONENT_CLASSES: ClassVar[set[str]] = {"plot--cursor"}
    DEFAULT_CSS = "Plot > .plot--cursor { color: $text-accent; background: $foreground 16%; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "step(1)", "Move", key_display="←→", tooltip="Move the cursor one cell"),
        Binding("left", "step(-1)", show=False),
        Binding(
            "plus,equals_sign", "zoom(1)", "Zoom", key_display="+-", tooltip="Zoom in (- for out)"
        ),
        Binding("minus", "zoom(-1)", show=False, key_display="-", tooltip="Zoom out"),
        Binding("0", "zoom(-99)", show=False, tooltip="Show the whole sequence"),
        Binding("shift+right", "nudge(1)", show=False, key_display="Shift+→", tooltip="Next frame"),
        Binding(
            "shift+left", "nudge(-1)", show=False, key_display="Shift+←", tooltip="Frame before"
        ),
        Binding("pagedown", "pan(1)", show=False, tooltip="Pan to the right"),
        Binding("pageup", "pan(-1)", show=False, tooltip="Pan to the left"),
        Binding("home", "end(-1)", show=False, tooltip="Go to the first frame"),
        Binding("end", "end(1)", show=False, tooltip="Go to the last frame"),
    ]

    class Changed(Message):
        """The cursor, the view or the size has changed."""

        def can_replace(self, message: Message) -> bool:
            return isinstance(message, Plot.Changed)

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.tracks: Tracks | None = None
        self.frame, self.view, self.options = 0, Viewport(1, 1), PlotOptions()
        self.rows: dict[Track, int] = {}
        self._margins = Margins(0, 1, 0)
        self._overlay: Overlay | None = None
        self._drawn: tuple[object, ...] = ()
        self._grip: tuple[int, Viewport] | None = None  # where the mouse went down

    def show(self, tracks: Tracks, frames: int, *, keeps_view: bool) -> None:
        self.tracks, self.rows = tracks, {}  # A hidden plot gets its rows when it is shown.
        if not keeps_view or frames != self.view.frames:
            self.view, self.frame = Viewport(frames, self.view.cells), 0
        self.update()

    def go_to(self, frame: int, view: Viewport | None = None) -> None:
        self.frame = max(0, min(frame, self.view.frames - 1))
        self.view = view or self.view
        self.update()

    def use(self, options: PlotOptions) -> None:
        self.options = options
        self.update()

    def update(self) -> None:
        if self.tracks and self.size.area:
            self._margins = picture.fit_margins(self.tracks, self.size.width)
            self.rows = picture.fit_heights(self.tracks, self.options, self.size.height)
            self.view = self.view.resize(self._margins.cells, self.frame)
        self.view = self.view.follow(self.frame)
        self.refresh()
        self.post_message(self.Changed())

    def on_resize(self) -> None:
        self.update()

    def action_step(self, cells: int) -> None:
        if self.view.frames_a_cell <= 1:
            self.action_nudge(cells)
            return
        cell = self.view.cell_of(self.frame) + cells
        view = self.view.pan(cell - max(0, min(cell, self.view.cells - 1)))
        cell -= view.origin - self.view.origin
        if 0 <= cell < view.cells:
            self.go_to(view.frame_at(cell), view)
        else:
            self.action_end(cells)

    def action_nudge(self, frames: int) -> None:
        self.go_to(self.frame + frames)

    def action_end(self, direction: int) -> None:
        self.action_nudge(direction * self.view.frames)

    def action_zoom(self, steps: int) -> None:
        self.go_to(self.frame, self.view.zoom_by(steps, self.frame))

    def action_pan(self, direction: int) -> None:
        cell, half = self.view.cell_of(self.frame), max(self.view.cells // 2, 1)
        view = self.view.pan(direction * half)
        self.go_to(view.frame_at(cell if view != self.view else cell + direction * half), view)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.get_content_offset(self) is not None:
            self._grip = event.screen_x, self.view
            self.capture_mouse()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self._grip and self._grip[1].frames == self.view.frames:
            x, view = self._grip
            self._look_at(view.pan(x - event.screen_x))

    def on_mouse_up(self, event: events.MouseUp) -> None:
        if self._grip and self._grip[0] == event.screen_x:
            self.go_to(self._frame_under(event))
        self._grip = None
        self.release_mouse()

    def on_mouse_scroll_up(self, event: events.MouseEvent) -> None:
        self._wheel(event, -1, is_sideways=event.shift)

    def on_mouse_scroll_down(self, event: events.MouseEvent) -> None:
        self._wheel(event, 1, is_sideways=event.shift)

    def on_mouse_scroll_left(self, event: events.MouseEvent) -> None:
        self._wheel(event, -1, is_sideways=True)

    def on_mouse_scroll_right(self, event: events.MouseEvent) -> None:
        self._wheel(event, 1, is_sideways=True)

    def render_lines(self, crop: Region) -> list[Strip]:
        ink = Ink(self.app.current_theme.dark, not self.app.no_color)
        cursor = self.get_component_rich_style("plot--cursor")
        wanted = (
            self.tracks,
            tuple(self.rows.items()),
            self.view,
            self._margins,
            ink,
            self.rich_style,
        )
        if self.tracks and wanted != self._drawn:
            lines = picture.draw_lines(self.tracks, self.rows, self.view, self._margins.left, ink)
            self._overlay = Overlay(lines, self._margins, self.rich_style, cursor)
            self._drawn = wanted
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        width = self.size.width
        if not self._overlay or y >= len(self._overlay) or sum(self._margins) != width:
            return Strip.blank(width, self.rich_style)
        return Strip(self._overlay.line(y, self.frame, self.view.cell_of(self.frame)), width)

    def _frame_under(self, event: events.MouseEvent) -> int:
        return self.view.frame_at(event.screen_x - self.content_region.x - self._margins.left)

    def _wheel(self, event: events.MouseEvent, direction: int, *, is_sideways: bool) -> None:
        event.stop()
        if is_sideways:
            self._look_at(self.view.pan(direction * max(self.view.cells // 10, 1)))
        else:
            self._look_at(self.view.zoom_by(-direction, self._frame_under(event)))

    def _look_at(self, view: Viewport) -> None:
        """The cursor stays on its frame until that leaves the view."""
        frame = self.frame
        self.go_to(frame if view.shows(frame) else view.frame_at(view.cell_of(frame)), view)
