"""The Compare page."""

from functools import partial
from pathlib import Path
from typing import ClassVar

from rich.segment import Segment
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from hmm_tui.analysis.candidates import candidates
from hmm_tui.analysis.decoding import Decoding
from hmm_tui.analysis.disagreements import comparable, disagreements
from hmm_tui.analysis.explanation import Explanation
from hmm_tui.support.errors import InputError
from hmm_tui.tui import menus
from hmm_tui.tui.compare.comparison import ModelComparison, SecondModel, suggest_second_model
from hmm_tui.tui.dialogs.chooser import MenuItem
from hmm_tui.tui.dialogs.viewer import Viewer
from hmm_tui.tui.page import Page
from hmm_tui.tui.session.what_if import require_selection
from hmm_tui.tui.widgets.bands import BandsPane
from hmm_tui.tui.widgets.explanation import WhyPane
from hmm_tui.tui.widgets.lines import set_titles
from hmm_tui.tui.widgets.offers import Offers
from hmm_tui.tui.widgets.painting import Across
from hmm_tui.views.bands import DIFFERS, Cell, label_row, marks_of, token_row
from hmm_tui.views.explanation import whole_explanation
from hmm_tui.views.printable import printable
from hmm_tui.views.why import evidence_behind

_WIDTH_FOR_FACTS = 150
_WELCOME = "Two models label one input, and each explains where they disagree."


