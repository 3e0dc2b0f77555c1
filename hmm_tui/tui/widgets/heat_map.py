"""A heat map with a cursor. Its row and column names stay in view while it scrolls."""

from functools import lru_cache
from typing import ClassVar

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.color import Color
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip

from hmm_tui.tui.widgets.painting import Painted
from hmm_tui.views.bands import DIM
from hmm_tui.views.colours import chip_style
from hmm_tui.views.columns import shorten
from hmm_tui.views.heat_map import HeatGrid, HeatLayout, lay_out
from hmm_tui.views.printable import printable

_SHADES = 12
_FAR = 10**6


class HeatMap(Painted, can_focus=True):
    ALLOW_SELECT = False
    COMPONENT_CLASSES: ClassVar[set[str]] = {"heat--plain", "heat--right", "heat--wrong"}
    DEFAULT_CSS = """
    HeatMap.pane { padding: 0; }
    HeatMap > .heat--plain { color: $primary; }
    HeatMap > .heat--right { color: $success; }
    HeatMap > .heat--wrong { color: $error; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "move(1, 0)", "Cell", key_display="←↑↓→", tooltip="Move to another cell"),
        Binding("up", "move(-1, 0)", show=False),
        Binding("right", "move(0, 1)", show=False),
        Binding("left", "move(0, -1)", show=False),
        Binding("pagedown", "move(10, 0)", show=False),
        Binding("pageup", "move(-10, 0)", show=False),
        Binding("home", f"move(0, -{_FAR})", show=False),
        Binding("end", f"move(0, {_FAR})", show=False),
    ]

    class Moved(Message):
        """The user has moved the cursor."""

    def __init__(self) -> None:
        super().__init__(classes="pane")
        self.grid: HeatGrid | None = None
        self.row = self.column = 0
        self._first_row = self._first_column = 0
        self._styles: dict[tuple[str, int], Style] = {}
        self._lines = lru_cache(maxsize=256)(self._line)

    def show(self, grid: HeatGrid, row: int = 0, column: int = 0) -> None:
        self.grid = grid
        self._first_row = self._first_column = 0
        self._lines.cache_clear()
        self.go_to(row, column)
        self.refresh()

    def go_to(self, row: int, column: int) -> None:
        if self.grid is None:
            return
        last, old_row = len(self.grid.labels) - 1, self.row
        corner = self._first_row, self._first_column
        self.row, self.column = min(max(row, 0), last), min(max(column, 0), last)
        if self.size.width:
            layout = self._layout_of(self.grid)
            rows = self._rows_in_view(layout)
            self._first_row = _first_in_view(self.row, self._first_row, rows, last)
            self._first_column = _first_in_view(
                self.column, self._first_column, layout.columns, last
            )
            if corner == (self._first_row, self._first_column):
                # Drawing every cell again would be most of a key's time.
                top, width = layout.header_rows - self._first_row, self.size.width
                lines = (Region(0, top + row, width, 1) for row in (old_row, self.row))
                self.refresh(Region(0, 0, width, layout.header_rows), *lines)
                return
        self.refresh()

    def lines_for(self, width: int) -> int:
        """To show every row, at this outer width."""
        return len(self.grid.labels) + lay_out(self.grid, width - 3).header_rows if self.grid else 0

    def action_move(self, rows: int, columns: int) -> None:
        self.go_to(self.row + rows, self.column + columns)
        self.post_message(self.Moved())

    def on_resize(self) -> None:
        self.go_to(self.row, self.column)

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._styles.clear()
        self._lines.cache_clear()

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self.action_move(not event.shift, event.shift)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self.action_move(-(not event.shift), -event.shift)

    def on_click(self, event: events.Click) -> None:
        if self.grid and (offset := event.get_content_offset(self)):
            layout = self._layout_of(self.grid)
            x, y = offset.x - layout.margin, offset.y - layout.header_rows
            rows = self._first_row + y - self.row if y >= 0 else 0
            columns = self._first_column + x // layout.cell - self.column if x >= 0 else 0
            self.action_move(rows, columns)

    def render_line(self, y: int) -> Strip:
        if self.grid is None:
            return Strip.blank(self.size.width, self.rich_style)
        layout = self._layout_of(self.grid)
        row = self._first_row + y - layout.header_rows if y >= layout.header_rows else ~y
        cursor = self.column if row < 0 or row == self.row else None
        more = self._more(self.grid, layout, y)
        return self._lines(row, more, self.size.width, self._first_column, cursor)

    def _line(self, row: int, more: str, width: int, *what_else_changes_it: object) -> Strip:
        """The header's rows count down from -1."""
        assert self.grid
        grid, layout, segments = self.grid, self._layout_of(self.grid), []
        if row < len(grid.labels):
            segments = (
                self._names(grid, layout, ~row) if row < 0 else self._cells(grid, layout, row)
            )
        strip = Strip([*segments, Segment(more, DIM)]).simplify()
        return strip.adjust_cell_length(width).apply_style(self.rich_style)

    def _layout_of(self, grid: HeatGrid) -> HeatLayout:
        return lay_out(grid, self.size.width - 1)

    def _rows_in_view(self, layout: HeatLayout) -> int:
        return max(self.size.height - layout.header_rows, 1)

    def _columns(self, grid: HeatGrid, layout: HeatLayout) -> range:
        return range(self._first_column, min(self._first_column + layout.columns, len(grid.labels)))

    def _more(self, grid: HeatGrid, layout: HeatLayout, y: int) -> str:
        """An arrow at the right edge, for each way in which the map goes on."""
        count, rows = len(grid.labels), self._rows_in_view(layout)
        if y == layout.header_rows - 1 and self._first_column + layout.columns < count:
            return "→"
        if y == layout.header_rows and self._first_row:
            return "↑"
        return "↓" if y == self.size.height - 1 and self._first_row + rows < count else ""

    def _names(self, grid: HeatGrid, layout: HeatLayout, y: int) -> list[Segment]:
        is_cut = self._first_column and y == layout.header_rows - 1
        segments, used = [Segment("←" if is_cut else " ", DIM)], 1
        end = layout.margin
        for column in self._columns(grid, layout):
            end += layout.cell
            if column % layout.header_rows == y:
                label, name = grid.labels[column], layout.names[column]
                style = chip_style(label, grid.palette) if column == self.column else None
                segments += [Segment(" " * (end - used - cell_len(name))), Segment(name, style)]
                used = end
        return [*segments, Segment(" " * (end - used))]

    def _cells(self, grid: HeatGrid, layout: HeatLayout, row: int) -> list[Segment]:
        label = grid.labels[row]
        name = shorten(printable(label), layout.margin - 1)
        segments = [
            Segment("▸" if row == self.row else " "),
            Segment(name, chip_style(label, grid.palette)),
            Segment(" " * (layout.margin - 1 - cell_len(name))),
        ]
        for column in self._columns(grid, layout):
            text = grid.text(float(grid.values[row, column]), layout.is_roomy)
            if (row, column) == (self.row, self.column):
                cursor = Style(reverse=True, bold=True)
                segments.append(Segment("▸" + (text or "0").rjust(layout.cell - 1), cursor))
            else:
                hue = ("wrong", "right")[row == column] if grid.has_errors else "plain"
                shade = round(float(grid.shades[row, column]) * _SHADES) if text != "·" else 0
                segments.append(Segment(text.rjust(layout.cell), self._shade(hue, shade)))
        return segments

    def _shade(self, hue: str, shade: int) -> Style:
        if not shade:
            return DIM
        if (hue, shade) not in self._styles:
            full = self.get_component_styles(f"heat--{hue}").color
            colour = self.background_colors[1].blend(full, shade / _SHADES)
            ink = Color(0, 0, 0) if _is_light(colour) else Color(255, 255, 255)
            self._styles[hue, shade] = Style(color=ink.rich_color, bgcolor=colour.rich_color)
        return self._styles[hue, shade]


def _is_light(colour: Color) -> bool:
    """Whether black has more contrast with it than white has, by WCAG's formula."""
    red, green, blue = (channel**2.2 for channel in colour.normalized)
    return bool(0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.18)


def _first_in_view(index: int, first: int, room: int, last: int) -> int:
    """The first to show: a step scrolls no further than it must, and a jump lands in the middle."""
    if not first - 1 <= index <= first + room:
        first = index - room // 2
    return max(min(first, index, last + 1 - room), index - room + 1, 0)
