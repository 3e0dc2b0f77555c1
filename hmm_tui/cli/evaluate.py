"""`hmm-tui eval`"""

from typing import Annotated, Literal

import typer

from hmm_tui.cli import output
from hmm_tui.cli.destination import require_apart
from hmm_tui.cli.inputs import find_file
from hmm_tui.cli.options import (
    DatesOption,
    DecimalOption,
    ForceOption,
    JsonOption,
    ModelOption,
    SequenceOption,
    SheetOption,
    SkipBadLinesOption,
    TagColumnOption,
    TimeOption,
    WordColumnOption,
    pick_job_options,
)
from hmm_tui.cli.printing import print_results
from hmm_tui.formats.folders import expand_home
from hmm_tui.jobs import store
from hmm_tui.jobs.running import run_job
from hmm_tui.support.errors import InputError
from hmm_tui.views.assessment import AssessmentReport, report_assessment


def command(
    given: Annotated[
        str,
        typer.Argument(
            metavar="FILE",
            help="A tagged corpus, a labelled table, a folder of recordings, or transcripts.",
        ),
    ],
    model_name: ModelOption = "",
    label: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="The true labels; found states are matched to them."),
    ] = None,
    target: Annotated[
        str | None,
        typer.Option("--output", "-o", metavar="MODEL", help="Save it with its states named so."),
    ] = None,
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
    word_column: WordColumnOption = None,
    tag_column: TagColumnOption = None,
    skip_bad_lines: SkipBadLinesOption = False,
    time: TimeOption = None,
    sequence: SequenceOption = None,
    decimal: DecimalOption = None,
    dates: DatesOption = None,
    sheet: SheetOption = None,
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Measure a model (by default, vi) against true labels.

    \b
    Examples:
      hmm-tui eval test.conllu -m mine --raw
      hmm-tui eval test.conllu -m mine --against vi
      hmm-tui eval corpus.txt --folds 5 --against trigram
      hmm-tui eval labelled.csv -m wearable --json
      hmm-tui eval labelled.csv -m found --label activity -o named
      hmm-tui eval transcripts.tsv -m digits
    """
    options = pick_job_options(locals())
    if folds is None and (kind or tags):
        raise InputError("--kind and --tags say what to train, so they go with --folds.")
    if folds is not None and model_name:
        raise InputError("--folds trains its own models. Give --kind instead of a model.")
    name = model_name or store.DEFAULT_MODEL
    data = find_file(given)
    if target:
        store.require_savable(target, overwrite=force)
        if store.is_path(target):
            require_apart(expand_home(target), data.path)
    with output.progress_bar() as progress:
        if folds:
            results = list(report_assessment(None, "", data, progress, **options))
        else:
            results = list(run_job(store.load(name), "eval", name, data, progress, **options))
    trials = [each.assessment.trials[0] for each in results if isinstance(each, AssessmentReport)]
    named = trials[0].named_model if trials else None
    if target and not named:
        raise InputError("No states were matched to labels, so there is nothing new to save.")
    print_results(results, as_json)
    if target and named:
        output.note(f"Saved {store.save(named, target, overwrite=force)}")
