"""A list to choose from, narrowed by typing."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter
from typing import ClassVar, NamedTuple, TypeVar

from rich.cells import cell_len
from rich.text import Text
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from hmm_tui.tui.dialogs.dialog import Dialog
from hmm_tui.tui.textual_internals import release_keys
from hmm_tui.tui.widgets.inputs import LineInput
from hmm_tui.tui.widgets.lines import RowList
from hmm_tui.views.printable import printable

T = TypeVar("T")

_LINES_AROUND_ROWS = 4


class MenuItem(NamedTuple):
    title: str
    run: Callable[[], object]
    detail: str = ""  # beside the title
    note: str = ""  # under the list, while the cursor is on the choice


class ListDialog(Dialog):
    """A text box that has the focus, and a list that the arrow keys move in.

    The box runs the dialog's bindings in order with the typing, so a burst of keys keeps its order.
    """

    HINT = "↑↓ Move · Enter Choose · Esc Close"
    DEFAULT_CSS = """
    ListDialog { align-vertical: top; }
    ListDialog > #frame { margin-top: 1; width: 90; }
    ListDialog LineInput, ListDialog LineInput:focus { margin: 0 0 1 0; }
    ListDialog RowList { height: auto; }
    ListDialog #note { height: 4; border-top: solid $foreground 30%; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "choose"),
        Binding("up", "move(-1)"),
        Binding("down", "move(1)"),
        Binding("pageup", "move(-10)"),
        Binding("pagedown", "move(10)"),
    ]

    def __init__(self, title: str, placeholder: str, value: str = "") -> None:
        super().__init__(title)
        self.box = LineInput(value, placeholder=placeholder)
        self.rows = RowList()
        self.rows.can_focus = False
        self._listed_for = value
        release_keys(self.box, "enter")

    def body(self) -> Iterable[Widget]:
        return self.box, self.rows

    def on_resize(self) -> None:
        self.rows.styles.max_height = max(self.app.size.height * 3 // 4 - _LINES_AROUND_ROWS, 1)

    def narrow(self, typed: str) -> None:
        """Lists the rows for what has been typed."""
        raise NotImplementedError

    def choose(self) -> None:
        """Acts on the cursor's row."""
        raise NotImplementedError

    def follow_box(self) -> None:
        """An action calls this first, since the box's message may still be on its way."""
        if self.box.value != self._listed_for:
            self._listed_for = self.box.value
            self.narrow(self.box.value)

    def on_input_changed(self) -> None:
        self.follow_box()

    def on_row_list_chosen(self) -> None:
        self.choose()

    def action_move(self, rows: int) -> None:
        self.follow_box()
        self.rows.action_move(rows)

    def action_choose(self) -> None:
        self.follow_box()
        self.choose()


class Chooser(ListDialog):
    def __init__(self, title: str, choices: Sequence[MenuItem], *, index: int = 0) -> None:
        super().__init__(title, "Type to search")
        self._choices = self._shown = choices
        self._first_index = index
        self._note = Static(id="note")
        self._note.display = any(choice.note for choice in choices)
        self._title_width = max((cell_len(choice.title) for choice in choices), default=0)

    def body(self) -> Iterable[Widget]:
        return *super().body(), self._note

    def on_mount(self) -> None:
        self._list(self._first_index)

    def narrow(self, typed: str) -> None:
        self._shown = find_matches(self._choices, typed, attrgetter("title", "detail"))
        self._list(0)

    def choose(self) -> None:
        if self._shown:
            self.close_and(self._shown[self.rows.index].run)

    def on_row_list_highlighted(self) -> None:
        note = self._shown[self.rows.index].note if self._shown else ""
        self._note.update(Content(printable(note)), layout=False)

    def _list(self, index: int) -> None:
        self.rows.show(len(self._shown), self._row, index=index)
        self.complain("" if self._shown else "Nothing matches.")
        self.on_row_list_highlighted()

    def _row(self, index: int, width: int) -> Text:
        choice = self._shown[index]
        row = Text(printable(choice.title))
        if choice.detail:
            room = max(width - min(cell_len(choice.detail), width // 2) - 2, 1)
            row.truncate(min(self._title_width, room), overflow="ellipsis", pad=True)
            row.append(f"  {printable(choice.detail)}", "dim")
        return row


def find_matches(items: Sequence[T], query: str, texts: Callable[[T], tuple[str, str]]) -> list[T]:
    """Those whose title or detail has each word typed, accents and case aside; closest first."""
    query = _strip_accents(query).strip()
    ranked = []
    for item in items:
        title, detail = map(_strip_accents, texts(item))
        if all(word in f"{title} {detail}" for word in query.split()):
            ranked.append(((title != query, not title.startswith(query), query not in title), item))
    return [item for _, item in sorted(ranked, key=lambda pair: pair[0])]


def _strip_accents(text: str) -> str:
    letters = unicodedata.normalize("NFD", text.casefold().replace("đ", "d").replace("_", " "))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
