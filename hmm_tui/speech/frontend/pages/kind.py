"""Recognisers on the app's pages. Each part is imported when a page asks for it."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from hmm_tui.formats.audio import is_audio_name
from hmm_tui.views.pages.kind import Example, KindPages, SampleFile

if TYPE_CHECKING:
    from rich.text import Text

    from hmm_tui.jobs.evaluation import Trial
    from hmm_tui.jobs.plan import Plan
    from hmm_tui.speech.frontend.pages.plan import RecogniserPlan
    from hmm_tui.speech.model import Recogniser
    from hmm_tui.support.progress import Progress
    from hmm_tui.views.pages.cases import CaseView
    from hmm_tui.views.pages.model import ModelView
    from hmm_tui.views.pages.series import OpenFile

_SAMPLE = "synthetic-digits.wav"


class SpeechPages(KindPages):
    examples = (
        Example(
            "Spoken digits",
            "digits",
            "series",
            "A synthetic voice. Move to a word with n, and see where it beats the runner-up.",
            sample=_SAMPLE,
        ),
    )
    samples = (SampleFile("series", "Spoken digits", _SAMPLE, "a synthetic voice"),)
    takes_folders = True
    after_training = "F6 Open a recording · F7 Model · F9 Evaluate"

    def suggest_page(self, path: Path) -> str:
        if path.is_dir():
            return "train"
        return "series" if is_audio_name(path) else ""

    def view_model(self, model: Recogniser, hmm: int) -> ModelView:
        from hmm_tui.speech.frontend.pages.model_view import view_words

        return view_words(model)

    def make_plan(self, path: Path, way: str, progress: Progress) -> Plan:
        from hmm_tui.speech.frontend.pages.plan import RecogniserPlan

        return RecogniserPlan(path)

    def preview_plan(self, plan: RecogniserPlan, width: int) -> Iterable[Text]:
        return plan.preview(width)

    def view_cases(self, trial: Trial, model: Recogniser) -> CaseView:
        from hmm_tui.speech.frontend.pages.cases import RecordingCases

        return RecordingCases(trial)

    def decode_file(
        self, path: Path, model: Recogniser, name: str, method: str, progress: Progress
    ) -> OpenFile:
        from hmm_tui.speech.frontend.pages.open_file import decode_recording

        return decode_recording(path, model, name, progress)

    def preview_file(self, path: Path, progress: Progress) -> OpenFile | None:
        if not is_audio_name(path):
            return None
        from hmm_tui.speech.frontend.pages.open_file import preview_recording

        return preview_recording(path)
