"""What a page shows before it has anything to work on: what it is for, and ways to begin."""

from collections.abc import Sequence
from functools import partial

from rich.cells import cell_len
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Static

from hmm_tui.tui.dialogs.chooser import MenuItem
from hmm_tui.tui.page import Page
from hmm_tui.tui.widgets.lines import RowList, set_titles
from hmm_tui.views.columns import fit_to_width
from hmm_tui.views.printable import printable


class Offers(Vertical):
    DEFAULT_CSS = """
    Offers { height: 1fr; align: center middle; }
    Offers > * { width: 100%; max-width: 84; margin: 0 1; }
    Offers > #problem { color: $text-error; text-style: bold; margin-top: 1; }
    Offers > RowList { height: auto; max-height: 50%; margin-top: 1; background: $background; }
    """

    def __init__(self, page: Page, title: str) -> None:
        super().__init__(classes="pane")
        self._page = page
        self._words, self._problem, self.rows = Static(), Static(id="problem"), RowList()
        self._choices: Sequence[MenuItem] = ()
        self._heading = title

    def compose(self) -> ComposeResult:
        yield from (self._words, self._problem, self.rows)

    def show(self, words: str, choices: Sequence[MenuItem], problem: str = "") -> None:
        self._words.update(Content(printable(" ".join(words.split()))))
        self._problem.update(Content(printable(problem)))
        self._problem.display = bool(problem)
        self._choices = choices
        set_titles(self, self._heading, "↑↓ Move · Enter Choose" if choices else "")
        self.rows.show(len(choices), self._row)

    def ask_for_input(self, words: str, *first: MenuItem) -> None:
        """For a page that works on the Tag page's input."""
        shell = self._page.shell
        choices = [
            MenuItem("Type on the Tag page", partial(shell.go_to, "tag"), "F2"),
            MenuItem("Try an example", partial(shell.run_action, "examples"), "^L"),
        ]
        self.show(words, [*first, *choices], shell.session.problem)
        self.cover(True)

    def cover(self, is_shown: bool) -> None:
        """Takes the place of all else on the page, or gives it back."""
        page = self._page
        if any(child.display != ((child is self) == is_shown) for child in page.children):
            for child in page.children:
                child.display = (child is self) == is_shown
            if page.display:
                page.focus_page()
        page.refresh_bindings()

    async def on_row_list_chosen(self, event: RowList.Chosen) -> None:
        event.stop()
        await self._page.shell.attempt(self._choices[event.index].run)

    def on_row_list_highlighted(self, event: RowList.Highlighted) -> None:
        event.stop()

    def _row(self, index: int, width: int) -> Text:
        choice = self._choices[index]
        widest = min(max(cell_len(each.title) for each in self._choices), width * 2 // 3)
        row = fit_to_width(Text(printable(choice.title)), widest + 2)
        return row.append(printable(choice.detail), "dim")
