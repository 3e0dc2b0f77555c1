"""The answer of `eval`, for any kind of model whose part "evaluate" gives a Trial."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hmm_tui.jobs.assessment import Assessment, Request, assess
from hmm_tui.jobs.evaluation import Trial
from hmm_tui.jobs.inputs import Input
from hmm_tui.jobs.kinds import Model
from hmm_tui.jobs.results import Note, Piece, Result, Results
from hmm_tui.support.progress import Progress
from hmm_tui.views import evaluation as views

_CONFUSIONS_SHOWN = 10


@dataclass(frozen=True)
class AssessmentReport(Result):
    assessment: Assessment

    def as_json(self) -> Iterator[dict[str, Any]]:
        first, *others = map(_figures, self.assessment.names, self.assessment.trials)
        if difference := self.assessment.difference:
            first |= {"against": others[0], "difference": difference._asdict()}
        yield first

    def as_plain(self) -> Iterator[Piece]:
        names, trials = self.assessment.names, self.assessment.trials
        figures = [views.figures(trial.evaluation, trial.spans) for trial in trials]
        if difference := self.assessment.difference:
            yield views.figures_table(list(zip(names, figures, strict=True)))
            yield from ("", views.difference_text(names[0], names[1], difference))
            return
        evaluation = trials[0].evaluation
        yield from (views.figures_table([("", figures[0])]), "", views.labels_table(evaluation))
        if evaluation.accuracy < 1:
            yield from ("", views.confusions_table(evaluation, _CONFUSIONS_SHOWN))


def report_assessment(
    model: Model | None,
    name: str,
    given: Input,
    progress: Progress,
    *,
    against: str | None = None,
    folds: int | None = None,
    kind: str | None = None,
    tags: str | None = None,
    **options: Any,
) -> Results:
    request = Request(
        given.path or Path("-"),
        against=against or "",
        folds=folds or 0,
        kind=kind or "",
        tag_column=tags or "",
        options=options,
    )
    assessment = assess(request, model, name, progress, given)
    yield from map(Note, assessment.notes)
    yield AssessmentReport(assessment)


def _figures(name: str, trial: Trial) -> dict[str, Any]:
    evaluation, labels = trial.evaluation, trial.evaluation.labels
    found = {"model": name, "accuracy": evaluation.accuracy, "count": evaluation.count}
    if trial.matching is not None:
        found["matching"] = trial.matching
    if trial.spans:
        found |= {"word_f1": trial.spans.words.f1, "tag_f1": trial.spans.tags.f1}
    if evaluation.unknown is not None:
        for key, chosen in (("known", ~evaluation.unknown), ("unknown", evaluation.unknown)):
            tally = evaluation.accuracy_among(chosen)
            found[key] = {"accuracy": tally.share, "count": tally.total}
    return found | {
        "calibration_error": evaluation.calibration_error,
        "labels": {
            label: {"precision": s.precision, "recall": s.recall, "f1": s.f1, "count": s.wanted}
            for label, s in evaluation.by_label().items()
        },
        "confusions": [
            {"true": labels[truth], "answer": labels[answer], "count": times}
            for truth, answer, times in evaluation.confusions()
        ],
    }
