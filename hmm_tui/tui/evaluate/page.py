"""The Evaluate page: which file the model is judged on, and how."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from hmm_tui.formats.folders import sample_path
from hmm_tui.jobs.assessment import Assessment, Request, assess, companions
from hmm_tui.jobs.plan import whole_number
from hmm_tui.tui import menus
from hmm_tui.tui.dialogs.chooser import Chooser, MenuItem
from hmm_tui.tui.dialogs.files import FilePicker
from hmm_tui.tui.dialogs.prompts import Prompt
from hmm_tui.tui.evaluate.board import Board
from hmm_tui.tui.page import Page
from hmm_tui.tui.widgets.offers import Offers
from hmm_tui.views.pages.kind import KindPages, all_pages, list_samples, pages_of

_FOLDS = 5


class EvaluatePage(Page):
    HELP = """Open a tagged corpus or a labelled table with ^F, and the model in use is scored.
    Switching models (^O) scores the new one on the same file.

    The confusion matrix counts each true label (a row) by the model's answer (a column), so the
    errors are off the diagonal. The cursor starts on the commonest confusion, and n goes to the
    next. Beside it are that cell's cases, with how sure the model was. Enter goes to them, and
    Enter on one explains why the model didn't give the true label.

    v sets a second model beside the first. For a corpus, r also finds the words from each
    sentence's raw text, and k cross-validates, which needs no separate test file."""
    TAKES_ANY_FILE = True
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("v", "versus", "Versus", tooltip="Compare with a second model, or stop comparing"),
        Binding("r", "raw", show=False, tooltip="Score from raw text too, or stop"),
        Binding("k", "folds", show=False, tooltip="Cross-validate on this corpus, or stop"),
    ]

    def compose(self) -> ComposeResult:
        self._offers, self._board = Offers(self, "Evaluate"), Board(self)
        self._request: Request | None = None  # the last that worked
        self._model: object = None
        self._board.display = False
        yield from (self._offers, self._board)

    def refresh_page(self) -> None:
        is_new, self._model = self.session.model is not self._model, self.session.model
        if is_new and self._request:
            request, self._request = self._request, None
            request = replace(request, folds=0, against="") if request.folds else request
            self._assess(request, is_asked_for=False)
        elif self._request is None and not self.job:
            self._welcome()

    def focus_page(self) -> None:
        self.screen.set_focus(self._board.matrix if self._board.display else self._offers.rows)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        pages = self.session.pages
        available = {"raw": pages.scores_raw_text, "folds": bool(pages.varieties)}
        return self._board.display and available.get(action, True)

    def open_file(self, path: Path) -> None:
        self._assess(Request(path))

    def action_raw(self) -> None:
        if self._request:
            self._assess(replace(self._request, raw=not self._request.raw))

    def action_versus(self) -> None:
        if (request := self._request) is None:
            return

        def versus(name: str) -> None:
            self._assess(replace(request, against=name))

        if request.against:
            versus("")
        elif request.folds:
            others = (kind for kind in self._folding_pages().varieties if kind != request.kind)
            kinds = [MenuItem(kind, partial(versus, kind)) for kind in others]
            self.app.push_screen(Chooser("Compare with this kind of tagger", kinds))
        else:
            self.app.push_screen(menus.models_menu("Compare with", versus))

    def action_folds(self) -> None:
        if self._request and self._request.folds:
            self._assess(replace(self._request, folds=0, against=""))
        elif self._request:
            self._cross_validate(self._request)

    def _folding_pages(self) -> KindPages:
        """Those of a kind that can be cross-validated: the model's own, if it can."""
        return next(pages for pages in (self.session.pages, *all_pages()) if pages.varieties)

    def _cross_validate(self, request: Request) -> None:
        request = self._folding_pages().prepare_folds(request, self.session.model)

        def start(folds: str) -> None:
            self._assess(replace(request, folds=whole_number(folds, 2), against=""))

        note = (
            f"Each part of {request.path.name} is tagged by a {request.kind} tagger that is "
            "trained on the other parts. How many parts?"
        )
        self.app.push_screen(Prompt("Cross-validate", start, value=str(_FOLDS), note=note))

    def _assess(self, request: Request, *, is_asked_for: bool = True) -> None:
        def stopped(problem: str) -> None:
            if self._request is None:
                self._welcome(problem if is_asked_for else "")
            else:
                self.shell.tell(problem or "Cancelled.", is_error=bool(problem))

        model = self._model = self.session.model
        if self._request is None:
            self._offers.show(f"Evaluating on {request.path.name}…", [])
            self._offers.cover(True)
        work = partial(assess, request, model, self.session.model_name)
        self.run_job("Evaluating", work, self._show_assessment, on_stop=stopped)

    def _show_assessment(self, assessment: Assessment) -> None:
        self._request = assessment.request
        model = assessment.models[0]
        self._board.pages = pages_of(model) if model else self._folding_pages()
        self._board.show(assessment)
        self._offers.cover(False)
        if self.display:
            self.focus_page()

    def _welcome(self, problem: str = "") -> None:
        def pick(title: str, then: Callable[[Path], None]) -> Callable[[], object]:
            return lambda: self.app.push_screen(FilePicker(title, then))

        name = self.session.model_name
        choices = [
            MenuItem(f"Open {path.name}", partial(self.open_file, path), "beside the training file")
            for path in companions(self.session.trained_on)
        ]
        folds = pick("Open a corpus", lambda path: self._cross_validate(Request(path)))
        choices += [
            MenuItem("Open a test file", partial(self.shell.run_action, "pick_file"), "^F"),
            MenuItem("Cross-validate a corpus", folds, "needs no test file"),
        ]
        choices += [
            MenuItem(sample.title, partial(self._try, sample.model, sample.name), sample.remark)
            for sample in list_samples("evaluate")
        ]
        words = f"""Score {name} on a file with true labels: a tagged corpus for a tagger, or a
        labelled table for a series model. See what it confuses, and why."""
        self._offers.show(words, choices, problem)
        self._offers.cover(True)

    def _try(self, model: str, file: str) -> None:
        self.shell.use_model(model)
        self.open_file(sample_path(file))
