"""`hmm-tui train`: its options, and whether the files are text or series."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

import typer

from hmm_tui.cli import train_series
from hmm_tui.cli.destination import require_apart
from hmm_tui.cli.inputs import open_file
from hmm_tui.cli.options import ForceOption, JsonOption
from hmm_tui.formats.sniff import FileKind, sniff
from hmm_tui.formats.text_source import TextSource
from hmm_tui.jobs import store
from hmm_tui.series.classes import ClassModel
from hmm_tui.series.frontend.options import SeriesOptions, names_in, sizes_in
from hmm_tui.series.model import SeriesModel
from hmm_tui.series.roles import Roles
from hmm_tui.support.errors import InputError
from hmm_tui.support.record import Provenance
from hmm_tui.training.recipe import Recipe


def _option(name: str, metavar: str | None, text: str) -> Any:
    return typer.Option(name, metavar=metavar, help=text, show_default=False)


def command(
    files: Annotated[
        list[str],
        typer.Argument(metavar="FILE...", help="Corpora; or tables, symbol files or FASTA."),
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
    label: Annotated[
        str | None, _option("--label", "COLUMN", "Learn the states from this column's labels.")
    ] = None,
    states: Annotated[
        str | None, _option("--states", "N", "Find N states by Baum-Welch; 2..8 compares sizes.")
    ] = None,
    class_column: Annotated[
        str | None, _option("--class", "COLUMN", "Train one HMM for each class in this column.")
    ] = None,
    sequence: Annotated[
        str | None, _option("--sequence", "COLUMN", "The column that names each recording.")
    ] = None,
    columns: Annotated[
        str | None, _option("--columns", "A,B", "The readings; by default, all that look like it.")
    ] = None,
    emission: Annotated[
        Literal["categorical", "gaussian", "mixture", "poisson"] | None,
        _option("--emission", None, "By default, chosen from the data."),
    ] = None,
    covariance: Annotated[
        Literal["diagonal", "full"] | None,
        _option("--covariance", None, "By default, chosen from the data."),
    ] = None,
    components: Annotated[
        int | None, _option("--components", "N", "The Gaussians in each state's mixture.")
    ] = None,
    left_to_right: Annotated[
        bool, _option("--left-to-right", None, "A state leads only to itself or to the next.")
    ] = False,
    names: Annotated[str | None, _option("--names", "A,B", "Names for the states.")] = None,
    start_name: Annotated[
        str | None, _option("--from", "MODEL", "Run Baum-Welch from this model's parameters.")
    ] = None,
    freeze: Annotated[
        str | None,
        _option("--freeze", "A,B", "Keep start, transitions, emission, means, variances, weights."),
    ] = None,
    iterations: Annotated[
        int | None, _option("--iterations", "N", "The most iterations of Baum-Welch.")
    ] = None,
    restarts: Annotated[int | None, _option("--restarts", "N", "How many starts to try.")] = None,
    seed: Annotated[int | None, _option("--seed", "N", "For those starts; 0 by default.")] = None,
    description: Annotated[str, _option("--description", "TEXT", "Kept in the model.")] = "",
    credit: Annotated[str, _option("--credit", "TEXT", "Who made the data.")] = "",
    licence: Annotated[str, _option("--licence", "TEXT", "The data's licence.")] = "",
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Train a tagger on corpora, or an HMM on tables, symbols or FASTA.

    \b
    Examples:
      hmm-tui train treebank.conllu -o my-tagger
      hmm-tui train untagged.txt -o adapted --from vi-textbook
      hmm-tui train wearable.csv -o mine --label activity
      hmm-tui train knee.csv -o squats --states 2 --names straight,bent
      hmm-tui train counts.csv -o regimes --states 2..8 --emission poisson
      hmm-tui train words.csv -o digits --states 5 --class word --sequence take
      hmm-tui train genome.fa -o regions --from dna --freeze transitions
    """
    store.require_savable(target, overwrite=force)
    sources = [open_file(name) for name in files]
    if store.is_path(target):
        require_apart(store.path_of(target), *(source.path for source in sources))
    start = store.load(start_name) if start_name else None
    if isinstance(start, ClassModel):
        raise InputError(f"'{start_name}' has one HMM for each class. --from takes a single HMM.")
    provenance = Provenance(description, credit=credit, licence=licence)
    for_text = _given({"--kind": kind, "--tags": tags})
    for_series = _given(
        {"--label": label, "--states": states, "--class": class_column, "--sequence": sequence}
        | {"--columns": columns, "--emission": emission, "--covariance": covariance}
        | {"--components": components, "--left-to-right": left_to_right or None, "--names": names}
        | {"--freeze": freeze, "--restarts": restarts, "--seed": seed}
    )
    if for_text and (for_series or isinstance(start, SeriesModel)):
        other = for_series[0] if for_series else f"'{start_name}'"
        raise InputError(f"{for_text[0]} is for taggers, and {other} for series. Give one of them.")

    if not isinstance(start, SeriesModel) and (start or for_text or _is_text(sources, for_series)):
        from hmm_tui.cli.train_text import train_text

        if for_series:
            raise InputError(f"{for_series[0]} is for tables and other series, not for a tagger.")
        train_text(
            sources,
            target,
            kind=kind,
            tag_column=tags,
            start=start,
            iterations=iterations,
            provenance=provenance,
            force=force,
            as_json=as_json,
        )
        return

    numbers = {"iterations": iterations, "restarts": restarts, "seed": seed}
    given: dict[str, Any] = {name: number for name, number in numbers.items() if number is not None}
    options = SeriesOptions(
        Roles(names_in(columns), label or "", class_column or "", sequence or ""),
        sizes_in(states),
        Recipe(
            family=emission,
            covariance=covariance,
            components=components,
            topology="left-to-right" if left_to_right else None,
            **given,
        ),
        start if isinstance(start, SeriesModel) else None,
        names_in(freeze),
        names_in(names),
        provenance,
    )
    train_series.train_and_save(sources, target, options, force=force, as_json=as_json)


def _given(options: Mapping[str, object]) -> list[str]:
    return [name for name, value in options.items() if value is not None]


def _is_text(sources: list[TextSource], series_options: list[str]) -> bool:
    """A table of symbols and labels may look like a two-column corpus, so the options go first."""
    kind = sniff(sources[0])
    if series_options:
        return kind in (FileKind.CONLLU, FileKind.SLASHED, FileKind.JSON_LINES)
    return not kind.is_series
