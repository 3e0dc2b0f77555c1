"""Taggers on the app's pages. What the app's start doesn't need is imported on first use."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from hmm_tui.formats.text_source import TextSource
from hmm_tui.support.errors import InputError
from hmm_tui.text.frontend.pages.examples import EXAMPLES, SAMPLES
from hmm_tui.text.frontend.pages.typed_input import TextReader
from hmm_tui.text.model import TextModel
from hmm_tui.text.taggers.kinds import DEFAULT_KIND, KINDS
from hmm_tui.views.pages.kind import KindPages

if TYPE_CHECKING:
    from rich.text import Text

    from hmm_tui.jobs.assessment import Request
    from hmm_tui.jobs.evaluation import Trial
    from hmm_tui.jobs.kinds import Model
    from hmm_tui.jobs.plan import Plan
    from hmm_tui.jobs.typed_input import Reader
    from hmm_tui.support.progress import Progress
    from hmm_tui.text.frontend.plan import CorpusPlan, UntaggedPlan
    from hmm_tui.views.pages.cases import CaseView
    from hmm_tui.views.pages.model import ModelView
    from hmm_tui.views.pages.series import OpenFile

_LARGEST_FILE_TO_TYPE_IN = 20_000  # bytes
_AS_CORPUS, _AS_TEXT = "Read the file as a tagged corpus", "Read the file as untagged text"


class TextPages(KindPages):
    examples = EXAMPLES
    samples = SAMPLES
    can_correct = True
    ways_to_train = (_AS_CORPUS, _AS_TEXT)
    after_training = "F2 Tag · F7 Model · F9 Evaluate"
    varieties = tuple(KINDS)
    scores_raw_text = True

    def suggest_page(self, path: Path) -> str:
        from hmm_tui.formats.alignments import is_in_blocks
        from hmm_tui.formats.sniff import sniff

        source = TextSource.of_path(path)
        if is_in_blocks(source.head(20)):
            return ""
        kind = sniff(source)
        if kind.is_series:
            return ""
        is_long = path.stat().st_size > _LARGEST_FILE_TO_TYPE_IN
        return "correct" if kind.is_corpus or is_long else "tag"

    def make_reader(self, model: TextModel) -> Reader:
        return TextReader(model)

    def describe_labels(self, model: TextModel) -> list[tuple[Text, Text]]:
        from hmm_tui.text.frontend.pages.cards import describe_tags

        return describe_tags(model)

    def view_model(self, model: TextModel, hmm: int) -> ModelView:
        from hmm_tui.text.frontend.pages.model_view import view_tagger

        return view_tagger(model)

    def make_plan(self, path: Path, way: str, progress: Progress) -> Plan:
        from hmm_tui.formats.sniff import sniff
        from hmm_tui.text.frontend.plan import CorpusPlan, UntaggedPlan

        kind = sniff(TextSource.of_path(path))
        is_corpus = way == _AS_CORPUS if way else kind.is_corpus
        return CorpusPlan(path, kind, progress) if is_corpus else UntaggedPlan(path)

    def preview_plan(self, plan: CorpusPlan | UntaggedPlan, width: int) -> Iterable[Text]:
        from hmm_tui.text.frontend.pages.preview import preview_plan

        return preview_plan(plan, width)

    def prepare_folds(self, request: Request, model: Model) -> Request:
        if isinstance(model, TextModel):
            return replace(request, kind=model.kind, tag_column=model.tag_column)
        return replace(request, kind=request.kind or DEFAULT_KIND)

    def view_cases(self, trial: Trial, model: TextModel | None) -> CaseView:
        from hmm_tui.text.frontend.pages.cases import WordCases

        return WordCases(trial)

    def decode_file(
        self, path: Path, model: TextModel, name: str, method: str, progress: Progress
    ) -> OpenFile:
        raise InputError(f"{name} is a tagger: it reads text.")
