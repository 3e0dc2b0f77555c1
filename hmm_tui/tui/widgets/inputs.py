"""Text boxes that keep up with an input method, and that compose what is typed.

Telex sends a backspace and its replacement in one burst. Textual inserts a letter at once but
runs a key's binding later, so these boxes run the bindings at once too.
"""

import unicodedata
from typing import Any, ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.dom import DOMNode
from textual.widgets import Input, TextArea
from textual.widgets.text_area import Edit, EditResult, Location

from hmm_tui.formats.plain_text import plain_text
from hmm_tui.tui.textual_internals import release_keys, run_binding_now
from hmm_tui.views.printable import printable


def typable(text: str) -> str:
    """Composed, with plain line ends, and with nothing left that a terminal obeys."""
    lines = plain_text(text).split("\n")
    return "\n".join("\t".join(map(printable, line.split("\t"))) for line in lines)


def _is_mark(text: str) -> bool:
    return bool(text) and unicodedata.combining(text[0]) > 0


class LineInput(Input):
    """One line. The lines of a paste are joined by spaces."""

    def __init__(self, value: str = "", **options: Any) -> None:
        super().__init__(printable(value), **options)
        self.cursor_blink = False

    async def on_key(self, event: events.Key) -> None:
        await run_binding_now(event, self, self.screen)

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        event.prevent_default()
        self.replace(event.text.strip("\r\n"), *self.selection)

    def replace(self, text: str, start: int, end: int) -> None:
        start, end = sorted((start, end))
        if _is_mark(text) and start > 0:
            start, text = start - 1, self.value[start - 1] + text
        super().replace(typable(text).replace("\n", " ").replace("\t", " "), start, end)


class TextBox(TextArea):
    """Many lines, wrapped."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+a", "select_all", show=False)]

    def __init__(self, **options: Any) -> None:
        super().__init__(highlight_cursor_line=False, **options)
        self.cursor_blink = False
        self.match_cursor_bracket = False
        self._owners: tuple[DOMNode, ...] = (self,)

    def leave_keys(self, owner: DOMNode, *keys: str) -> None:
        """The owner's bindings then run in order with the typing too."""
        self._owners = (self, owner)
        release_keys(self, *keys)

    async def on_key(self, event: events.Key) -> None:
        await run_binding_now(event, *self._owners)

    def action_copy(self) -> None:
        super().action_copy()
        self.notify("Copied. To quit, press ^C again.", timeout=3)

    def replace(
        self, insert: str, start: Location, end: Location, *, maintain_selection_offset: bool = True
    ) -> EditResult:
        (row, column), end = sorted((start, end))
        if _is_mark(insert) and column > 0:
            column, insert = column - 1, self.document[row][column - 1] + insert
        return self.edit(Edit(typable(insert), (row, column), end, maintain_selection_offset))
