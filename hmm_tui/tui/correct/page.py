"""The Correct page: it opens a text for the tag editor, and keeps it in step with the model."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import ClassVar, cast

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from hmm_tui.formats.folders import sample_path
from hmm_tui.formats.journal import Source, unsaved_work
from hmm_tui.support.errors import InputError
from hmm_tui.support.phrasing import format_count
from hmm_tui.support.progress import Progress, silently
from hmm_tui.text.model import TextModel
from hmm_tui.tui import menus
from hmm_tui.tui.correct import finishing, opening
from hmm_tui.tui.correct.concordance import Concordance
from hmm_tui.tui.correct.concordance_dialog import ConcordanceDialog, variants_menu
from hmm_tui.tui.correct.corrections import Corrections
from hmm_tui.tui.correct.editor import TagEditor
from hmm_tui.tui.correct.opening import OpenedCorpus
from hmm_tui.tui.correct.source_corpus import source_name, source_path, typed_source
from hmm_tui.tui.correct.typed_text import TypedText
from hmm_tui.tui.dialogs.chooser import Chooser, MenuItem
from hmm_tui.tui.dialogs.files import FilePicker
from hmm_tui.tui.dialogs.prompts import Confirm
from hmm_tui.tui.page import Command, Page
from hmm_tui.tui.widgets.offers import Offers

_CHARACTERS_READ_AT_ONCE = 400
_BUSY = "Wait until this is done, or press Esc to cancel it."
_NOT_KEPT = "Some corrections of {names} couldn't be written to the disk, and would be lost."
_WELCOME = """Fix a tagger's mistakes here: jump from one doubtful word to the next, set the right
tags, and then save them as a corpus or retrain the model with them."""


class CorrectPage(Page):
    HELP = """Fix the tags, words and sentences of what you typed on the Tag page, or of a text or
    corpus file (^F). Tab goes to the next word to check, and the panes below say why the model
    chose its tag. To change it, type the first letters of the right tag, or pick it with ↑↓, and
    press Enter. With the mouse, click the word, and the tag twice. Enter alone confirms a tag.

    ^N joins the word with the next, and ^K splits it. ^E ends the sentence after the word; on a
    sentence's last word, it joins the next sentence on. ^W lists every use of a word or a tag, to
    fix many at once. ^P can list the words that are tagged differently in like contexts.

    ^R retrains: it saves a new model that has learnt your corrections, and switches to it. ^S saves
    a corpus, in which the tags that you haven't corrected are the file's or else the model's.

    Marks: ? doubtful, less than 80% sure; ≠ the model disagrees with the file; * unknown to the
    model; ● your tag, which isn't the model's; ✓ your tag, and the model's too; ± joined or split
    by you.

    Each correction is kept as you make it, and is back when you open the same file, even after a
    crash. The file itself changes only if you save over it."""
    TAKES_TEXT = True
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+w", "find", "Find", tooltip="Find a word or a tag: the concordance"),
        Binding("ctrl+r", "retrain", "Retrain", tooltip="Retrain the model with the corrections"),
        Binding("ctrl+s", "save", "Save", tooltip="Save as a corpus"),
        Binding("ctrl+x", "export", show=False, tooltip="Export the explanation"),
        Binding("ctrl+u", "resume", show=False, tooltip="Resume unsaved corrections"),
    ]

    def compose(self) -> ComposeResult:
        self._editor, self._offers = TagEditor(self._editing), Offers(self, "Correct")
        self._corrections: Corrections | None = None
        self._left_behind: list[Corrections] = []  # of texts closed while the disk was full
        self._follows_typing = True
        self._taken: object = None  # the Tag page's input, as last taken or being taken
        self._typed: TypedText | None = None  # the last that was shown here
        self._model: object = None  # that of the corrections on show, or of those being loaded
        self._editor.display = False
        yield from (self._editor, self._offers)

    def refresh_page(self) -> None:
        if self.job and self._editor.display:  # Saving or retraining, which call this when done.
            return
        model, typed = self.session.model, self.session.typed
        is_first = self._model is None
        is_new_model, self._model = model is not self._model, model
        if not self.session.pages.can_correct:
            self._welcome()
        elif self._follows_typing and typed is not self._taken:
            self.take_typed()
        elif self._corrections and self._corrections.model is not model:
            if is_new_model:
                cursor = self._corrections.span_of(self._editor.cursor)
                switch = partial(opening.switch_model, self._corrections, self._tagger(), cursor)
                self._load("Tagging", switch)
        elif self._corrections and not self.job:
            self._offers.cover(False)
        if is_first:
            self.call_later(self._mention_unsaved)

    def focus_page(self) -> None:
        self.screen.set_focus(self._editor.text if self._editor.display else self._offers.rows)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self._editor.display or action not in ("find", "retrain", "save", "export")

    def commands(self) -> Iterator[Command]:
        if not self._follows_typing:
            yield Command("Correct the Tag page's text", self.take_typed)
        if self._editor.display and (corrections := self._corrections):
            yield Command("Join this sentence with the next", self._editor.join_sentences)
            yield Command("List the words tagged differently in like contexts", self._list_variants)
            yield Command("Go to your next correction", self._editor.go_to_next_correction)
            yield Command(
                "Open this sentence on the Tag page", partial(self._send_to_tag, corrections)
            )
            yield from self._editor.exports(self.shell)
            if corrections.marks:
                yield Command(
                    "Discard all of these corrections", partial(self._discard, corrections)
                )
            if corrections.orphans:
                show = partial(self._open_journal, corrections.corpus.source, only_orphans=True)
                yield Command("Show the corrections whose sentences have left the file", show)

    def open_file(self, path: Path) -> None:
        if self.job and self._editor.display:
            raise InputError(_BUSY)
        model = self._tagger()
        self._follows_typing = False
        self._load(f"Opening {path.name}", partial(opening.open_file, path, model))

    def describe_unsaved(self) -> str:
        texts = [each for each in (*self._left_behind, self._corrections) if each]
        names = dict.fromkeys(each.corpus.name for each in texts if not each.marks.retry_writing())
        return _NOT_KEPT.format(names=", ".join(names)) if names else ""

    def take_typed(self) -> None:
        """The Tag page's text, with its pins and joins as corrections."""
        model, typed = self._tagger(), self.session.typed
        self._follows_typing, self._taken = True, typed
        work = partial(opening.open_typed, typed, self._typed, model, self.session.cursor)
        if len(typed.text) <= _CHARACTERS_READ_AT_ONCE and not opening.has_backlog(model):
            if self.job:
                self.job.abandon()
            self._show_corpus(work(silently))
        else:
            self._load("Tagging", work)

    def _redraw(self) -> None:
        if self._corrections:
            self._editor.show(self._corrections, self._editor.cursor)
        self.refresh_page()

    @contextmanager
    def _editing(self) -> Iterator[None]:
        corrections = self._idle_corrections()
        corrections.changed = []
        try:
            yield
        finally:
            if self._typed and self._is_in_step:
                self._typed.show(corrections, corrections.changed)
                self._update_typed_input(self._typed)
            if corrections.is_behind:
                self.run_job("Fixing", corrections.catch_up, lambda _: self._redraw())

    @property
    def _is_in_step(self) -> bool:
        typed = self._typed.typed if self._typed else None
        return self._follows_typing and typed is self.session.typed

    def _update_typed_input(self, text: TypedText) -> None:
        if text.typed is not self.session.typed:
            self._taken = text.typed
            self.session.change(text.typed)

    def _use_retrained(self, name: str, corrections: Corrections) -> None:
        old, self._corrections = self._idle_corrections(), corrections
        self._editor.show(corrections, corrections.place_of(old.span_of(self._editor.cursor)))
        was_in_step = self._is_in_step
        self.shell.use_model(name, corrections.model)
        if self._typed and was_in_step:
            # With its pins and joins, the Tag page couldn't show that the model has learnt them.
            self._typed.typed = replace(self.session.typed, pins={}, joins={})
            if self.session.typed.pins or self.session.typed.joins:
                self.session.change(self._typed.typed)
            self._taken = self._typed.typed = self.session.typed
        self.refresh_page()

    def action_find(self) -> None:
        self.app.push_screen(ConcordanceDialog(Concordance(self._idle_corrections()), self._editor))

    def _list_variants(self) -> None:
        self.app.push_screen(variants_menu(Concordance(self._idle_corrections()), self._editor))

    def action_save(self) -> None:
        self.app.push_screen(finishing.format_chooser(self, self._idle_corrections(), self._redraw))

    def action_retrain(self) -> None:
        self.app.push_screen(
            finishing.retrain_prompt(self, self._idle_corrections(), self._use_retrained)
        )

    def action_export(self) -> None:
        self.app.push_screen(menus.exports_menu(self._editor.exports(self.shell)))

    def action_resume(self) -> None:
        if choices := self._offer_unsaved():
            self.app.push_screen(Chooser("Unsaved corrections", choices))
        else:
            self.shell.tell("No other text has unsaved corrections.")

    def _idle_corrections(self) -> Corrections:
        if self.job or self._corrections is None:
            raise InputError(_BUSY)
        return self._corrections

    def _replace_corrections(self, corrections: Corrections | None) -> None:
        if self._corrections and not self._corrections.marks.retry_writing():
            self._left_behind.append(self._corrections)
        self._corrections = corrections

    def _tagger(self) -> TextModel:
        self.shell.use_tagger()
        self._model = self.session.model
        return cast(TextModel, self._model)

    def _load(self, title: str, work: Callable[[Progress], OpenedCorpus | None]) -> None:
        def stopped(problem: str) -> None:
            if self._corrections and self._corrections.model is self.session.model:
                self._follows_typing = not self._corrections.corpus.source.path
                self._offers.cover(False)
                self.shell.tell(problem or "Cancelled.", is_error=bool(problem))
            else:
                self._replace_corrections(None)
                self._welcome(problem)

        self._offers.show(f"{title}…", [])
        self._offers.cover(True)
        self.run_job(title, work, self._show_corpus, on_stop=stopped)

    def _show_corpus(self, opened: OpenedCorpus | None) -> None:
        self._replace_corrections(opened.corrections if opened else None)
        if opened is None or not self.session.pages.can_correct:
            self._welcome()
            return
        if opened.typed:
            self._typed = opened.typed
            if self._taken is self.session.typed:
                self._update_typed_input(opened.typed)
        self._editor.show(opened.corrections, opened.cursor)
        self._offers.cover(False)
        if opened.notes:
            self.shell.tell(" ".join(opened.notes))

    def _welcome(self, problem: str = "") -> None:
        pick = FilePicker("Open a text or a corpus", self.open_file)
        choices = [
            MenuItem("Open a text or a corpus", partial(self.app.push_screen, pick), "^F"),
            MenuItem(
                "Try a sample",
                partial(self.open_file, sample_path("ambiguous.txt")),
                "Vietnamese words that have several tags",
            ),
            MenuItem("Type a text", self._go_typing, "on the Tag page; then come back with F5"),
        ]
        resumable = [each._replace(title=f"Resume {each.title}") for each in self._offer_unsaved()]
        self._offers.show(_WELCOME, choices + resumable, problem)
        self._offers.cover(True)

    def _go_typing(self) -> None:
        self._follows_typing = True
        self.shell.go_to("tag", then=lambda page: self.shell.use_tagger())

    def _offer_unsaved(self) -> list[MenuItem]:
        own = (
            self._corrections.corpus.source if self._corrections and self._editor.display else None
        )
        return [
            MenuItem(
                source_name(source),
                partial(self._open_journal, source),
                format_count(count, "unsaved correction"),
                str(source_path(source)) if source.path else "",
            )
            for source, count in unsaved_work()
            if source != own
        ]

    def _mention_unsaved(self) -> None:
        if self._editor.display and (
            choices := [each for each in self._offer_unsaved() if each.note]
        ):
            names = ", ".join(choice.title for choice in choices[:3])
            self.shell.tell(f"There are unsaved corrections of {names}. ^U resumes them.")

    def _open_journal(self, source: Source, *, only_orphans: bool = False) -> None:
        model, path = self._tagger(), source_path(source)
        if source == typed_source(model):
            self.take_typed()
            return
        self._follows_typing = False
        if path.is_file() and not only_orphans:
            self._load(f"Opening {path.name}", partial(opening.resume, source, model))
        else:
            only = self._corrections.orphans if self._corrections and only_orphans else None
            self._load("Opening", partial(opening.open_journal, source, model, only))

    def _send_to_tag(self, corrections: Corrections) -> None:
        at, self._follows_typing = self._editor.cursor, False
        words = list(corrections.sentences[at.sentence].words)
        self.shell.open_words(words, at.position, corrections.token(at).tag)

    def _discard(self, corrections: Corrections) -> None:
        question = (
            f"Discard {format_count(len(corrections.marks), 'correction')}? ^Z brings them back."
        )
        discard = partial(self._editor.edit, dict.fromkeys(corrections.marks.entries))
        self.app.push_screen(Confirm(question, discard, yes="Discard"))
