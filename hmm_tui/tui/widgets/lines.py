"""Panes that draw only the lines in view, and take users' text as text."""

from collections.abc import Callable, Iterable
from typing import Any, ClassVar

from rich.console import RenderableType
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widget import Widget

from hmm_tui.tui.textual_internals import set_border_titles, set_scroll_height
from hmm_tui.tui.widgets.painting import Painted
from hmm_tui.views.printable import printable

_MOVES: list[BindingType] = [
    Binding("up", "move(-1)", show=False),
    Binding("down", "move(1)", show=False),
    Binding("pageup", "turn(-1)", show=False),
    Binding("pagedown", "turn(1)", show=False),
    Binding("home", "move(-1000000000)", show=False),
    Binding("end", "move(1000000000)", show=False),
]


def set_titles(widget: Widget, title: str, subtitle: str = "") -> None:
    """Border titles, with no markup read into them."""
    top, bottom = (Content(printable(text)) if text else None for text in (title, subtitle))
    set_border_titles(widget, top, bottom)


def strip_of(widget: Widget, line: Text, width: int, style: Style | None = None) -> Strip:
    """One line, cut with an ellipsis or padded to the width."""
    if line.cell_len > width:
        line = line.copy()
        line.truncate(max(width, 1), overflow="ellipsis")
    console = widget.app.console
    paper = style or widget.rich_style
    base = paper + console.get_style(line.style) if line.style else paper
    parts = (
        Segment.apply_style(line.render(console), base)
        if line.spans
        else [Segment(line.plain, base)]
    )
    return Strip(Segment.adjust_line_length(list(parts), width, paper), width)


class ScrollingLines(ScrollView, Painted):
    """Lines that scroll."""

    def set_line_count(self, lines: int) -> None:
        """Only the scroll bar has to follow, unless the count decides the widget's height."""
        if self.styles.is_auto_height or not self.is_mounted:
            self.virtual_size = Size(0, lines)
        else:
            set_scroll_height(self, lines)

    def refresh_top(self, lines: int) -> None:
        """Repaints the first lines, and not the blank ones below them."""
        width, height = self.outer_size - self.gutter.totals
        self.refresh(Region(0, 0, width, min(lines, height)))


class TextPane(ScrollingLines, can_focus=True):
    """Shows Rich renderables, which are drawn again when the size changes."""

    # A bar with nothing to scroll is blank, and one that came and went would need a new layout.
    DEFAULT_CSS = "TextPane { overflow: hidden scroll; }"
    BINDINGS: ClassVar[list[BindingType]] = _MOVES

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._draw: Callable[[int], Iterable[RenderableType]] = lambda width: ()
        self._lines: list[Strip | Text] = []
        self._drawn_size = Size(0, 0)

    def show(self, *renderables: RenderableType) -> None:
        self.draw(lambda width: renderables)

    def draw(self, draw: Callable[[int], Iterable[RenderableType]]) -> None:
        """`draw` gets the width."""
        self._draw = draw
        self._redraw()
        if self.scroll_y:
            self.action_move(-self.scroll_offset.y)

    def action_move(self, lines: int) -> None:
        self.scroll_to(y=self.scroll_y + lines, animate=False, immediate=True)

    def action_turn(self, pages: int) -> None:
        self.action_move(pages * max(self.size.height - 1, 1))

    def on_resize(self) -> None:
        if self.scrollable_content_region.size != self._drawn_size:
            self._redraw()
        self.set_line_count(len(self._lines))

    def render_line(self, y: int) -> Strip:
        y += self.scroll_offset.y
        line = self._lines[y] if y < len(self._lines) else Strip([])
        if isinstance(line, Text):
            return strip_of(self, line, self.size.width)
        return line.adjust_cell_length(self.size.width).apply_style(self.rich_style)

    def _redraw(self) -> None:
        width, _ = self._drawn_size = self.scrollable_content_region.size
        console = self.app.console
        options = console.options.update(width=max(width, 1), height=None, markup=False)
        before, self._lines = len(self._lines), []
        for part in self._draw(width) if width > 0 else ():
            if isinstance(part, Text) and "\n" not in part.plain and part.cell_len <= width:
                self._lines.append(part)  # It is rendered only if it comes into view.
            else:
                self._lines += map(Strip, console.render_lines(part, options, pad=False))
        self.set_line_count(len(self._lines))
        self.refresh_top(max(before, len(self._lines)))


class RowList(ScrollingLines, can_focus=True):
    """Any number of rows under a heading, with a cursor. Messages come from the user alone."""

    COMPONENT_CLASSES: ClassVar[set[str]] = {"row-list--cursor"}
    DEFAULT_CSS = """
    RowList { overflow-x: hidden; }
    RowList > .row-list--cursor { background: $primary 22%; text-style: bold; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [*_MOVES, Binding("enter", "choose", show=False)]

    class RowMessage(Message):
        def __init__(self, rows: "RowList", index: int) -> None:
            super().__init__()
            self.rows, self.index = rows, index

        @property
        def control(self) -> "RowList":
            return self.rows

    class Highlighted(RowMessage):
        """The cursor has moved."""

    class Chosen(RowMessage):
        """Enter, or a click on the cursor's row."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.count = self.index = 0
        self._row: Callable[[int, int], Text] = lambda index, width: Text()
        self._heading: Callable[[int], Text] | None = None

    def show(
        self,
        count: int,
        row: Callable[[int, int], Text],
        *,
        heading: Callable[[int], Text] | None = None,
        index: int = 0,
    ) -> None:
        """`row` gets an index and the width, and `heading` the width."""
        self.refresh_top(self.count + self._top)
        self.count, self._row, self._heading = count, row, heading
        self.index = index
        self.on_resize()

    def on_resize(self) -> None:
        self.set_line_count(self.count + self._top)
        self.go_to(self.index)

    def go_to(self, index: int) -> None:
        self.index = max(0, min(index, self.count - 1))
        if self.size.height:
            region = Region(0, self.index, 1, 1 + self._top)
            self.scroll_to_region(region, animate=False, immediate=True, force=True, x_axis=False)
        self.refresh_top(self.count + self._top)

    def action_move(self, rows: int) -> None:
        before = self.index
        self.go_to(before + rows)
        if self.index != before:
            self.post_message(self.Highlighted(self, self.index))

    def action_turn(self, pages: int) -> None:
        self.action_move(pages * max(self.size.height - self._top, 1))

    def action_choose(self) -> None:
        if self.count:
            self.post_message(self.Chosen(self, self.index))

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is None or offset.y < self._top:
            return
        index = offset.y - self._top + self.scroll_offset.y
        if index == self.index:
            self.action_choose()
        elif index < self.count:
            self.action_move(index - self.index)

    def render_line(self, y: int) -> Strip:
        width = max(self.size.width - self.scrollbar_size_vertical, 2)
        index = y - self._top + self.scroll_offset.y
        if self._heading and y == 0:
            return strip_of(self, Text.assemble(" ", self._heading(width - 1), style="dim"), width)
        if index >= self.count:
            return Strip.blank(width, self.rich_style)
        is_cursor = index == self.index
        style = self.get_component_rich_style("row-list--cursor") if is_cursor else None
        line = Text.assemble("▸" if is_cursor else " ", self._row(index, width - 1))
        return strip_of(self, line, width, style)

    @property
    def _top(self) -> int:
        return int(self._heading is not None)
