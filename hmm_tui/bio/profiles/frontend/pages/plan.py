"""The Train page, for an alignment."""

from collections.abc import Callable, Iterator
from pathlib import Path

from rich.text import Text

from hmm_tui.bio.profiles.building import build_profile
from hmm_tui.bio.profiles.frontend.logo import count_fitting, draw_logo
from hmm_tui.bio.profiles.frontend.train_job import describe_building
from hmm_tui.bio.profiles.model import Profile
from hmm_tui.formats.alignments import read_alignment
from hmm_tui.formats.text_source import TextSource
from hmm_tui.jobs.plan import Outcome, Plan, Question
from hmm_tui.support.errors import InputError
from hmm_tui.support.progress import Progress, Step
from hmm_tui.views.columns import fit_to_width
from hmm_tui.views.printable import printable

_ROWS_SHOWN, _NAME_WIDTH, _LOGO_HEIGHT = 40, 14, 6


class ProfilePlan(Plan):
    def __init__(self, path: Path) -> None:
        self._alignment = read_alignment(TextSource.of_path(path))
        rows = self._alignment.rows
        super().__init__(path, f"an alignment of {len(rows):,} rows and {len(rows[0]):,} columns")

    def _own_questions(self) -> Iterator[Question]:
        return iter(())

    def add_file(self, path: Path) -> None:
        raise InputError("A profile is built from one alignment.")

    def work(self) -> Callable[[Progress], Outcome]:
        alignment, provenance = self._alignment, self._provenance()

        def build(progress: Progress) -> Outcome:
            progress(Step("Building and calibrating the profile", 0, 0))
            profile = build_profile(alignment, provenance)
            return Outcome(profile, describe_building(profile, len(alignment.rows[0])))

        return build

    def preview(self, width: int) -> Iterator[Text]:
        for name, row in zip(
            self._alignment.names[:_ROWS_SHOWN], self._alignment.rows, strict=False
        ):
            title = fit_to_width(Text(printable(name), "dim"), _NAME_WIDTH)
            yield fit_to_width(Text.assemble(title, " ", printable(row[:width])), width)


def draw_first_positions(outcome: Outcome, width: int) -> list[Text]:
    profile = outcome.model
    assert isinstance(profile, Profile)
    return [Text(), *draw_logo(profile, range(len(profile))[: count_fitting(width)], _LOGO_HEIGHT)]
