"""The pane that holds the trellis's grid."""

from typing import ClassVar

from rich.style import Style
from textual import events
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip

from hmm_tui.analysis.walk import Walk
from hmm_tui.support.arrays import Ints
from hmm_tui.tui.widgets.lines import ScrollingLines
from hmm_tui.views.trellis_grid import HEADING_LINES, TrellisGrid, TrellisStyles

_SHADES = 8
_DEEPEST_SHADE = 0.42


class GridPane(ScrollingLines, can_focus=False):
    COMPONENT_CLASSES: ClassVar[set[str]] = {"grid--line", "grid--cursor", "grid--shade"}
    DEFAULT_CSS = """
    GridPane.pane { padding: 0; overflow-x: hidden; scrollbar-gutter: stable; }
    GridPane > .grid--line { color: $text-accent; text-style: bold; }
    GridPane > .grid--cursor { color: $background; background: $text-accent; text-style: bold; }
    GridPane > .grid--shade { background: $primary; }
    """

    class Picked(Message):
        def __init__(self, position: int, row: int) -> None:
            super().__init__()
            self.position, self.row = position, row

    def __init__(self) -> None:
        super().__init__(classes="pane")
        self.grid: TrellisGrid | None = None
        self._rows = self._row = 0

    def show(self, walk: Walk, path: Ints, *, in_logs: bool) -> None:
        first = self.grid.first if self.grid else 0
        self.grid = TrellisGrid(
            walk, path, first, self.app.size.width - 3, self._cell_styles(), in_logs=in_logs
        )
        self._rows, self._row = len(walk.table.rows), walk.row
        self.styles.height = (
            2 + HEADING_LINES + min(self._rows, max(self.app.size.height * 5 // 8 - 7, 1))
        )
        self.on_resize()

    def on_resize(self) -> None:
        self.set_line_count(self._rows + HEADING_LINES)
        if self.size.height:
            region = Region(0, self._row, 1, 1 + HEADING_LINES)
            self.scroll_to_region(region, animate=False, immediate=True, force=True)
        self.refresh()

    def on_click(self, event: events.Click) -> None:
        if self.grid and (offset := event.get_content_offset(self)):
            row = offset.y - HEADING_LINES + self.scroll_offset.y
            position = self.grid.position_at(offset.x)
            self.post_message(self.Picked(position, self._row if offset.y < HEADING_LINES else row))

    def render_line(self, y: int) -> Strip:
        row = y - HEADING_LINES + self.scroll_offset.y
        if self.grid is None or (y >= HEADING_LINES and row >= self._rows):
            return Strip.blank(self.size.width, self.rich_style)
        strip = Strip(self.grid.heading(y) if y < HEADING_LINES else self.grid.row(row))
        return strip.adjust_cell_length(self.size.width).apply_style(self.rich_style)

    def _cell_styles(self) -> TrellisStyles:
        paper, ink = self.background_colors[1], self.get_component_styles("grid--shade").background
        shades = [
            Style(bgcolor=paper.blend(ink, _DEEPEST_SHADE * level / _SHADES).rich_color)
            for level in range(_SHADES + 1)
        ]
        line, cursor = map(self.get_component_rich_style, ("grid--line", "grid--cursor"))
        return TrellisStyles(shades, line, cursor)
