"""Gene models on the app's pages. Each part is imported when a page asks for it."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from hmm_tui.views.pages.kind import KindPages, SampleFile

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.text import Text

    from hmm_tui.bio.genes.frontend.pages.plan import GenePlan
    from hmm_tui.bio.genes.model import GeneModel
    from hmm_tui.jobs.plan import Outcome, Plan
    from hmm_tui.support.progress import Progress
    from hmm_tui.views.pages.model import ModelView
    from hmm_tui.views.pages.series import OpenFile

_SAMPLE = "synthetic-genome.fa"


class GenePages(KindPages):
    samples = (
        SampleFile("series", "A bacterial genome", _SAMPLE, "find its genes"),
        SampleFile("train", "Try a gene finder", _SAMPLE, "a bacterial genome; synthetic"),
    )
    ways_to_train = ("Read the file as a bacterial genome",)
    after_training = "F6 then ^F: See genes · F7 Model"

    def suggest_page(self, path: Path) -> str:
        from hmm_tui.bio.genes.frontend.sniff import is_bacterial_genome

        return "series" if is_bacterial_genome(path) else ""

    def view_model(self, model: GeneModel, hmm: int) -> ModelView:
        from hmm_tui.bio.genes.frontend.pages.model_view import view_gene_model

        return view_gene_model(model)

    def make_plan(self, path: Path, way: str, progress: Progress) -> Plan:
        from hmm_tui.bio.genes.frontend.pages.plan import GenePlan

        return GenePlan(path)

    def preview_plan(self, plan: GenePlan, width: int) -> Iterable[Text]:
        return plan.preview(width)

    def report_training(self, outcome: Outcome, width: int) -> Iterable[RenderableType]:
        from hmm_tui.bio.genes.frontend.pages.plan import report_site

        return report_site(outcome, width)

    def decode_file(
        self, path: Path, model: GeneModel, name: str, method: str, progress: Progress
    ) -> OpenFile:
        from hmm_tui.bio.genes.frontend.pages.open_genome import decode_genome_file

        return decode_genome_file(path, model, name, progress)

    def preview_file(self, path: Path, progress: Progress) -> OpenFile | None:
        if not self.suggest_page(path):
            return None
        from hmm_tui.bio.genes.frontend.pages.open_genome import preview_genome_file

        return preview_genome_file(path, progress)
