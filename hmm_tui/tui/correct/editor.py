"""The tag editor: the text, a cursor in it, and the explanation of the cursor's word."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from functools import partial
from typing import ClassVar, cast

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from hmm_tui.formats.corpora.letters import find_syllable_starts
from hmm_tui.support.errors import InputError
from hmm_tui.support.phrasing import format_count
from hmm_tui.support.quoting import quoted
from hmm_tui.tui.correct import cutting
from hmm_tui.tui.correct.corrections import Corrections, TagStatus
from hmm_tui.tui.correct.marks import Edits
from hmm_tui.tui.correct.source_corpus import WordPlace
from hmm_tui.tui.correct.text import MARKS, RECUT, CorrectedText
from hmm_tui.tui.dialogs.chooser import Chooser, MenuItem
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
        Binding("shift+tab", "check(-1)", show=False, tooltip="Go back to a word to check"),
        Binding("right", "step(1)", show=False, key_display="←→", tooltip="Move by a word"),
        Binding("left", "step(-1)", show=False),
        Binding(
            "down", "rival(1)", show=False, key_display="↑↓", tooltip="Pick a tag, or type its name"
        ),
        Binding("up", "rival(-1)", show=False),
        Binding("enter,ctrl+t", "set_tag", "Set tag", tooltip="Give the word the picked tag"),
        Binding("ctrl+n", "join", "Join", tooltip="Join this word with the next"),
        Binding("ctrl+k", "split", "Split", tooltip="Split this word"),
        Binding(
            "ctrl+e",
            "end_sentence",
            show=False,
            tooltip="Split the sentence after this word; at its end, join it with the next",
        ),
        Binding("delete", "take_back", show=False, tooltip="Take back this word's correction"),
        Binding("ctrl+z", "undo", show=False, tooltip="Undo"),
        Binding("ctrl+y", "redo", show=False, tooltip="Redo"),
        Binding("ctrl+d", "details", show=False, tooltip="Show all the details and evidence"),
        Binding("ctrl+down", "line(1)", show=False, tooltip="Move a line down"),
        Binding("ctrl+up", "line(-1)", show=False, tooltip="Move a line up"),
        Binding("pagedown", "turn(1)", show=False, tooltip="Move a page down"),
        Binding("pageup", "turn(-1)", show=False, tooltip="Move a page up"),
        *SCROLLING,
        Binding("home", f"step(-{_FAR})", show=False, tooltip="Go to the first word"),
        Binding("end", f"step({_FAR})", show=False, tooltip="Go to the last word"),
    ]

    corrections: Corrections

    def __init__(self, editing: Callable[[], AbstractContextManager[None]]) -> None:
        """Every change is made inside `editing`, which may refuse it."""
        super().__init__()
        self._editing = editing
        self.text, self._panes = CorrectedText(), _TagPicker()
        self.cursor = WordPlace(0, 0)
        self._typed = ""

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

    def go_to_next_correction(self) -> None:
        self._jump(self.corrections.next_correction(self.cursor), "Nothing is corrected yet.")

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
        tag = self.corrections.model.labels[self._panes.label or 0]
        self.edit({self.corrections.span_of(self.cursor): tag})

    def action_take_back(self) -> None:
        """Its tag; or, if it has none of the user's, its joins and splits."""
        word = self.corrections.span_of(self.cursor)
        has_tag = self.corrections.marks.value(word)
        self.edit(dict.fromkeys([word] if has_tag else self.corrections.find_gap_marks(word)))

    def action_join(self) -> None:
        self.edit(cutting.join_with_next(self.corrections, self.cursor))

    def action_split(self) -> None:
        splits = cutting.list_splits(self.corrections, self.cursor)
        if len(splits) == 1 and find_syllable_starts(self.corrections.token(self.cursor).word):
            self.edit(*splits.values())
        else:
            choices = [MenuItem(look, partial(self.edit, edits)) for look, edits in splits.items()]
            self.app.push_screen(Chooser("Split where?", choices))

    def action_end_sentence(self) -> None:
        self.edit(cutting.toggle_sentence_end(self.corrections, self.cursor))

    def join_sentences(self) -> None:
        last = len(self.corrections.sentences[self.cursor.sentence].words) - 1
        self.edit(cutting.join_with_next(self.corrections, self.cursor._replace(position=last)))

    def action_undo(self) -> None:
        self._change(self.corrections.undo, follows_change=True)

    def action_redo(self) -> None:
        self._change(self.corrections.redo, follows_change=True)

    def exports(self, shell: Shell) -> Iterator[Command]:
        if explanation := self._panes.explanation:
            yield from explanation_commands(
                shell, self.corrections.decoding(self.cursor), explanation
            )

    def edit(self, edits: Edits) -> None:
        self._change(partial(self.corrections.edit, edits), follows_change=False)

    def _change(self, change: Callable[[], None], *, follows_change: bool) -> None:
        corrections = self.corrections
        place = corrections.span_of(self.cursor)
        with self._editing():
            try:
                change()
            finally:
                if follows_change and corrections.changed:
                    place = corrections.changed[0]
                self.show(corrections, corrections.place_of(place))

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
        if corrections.marks:
            state = f"{unsaved:,} unsaved" if (unsaved := corrections.marks.unsaved) else "saved"
            counts.append(f"{format_count(len(corrections.marks), 'correction')}, {state}")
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
        if status is TagStatus.SURE and at.position in corrections.find_recut_words(at.sentence):
            return f"{RECUT} joined or split by you · ^R Retrain · ^Z Undo"
        advice = {
            TagStatus.SURE: "Wrong? Type the right tag, then Enter · ^E Sentence end",
            TagStatus.DOUBTFUL: f"doubtful · Enter keeps {tag}, or type another tag",
            TagStatus.DISPUTED: f"the file says {tag}, the model {own} · Enter sets {picked}",
            TagStatus.CORRECTED: f"yours; the model says {own} · ^R Retrain · ^Z Undo",
            TagStatus.AGREED: "yours, and the model agrees · ^Z Undo",
        }
        return f"{MARKS[status]} {advice[status]}".strip()
