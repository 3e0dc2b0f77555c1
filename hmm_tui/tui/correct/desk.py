"""Where correcting is done: the text, a cursor in it, and the explanation of the cursor's word."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, ClassVar, cast

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from hmm_tui.support.errors import InputError
from hmm_tui.support.phrasing import counted
from hmm_tui.support.quoting import quoted
from hmm_tui.tui.correct.corrections import Corrections, Standing
from hmm_tui.tui.correct.placing import Place
from hmm_tui.tui.correct.text import MARKS, CorrectedText
from hmm_tui.tui.dialogs.prompts import Prompt
from hmm_tui.tui.exports import explanation_commands
from hmm_tui.tui.page import Command
from hmm_tui.tui.widgets.explanation import SCROLLING, ExplanationPanes
from hmm_tui.tui.widgets.lines import RowList, set_titles
from hmm_tui.tui.widgets.painting import Down

if TYPE_CHECKING:
    from hmm_tui.tui.app import HmmApp

_FAR = 10**9


class _TagPicker(ExplanationPanes):
    """A click on the row that is already under the cursor is Enter."""

    def on_row_list_chosen(self, event: RowList.Chosen) -> None:
        self.call_next(self.app.run_action, "set_tag", self.parent)


class Desk(Down):
    DEFAULT_CSS = """
    Desk { height: 1fr; }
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

    draft: Corrections

    def __init__(self) -> None:
        super().__init__()
        self.text, self._panes = CorrectedText(), _TagPicker()
        self.cursor = Place(0, 0)
        self._typed = self._sought = ""

    def compose(self) -> ComposeResult:
        yield from (self.text, self._panes)

    def show(self, draft: Corrections, cursor: Place) -> None:
        self.draft = draft
        self.text.show(draft, cursor)
        self._go(cursor)

    def on_draft_text_picked(self, event: CorrectedText.Picked) -> None:
        self._go(event.place)

    def on_explanation_panes_asked(self) -> None:
        self._typed = ""
        self._describe()

    def on_resize(self) -> None:
        if hasattr(self, "draft"):
            self.text.show(self.draft, self.cursor)
            self._describe()

    async def on_key(self, event: events.Key) -> None:
        # Bindings run later than handlers, so in a quick "v⏎→n⏎" each key is run here, in order.
        if event.is_printable and event.character != " ":
            self._spell(self._typed + (event.character or ""))
        elif event.key == "backspace":
            self._spell(self._typed[:-1])
        elif bindings := self._bindings.key_to_bindings.get(event.key):
            await self.app.run_action(bindings[0].action, self)
        else:
            return
        event.stop()

    def action_step(self, words: int) -> None:
        self._go(self.draft.moved(self.cursor, words))

    def action_line(self, lines: int) -> None:
        self._go(self.text.place_below(lines))

    def action_turn(self, pages: int) -> None:
        self.action_line(pages * self.text.room)

    def action_check(self, step: int) -> None:
        self._jump(self.draft.next_to_check(self.cursor, step), "No doubtful word is left.")

    def action_next_correction(self) -> None:
        self._jump(self.draft.next_correction(self.cursor), "Nothing is corrected yet.")

    def action_find(self) -> None:
        def find(word: str) -> None:
            self._sought = word
            if (found := self.draft.find(word, self.cursor)) is None:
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
        if self._typed and self._spelt(self._typed) is None:
            typed, self._typed = self._typed, ""
            self._describe()
            raise InputError(f"No tag of the model starts with {quoted(typed)}.")
        self.correct({self.cursor: self.draft.model.labels[self._panes.label or 0]})

    def action_clear_tag(self) -> None:
        self.correct({self.cursor: None})

    def action_undo(self) -> None:
        self.show(self.draft, self.draft.undo())

    def action_redo(self) -> None:
        self.show(self.draft, self.draft.redo())

    def exports(self, shell: "HmmApp") -> Iterator[Command]:
        if explanation := self._panes.explanation:
            yield from explanation_commands(shell, self.draft.decoding(self.cursor), explanation)

    def correct(self, tags: dict[Place, str | None]) -> None:
        try:
            self.draft.correct(tags)
        finally:
            self.show(self.draft, self.cursor)

    def _jump(self, found: Place | None, otherwise: str) -> None:
        if found is None:
            cast("HmmApp", self.app).tell(otherwise)
        else:
            self._go(found)

    def _go(self, at: Place) -> None:
        self.cursor, self._typed = at, ""
        self.text.point_at(at)
        labels, tag = self.draft.model.labels, self.draft.token(at).tag
        self._explain(labels.index(tag) if tag in labels else None)

    def _spell(self, typed: str) -> None:
        if typed:
            self._typed = typed
            self._explain(self._panes.label if (label := self._spelt(typed)) is None else label)
        else:
            self._go(self.cursor)

    def _spelt(self, typed: str) -> int | None:
        """Of the tags that start so: one typed in full, or else the likeliest."""
        labels = self.draft.model.labels
        chances = self.draft.decoding(self.cursor).posteriors[self.cursor.position]
        ranked = [
            (tag == typed, tag.casefold() == typed.casefold(), chances[label], label)
            for label, tag in enumerate(labels)
            if tag.casefold().startswith(typed.casefold())
        ]
        return max(ranked)[-1] if ranked else None

    def _explain(self, label: int | None) -> None:
        self._panes.show(self.draft.decoding(self.cursor), self.cursor.position, label)
        self._describe()

    def _describe(self) -> None:
        draft = self.draft
        counts = [f"{draft.left_to_check:,} to check"]
        if draft.corrections:
            state = f"{draft.unsaved:,} unsaved" if draft.unsaved else "saved"
            counts.append(f"{counted(len(draft.corrections), 'correction')}, {state}")
        place = f"sentence {self.cursor.sentence + 1:,} of {len(draft.sentences):,}"
        for details in ([place, *counts], counts):
            room = self.app.size.width - 6 - sum(len(detail) + 3 for detail in details)
            if room >= len(draft.manuscript.name):
                break
        name = draft.manuscript.name
        name = name if len(name) <= room else name[: max(room - 1, 0)] + "…"
        set_titles(self.text, " · ".join([name, *details]), self._advice())

    def _advice(self) -> str:
        draft, at = self.draft, self.cursor
        _, tag, standing = draft.token(at)
        picked, own = (
            draft.model.labels[self._panes.label or 0],
            draft.decoding(at).name(at.position),
        )
        if self._typed and self._spelt(self._typed) is None:
            return f"{self._typed}: no tag starts so · Backspace"
        if self._typed or (picked != tag and tag in draft.model.labels):
            return f"{self._typed}… " * bool(self._typed) + f"Enter makes it {picked}"
        advice = {
            Standing.SURE: "Wrong? Type the right tag's name, then Enter",
            Standing.DOUBTFUL: f"doubtful · Enter keeps {tag}, or type another tag",
            Standing.DISPUTED: f"the file says {tag}, the model {own} · Enter sets {picked}",
            Standing.CORRECTED: f"yours; the model says {own} · ^R Retrain · ^Z Undo",
            Standing.AGREED: "yours, and the model agrees · ^Z Undo",
        }
        return f"{MARKS[standing]} {advice[standing]}".strip()
