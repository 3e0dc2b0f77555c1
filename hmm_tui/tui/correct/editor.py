"""The tag editor: the text, a cursor in it, and the explanation of the cursor's word."""

from collections.abc import Iterator
from typing import ClassVar, cast

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from hmm_tui.support.errors import InputError
from hmm_tui.support.phrasing import counted
from hmm_tui.support.quoting import quoted
from hmm_tui.tui.correct.corrections import Corrections, TagStatus
from hmm_tui.tui.correct.placing import WordPlace
from hmm_tui.tui.correct.text import MARKS, CorrectedText
from hmm_tui.tui.dialogs.prompts import Prompt
from hmm_tui.tui.exports import explanation_commands
from hmm_tui.tui.page import Command
from hmm_tui.tui.shell import Shell
from hmm_tui.tui.textual_internals import run_binding_now
from hmm_tui.tui.widgets.explanation import SCROLLING, ExplanationPanes
from hmm_tui.tui.widgets.lines import RowList, set_titles
from hmm_tui.tui.widgets.painting import Down

_FAR = 10**9


class _TagPicker(ExplanationPanes):
    """A click on the row that is already under the cursor is Enter."""

    def on_row_list_chosen(self, event: RowList.Chosen) -> None:
        self.call_next(self.app.run_action, "set_tag", self.parent)


