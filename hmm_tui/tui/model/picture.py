"""The Model page's overview of a model that a heat map doesn't suit, such as a profile's logo."""

from functools import partial
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.message import Message

from hmm_tui.tui.widgets.lines import TextPane, set_titles
from hmm_tui.views.pages.model import ModelView

_FAR = 10**9


class PicturePane(TextPane):
    """The kind draws the picture, for the row that the cursor is on."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "step(1)", "Move", key_display="←→", tooltip="Move the cursor"),
        Binding("left", "step(-1)", show=False),
        Binding("pagedown", "step(20)", show=False),
        Binding("pageup", "step(-20)", show=False),
        Binding("home", f"step(-{_FAR})", show=False),
        Binding("end", f"step({_FAR})", show=False),
    ]

    class Moved(Message):
        pass

    def __init__(self) -> None:
        super().__init__(classes="pane")
        self.row = 0
        self._view: ModelView | None = None

    def show_view(self, view: ModelView) -> None:
        self._view, self.row = view, view.first_row
        self.action_step(0)

    def action_step(self, rows: int) -> None:
        if (view := self._view) and view.draw_picture:
            self.row = max(0, min(self.row + rows, len(view.rows) - 1))
            set_titles(self, view.title, view.rows[self.row])
            self.draw(partial(view.draw_picture, self.row))
            self.post_message(self.Moved())
