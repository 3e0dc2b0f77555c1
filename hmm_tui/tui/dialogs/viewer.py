"""A dialog with something long to read."""

from collections.abc import Iterable
from typing import ClassVar

from rich.console import RenderableType
from textual.binding import Binding, BindingType
from textual.widget import Widget

from hmm_tui.tui.dialogs.dialog import Dialog
from hmm_tui.tui.widgets.lines import TextPane


class Viewer(Dialog):
    HINT = "↑↓ PgUp PgDn Scroll · Esc Close"
    DEFAULT_CSS = """
    Viewer > #frame { width: 104; height: 100%; max-height: 46; }
    Viewer TextPane { height: 1fr; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [Binding("f1,q,enter", "close")]

    def __init__(self, title: str, *parts: RenderableType) -> None:
        super().__init__(title)
        self._parts = parts

    def body(self) -> Iterable[Widget]:
        yield TextPane()

    def on_mount(self) -> None:
        self.query_one(TextPane).show(*self._parts)
