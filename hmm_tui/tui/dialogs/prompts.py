"""Dialogs that ask for a line of text, or for a yes."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Button, Input, Static

from hmm_tui.formats.atomic import AlreadyExistsError
from hmm_tui.tui.dialogs.dialog import Dialog
from hmm_tui.tui.widgets.inputs import LineInput
from hmm_tui.views.printable import printable


class Prompt(Dialog):
    """Stays open, with the message, if `accept` raises an InputError."""

    def __init__(
        self, title: str, accept: Callable[[str], object], *, value: str = "", note: str = ""
    ) -> None:
        super().__init__(title)
        self._accept, self._value, self._note = accept, value, note

    def body(self) -> Iterable[Widget]:
        if self._note:
            yield Static(Content(printable(self._note)))
        yield LineInput(self._value)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.try_to(partial(self._accept, event.value.strip()))


class Confirm(Dialog):
    """The focus starts on Cancel, so that a second Enter destroys nothing."""

    HINT = "y Yes · n or Esc No"
    AUTO_FOCUS = "#no"
    DEFAULT_CSS = """
    Confirm Static { margin-top: 1; }
    Confirm Horizontal { height: 1; margin: 1 0; align-horizontal: right; }
    Confirm Button.-style-default { margin-left: 2; background: $panel; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "agree"),
        Binding("n", "close"),
        # With priority, the focus has moved before the next key of a burst is sent to it.
        Binding("left,right,tab,shift+tab", "app.focus_next", priority=True),
    ]

    def __init__(self, question: str, accept: Callable[[], object], *, yes: str = "Yes") -> None:
        super().__init__(f"{yes}?" if yes != "Yes" else "")
        self._question, self._accept, self._yes = question, accept, yes

    def body(self) -> Iterable[Widget]:
        yield Static(Content(printable(self._question)))
        yield Horizontal(
            Button(Content(self._yes), id="yes", compact=True),
            Button("Cancel", id="no", compact=True),
        )

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.id == "yes":
            self.action_agree()
        else:
            self.action_close()

    def action_agree(self) -> None:
        self.close_and(self._accept)


def save_or_confirm(dialog: Dialog, save: Callable[[bool], object]) -> None:
    """Calls `save(overwrite=False)` and, if that finds something there, asks before replacing."""
    is_taken = ""

    def first_try() -> None:
        nonlocal is_taken
        try:
            save(False)
        except AlreadyExistsError as error:
            is_taken = str(error)
            raise

    dialog.try_to(first_try)
    if is_taken:
        replace = partial(dialog.try_to, partial(save, True))
        dialog.app.push_screen(Confirm(f"{is_taken} Replace it?", replace, yes="Replace"))


class SavePrompt(Prompt):
    """Asks for a name, and calls `save(name, overwrite)`."""

    def __init__(
        self, title: str, save: Callable[[str, bool], object], *, value: str = "", note: str = ""
    ) -> None:
        super().__init__(title, lambda name: None, value=value, note=note)
        self._save = save

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.prevent_default()
        save_or_confirm(self, partial(self._save, event.value.strip()))
