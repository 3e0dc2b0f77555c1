"""`hmm-tui trellis`"""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Annotated, Literal

import typer

from hmm_tui.analysis.decoding import Decoding
from hmm_tui.analysis.trellis_steps import TrellisTable, Values
from hmm_tui.cli.destination import deliver, file_in, require_apart
from hmm_tui.cli.inputs import find_input
from hmm_tui.cli.options import (
    DatesOption,
    DecimalOption,
    ForceOption,
    InputArgument,
    JsonOption,
    ModelOption,
    RawOption,
    SegmentedOption,
    SequenceOption,
    SheetOption,
    TimeOption,
)
from hmm_tui.cli.output import note
from hmm_tui.cli.printing import print_results
from hmm_tui.jobs import store
from hmm_tui.jobs.places import UnscoredSequence
from hmm_tui.jobs.running import run_job
from hmm_tui.support.errors import InputError
from hmm_tui.views.digits import DEFAULT_DIGITS, require_digits
from hmm_tui.views.trellis_export import SUFFIX_OF_FORMAT, TrellisExport, require_exportable


def command(
    given: InputArgument = None,
    model_name: ModelOption = store.DEFAULT_MODEL,
    values: Annotated[
        Literal["viterbi", "forward", "backward", "posterior"], typer.Option(help="The table.")
    ] = "viterbi",
    format_: Annotated[
        Literal["csv", "markdown", "latex"] | None,
        typer.Option("--format", help="By default CSV, or what --output's extension says."),
    ] = None,
    digits: Annotated[
        int, typer.Option(metavar="N", help="Significant digits; with --logs, decimals.")
    ] = DEFAULT_DIGITS,
    logs: Annotated[bool, typer.Option("--logs", help="Give natural logs.")] = False,
    in_: Annotated[
        int | None,
        typer.Option("--in", min=1, metavar="N", help="Which sentence or sequence, of several."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write to a file.")
    ] = None,
    raw: RawOption = False,
    segmented: SegmentedOption = False,
    time: TimeOption = None,
    sequence: SequenceOption = None,
    decimal: DecimalOption = None,
    dates: DatesOption = None,
    sheet: SheetOption = None,
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Print the table that Viterbi, forward or backward fills, or the posteriors.

    It has a row for each state and a column for each word or frame. Markdown and LaTeX also
    mark the best path, and Viterbi's back-pointers.

    \b
    Examples:
      hmm-tui trellis "Janet will back the bill" -m janet --format markdown
      hmm-tui trellis "2 3 3 2" -m ice-cream --values forward --digits 6
      hmm-tui trellis "học_sinh học bài" -m vi-textbook -o slide.tex
    """
    require_digits(digits)
    model, data, file = store.load(model_name), find_input(given), file_in(output)
    require_apart(file, data.path, store.locate(model_name))
    table = {"time": time, "sequence": sequence, "decimal": decimal, "dates": dates, "sheet": sheet}
    sequences = run_job(model, "trellis", data, raw=raw, segmented=segmented, **table)
    length, score = _pick_sequence(sequences, in_)
    require_exportable(length, len(model.labels))
    trellis = TrellisTable(Decoding(score()), Values[values.upper()])
    result = TrellisExport(trellis, format_ or _format_for(file), digits, logs)
    if file:
        deliver(result.as_file(), file, force)
        note(f"Wrote {file}")
    if as_json or not file:
        print_results([result], as_json)


def _format_for(file: Path | None) -> str:
    suffix = file.suffix.lower() if file else ""
    return next((name for name, own in SUFFIX_OF_FORMAT.items() if own == suffix), "csv")


def _pick_sequence(sequences: Iterable[UnscoredSequence], number: int | None) -> UnscoredSequence:
    found = list(islice(sequences, number or 2))
    if number is None and len(found) > 1:
        raise InputError("The input has several sentences or sequences. Choose one with --in.")
    if number is not None and len(found) < number:
        raise InputError(f"--in is {number}, and the input has only {len(found)}.")
    if not found or not found[-1].length:
        raise InputError("There is no trellis to fill: the input is empty.")
    return found[-1]
