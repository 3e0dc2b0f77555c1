"""A pane of words or frames over their labels, in which a click selects one."""

from collections.abc import Sequence
from typing import ClassVar

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.text import Text
from textual import events
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip

from hmm_tui.tui.widgets.lines import ScrollingLines, strip_of
from hmm_tui.views.bands import DIM, Cell, PlacedCell, band_line, wrap_cells
from hmm_tui.views.columns import wrap_hanging
from hmm_tui.views.printable import printable

_WIDEST_TITLE = 16


class BandsPane(ScrollingLines, can_focus=False):
    """It is as tall as its content, up to about a quarter of the screen."""

    COMPONENT_CLASSES: ClassVar[set[str]] = {"bands--selected", "bands--problem"}
    DEFAULT_CSS = """
    BandsPane.pane { height: 4; padding: 0; overflow-x: hidden; scrollbar-gutter: stable; }
    BandsPane > .bands--selected { background: $primary 30%; text-style: bold; }
    BandsPane > .bands--problem { color: $text-error; }
    """

    class Picked(Message):
        def __init__(self, key: int) -> None:
            super().__init__()
            self.key = key

    def __init__(self, *, spare_lines: int = 0) -> None:
        super().__init__(classes="pane")
        self._spare_lines = spare_lines
        self._groups: Sequence[Sequence[Cell]] = ()
        self._titles: list[str] = []
        self._selected = -1
        self._bands: list[list[PlacedCell]] = []
        self._message, self._is_problem = "", False
        self._message_lines: list[Text] = []
        self._pitch = 2

    @property
    def most_lines(self) -> int:
        return max((self.app.size.height - 17) * 4 // 9 + 1 + self._spare_lines, 2)

    @property
    def capacity(self) -> int:
        """A generous estimate of how many words the pane can show."""
        return self.most_lines * self.app.size.width // 14 + 10

    def show(self, groups: Sequence[Sequence[Cell]], titles: Sequence[str], selected: int) -> None:
        """A title for each row of a cell; they may be empty."""
        widest = min(max(map(cell_len, titles)), _WIDEST_TITLE)
        self._titles = [
            set_cell_size(f" {printable(t)}", widest + 1) if widest else "" for t in titles
        ]
        self._groups, self._selected, self._message = groups, selected, ""
        self.on_resize()

    def say(self, message: str, *, is_problem: bool = False) -> None:
        self._groups, self._message, self._is_problem = (), printable(message), is_problem
        self.on_resize()

    def on_resize(self) -> None:
        width = self.app.size.width - 3
        if not self._groups:
            self._bands, self._message_lines = [], list(wrap_hanging(" ", self._message, width))
            self._fit(len(self._message_lines), max(min(len(self._message_lines), 5), 2))
            return
        rows = len(self._titles)
        width -= cell_len(self._titles[0])
        self._bands = list(wrap_cells(self._groups, width, 2))
        if len(self._bands) * rows > self.most_lines:
            tight = list(wrap_cells(self._groups, width, 1))
            self._bands = tight if len(tight) * rows <= max(self.most_lines, rows) else self._bands
        gap = int(self.most_lines >= 3 * rows + 2 or rows > 3)
        self._pitch = rows + gap
        lines = len(self._bands) * self._pitch - gap
        room = max((self.most_lines + gap) // self._pitch, 1) * self._pitch - gap
        self._fit(lines, min(lines, room))
        self._reveal_selection()

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset and (index := (offset.y + self.scroll_offset.y) // self._pitch) < len(
            self._bands
        ):
            x = offset.x - cell_len(self._titles[0])
            for cell, left, width in self._bands[index]:
                if left - 1 <= x < left - 1 + width:
                    self.post_message(self.Picked(cell.key))

    def render_line(self, y: int) -> Strip:
        y, width = y + self.scroll_offset.y, self.size.width
        if not self._groups and y < len(self._message_lines):
            problem = self.get_component_rich_style("bands--problem")
            style = problem if self._is_problem else self.rich_style + DIM
            return strip_of(self, self._message_lines[y], width, style)
        index, row = divmod(y, self._pitch)
        if index >= len(self._bands) or row >= len(self._titles):
            return Strip.blank(width, self.rich_style)
        selected = self.get_component_rich_style("bands--selected")
        line = band_line(self._bands[index], row, self._selected, selected)
        strip = Strip([Segment(self._titles[row], DIM), *line])
        return strip.adjust_cell_length(width).apply_style(self.rich_style)

    def _fit(self, lines: int, height: int) -> None:
        self.styles.height = height + 2
        self.set_line_count(lines)
        self.refresh()

    def _reveal_selection(self) -> None:
        for index, band in enumerate(self._bands):
            if self.size.height and any(each.cell.key == self._selected for each in band):
                region = Region(0, index * self._pitch, 1, len(self._titles))
                self.scroll_to_region(region, animate=False, immediate=True, force=True)
