"""What each page asks of profiles. Each part is imported when a page asks for it."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from hmm_tui.formats.text_source import TextSource
from hmm_tui.views.pages.kind import Example, KindPages, SampleFile

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.text import Text

    from hmm_tui.bio.profiles.frontend.pages.plan import ProfilePlan
    from hmm_tui.bio.profiles.model import Profile
    from hmm_tui.jobs.plan import Outcome, Plan
    from hmm_tui.jobs.typed_input import Reader
    from hmm_tui.support.progress import Progress
    from hmm_tui.views.pages.model import ModelView
    from hmm_tui.views.pages.series import OpenFile

_STATES = {
    "M12": "match: the residue at position 12 of the family",
    "I12": "insert: an extra residue after position 12",
    "D12": "delete, silent: position 12 is missing",
    "N": "before the first domain",
    "J": "between two domains",
    "C": "after the last domain",
    "B": "begin, silent: a domain starts, at any match state",
    "E": "end, silent: a domain stops, at any position",
}


class ProfilePages(KindPages):
    examples = (
        Example(
            "A protein family",
            "rrm",
            "series",
            "Synthetic proteins. The profile finds each RNA-binding domain, and aligns it.",
            sample="synthetic-proteins.fa",
        ),
    )
    samples = (SampleFile("train", "A protein family", "synthetic-family.sto", "an alignment"),)
    ways_to_train = ("Read the file as an alignment, for a profile",)
    after_training = "F6 Search a FASTA file · F7 Logo"

    def suggest_page(self, path: Path) -> str:
        from hmm_tui.bio.profiles.frontend.suitability import is_alignment

        return "train" if is_alignment(TextSource.of_path(path)) else ""

    def make_reader(self, model: Profile) -> Reader:
        from hmm_tui.bio.profiles.frontend.pages.typed_input import ResidueReader

        return ResidueReader(model)

    def describe_labels(self, model: Profile) -> list[tuple[Text, Text]]:
        from rich.text import Text

        return [(Text(name, "bold"), Text(meaning)) for name, meaning in _STATES.items()]

    def view_model(self, model: Profile, hmm: int) -> ModelView:
        from hmm_tui.bio.profiles.frontend.pages.model_view import view_profile

        return view_profile(model)

    def make_plan(self, path: Path, way: str, progress: Progress) -> Plan:
        from hmm_tui.bio.profiles.frontend.pages.plan import ProfilePlan

        return ProfilePlan(path)

    def preview_plan(self, plan: ProfilePlan, width: int) -> Iterable[Text]:
        return plan.preview(width)

    def report_training(self, outcome: Outcome, width: int) -> Iterable[RenderableType]:
        from hmm_tui.bio.profiles.frontend.pages.plan import draw_first_positions

        return draw_first_positions(outcome, width)

    def decode_file(
        self, path: Path, model: Profile, name: str, method: str, progress: Progress
    ) -> OpenFile:
        from hmm_tui.bio.profiles.frontend.pages.open_hits import search_file

        return search_file(path, model, name, progress)
