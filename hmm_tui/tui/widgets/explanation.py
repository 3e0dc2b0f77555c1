"""The panes that explain one word or frame: every label's scores, why, and the evidence."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Any

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.message import Message

from hmm_tui.analysis.candidates import Candidate, candidates
from hmm_tui.analysis.decoding import Decoding
from hmm_tui.analysis.explanation import Explanation, explain
from hmm_tui.tui.widgets.lines import RowList, TextPane, set_titles
from hmm_tui.tui.widgets.painting import Across
from hmm_tui.views.explanation import whole_explanation
from hmm_tui.views.scores import ScoreTable
from hmm_tui.views.why import evidence_behind, why_lines, why_title

_WIDTH_FOR_THREE_PANES = 150
_NARROWEST_WITH_A_MARGIN = 40
_WIDTH_FOR_FIGURES, _SHORTEST_NAME, _LONGEST_NAME = 33, 5, 10

# For the owner of the panes, whose `action_scroll_why` calls `scroll_reasons`.
SCROLLING = (
    Binding("shift+down", "scroll_why(3)", show=False, tooltip="Scroll the explanation down"),
    Binding("shift+up", "scroll_why(-3)", show=False, tooltip="Scroll the explanation up"),
)


class WhyPane(TextPane, can_focus=False):
    DEFAULT_CSS = "WhyPane.pane { width: 1fr; height: 100%; padding: 0 0 0 1; }"

    def __init__(self) -> None:
        super().__init__(classes="pane")
        self.hint = ""  # how to scroll it

    def explain(
        self, explanation: Explanation, more: Callable[[int], Iterable[Text]], owner: str = ""
    ) -> None:
        """`more` gives the lines that follow, for a width."""

        def lines(width: int) -> Iterator[Text]:
            width -= width > _NARROWEST_WITH_A_MARGIN  # beside the scroll bar
            title = owner + why_title(explanation, width - len(owner) - 2)
            margin = f"margin {explanation.margin:.6f}" if explanation.rival is not None else ""
            both = " · ".join(filter(None, (self.hint, margin)))
            set_titles(self, title, both if len(both) < width - 2 else margin)
            yield from chain(why_lines(explanation, width, self.size.height), [Text()], more(width))

        self.draw(lines)


class ExplanationPanes(Across):
    """They never take the focus: the page passes its keys to `move` and `open_details`."""

    DEFAULT_CSS = """
    ExplanationPanes { height: 1fr; }
    ExplanationPanes > RowList.pane {
        width: 42%; min-width: 38; max-width: 60; height: 100%; padding: 0;
    }
    ExplanationPanes > #evidence { width: 1.3fr; height: 100%; padding: 0 0 0 1; display: none; }
    """

    class Asked(Message):
        """The user has moved to a label's row."""

        def __init__(self, label: int) -> None:
            super().__init__()
            self.label = label

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.explanation: Explanation | None = None
        self.scores, self.why = RowList(classes="pane"), WhyPane()
        self._evidence = TextPane(classes="pane", id="evidence")
        self.scores.can_focus = self._evidence.can_focus = False
        self._decoding: Decoding | None = None
        self._position = 0
        self._candidates: list[Candidate] = []
        self._notes: Callable[[int], Iterable[Text]] = lambda width: ()
        set_titles(self._evidence, "Evidence")

    def compose(self) -> ComposeResult:
        yield from (self.scores, self.why, self._evidence)

    def on_mount(self) -> None:
        self._evidence.display = self.app.size.width >= _WIDTH_FOR_THREE_PANES

    def on_resize(self) -> None:
        if self._evidence.display != (self.size.width >= _WIDTH_FOR_THREE_PANES):
            self._evidence.display = not self._evidence.display
            self._explain()

    @property
    def label(self) -> int | None:
        """That of the cursor's row."""
        return self._candidates[self.scores.index].label if self._candidates else None

    def show(
        self,
        decoding: Decoding,
        position: int,
        instead: int | None = None,
        notes: Callable[[int], Iterable[Text]] = lambda width: (),
    ) -> None:
        """`notes` gives lines to put under the terms, for a width."""
        self._decoding, self._position, self._notes = decoding, position, notes
        self._candidates = candidates(decoding, position)
        labels = [candidate.label for candidate in self._candidates]
        table = ScoreTable(decoding, position, self._candidates)
        index = labels.index(instead) if instead in labels else 0
        self.scores.show(len(labels), table.row, heading=table.heading, index=index)
        names = min(max(table.longest_name, _SHORTEST_NAME), _LONGEST_NAME)
        self.scores.styles.min_width = _WIDTH_FOR_FIGURES + names
        set_titles(self.scores, table.title)
        self._explain()

    def clear(self, message: str = "") -> None:
        self._decoding, self._candidates, self.explanation = None, [], None
        self.scores.show(0, lambda index, width: Text())
        set_titles(self.scores, "Scores")
        set_titles(self.why, "Why")
        self.why.show(Text(message, "dim"))
        self._evidence.show()

    def move(self, rows: int) -> None:
        """Asks "why not that?" of another label."""
        before = self.label
        self.scores.go_to(self.scores.index + rows)
        if self.label != before:
            self._ask()

    def scroll_reasons(self, lines: int) -> None:
        for pane in (self.why, self._evidence):
            pane.action_move(lines)

    def open_details(self, *more: RenderableType) -> None:
        from hmm_tui.tui.dialogs.viewer import Viewer

        if self.explanation:
            whole = whole_explanation(self.explanation, with_facts=True)
            self.app.push_screen(Viewer("Details", whole, *more))

    def on_row_list_highlighted(self, event: RowList.Highlighted) -> None:
        event.stop()
        self._ask()

    def on_row_list_chosen(self, event: RowList.Chosen) -> None:
        event.stop()

    def _ask(self) -> None:
        if self.label is not None:
            self._explain()
            self.post_message(self.Asked(self.label))

    def _explain(self) -> None:
        decoding, position, notes = self._decoding, self._position, self._notes
        if decoding is None:
            return
        self.explanation = explain(decoding, position, self.label if self.scores.index else None)
        has_pane = self._evidence.display
        evidence = partial(
            evidence_behind, decoding, self.explanation, self._candidates, with_facts=has_pane
        )
        self.why.hint = "" if has_pane else "Shift+↓ More"
        if has_pane:
            self._evidence.draw(evidence)
            self.why.explain(self.explanation, notes)
        else:
            self.why.explain(self.explanation, lambda width: chain(evidence(width), notes(width)))
