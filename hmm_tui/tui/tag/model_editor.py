"""The pane in which a small model's probabilities are changed, and the path follows."""

from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.message import Message

from hmm_tui.jobs import store
from hmm_tui.jobs.naming import free_model_name
from hmm_tui.support.errors import InputError
from hmm_tui.tui.dialogs.prompts import Prompt, SavePrompt
from hmm_tui.tui.page import Page
from hmm_tui.tui.widgets.lines import RowList, set_titles
from hmm_tui.views.columns import fit_to_width
from hmm_tui.views.explanation import blocks
from hmm_tui.views.pages.model import Dial
from hmm_tui.views.printable import printable

_STOPS = (0, 0.001, 0.01, 0.02, *(step / 20 for step in range(1, 20)), 0.98, 0.99, 0.999, 1)


class ModelEditor(RowList):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,plus", "nudge(1)", "Change", key_display="←→", tooltip="Raise or lower it"),
        Binding("left,minus", "nudge(-1)", show=False),
        Binding("enter", "choose", "Type it", tooltip="Type the probability"),
        Binding("ctrl+s", "save", "Save as", tooltip="Save the edited model under a new name"),
        Binding("escape,ctrl+g", "close", "Done", tooltip="Close the editor, and keep the edits"),
    ]

    class Closed(Message):
        pass

    def __init__(self, page: Page) -> None:
        super().__init__(classes="pane")
        self._page = page
        self._dials: list[Dial] = []

    def follow_session(self) -> None:
        session = self._page.session
        self._dials = session.pages.list_dials(session.model)
        self.show(len(self._dials), self._dial_row, index=self.index)
        set_titles(self, f"Edit {session.model_name}", "each row still sums to 1")

    def action_nudge(self, direction: int) -> None:
        self.follow_session()
        self._set(_next_stop(self._dials[self.index].value, direction))

    def action_choose(self) -> None:
        def accept(text: str) -> None:
            self._set(_parse_probability(text))

        dial = self._dials[self.index]
        note = "A probability from 0 to 1. The others in its row make up the rest."
        self.app.push_screen(Prompt(dial.title, accept, value=f"{dial.value:g}", note=note))

    def action_save(self) -> None:
        ask_to_save(self._page)

    def action_close(self) -> None:
        self.post_message(self.Closed())

    def _set(self, value: float) -> None:
        session = self._page.session
        session.use_model(self._dials[self.index].turn(value), session.model_name, is_edited=True)

    def _dial_row(self, index: int, width: int) -> Text:
        dial = self._dials[index]
        titles = min(max(len(each.title) for each in self._dials), width - 12)
        bar = (blocks(dial.value, max(width - titles - 9, 1)), "dim")
        return Text.assemble(
            fit_to_width(Text(printable(dial.title)), titles), f" {dial.value:6.3f} ", bar
        )


def ask_to_save(page: Page) -> None:
    def save(name: str, overwrite: bool) -> None:
        model = page.session.model
        path = store.save(model, name, overwrite=overwrite)
        page.shell.use_model(name, model)
        page.shell.tell(f"Saved as {path.stem}. It is the model in use.")

    name = free_model_name(f"{page.session.model_name}-edited")
    page.app.push_screen(SavePrompt("Save the model as", save, value=name))


def _next_stop(value: float, direction: int) -> float:
    """The next round number, in finer steps near 0 and 1."""
    return next((s for s in _STOPS[::direction] if (s - value) * direction > 1e-9), value)


def _parse_probability(text: str) -> float:
    try:
        value = float(text.removesuffix("%").replace(",", ".")) / (100 if "%" in text else 1)
    except ValueError:
        value = -1
    if not 0 <= value <= 1:
        raise InputError("Type a number from 0 to 1, such as 0.6.")
    return value
