"""The frame of every dialog."""

from collections.abc import Callable, Iterable
from typing import ClassVar, cast

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Static

from hmm_tui.support.errors import InputError
from hmm_tui.tui.problems import problem_text
from hmm_tui.tui.shell import Shell
from hmm_tui.tui.widgets.lines import set_titles
from hmm_tui.views.printable import printable


class Dialog(ModalScreen[None]):
    """A subclass gives `body` and `HINT`. Escape, or a click outside, closes it."""

    HINT: ClassVar[str] = "Enter OK · Esc Cancel"
    DEFAULT_CSS = """
    Dialog { align: center middle; background: $background 65%; }
    Dialog > #frame {
        width: 76; max-width: 100%; height: auto; max-height: 100%; padding: 0 1;
        background: $surface; border: round $primary;
        border-title-color: $text-primary; border-title-style: bold;
        border-subtitle-color: $foreground 75%;
    }
    Dialog LineInput, Dialog LineInput:focus {
        border: none; height: 1; padding: 0 1; margin: 1 0; background: $panel;
    }
    Dialog RowList, Dialog TextPane { background: $surface; }
    Dialog #problem { color: $text-error; text-style: bold; display: none; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close", "Close")]

    def __init__(self, title: str) -> None:
        super().__init__()
        self._title, self._is_done = title, False
        self._problem = Static(id="problem")

    @property
    def shell(self) -> Shell:
        return cast(Shell, self.app)

    def body(self) -> Iterable[Widget]:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        frame = Vertical(*self.body(), self._problem, id="frame")
        set_titles(frame, self._title, self.HINT)
        yield frame

    def on_mount(self) -> None:
        self.app.clear_notifications()  # They would lie over the dialog.
        # At once, so that keys typed ahead land here.
        self.set_focus(next((w for w in self.query(self.AUTO_FOCUS or "*") if w.focusable), None))

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.action_close()

    def action_close(self) -> None:
        if self.app.screen is self:
            self.dismiss()

    def close_and(self, run: Callable[[], object]) -> None:
        if self.app.screen is self:
            self.dismiss()
            self.shell.call_later(self.shell.attempt, run)

    def try_to(self, run: Callable[[], object]) -> None:
        """Closes if it works. An InputError shows here, with what was typed still in place."""
        if self.app.screen is not self:
            return
        try:
            run()
        except (InputError, OSError) as error:
            self.complain(problem_text(error))
            return
        if self.app.screen is self:
            self.dismiss()
        else:  # It has opened another dialog, over this one.
            self._is_done = True

    def on_screen_resume(self) -> None:
        if self._is_done:
            self.action_close()

    def complain(self, message: str) -> None:
        self._problem.update(Content(printable(message)))
        self._problem.display = bool(message)
