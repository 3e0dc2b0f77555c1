"""`hmm-tui train`"""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from hmm_tui.cli import output
from hmm_tui.cli.destination import require_apart
from hmm_tui.cli.inputs import expand_wildcards, find_file
from hmm_tui.cli.options import (
    DatesOption,
    DecimalOption,
    ForceOption,
    JsonOption,
    SequenceOption,
    SheetOption,
    SkipBadLinesOption,
    TagColumnOption,
    TimeOption,
    WordColumnOption,
    pick_job_options,
)
from hmm_tui.cli.printing import print_results
from hmm_tui.cli.problems import quote_arguments
from hmm_tui.formats.folders import expand_home
from hmm_tui.hmm.emissions.families import FAMILIES
from hmm_tui.jobs import store
from hmm_tui.jobs.kinds import kind_of
from hmm_tui.jobs.results import TrainingResult
from hmm_tui.jobs.running import choose_kind, run_kind_job
from hmm_tui.support.record import Provenance

_Family: Any = Literal[tuple(FAMILIES)]


def _option(name: str, metavar: str | None, text: str) -> Any:
    return typer.Option(name, metavar=metavar, help=text, show_default=False)


def command(
    given: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE...",
            help="Corpora, tables, symbols, FASTA, an alignment, or a folder of words.",
        ),
    ],
    target: Annotated[
        str, typer.Option("--output", "-o", metavar="MODEL", help="A name, or a path.")
    ],
    kind: Annotated[
        Literal["word-aware", "trigram", "textbook"] | None,
        _option("--kind", None, "Text: the kind of tagger; word-aware by default."),
    ] = None,
    tags: Annotated[
        Literal["upos", "xpos"] | None,
        _option("--tags", None, "Text: CoNLL-U's universal tags, or the treebank's own."),
    ] = None,
    weights: Annotated[
        str | None,
        _option("--weights", "A,B", "Text: how many times each corpus counts, in order."),
    ] = None,
    word_list: Annotated[
        Path | None,
        _option("--word-list", "FILE", "Text: words, with or without tags, as further evidence."),
    ] = None,
    word_column: WordColumnOption = None,
    tag_column: TagColumnOption = None,
    skip_bad_lines: SkipBadLinesOption = False,
    label: Annotated[
        str | None, _option("--label", "COLUMN", "Learn the states from this column's labels.")
    ] = None,
    states: Annotated[
        str | None, _option("--states", "N", "Find N states by Baum-Welch; 2..8 compares sizes.")
    ] = None,
    class_: Annotated[
        str | None, _option("--class", "COLUMN", "Train one HMM for each class in this column.")
    ] = None,
    repetitions: Annotated[
        bool, _option("--repetitions", None, "Learn to count the repetitions of a movement.")
    ] = False,
    time: TimeOption = None,
    sequence: SequenceOption = None,
    decimal: DecimalOption = None,
    dates: DatesOption = None,
    sheet: SheetOption = None,
    columns: Annotated[
        str | None,
        _option("--columns", "A,B", "The observed columns; by default, chosen from the data."),
    ] = None,
    emission: Annotated[
        _Family | None,
        _option("--emission", None, "By default, chosen from the data."),
    ] = None,
    covariance: Annotated[
        Literal["diagonal", "full"] | None,
        _option("--covariance", None, "By default, chosen from the data."),
    ] = None,
    components: Annotated[
        int | None, _option("--components", "N", "The Gaussians in each state's mixture.")
    ] = None,
    lags: Annotated[
        int | None, _option("--lags", "P", "Autoregression: predict each frame from the last P.")
    ] = None,
    features: Annotated[
        str | None,
        _option(
            "--features",
            "A,B",
            "What the states emit: raw, difference, increase, log-return, mean:N, deviation:N, "
            "magnitude, standardise, or none. By default, chosen from the data.",
        ),
    ] = None,
    min_stay: Annotated[
        int | None, _option("--min-stay", "FRAMES", "No visit to a state is shorter than this.")
    ] = None,
    emission_weight: Annotated[
        float | None,
        _option("--emission-weight", "W", "Of emissions against transitions: above 0, up to 1."),
    ] = None,
    left_to_right: Annotated[
        bool, _option("--left-to-right", None, "A state leads only to itself or to the next.")
    ] = False,
    names: Annotated[str | None, _option("--names", "A,B", "Names for the states.")] = None,
    from_: Annotated[
        str | None,
        _option("--from", "MODEL", "Start from this model: add a corpus to it, or run Baum-Welch."),
    ] = None,
    freeze: Annotated[
        str | None,
        _option(
            "--freeze",
            "A,B",
            "Keep start, transitions, emission, means...; or a part: means:STATE:COLUMN.",
        ),
    ] = None,
    iterations: Annotated[
        int | None, _option("--iterations", "N", "The most iterations of Baum-Welch.")
    ] = None,
    restarts: Annotated[
        int | None, _option("--restarts", "N", "How many initialisations to try.")
    ] = None,
    seed: Annotated[int | None, _option("--seed", "N", "The random seed; 0 by default.")] = None,
    description: Annotated[str, _option("--description", "TEXT", "Kept in the model.")] = "",
    credit: Annotated[str, _option("--credit", "TEXT", "Who made the data.")] = "",
    licence: Annotated[str, _option("--licence", "TEXT", "The data's licence.")] = "",
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Train a tagger on corpora, an HMM on tables or symbols, or a profile on an alignment.

    A folder with a folder of recordings for each word gives a speech recogniser.

    \b
    Examples:
      hmm-tui train treebank.conllu -o my-tagger
      hmm-tui train untagged.txt -o adapted --from vi-textbook
      hmm-tui train wearable.csv -o mine --label activity
      hmm-tui train knee.csv -o squats --states 2 --names straight,bent
      hmm-tui train counts.csv -o regimes --states 2..8 --emission poisson
      hmm-tui train recordings/ -o my-words
      hmm-tui train words.csv -o spoken --states 5 --class word --sequence take
      hmm-tui train family.sto -o family.hmm
      hmm-tui train genome.fa -o regions --from dna --freeze transitions
    """
    options = pick_job_options(locals(), "description", "credit", "licence")
    store.require_savable(target, overwrite=force)
    inputs = [find_file(name).make_rereadable() for name in expand_wildcards(given)]
    if store.is_path(target):
        require_apart(expand_home(target), word_list, *(each.path for each in inputs))
    if from_:
        options["from_"] = store.load(from_)
        model_kind = kind_of(options["from_"])
    else:
        model_kind = choose_kind("train", inputs, options)
    provenance = Provenance(description, credit=credit, licence=licence)
    with output.progress_bar() as progress:
        result = run_kind_job(model_kind, "train", inputs, provenance, progress, **options)
    _save_and_report(result, target, force=force, as_json=as_json)


def _save_and_report(result: TrainingResult, target: str, *, force: bool, as_json: bool) -> None:
    model = result.model
    path = store.save(model, target, overwrite=force)
    if as_json:
        common = {"path": str(path), "kind": model.kind, "labels": model.labels}
        output.write_json(common | facts for facts in result.as_json())
    else:
        print_results([result], as_json=False)
    for line in result.describe_saving(path, quote_arguments([target])):
        output.note(line)
