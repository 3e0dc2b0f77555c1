"""The Train page: from a file to a model that is saved and in use."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import ClassVar

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from hmm_tui.formats.atomic import AlreadyExistsError
from hmm_tui.formats.folders import sample_path
from hmm_tui.jobs import store
from hmm_tui.jobs.plan import NAME, Outcome, Plan
from hmm_tui.support.errors import InputError
from hmm_tui.support.progress import Progress, Step
from hmm_tui.tui.dialogs.chooser import MenuItem
from hmm_tui.tui.dialogs.files import FilePicker
from hmm_tui.tui.dialogs.prompts import Confirm
from hmm_tui.tui.host import save_and_use
from hmm_tui.tui.page import Command, Page
from hmm_tui.tui.train.form import Form
from hmm_tui.tui.widgets.lines import TextPane, set_titles
from hmm_tui.tui.widgets.offers import Offers
from hmm_tui.tui.widgets.painting import Across, Down
from hmm_tui.views.chart import line_chart
from hmm_tui.views.pages.kind import KindPages, all_pages, find_owner, list_samples
from hmm_tui.views.printable import printable

_WELCOME = """Train a tagger on a tagged corpus (CoNLL-U, word/TAG, two columns, JSON Lines), or an
HMM on a table, a FASTA file or lines of symbols, with labels or without."""
_READY = "Enter trains. The settings are suggested from the file; ↓ goes to them."
_UNANSWERED = "The file can be read in more than one way. Enter asks which is meant."
_TALLEST_CHART = 20


class TrainPage(Page):
    HELP = """Open a file with ^F. The preview shows how it was read, and the settings are filled in
    from it, so Enter on Train is often all that it takes. To change a setting, move to it and press
    ← or →, or Enter for a list or to type.

    While Baum-Welch runs, its log-likelihood is drawn as it climbs, and Esc cancels. The new model
    is saved under the name in Save as, and is then the model of every page: try it on Tag (F2) or
    Series (F6), look inside it (F7), or score it on a test file (F9)."""
    TAKES_ANY_FILE = True
    DEFAULT_CSS = """
    TrainPage #settings { width: 30%; min-width: 35; max-width: 56; }
    TrainPage Form { height: 1fr; }
    TrainPage #hint { height: 6; padding: 0 0 0 1; }
    TrainPage #report { width: 1fr; padding: 0 0 0 1; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+r", "train", "Train", tooltip="Train with these settings"),
        Binding("a", "add_file", "Add file", tooltip="Train on another file as well"),
        Binding("tab", "other_pane", "Scroll", tooltip="Go to the other pane, to scroll it"),
    ]

    def compose(self) -> ComposeResult:
        self._plan: Plan | None = None
        self._offers, self._form = Offers(self, "Train"), Form()
        self._hint, self._report = (
            TextPane(classes="pane", id="hint"),
            TextPane(classes="pane", id="report"),
        )
        self._hint.can_focus = False
        bench = Across(Down(self._form, self._hint, id="settings"), self._report)
        self._log_likelihoods: list[float] = []
        self._pages = KindPages()  # of the plan's kind
        set_titles(self._form, "Settings")
        yield from (self._offers, bench)

    def on_mount(self) -> None:
        self._welcome()

    def refresh_page(self) -> None:
        if self._plan:
            self._ask(self._plan)

    def focus_page(self) -> None:
        self.screen.set_focus(self._form if self._plan else self._offers.rows)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self._plan is not None

    def commands(self) -> Iterator[Command]:
        if self._plan:
            for pages in all_pages():
                for way in pages.ways_to_train:
                    yield Command(way, partial(self.open_file, self._plan.paths[0], pages, way))

    def open_file(self, path: Path, pages: KindPages | None = None, way: str = "") -> None:
        """For the given kind of model, or else for the one that claims the file."""

        def work(progress: Progress) -> tuple[KindPages, Plan]:
            owner = pages or find_owner(path)[0]
            return owner, owner.make_plan(path, way, progress)

        def stopped(problem: str) -> None:
            if self._plan is None:
                self._welcome(problem)
            elif problem:
                self.shell.tell(problem, is_error=True)

        self.run_job(f"Reading {path.name}", work, self._show_plan, on_stop=stopped)

    def on_form_answered(self) -> None:
        if self._plan:
            self._ask(self._plan)
            if not self.job:
                self._show_preview(self._plan)

    async def on_form_submitted(self) -> None:
        await self.shell.attempt(self.action_train)

    def on_row_list_highlighted(self) -> None:
        question = self._form.question
        set_titles(self._hint, question.title if question else "Train")
        self._hint.show(Text(printable(question.help) if question else self._advice()))

    def action_other_pane(self) -> None:
        self.screen.focus_next()

    def action_add_file(self) -> None:
        def add(path: Path) -> None:
            if self._plan:
                self._plan.add_file(path)
                self.on_form_answered()

        self.app.push_screen(FilePicker("Train on this file as well", add))

    def action_train(self) -> None:
        if self.job or self._plan is None:
            return
        if self._form.ask_open_question():
            self.on_row_list_highlighted()
            return
        try:
            store.require_savable(self._plan[NAME])
        except AlreadyExistsError as error:
            replace = partial(self._train, self._plan, overwrite=True)
            question = f"{error} Replace it? To keep it, cancel and change {NAME}."
            self.app.push_screen(Confirm(question, replace, yes="Replace"))
        else:
            self._train(self._plan, overwrite=False)

    def _advice(self) -> str:
        is_open = self._plan and any(question.is_open for question in self._plan.questions())
        return _UNANSWERED if is_open else _READY

    def _welcome(self, problem: str = "") -> None:
        pick = partial(self.shell.run_action, "pick_file")

        samples = [
            MenuItem(sample.title, partial(self.open_file, sample_path(sample.name)), sample.remark)
            for sample in list_samples("train")
        ]
        self._offers.show(_WELCOME, [MenuItem("Open a file", pick, "^F"), *samples], problem)
        self._offers.cover(True)

    def _show_plan(self, planned: tuple[KindPages, Plan]) -> None:
        self._pages, plan = planned
        self._plan = plan
        self._offers.cover(False)
        self._ask(plan, afresh=True)
        self._show_preview(plan)
        if self.display:
            self.focus_page()

    def _ask(self, plan: Plan, *, afresh: bool = False) -> None:
        self._pages.offer_start(plan, self.session.model_name, self.session.model)
        self._form.ask("Train", plan.questions(), afresh=afresh)
        self.on_row_list_highlighted()

    def _show_preview(self, plan: Plan) -> None:
        set_titles(self._report, plan.paths[0].name)
        self._report.draw(partial(self._preview, plan))

    def _preview(self, plan: Plan, width: int) -> Iterator[Text]:
        yield Text(printable(plan.about), "bold")
        if others := plan.paths[1:]:
            yield Text(printable(f"Also: {', '.join(path.name for path in others)}"))
        yield Text()
        yield from self._pages.preview_plan(plan, width)

    def _train(self, plan: Plan, *, overwrite: bool) -> None:
        def stopped(problem: str) -> None:
            set_titles(self._report, "Not trained")
            message = Text(printable(problem or "Cancelled. Nothing was saved."), "bold")
            self._report.draw(lambda width: [message, Text(), *self._preview(plan, width)])

        done = partial(self._save_outcome, plan[NAME], overwrite)
        self.run_job("Training", plan.work(), done, on_step=self._follow, on_stop=stopped)
        self._log_likelihoods, self.session.trained_on = [], list(plan.paths)
        set_titles(self._report, "Training")
        self._report.show(Text("Reading…"))

    def _follow(self, step: Step) -> None:
        if step.log_likelihood is not None:
            del self._log_likelihoods[
                max(step.done - 1, 0) :
            ]  # Another start, or size, begins afresh.
            self._log_likelihoods.append(step.log_likelihood)
        stage = Text(printable(step.stage), "bold")
        self._report.draw(lambda width: [stage, *self._chart(self._log_likelihoods, width)])

    def _chart(self, log_likelihoods: list[float], width: int) -> Iterator[Text]:
        if log_likelihoods:
            yield from (
                Text(),
                Text(f"Log-likelihood {log_likelihoods[-1]:,.4f}, by iteration", "dim"),
            )
            height = min(max(self.app.size.height // 2 - 3, 3), _TALLEST_CHART)
            yield from line_chart(log_likelihoods, width, height, self.app.current_theme.primary)

    def _save_outcome(self, name: str, overwrite: bool, outcome: Outcome) -> None:
        model = outcome.model
        try:
            store.save(model, name, overwrite=overwrite)
        except InputError as error:
            save_and_use(self.shell, model, name, f"It is trained, but not saved. {error}")
            status = "Trained."
        else:
            self.shell.use_model(name, model)
            status = f"✓ Saved and in use: {name}"

        def report(width: int) -> Iterator[RenderableType]:
            yield from (Text(printable(status), "bold"), Text(printable(model.summary)))
            yield from self._pages.report_training(outcome, width)
            yield from (*self._chart(list(outcome.log_likelihoods), width), Text())
            yield from (Text(printable(note)) for note in outcome.notes)

        set_titles(self._report, "Trained", self._pages.after_training)
        self._report.draw(report)