class TagEditor(Down):
    DEFAULT_CSS = """
    TagEditor { height: 1fr; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab", "check(1)", "Next doubt", tooltip="Go to the next word to check"),
        Binding("ctrl+g", "check(1)", show=False),
        Binding("shift+tab", "check(-1)", show=False, tooltip="Go back to a word to check"),
        Binding("right", "step(1)", "Move", key_display="←→", tooltip="Move by a word"),
        Binding("left", "step(-1)", show=False),
        Binding(
            "down", "rival(1)", "Tag", key_display="↑↓", tooltip="Pick a tag, or type its name"
        ),
        Binding("up", "rival(-1)", show=False),
        Binding(
            "enter", "set_tag", "Set", key_display="Enter", tooltip="Give the word the picked tag"
        ),
        Binding("delete", "clear_tag", show=False, tooltip="Take back this word's correction"),
        Binding("ctrl+z", "undo", "Undo", tooltip="Undo"),
        Binding("ctrl+y", "redo", show=False, tooltip="Redo"),
        Binding("ctrl+d", "details", show=False, tooltip="Show all the details and evidence"),
        Binding("ctrl+n", "next_correction", show=False, tooltip="Go to your next correction"),
        Binding("ctrl+w", "find", show=False, tooltip="Find a word"),
        Binding("ctrl+down", "line(1)", show=False, tooltip="Move a line down"),
        Binding("ctrl+up", "line(-1)", show=False, tooltip="Move a line up"),
        Binding("pagedown", "turn(1)", show=False, tooltip="Move a page down"),
        Binding("pageup", "turn(-1)", show=False, tooltip="Move a page up"),
        *SCROLLING,
        Binding("home", f"step(-{_FAR})", show=False, tooltip="Go to the first word"),
        Binding("end", f"step({_FAR})", show=False, tooltip="Go to the last word"),
    ]

    corrections: Corrections

    def __init__(self) -> None:
        super().__init__()
        self.text, self._panes = CorrectedText(), _TagPicker()
        self.cursor = WordPlace(0, 0)
        self._typed = self._sought = ""

    def compose(self) -> ComposeResult:
        yield from (self.text, self._panes)

    def show(self, corrections: Corrections, cursor: WordPlace) -> None:
        self.corrections = corrections
        self.text.show(corrections, cursor)
        self._go(cursor)

    def on_corrected_text_picked(self, event: CorrectedText.Picked) -> None:
        self._go(event.place)

    def on_explanation_panes_asked(self) -> None:
        self._typed = ""
        self._describe()

    def on_resize(self) -> None:
        if hasattr(self, "corrections"):
            self.text.show(self.corrections, self.cursor)
            self._describe()

    async def on_key(self, event: events.Key) -> None:
        # Bindings run later than handlers, so in a quick "v⏎→n⏎" each key is run here, in order.
        if event.is_printable and event.character != " ":
            self._type_tag(self._typed + (event.character or ""))
        elif event.key == "backspace":
            self._type_tag(self._typed[:-1])
        else:
            await run_binding_now(event, self)
            return
        event.stop()

    def action_step(self, words: int) -> None:
        self._go(self.corrections.move(self.cursor, words))

    def action_line(self, lines: int) -> None:
        self._go(self.text.place_below(lines))

    def action_turn(self, pages: int) -> None:
        self.action_line(pages * self.text.room)

    def action_check(self, step: int) -> None:
        self._jump(self.corrections.next_to_check(self.cursor, step), "No doubtful word is left.")

    def action_next_correction(self) -> None:
        self._jump(self.corrections.next_correction(self.cursor), "Nothing is corrected yet.")

    def action_find(self) -> None:
        def find(word: str) -> None:
            self._sought = word
            if (found := self.corrections.find(word, self.cursor)) is None:
                raise InputError(f"The text has no word {quoted(word)}.")
            self._go(found)

        self.app.push_screen(Prompt("Find a word", find, value=self._sought))

    def action_rival(self, rows: int) -> None:
        self._panes.move(rows)

    def action_scroll_why(self, lines: int) -> None:
        self._panes.scroll_reasons(lines)

    def action_details(self) -> None:
        self._panes.open_details()

    def action_set_tag(self) -> None:
        if self._typed and self._match_tag(self._typed) is None:
            typed, self._typed = self._typed, ""
            self._describe()
            raise InputError(f"No tag of the model starts with {quoted(typed)}.")
        self.correct({self.cursor: self.corrections.model.labels[self._panes.label or 0]})

    def action_clear_tag(self) -> None:
        self.correct({self.cursor: None})

    def action_undo(self) -> None:
        self.show(self.corrections, self.corrections.undo())

    def action_redo(self) -> None:
        self.show(self.corrections, self.corrections.redo())

    def exports(self, shell: Shell) -> Iterator[Command]:
        if explanation := self._panes.explanation:
            yield from explanation_commands(
                shell, self.corrections.decoding(self.cursor), explanation
            )

    def correct(self, tags: dict[WordPlace, str | None]) -> None:
        try:
            self.corrections.correct(tags)
        finally:
            self.show(self.corrections, self.cursor)

    def _jump(self, found: WordPlace | None, otherwise: str) -> None:
        if found is None:
            cast(Shell, self.app).tell(otherwise)
        else:
            self._go(found)

    def _go(self, at: WordPlace) -> None:
        self.cursor, self._typed = at, ""
        self.text.point_at(at)
        labels, tag = self.corrections.model.labels, self.corrections.token(at).tag
        self._explain(labels.index(tag) if tag in labels else None)

    def _type_tag(self, typed: str) -> None:
        if typed:
            self._typed = typed
            self._explain(self._panes.label if (label := self._match_tag(typed)) is None else label)
        else:
            self._go(self.cursor)

    def _match_tag(self, typed: str) -> int | None:
        """Of the tags that start so: one typed in full, or else the likeliest."""
        labels = self.corrections.model.labels
        posteriors = self.corrections.decoding(self.cursor).posteriors[self.cursor.position]
        ranked = [
            (tag == typed, tag.casefold() == typed.casefold(), posteriors[label], label)
            for label, tag in enumerate(labels)
            if tag.casefold().startswith(typed.casefold())
        ]
        return max(ranked)[-1] if ranked else None

    def _explain(self, label: int | None) -> None:
        self._panes.show(self.corrections.decoding(self.cursor), self.cursor.position, label)
        self._describe()

    def _describe(self) -> None:
        corrections = self.corrections
        counts = [f"{corrections.left_to_check:,} to check"]
        if corrections.by_place:
            state = f"{corrections.unsaved:,} unsaved" if corrections.unsaved else "saved"
            counts.append(f"{counted(len(corrections.by_place), 'correction')}, {state}")
        place = f"sentence {self.cursor.sentence + 1:,} of {len(corrections.sentences):,}"
        for details in ([place, *counts], counts):
            room = self.app.size.width - 6 - sum(len(detail) + 3 for detail in details)
            if room >= len(corrections.corpus.name):
                break
        name = corrections.corpus.name
        name = name if len(name) <= room else name[: max(room - 1, 0)] + "…"
        set_titles(self.text, " · ".join([name, *details]), self._advice())

    def _advice(self) -> str:
        corrections, at = self.corrections, self.cursor
        _, tag, status = corrections.token(at)
        picked, own = (
            corrections.model.labels[self._panes.label or 0],
            corrections.decoding(at).name(at.position),
        )
        if self._typed and self._match_tag(self._typed) is None:
            return f"{self._typed}: no tag starts so · Backspace"
        if self._typed or (picked != tag and tag in corrections.model.labels):
            prefix = f"{self._typed}… " if self._typed else ""
            return f"{prefix}Enter makes it {picked}"
        advice = {
            TagStatus.SURE: "Wrong? Type the right tag's name, then Enter",
            TagStatus.DOUBTFUL: f"doubtful · Enter keeps {tag}, or type another tag",
            TagStatus.DISPUTED: f"the file says {tag}, the model {own} · Enter sets {picked}",
            TagStatus.CORRECTED: f"yours; the model says {own} · ^R Retrain · ^Z Undo",
            TagStatus.AGREED: "yours, and the model agrees · ^Z Undo",
        }
        return f"{MARKS[status]} {advice[status]}".strip()
