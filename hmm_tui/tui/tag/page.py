"""The Tag page. The box keeps the focus, so every key here works in the middle of typing."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from rich.console import RenderableType
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from hmm_tui.analysis.explanation import explain
from hmm_tui.formats import settings
from hmm_tui.support.errors import InputError
from hmm_tui.tui.page import Command, Page
from hmm_tui.tui.session import what_if
from hmm_tui.tui.tag.box import InputBox
from hmm_tui.tui.tag.joins import join_lines
from hmm_tui.tui.tag.labels import LabelsPane
from hmm_tui.tui.widgets.explanation import SCROLLING, ExplanationPanes
from hmm_tui.views.explanation import whole_explanation

if TYPE_CHECKING:
    from hmm_tui.tui.tag.model_editor import ModelEditor

_WIDTH_FOR_FEATURES, _WIDE = 58, 200
_FOR_TEXT = {"join", "split", "toggle_raw"}
_FOR_SERIES = {"edit_model"}


class TagPage(Page):
    HELP = """Type or paste a text, and it is tagged at every key. A text with underscores, such as
    học_sinh học bài, is taken as segmented; in one without, the model joins syllables into words.
    With a series model, type observations instead: each is a frame, and gets a state.

    The word at the cursor is explained. Scores has a row for each tag: how likely the tag is to
    emit the word, to follow the tag before, and to lead to the tag after; and its posterior, the
    probability over all paths. Why sets the best path against its rival, the best path with another
    tag there. The terms are where the two differ, and their log ratios add up to the margin. If a
    tag is wrong, F5 corrects it and retrains the model.

    Marks: ? doubtful, less than 80% sure; * unknown to the model, or a missing value; ● pinned
    by you; ≠ a classifier that sees each frame alone says otherwise. log P is the best path's
    log probability, and the log-likelihood sums every path."""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab", "step(1)", "Next", tooltip="Explain the next word or frame"),
        Binding("shift+tab", "step(-1)", show=False, tooltip="Explain the one before"),
        Binding("down", "rival(1)", "Why not", key_display="↑↓", tooltip="Ask: why not that tag?"),
        Binding("up", "rival(-1)", show=False),
        Binding(
            "ctrl+t", "pin", "Pin", tooltip="Pin the tag under the scores' cursor, or unpin it"
        ),
        Binding("ctrl+d", "details", "Details", tooltip="Show all the details and evidence"),
        Binding("ctrl+n", "join", "Join", tooltip="Join this word with the next"),
        Binding("ctrl+k", "split", "Split", tooltip="Split this word at the cursor"),
        Binding("ctrl+g", "edit_model", "Edit model", tooltip="Edit the model's probabilities"),
        Binding("ctrl+z", "undo", "Undo", tooltip="Undo"),
        Binding("ctrl+y", "redo", show=False, tooltip="Redo"),
        Binding("ctrl+x", "export", "Export", tooltip="Copy the tags, or export the explanation"),
        Binding("ctrl+g", "toggle_raw", show=False, tooltip="Switch between raw and segmented"),
        Binding("ctrl+r", "history", "History", tooltip="Bring back an input from the history"),
        Binding("escape", "clear", "Clear", tooltip="Clear the input"),
        Binding("pagedown", "sentence(1)", show=False, tooltip="Go to the next sentence"),
        Binding("pageup", "sentence(-1)", show=False, tooltip="Go to the sentence before"),
        *SCROLLING,
    ]

    def compose(self) -> ComposeResult:
        self._box, self._labels = InputBox(self), LabelsPane()
        self.panes = ExplanationPanes()
        self._editor: ModelEditor | None = None
        self._shown: tuple[object, ...] = ()
        self._had_words = self.session.typed.reader.has_words
        yield from (self._box, self._labels, self.panes)

    def on_mount(self) -> None:
        self._box.follow_session()
        self._box.offer_to_replace()

    def refresh_page(self) -> None:
        session, selection = self.session, self.session.selection
        self._box.follow_session()
        shown = (session.typed, selection, session.before, self.app.size)
        if shown != self._shown:
            self._labels.show_session(session)
        if selection is None:
            self.panes.clear("Each word or frame is explained here. ^L has examples; ^Z undoes.")
        elif shown != self._shown or session.instead not in (None, self.panes.label):
            self.panes.show(selection.decoding, selection.position, session.instead, self._joins)
        self._shown = shown
        if self._editor:
            try:
                self._editor.follow_session()
            except InputError:  # Another model has come, which can't be edited.
                self.on_model_editor_closed()
        if self._had_words != session.typed.reader.has_words:
            self._had_words = session.typed.reader.has_words
            self.refresh_bindings()

    def on_resize(self) -> None:
        self.refresh_page()

    def open_file(self, path: Path) -> None:
        self.shell.open_text(path)

    def commands(self) -> Iterable[Command]:
        yield from self._exports()
        yield Command("Remove every pin and join", partial(what_if.clear_marks, self.session))
        if self.session.typed.reader.has_words:
            yield Command("Explain why syllables were joined, or weren't", self._explain_joins)
            correct = partial(self.shell.go_to, "correct", lambda page: page.take_typed())
            yield Command("Correct this text's tags, and retrain", correct)
        if self.session.typed.is_edited:
            yield Command("Save the edited model", self._save_model)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in (_FOR_SERIES if self.session.typed.reader.has_words else _FOR_TEXT)

    def on_bands_pane_picked(self, event: LabelsPane.Picked) -> None:
        self.session.point_at(event.key)

    def on_explanation_panes_asked(self, event: ExplanationPanes.Asked) -> None:
        self.session.instead = self.panes.label

    def on_descendant_blur(self, event: events.DescendantBlur) -> None:
        self.shell.remember_input()

    def action_step(self, words: int) -> None:
        if selection := self.session.selection:
            self.session.select(selection.position + words)

    def action_sentence(self, step: int) -> None:
        if sentence := self.session.neighbour(step):
            self.session.point_at(sentence.start)

    def action_rival(self, rows: int) -> None:
        self.refresh_page()
        self.panes.move(rows)
        self.session.instead = self.panes.label

    def action_scroll_why(self, lines: int) -> None:
        self.panes.scroll_reasons(lines)

    def action_pin(self) -> None:
        self.refresh_page()
        what_if.toggle_pin(self.session, self.panes.label or 0)

    def action_join(self) -> None:
        what_if.join_with_next(self.session)

    def action_split(self) -> None:
        what_if.split(self.session)

    def action_toggle_raw(self) -> None:
        what_if.toggle_raw(self.session)

    def action_undo(self) -> None:
        self.session.undo()

    def action_redo(self) -> None:
        self.session.redo()

    def action_clear(self) -> None:
        if self.session.typed.text:
            self.session.open("")

    def action_details(self) -> None:
        self.refresh_page()
        self.panes.open_details("", *self._joins(_WIDE))

    def action_export(self) -> None:
        from hmm_tui.tui import menus

        what_if.require_selection(self.session)
        self.app.push_screen(menus.exports_menu(self._exports()))

    def action_history(self) -> None:
        from hmm_tui.tui import menus

        self.shell.remember_input()
        text = self.session.typed.text
        history = [each for each in settings.read_settings().history if each.text != text]
        if not history:
            raise InputError("The history is empty so far. It keeps what you type here.")
        self.app.push_screen(menus.history_menu(self.shell, history))

    async def action_edit_model(self) -> None:
        from hmm_tui.tui.tag.model_editor import ModelEditor

        if self._editor is None:
            editor = ModelEditor(self)
            editor.follow_session()
            self._editor, self.panes.scores.display = editor, False
            await self.panes.mount(editor, before=0)
        self.screen.set_focus(self._editor)

    def on_model_editor_closed(self) -> None:
        if self._editor:
            self.screen.set_focus(self._box)
            self._editor.remove()
            self._editor, self.panes.scores.display = None, True

    def _exports(self) -> Iterator[Command]:
        from hmm_tui.tui import exports

        self.refresh_page()
        if (selection := self.session.selection) and (explanation := self.panes.explanation):
            yield from exports.label_commands(self)
            yield from exports.explanation_commands(self.shell, selection.decoding, explanation)

    def _save_model(self) -> None:
        from hmm_tui.tui.tag.model_editor import ask_to_save

        ask_to_save(self)

    def _explain_joins(self) -> None:
        from hmm_tui.tui.dialogs.viewer import Viewer

        what_if.require_selection(self.session)
        if not self.session.typed.is_raw:
            raise InputError("This text is taken as segmented, so nothing was joined. ^G switches.")
        decoding, gaps = what_if.gaps_of_word(self.session) or (None, [])
        if decoding is None or not gaps:
            raise InputError("The model had no syllables to join here.")
        parts: list[RenderableType] = [*join_lines(decoding, gaps, _WIDE, with_facts=False)]
        for gap in gaps:
            parts += ["", whole_explanation(explain(decoding, gap), with_facts=True)]
        self.app.push_screen(Viewer("Joined or apart", *parts))

    def _joins(self, width: int) -> Iterator[Text]:
        if found := what_if.gaps_of_word(self.session):
            yield from join_lines(*found, width, with_facts=width >= _WIDTH_FOR_FEATURES)
