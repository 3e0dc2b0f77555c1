"""An evaluation's headline, and the line for each of its cases."""

from collections.abc import Iterator

from rich.text import Text

from hmm_tui.jobs.assessment import Assessment
from hmm_tui.jobs.evaluation import Trial
from hmm_tui.support.phrasing import format_count
from hmm_tui.views import evaluation as views
from hmm_tui.views.colours import chip
from hmm_tui.views.pages.cases import CaseView
from hmm_tui.views.printable import printable


def headline(assessment: Assessment, shown: int, width: int) -> Iterator[Text]:
    """For each model as many figures as fit a line, and then what stands out."""
    names = [printable(name) for name in assessment.names]
    for index, trial in enumerate(assessment.trials):
        line = Text()
        if len(names) > 1:
            name = names[index].ljust(max(map(len, names)))
            line.append(f"{'▸' if index == shown else ' '}{name}  ", "bold")
        for title, (value, _) in views.figures(trial.evaluation, trial.spans).items():
            if line.cell_len + len(f"{title} {value}") > width:
                break
            line.append(f"{title} ").append(value, "bold").append(" · ", "dim")
        line.right_crop(3)
        yield line
    if assessment.difference:
        yield views.difference_text(assessment.names[0], assessment.names[1], assessment.difference)
    else:
        yield _commonest(assessment.trials[0])
    yield from (Text(printable(note), "italic") for note in assessment.notes)


def _commonest(trial: Trial) -> Text:
    evaluation, labels = trial.evaluation, trial.evaluation.labels
    if confusions := evaluation.confusions():
        truth, answer, times = confusions[0]
        return Text.assemble(
            "Commonest confusion: ",
            chip(labels[truth], labels),
            " taken for ",
            chip(labels[answer], labels),
            f", {format_count(times, evaluation.item_noun)}",
        )
    return Text(f"Every {evaluation.item_noun} is right.")


def case_line(trial: Trial, view: CaseView, first: int, stop: int, width: int) -> Text:
    """How sure the model was, and where."""
    sure = f"{format_confidence(trial, first, stop):>3} "
    return Text.assemble((sure, "dim"), view.describe(first, stop, width - len(sure), aligns=True))


def format_confidence(trial: Trial, first: int, stop: int) -> str:
    return f"{min(trial.evaluation.confidence[first:stop].mean(), 0.99):.0%}"
