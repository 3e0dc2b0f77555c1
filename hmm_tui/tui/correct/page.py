"""The Correct page: which text is being corrected, and by which model's lights."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from hmm_tui.formats.folders import sample_path
from hmm_tui.formats.journal import Source, unsaved_work
from hmm_tui.support.errors import InputError
from hmm_tui.support.phrasing import counted
from hmm_tui.support.progress import Progress, silently
from hmm_tui.text.model import TextModel
from hmm_tui.tui import menus
from hmm_tui.tui.correct import finishing, opening
from hmm_tui.tui.correct.corrections import Corrections
from hmm_tui.tui.correct.desk import Desk
from hmm_tui.tui.correct.opening import Opened
from hmm_tui.tui.correct.placing import Place
from hmm_tui.tui.correct.source_corpus import source_name, source_path, typed_source
from hmm_tui.tui.dialogs.chooser import Choice, Chooser
from hmm_tui.tui.dialogs.files import FilePicker
from hmm_tui.tui.dialogs.prompts import Confirm
from hmm_tui.tui.page import Command, Page
from hmm_tui.tui.session.typed_text import TypedText
from hmm_tui.tui.widgets.offers import Offers

_CHARACTERS_READ_AT_ONCE = 400
_BUSY = "Wait until this is done, or press Esc to cancel it."
_WELCOME = """Fix a tagger's mistakes here: jump from one doubtful word to the next, set the right
tags, and then save them as a corpus or retrain the model with them."""


class CorrectPage(Page):
    HELP = """Fix the tags of what you typed on the Tag page, or of a text or corpus file (^F). Tab
    goes to the next word to check, and the panes below say why the model chose its tag. To change
    it, type the first letters of the right tag, or pick it with ↑↓, and press Enter. With the
    mouse, click the word, and the tag twice. Enter alone confirms a tag.

    ^R retrains: it saves a new model that has learnt your corrections, and switches to it. ^S saves
    a corpus, in which the tags that you haven't corrected are the file's or else the model's.

    Marks: ? doubtful, less than 80% sure; ≠ the model disagrees with the file; * unknown to the
    model; ● your tag, which isn't the model's; ✓ your tag, and the model's too.

    Each correction is kept as you make it, and is back when you open the same file, even after a
    crash. The file itself changes only if you save over it."""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+r", "retrain", "Retrain", tooltip="Retrain the model with the corrections"),
        Binding("ctrl+s", "save", "Save", tooltip="Save as a corpus"),
        Binding("ctrl+x", "export", "Export", tooltip="Export the explanation"),
        Binding("ctrl+u", "resume", show=False, tooltip="Resume unsaved corrections"),
        Binding("ctrl+t", "take_typed", "Tag's text", tooltip="Correct the Tag page's text"),
    ]

    def compose(self) -> ComposeResult:
        self._desk, self._offers = Desk(), Offers(self, "Correct")
        self._draft: Corrections | None = None
        self._follows_typing = True
        self._typed: TypedText | None = None  # as last taken from the Tag page
        self._pins: dict[Place, str] = {}  # likewise
        self._model: object = None  # that of the draft, or of the one on its way
        self._desk.display = False
        yield from (self._desk, self._offers)

    def refresh_page(self) -> None:
        if self.job and self._desk.display:  # Saving or retraining, which call this when done.
            return
        model, document = self.session.model, self.session.document
        is_first = self._model is None
        is_new_model, self._model = model is not self._model, model
        if not isinstance(model, TextModel):
            self._welcome()
        elif self._follows_typing and document is not self._typed:
            self.take_typed()
        elif self._draft and self._draft.model is not model:
            if is_new_model:
                self._load("Tagging", partial(opening.again, self._draft, model, self._desk.cursor))
        elif self._draft and not self.job:
            self._offers.cover(False)
        if is_first:
            self.call_later(self._mention_unsaved)

    def focus_page(self) -> None:
        self.screen.set_focus(self._desk.text if self._desk.display else self._offers.rows)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "take_typed":
            return not self._follows_typing
        return self._desk.display or action not in ("retrain", "save", "export")

    def commands(self) -> Iterator[Command]:
        if self._desk.display and (draft := self._draft):
            yield Command("Open this sentence on the Tag page", partial(self._send_to_tag, draft))
            yield from self._desk.exports(self.shell)
            if draft.corrections:
                yield Command("Discard all of these corrections", partial(self._discard, draft))
            if draft.strays:
                show = partial(self._open_journal, draft.manuscript.source, only_strays=True)
                yield Command("Show the corrections whose sentences have left the file", show)

    def open_file(self, path: Path) -> None:
        if self.job and self._desk.display:
            raise InputError(_BUSY)
        model = self._tagger()
        self._follows_typing = False
        self._load(f"Opening {path.name}", partial(opening.file, path, model))

    def take_typed(self) -> None:
        """The Tag page's text, with its pins as corrections."""
        model, document = self._tagger(), self.session.document
        is_same = self._follows_typing and self._typed and self._typed.text == document.text
        old_pins = self._pins if is_same else {}
        self._follows_typing, self._typed = True, document
        work = partial(opening.typed, document, model, self.session.cursor, old_pins)
        if len(document.text) <= _CHARACTERS_READ_AT_ONCE and not opening.has_backlog(model):
            if self.job:
                self.job.abandon()
            self._opened(work(silently))
        else:
            self._load("Tagging", work)

    def redraw(self) -> None:
        if self._draft:
            self._desk.show(self._draft, self._desk.cursor)
        self.refresh_page()

    def use_retrained(self, name: str, draft: Corrections) -> None:
        draft.catch_up()
        self._draft = draft
        self.shell.use_model(name, draft.model)
        if self._follows_typing and self._typed and self._typed.text == self.session.document.text:
            # With its pins, the Tag page couldn't show that the model has learnt them.
            if self.session.document.pins:
                self.session.change(replace(self.session.document, pins={}))
            self._typed, self._pins = self.session.document, {}
        self.redraw()

    def action_take_typed(self) -> None:
        self.take_typed()

    def action_save(self) -> None:
        self.app.push_screen(finishing.format_chooser(self, self._idle_draft()))

    def action_retrain(self) -> None:
        self.app.push_screen(finishing.retrain_prompt(self, self._idle_draft()))

    def action_export(self) -> None:
        self.app.push_screen(menus.exports(self._desk.exports(self.shell)))

    def action_resume(self) -> None:
        if choices := self._unsaved():
            self.app.push_screen(Chooser("Unsaved corrections", choices))
        else:
            self.shell.tell("No other text has unsaved corrections.")

    def _idle_draft(self) -> Corrections:
        if self.job or self._draft is None:
            raise InputError(_BUSY)
        return self._draft

    def _tagger(self) -> TextModel:
        self.shell.use_tagger()
        model = self._model = self.session.model
        assert isinstance(model, TextModel)
        return model

    def _load(self, title: str, work: Callable[[Progress], Opened | None]) -> None:
        def stopped(problem: str) -> None:
            if self._draft and self._draft.model is self.session.model:
                self._follows_typing = not self._draft.manuscript.source.path
                self._offers.cover(False)
                self.shell.tell(problem or "Cancelled.", is_error=bool(problem))
            else:
                self._draft = None
                self._welcome(problem)

        self._offers.show(f"{title}…", [])
        self._offers.cover(True)
        self.run_job(title, work, self._opened, on_stop=stopped)

    def _opened(self, opened: Opened | None) -> None:
        self._draft = opened.draft if opened else None
        if opened is None or not isinstance(self.session.model, TextModel):
            self._welcome()
            return
        self._pins = opened.pins
        self._desk.show(opened.draft, opened.cursor)
        self._offers.cover(False)
        if opened.notes:
            self.shell.tell(" ".join(opened.notes))

    def _welcome(self, problem: str = "") -> None:
        pick = FilePicker("Open a text or a corpus", self.open_file)
        choices = [
            Choice("Open a text or a corpus", partial(self.app.push_screen, pick), "^F"),
            Choice(
                "Try a sample",
                partial(self.open_file, sample_path("ambiguous.txt")),
                "Vietnamese words that have several tags",
            ),
            Choice("Type a text", self._go_typing, "on the Tag page; then come back with F5"),
        ]
        resumable = [each._replace(title=f"Resume {each.title}") for each in self._unsaved()]
        self._offers.show(_WELCOME, choices + resumable, problem)
        self._offers.cover(True)

    def _go_typing(self) -> None:
        self._follows_typing = True
        self.shell.go_to("tag", then=lambda page: self.shell.use_tagger())

    def _unsaved(self) -> list[Choice]:
        own = self._draft.manuscript.source if self._draft and self._desk.display else None
        return [
            Choice(
                source_name(source),
                partial(self._open_journal, source),
                counted(count, "unsaved correction"),
                str(source_path(source)) if source.path else "",
            )
            for source, count in unsaved_work()
            if source != own
        ]

    def _mention_unsaved(self) -> None:
        if self._desk.display and (choices := [each for each in self._unsaved() if each.note]):
            names = ", ".join(choice.title for choice in choices[:3])
            self.shell.tell(f"There are unsaved corrections of {names}. ^U resumes them.")

    def _open_journal(self, source: Source, *, only_strays: bool = False) -> None:
        model, path = self._tagger(), source_path(source)
        if source == typed_source(model):
            self.take_typed()
            return
        self._follows_typing = False
        if path.is_file() and not only_strays:
            self._load(f"Opening {path.name}", partial(opening.resumed, source, model))
        else:
            only = self._draft.strays if self._draft and only_strays else None
            self._load("Opening", partial(opening.journal, source, model, only))

    def _send_to_tag(self, draft: Corrections) -> None:
        at, self._follows_typing = self._desk.cursor, False
        words = list(draft.sentences[at.sentence].words)
        self.shell.open_words(words, at.position, draft.token(at).tag)

    def _discard(self, draft: Corrections) -> None:
        question = f"Discard {counted(len(draft.corrections), 'correction')}? ^Z brings them back."
        discard = partial(self._desk.correct, dict.fromkeys(draft.corrections))
        self.app.push_screen(Confirm(question, discard, yes="Discard"))
