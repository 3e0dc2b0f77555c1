"""Series and class models on the app's pages. Each part is imported when a page asks for it."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from hmm_tui.formats.text_source import TextSource
from hmm_tui.series.classes import ClassModel
from hmm_tui.series.frontend.pages.examples import EXAMPLES, SAMPLES
from hmm_tui.series.model import SeriesModel
from hmm_tui.views.pages.kind import KindPages

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.text import Text

    from hmm_tui.jobs.evaluation import Trial
    from hmm_tui.jobs.kinds import Model
    from hmm_tui.jobs.plan import Outcome, Plan
    from hmm_tui.jobs.typed_input import Reader
    from hmm_tui.series.frontend.plan import SeriesPlan
    from hmm_tui.support.progress import Progress
    from hmm_tui.views.pages.cases import CaseView
    from hmm_tui.views.pages.model import Dial, ModelView
    from hmm_tui.views.pages.series import OpenFile


class SeriesPages(KindPages):
    examples = EXAMPLES
    samples = SAMPLES
    ways_to_train = ("Read the file as a table or symbols",)

    def suggest_page(self, path: Path) -> str:
        from hmm_tui.formats.sniff import sniff

        return "series" if sniff(TextSource.of_path(path)).is_series else ""

    def make_reader(self, model: SeriesModel | ClassModel) -> Reader:
        from hmm_tui.series.frontend.pages.typed_input import SeriesReader

        return SeriesReader(model)

    def list_dials(self, model: SeriesModel | ClassModel) -> list[Dial]:
        from hmm_tui.series.frontend.pages.dials import list_dials

        return list_dials(model) if isinstance(model, SeriesModel) else super().list_dials(model)

    def view_model(self, model: SeriesModel | ClassModel, hmm: int) -> ModelView:
        from hmm_tui.series.frontend.pages.model_view import view_class, view_states

        return view_class(model, hmm) if isinstance(model, ClassModel) else view_states(model)

    def make_plan(self, path: Path, way: str, progress: Progress) -> Plan:
        from hmm_tui.formats.sniff import FileKind, sniff
        from hmm_tui.series.frontend.plan import SeriesPlan, read_for_plan

        kind, table = sniff(TextSource.of_path(path)), read_for_plan(path)
        return SeriesPlan(path, table, kind if kind.is_series else FileKind.TABLE)

    def offer_start(self, plan: SeriesPlan, name: str, model: Model) -> None:
        from hmm_tui.jobs.plan import NONE

        if plan["Start from"] in ("", NONE):
            plan.start = (name, model) if isinstance(model, SeriesModel) else None

    def preview_plan(self, plan: SeriesPlan, width: int) -> Iterable[Text]:
        from hmm_tui.series.frontend.pages.preview import preview_table

        return preview_table(plan, width)

    def report_training(self, outcome: Outcome, width: int) -> Iterable[RenderableType]:
        from hmm_tui.series.frontend.pages.preview import report_sizes

        return ["", report_sizes(outcome.sizes, width)] if outcome.sizes else []

    def view_cases(self, trial: Trial, model: SeriesModel | ClassModel) -> CaseView:
        from hmm_tui.series.frontend.pages.cases import FrameCases, SequenceCases

        return SequenceCases(trial, model) if isinstance(model, ClassModel) else FrameCases(trial)

    def decode_file(
        self,
        path: Path,
        model: SeriesModel | ClassModel,
        name: str,
        method: str,
        progress: Progress,
    ) -> OpenFile:
        from hmm_tui.series.frontend.pages.open_file import open_table
        from hmm_tui.series.frontend.pages.table_file import read_and_decode

        return open_table(read_and_decode(path, model, name, method, progress))

    def preview_file(self, path: Path, progress: Progress) -> OpenFile:
        from hmm_tui.series.frontend.pages.open_file import open_table
        from hmm_tui.series.frontend.pages.table_file import read_plain

        return open_table(read_plain(path, progress))
