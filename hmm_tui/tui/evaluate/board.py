"""An assessment on screen: its figures, its matrix, and the cases in the cursor's cell."""

from collections.abc import Iterator
from functools import partial
from typing import ClassVar

import numpy as np
from rich.columns import Columns
from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from hmm_tui.analysis.decoding import Decoding
from hmm_tui.jobs.assessment import Assessment, cases_in
from hmm_tui.jobs.evaluation import Trial
from hmm_tui.support.phrasing import format_count
from hmm_tui.support.progress import Progress
from hmm_tui.tui.dialogs.viewer import Viewer
from hmm_tui.tui.evaluate.case import CaseDialog
from hmm_tui.tui.evaluate.cases import case_line, format_confidence, headline
from hmm_tui.tui.host import PageHost
from hmm_tui.tui.page import Page
from hmm_tui.tui.widgets.heat_map import HeatMap
from hmm_tui.tui.widgets.lines import RowList, TextPane, set_titles
from hmm_tui.tui.widgets.painting import Across, Down
from hmm_tui.views import evaluation as views
from hmm_tui.views.colours import chip
from hmm_tui.views.heat_map import confusion_grid
from hmm_tui.views.pages.kind import KindPages

_NARROWEST_CASES = 33
_LINES_FOR_LABELS, _WIDTH_FOR_LABELS = 8, 56
_CONFUSIONS_LISTED = 30
_DECODED_AT_ONCE = 100  # words or frames


