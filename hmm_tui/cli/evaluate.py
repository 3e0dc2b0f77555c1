"""`hmm-tui eval`"""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from hmm_tui.analysis.difference import Difference
from hmm_tui.cli import output
from hmm_tui.cli.inputs import open_file
from hmm_tui.cli.options import JsonOption, ModelOption
from hmm_tui.formats.text_source import TextSource
from hmm_tui.jobs import store
from hmm_tui.jobs.assessment import Assessment, Request, assess
from hmm_tui.jobs.evaluation import Trial
from hmm_tui.support.errors import InputError
from hmm_tui.text.taggers.kinds import DEFAULT_KIND
from hmm_tui.views import evaluation as views

_CONFUSIONS_SHOWN = 10


def command(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A tagged corpus or labelled table.")],
    model_name: ModelOption = "",
    raw: Annotated[
        bool, typer.Option("--raw", help="Also find the words, from each sentence's raw text.")
    ] = False,
    against: Annotated[
        str | None,
        typer.Option(metavar="MODEL", help="A second model; with --folds, a second kind."),
    ] = None,
    folds: Annotated[
        int | None,
        typer.Option(min=2, metavar="N", help="Cross-validate on a corpus, with no model."),
    ] = None,
    kind: Annotated[
        str | None, typer.Option(help="With --folds: word-aware (default), trigram or textbook.")
    ] = None,
    tags: Annotated[
        Literal["upos", "xpos"] | None, typer.Option(help="With --folds: the column of CoNLL-U.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Measure a model (by default, vi) against true labels.

    \b
    Examples:
      hmm-tui eval test.conllu -m mine --raw
      hmm-tui eval test.conllu -m mine --against vi
      hmm-tui eval corpus.txt --folds 5 --against trigram
      hmm-tui eval labelled.csv -m wearable --json
    """
    if folds is None and (kind or tags):
        raise InputError("--kind and --tags say what to train, so they go with --folds.")
    if folds is not None and model_name:
        raise InputError("--folds trains its own models. Give --kind instead of a model.")
    name = model_name or store.DEFAULT_MODEL
    request = Request(
        Path(file), raw, against or "", folds or 0, kind or DEFAULT_KIND, tags or "upos"
    )
    model, reopen = None if folds else store.load(name), _rereadable(file)
    with output.progress_bar() as progress:
        found = assess(request, model, name, progress, reopen)
    for note in found.notes:
        output.note(note)
    if as_json:
        output.write_json([_as_json(found)])
    elif found.difference:
        _show_both(found.names, found.trials, found.difference)
    else:
        _show(found.trials[0])


def _rereadable(file: str) -> Callable[[], TextSource]:
    source = open_file(file)
    if source.path and source.path.is_file():
        return lambda: open_file(file)
    text = source.read()
    return lambda: TextSource.of_text(text, source.name)


def _show(trial: Trial) -> None:
    evaluation = trial.evaluation
    output.show(views.figures_table([("", views.figures(evaluation, trial.spans))]))
    output.show("", views.labels_table(evaluation))
    if evaluation.accuracy < 1:
        output.show("", views.confusions_table(evaluation, _CONFUSIONS_SHOWN))


def _show_both(names: list[str], trials: list[Trial], gap: Difference) -> None:
    figures = [views.figures(trial.evaluation, trial.spans) for trial in trials]
    table = views.figures_table(list(zip(names, figures, strict=True)))
    output.show(table, "", views.difference_text(names[0], names[1], gap))


def _as_json(assessment: Assessment) -> dict[str, Any]:
    first, *others = map(_figures, assessment.names, assessment.trials)
    if assessment.difference:
        first |= {"against": others[0], "difference": assessment.difference._asdict()}
    return first


def _figures(name: str, trial: Trial) -> dict[str, Any]:
    evaluation, labels = trial.evaluation, trial.evaluation.labels
    found = {"model": name, "accuracy": evaluation.accuracy, "count": evaluation.count}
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
