"""One case of the confusion matrix, explained."""

from collections.abc import Callable, Iterable
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.widget import Widget

from hmm_tui.analysis.decoding import Decoding
from hmm_tui.tui.dialogs.dialog import Dialog
from hmm_tui.tui.widgets.explanation import ExplanationPanes
from hmm_tui.tui.widgets.lines import TextPane, set_titles
from hmm_tui.views.columns import fit_to_width


class CaseDialog(Dialog):
    HINT = "←→ Other cases · ↑↓ Why not · ^D Details · Enter Go there · Esc Close"
    AUTO_FOCUS = ""
    DEFAULT_CSS = """
    CaseDialog { background: $background; }
    CaseDialog > #frame {
        width: 100%; height: 100%; padding: 0; background: $background;
        border-left: none; border-right: none;
    }
    CaseDialog #case { height: 2; padding: 0 1; background: $background; }
    CaseDialog TextPane.pane { background: $background; }
    CaseDialog #classes { height: 1fr; display: none; }
    CaseDialog RowList.pane { background: $background; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,tab", "step(1)"),
        Binding("left,shift+tab", "step(-1)"),
        Binding("down", "rival(1)"),
        Binding("up", "rival(-1)"),
        Binding("shift+down,pagedown", "scroll_why(3)"),
        Binding("shift+up,pageup", "scroll_why(-3)"),
        Binding("ctrl+d", "details"),
        Binding("enter", "visit"),
    ]

    def __init__(self, step: Callable[[int], object], visit: Callable[[], object]) -> None:
        super().__init__("")
        self._step, self._visit = step, visit
        self._case, self._panes = TextPane(id="case"), ExplanationPanes()
        self._scores = TextPane(classes="pane", id="classes")
        self._case.can_focus = self._scores.can_focus = False
        set_titles(self._scores, "Each class's HMM on the whole sequence")

    def body(self) -> Iterable[Widget]:
        return self._case, self._panes, self._scores

    def on_mount(self) -> None:
        self.action_step(0)

    def describe(self, title: str, lines: Callable[[int], Iterable[Text]]) -> None:
        set_titles(self.query_one("#frame"), f" {title} ", f" {self.HINT} ")
        self._case.draw(lambda width: [fit_to_width(line, width) for line in lines(width)])

    def wait(self) -> None:
        self._panes.clear("Decoding…")

    def explain(self, decoding: Decoding, position: int, instead: int | None) -> None:
        self._panes.show(decoding, position, instead)

    def show_classes(self, lines: Iterable[Text]) -> None:
        self._panes.display, self._scores.display = False, True
        self._scores.show(*lines)

    def action_step(self, cases: int) -> None:
        self._step(cases)

    def action_rival(self, rows: int) -> None:
        self._panes.move(rows)
        self._scores.scroll_relative(y=rows, animate=False)

    def action_scroll_why(self, lines: int) -> None:
        self._panes.scroll_reasons(lines)

    def action_details(self) -> None:
        self._panes.open_details()

    def action_visit(self) -> None:
        self.close_and(self._visit)