class Board(Down):
    DEFAULT_CSS = """
    Board { height: 1fr; }
    Board > #figures { height: auto; max-height: 40%; scrollbar-gutter: auto; }
    Board > Across { height: 1fr; }
    Board RowList.pane { width: 1fr; height: 100%; padding: 0; overflow-y: scroll; }
    Board #labels { height: 1fr; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "enter", "Errors", key_display="Enter", tooltip="Go to this cell's cases"),
        Binding("n", "confusion(1)", "Next worst", tooltip="Go to the next commonest confusion"),
        Binding("p", "confusion(-1)", show=False, tooltip="Go to the confusion before"),
        Binding("m", "other_model", "Other's", tooltip="Show the other model's matrix"),
        Binding(
            "ctrl+d", "details", "Details", tooltip="Show every figure, and those of each label"
        ),
        Binding("tab", "app.focus_next", show=False, tooltip="Go to the next pane"),
    ]

    assessment: Assessment
    pages: KindPages  # of the kind that was assessed

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page, self.matrix, self._list = page, HeatMap(), _CaseList(classes="pane")
        self._figures = TextPane(classes="pane", id="figures")
        self._labels = TextPane(classes="pane", id="labels")
        self._figures.can_focus, self.matrix.id = False, "matrix"
        self._left = Down(self.matrix, self._labels)
        self._shown = 0
        self._decoded: tuple[Trial, int, Decoding] | None = None

    def compose(self) -> ComposeResult:
        yield from (self._figures, Across(self._left, self._list))

    @property
    def _trial(self) -> Trial:
        return self.assessment.trials[self._shown]

    def show(self, assessment: Assessment, shown: int = 0) -> None:
        self.assessment, self._shown = assessment, shown
        self._view = self.pages.view_cases(self._trial, assessment.models[shown])
        evaluation, request = self._trial.evaluation, assessment.request
        labels, counts = evaluation.labels, evaluation.matrix
        self._order = np.flatnonzero(counts.sum(axis=0) + counts.sum(axis=1)).tolist()
        self._confusions = [
            (self._order.index(truth), self._order.index(answer))
            for truth, answer, _ in evaluation.confusions()
        ]
        names = [labels[label] for label in self._order]
        grid = confusion_grid(names, labels, counts[np.ix_(self._order, self._order)])
        self.matrix.show(grid, *(self._confusions or [(0, 0)])[0])
        how = " and ".join(assessment.names)
        if request.folds:
            how = f"{request.folds} folds of {how}"
        size = format_count(evaluation.count, evaluation.item_noun)
        set_titles(self._figures, f"{how} on {request.path.name} · {size}", self._options())
        self._figures.draw(partial(headline, assessment, shown))
        set_titles(self._labels, "Each label, and the commonest confusions")
        tables = views.labels_table(evaluation), views.confusions_table(evaluation, len(names))
        self._labels.show(Columns(tables, padding=(1, 6)))
        self._fit()
        self.on_heat_map_moved()
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "enter":
            return not self._list.has_focus
        return action != "other_model" or len(self.assessment.trials) > 1

    def on_resize(self) -> None:
        self.call_after_refresh(self._fit)

    def on_heat_map_moved(self) -> None:
        trial, cell = self._trial, (self.matrix.row, self.matrix.column)
        evaluation = trial.evaluation
        truth, answer = (self._order[at] for at in cell)
        firsts, stops = self._cases = cases_in(evaluation, truth, answer)
        count, total = evaluation.matrix[truth, answer], evaluation.matrix[truth].sum()
        pair = f"{evaluation.labels[truth]} → {evaluation.labels[answer]}"
        rank = f"#{self._confusions.index(cell) + 1} · " if cell in self._confusions else ""
        owner = f"{self.assessment.names[self._shown]}: " if len(self.assessment.trials) > 1 else ""
        share = f"{count:,} of {total:,}"
        set_titles(self.matrix, f"{owner}true ↓, answer →", f"{rank}{pair} · {share}")
        noun = format_count(int(count), evaluation.item_noun)
        set_titles(
            self._list, f"{'Right' if truth == answer else 'Errors'}: {noun}", "%: how sure it was"
        )
        self._list.show(
            len(firsts),
            lambda at, width: case_line(trial, self._view, int(firsts[at]), int(stops[at]), width),
        )

    def on_row_list_chosen(self) -> None:
        def step(cases: int) -> None:
            if self._page.job:
                self._page.job.abandon()
            self._list.go_to(self._list.index + cases)
            self._explain(dialog)

        dialog = CaseDialog(step, self._visit)
        self.app.push_screen(dialog)

    def action_enter(self) -> None:
        if self._list.count:
            self.screen.set_focus(self._list)

    def action_confusion(self, step: int) -> None:
        cell, cells = (self.matrix.row, self.matrix.column), self._confusions
        if cells:
            self.matrix.go_to(
                *cells[(cells.index(cell) + step) % len(cells) if cell in cells else 0]
            )
            self.on_heat_map_moved()

    def action_other_model(self) -> None:
        self.show(self.assessment, 1 - self._shown)

    def action_details(self) -> None:
        self.app.push_screen(Viewer("Figures", *self._all_figures()))

    def _options(self) -> str:
        options, request = ["v Versus"], self.assessment.request
        if self.pages.scores_raw_text:
            options += ["r Given words" if request.raw else "r Raw text"]
        if self.pages.varieties:
            options += ["k One model" if request.folds else "k Cross-validate"]
        return " · ".join([*options, "^F Another file"])

    def _fit(self) -> None:
        if grid := self.matrix.grid:
            width = self.app.size.width
            cases = max(width // 3 if len(grid.labels) < 30 else width // 4, _NARROWEST_CASES)
            left = max(min(max(grid.ideal_width + 3, _WIDTH_FOR_LABELS), width - cases), width // 2)
            lines, room = self.matrix.lines_for(left) + 2, self._left.size.height
            self._left.styles.width = left
            self._labels.display = room - lines >= _LINES_FOR_LABELS and left >= _WIDTH_FOR_LABELS
            self.matrix.styles.height = lines if self._labels.display else "1fr"

    def _all_figures(self) -> Iterator[RenderableType]:
        names, trials = self.assessment.names, self.assessment.trials
        figures = [views.figures(trial.evaluation, trial.spans) for trial in trials]
        yield views.figures_table(list(zip(names, figures, strict=True)))
        if gap := self.assessment.difference:
            yield from ("", views.difference_text(names[0], names[1], gap))
        yield from ("", views.labels_table(self._trial.evaluation))
        yield from ("", views.confusions_table(self._trial.evaluation, _CONFUSIONS_LISTED))

    def _case(self) -> tuple[int, int]:
        return int(self._cases.firsts[self._list.index]), int(self._cases.stops[self._list.index])

    def _explain(self, dialog: CaseDialog) -> None:
        trial, (first, stop) = self._trial, self._case()
        evaluation, labels = trial.evaluation, trial.evaluation.labels
        sequence, position = evaluation.place_of(first)
        truth, answer = labels[evaluation.truth[first]], labels[evaluation.answers[first]]
        answers = Text.assemble(
            *("The file says ", chip(truth, labels), ", and the model ", chip(answer, labels)),
            f", {format_confidence(trial, first, stop)} sure.",
        )

        def show(decoding: Decoding) -> None:
            self._decoded = trial, sequence, decoding
            known = list(decoding.scored.labels)
            if dialog.is_attached:
                dialog.explain(decoding, position, known.index(truth) if truth in known else None)

        def decode(progress: Progress) -> Decoding:
            decoding = Decoding(trial.reading(sequence))
            # Computed here, in the job, so that the screen needn't wait for them.
            _ = decoding.posteriors, decoding.trellis.best_remaining
            return decoding

        title = f"Case {self._list.index + 1:,} of {self._list.count:,}"
        place = partial(self._view.describe, first, stop, aligns=False)
        dialog.describe(title, lambda width: [place(width), answers])
        if scores := self._view.compare_classes(first):
            dialog.show_classes(scores)
        elif self._decoded and self._decoded[:2] == (trial, sequence):
            show(self._decoded[2])
        elif evaluation.offsets[sequence + 1] - evaluation.offsets[sequence] <= _DECODED_AT_ONCE:
            show(Decoding(trial.reading(sequence)))
        else:
            dialog.wait()
            self._page.run_job("Decoding", decode, show)

    def _visit(self) -> None:
        if self.assessment.models[self._shown] is not self._page.session.model:
            self._page.shell.tell(
                "This page shows the model in use, not the one that made the error."
            )
        self._view.visit(PageHost(self._page), self.assessment.request.path, self._case()[0])


class _CaseList(RowList):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "move(1)", "Case", key_display="↑↓"),
        Binding("enter", "choose", "Explain", key_display="Enter", tooltip="Explain this case"),
        Binding("escape,left", "app.focus('matrix')", "Matrix"),
    ]