class ComparePage(Page, can_focus=True):
    HELP = """Two models label the Tag page's input, and ≠ marks where they disagree. Below, each
    model says why it chose its own tag and not the other's. Where they agree, each is set against
    its own runner-up.

    Both models get the same words, as the first model found them, and pins are left out. Tags of
    different sets that mean the same, such as N and NOUN, count as agreeing."""
    DEFAULT_CSS = "ComparePage > Across { height: 1fr; }"
    TAKES_TEXT = True
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "step(1)", "Move", key_display="←→", tooltip="Go to another word"),
        Binding("left", "step(-1)", show=False),
        Binding("tab", "jump(1)", "Next ≠", tooltip="Go to the next disagreement"),
        Binding("shift+tab", "jump(-1)", show=False, tooltip="Go to the disagreement before"),
        Binding("m", "choose", "Second model", tooltip="Choose the second model"),
        Binding("s", "swap", "Swap", tooltip="Swap the two models"),
        Binding("down", "scroll_why(3)", "Scroll", key_display="↑↓", tooltip="Scroll the reasons"),
        Binding("up", "scroll_why(-3)", show=False),
        Binding("ctrl+d", "details", "Details", tooltip="Show both models' details and evidence"),
    ]

    def compose(self) -> ComposeResult:
        self._labels, self._whys = BandsPane(spare_lines=2), (WhyPane(), WhyPane())
        self._second_model: SecondModel | None = None
        self._explanations: dict[int, Explanation] = {}
        self._first_model: object = None
        self._offers = Offers(self, "Compare")
        self._offers.display = False
        yield from (self._labels, Across(*self._whys), self._offers)

    def on_resize(self) -> None:
        self.refresh_page()

    def refresh_page(self) -> None:
        typed = self.session.typed
        if typed.model is not self._first_model and self.session.selection:
            self._first_model = typed.model
            self._second_model = suggest_second_model(typed, self._second_model)
        try:
            self._show(self._comparison())
        except InputError as error:
            if self.session.selection:
                choose = MenuItem("Choose a second model", self.action_choose, "m")
                self._offers.ask_for_input(f"{_WELCOME} {error}", choose)
            else:
                self._offers.ask_for_input(_WELCOME)
        else:
            if self._offers.display:
                self._offers.cover(False)

    def open_file(self, path: Path) -> None:
        self.shell.open_text(path)

    def focus_page(self) -> None:
        self.screen.set_focus(self._offers.rows if self._offers.display else self)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not self._offers.display or action == "choose"

    def on_bands_pane_picked(self, event: BandsPane.Picked) -> None:
        self.session.point_at(event.key)

    def action_step(self, words: int) -> None:
        self.session.select(require_selection(self.session).position + words)

    def action_jump(self, step: int) -> None:
        search = partial(
            self._comparison().next_disagreement, require_selection(self.session).word.start, step
        )
        self.run_job("Looking for a disagreement", search, self.session.point_at)

    def action_choose(self) -> None:
        current = self._second_model.name if self._second_model else ""
        self.app.push_screen(menus.models_menu("The second model", self._use_second_model, current))

    def action_swap(self) -> None:
        comparison, typed = self._comparison(), self.session.typed
        model, name, _, is_edited = comparison.second_model
        self._second_model, self._first_model = SecondModel.of(typed), model
        self.session.use_model(model, name, is_edited=is_edited)

    def action_scroll_why(self, lines: int) -> None:
        for why in self._whys:
            why.action_move(lines)

    def action_details(self) -> None:
        names = self._comparison().names
        parts = [
            part
            for side, explanation in self._explanations.items()
            for part in (
                Text(printable(names[side]), "bold underline"),
                whole_explanation(explanation, with_facts=True),
                Text(),
            )
        ]
        self.app.push_screen(Viewer("Details", *parts))

    def _use_second_model(self, name: str) -> None:
        second_model = SecondModel.load(name)
        comparison = ModelComparison(self.session.typed, second_model)
        if self.session.selection:
            comparison.decode(self.session.selection.sentence)
        self._second_model = second_model
        self.refresh_page()

    def _comparison(self) -> ModelComparison:
        require_selection(self.session)
        if self._second_model is None:
            raise InputError("The second must read the same kind of input.")
        return ModelComparison(self.session.typed, self._second_model)

    def _show(self, comparison: ModelComparison) -> None:
        selection, groups = require_selection(self.session), []
        for sentence, _, positions in self.session.surroundings(self._labels.capacity):
            pair, apart = comparison.decode(sentence), set(comparison.disagreements(sentence))
            groups.append(
                [Cell(sentence.words[at].start, _rows(pair, at, at in apart)) for at in positions]
            )
        self._labels.show(groups, ["", *comparison.names], selection.word.start)
        first, second = pair = comparison.decode(selection.sentence)
        scores = f"log P {first.log_probability:.6f} and {second.log_probability:.6f}"
        set_titles(self._labels, _summary(first, second), scores)
        self._explanations = dict(
            enumerate(comparison.explain(selection.sentence, selection.position))
        )
        is_wide = self.app.size.width >= _WIDTH_FOR_FACTS
        for why, name, decoding, explanation in zip(
            self._whys, comparison.names, pair, self._explanations.values(), strict=True
        ):
            rows = candidates(decoding, explanation.position)
            why.explain(
                explanation,
                partial(evidence_behind, decoding, explanation, rows, with_facts=is_wide),
                f"{name}: ",
            )


def _rows(pair: tuple[Decoding, Decoding], at: int, differs: bool) -> list[list[Segment]]:
    first, second = (
        label_row(each.name(at), each.scored.labels, marks_of(each, at) + mark)
        for each, mark in zip(pair, ("", f" {DIFFERS}" if differs else ""), strict=True)
    )
    return [token_row(pair[0], at), first, second]


def _summary(first: Decoding, second: Decoding) -> str:
    shared, differing = len(comparable(first, second)), len(disagreements(first, second))
    if not shared:
        return first.scored.terminology.different_labels
    size = first.scored.terminology.count_tokens(len(first))
    if differing:
        summary = f"They disagree on {differing:,} of {size}"
    elif shared < len(first):
        summary = f"They agree on {shared:,} of {size}"
    else:
        summary = f"They agree on all {size}"
    if shared < len(first):
        summary += f" · {len(first) - shared:,} can't be compared"
    return summary
