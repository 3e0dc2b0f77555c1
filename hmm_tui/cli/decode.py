"""`hmm-tui decode`"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from hmm_tui.cli.destination import file_in, require_apart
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
    pick_job_options,
)
from hmm_tui.cli.printing import print_results, save_results
from hmm_tui.formats.atomic import require_writable
from hmm_tui.jobs import store
from hmm_tui.jobs.running import run_job
from hmm_tui.support.errors import InputError


def command(
    model_name: ModelOption,
    given: InputArgument = None,
    method: Annotated[
        Literal["viterbi", "posterior"] | None,
        typer.Option(help="The most probable path (viterbi, the default), or state of each frame."),
    ] = None,
    posteriors: Annotated[
        bool, typer.Option("--posteriors", help="Add the probability of every state.")
    ] = False,
    segments: Annotated[
        bool, typer.Option("--segments", help="A row for each run of one state.")
    ] = False,
    summary: Annotated[
        bool, typer.Option("--summary", help="Print the terminal's report in a pipe too.")
    ] = False,
    best: Annotated[int | None, typer.Option(metavar="K", help="List the K best paths.")] = None,
    live: Annotated[
        bool, typer.Option("--live", help="Answer each frame as it arrives (filtering).")
    ] = False,
    lag: Annotated[
        int | None, typer.Option(metavar="N", help="Live, but wait for N more frames (smoothing).")
    ] = None,
    connected: Annotated[
        bool, typer.Option("--connected", help="Speech: a string of words, with their times.")
    ] = False,
    words: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Speech: find when these words are said.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Write the table with the states added, or Audacity labels.",
        ),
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
    """Find the hidden states of a series, or the words of a recording.

    A terminal gets the segments, the time in each state and the entries into it. A pipe gets CSV,
    with a row for each frame. A model of classes gives each sequence's class.

    \b
    Examples:
      hmm-tui decode "slow slow fast slow medium fast" -m activity
      hmm-tui decode readings.csv -m wearable -o decoded.csv
      hmm-tui decode genome.fa -m dna --segments
      hmm-tui decode "slow fast fast" -m activity --best 3
      hmm-tui decode number.wav -m digits --connected -o labels.txt
      tail -f -n +1 angles.csv | hmm-tui decode -m knee --lag 5
    """
    options = pick_job_options(locals())
    if summary and as_json:
        raise InputError("--json doesn't go with --summary. Leave it out.")
    model, data = store.load(model_name), find_input(given)
    results = run_job(model, "decode", data, **options)
    if output is None:
        print_results(results, as_json)
        return
    file = file_in(output)
    if file:
        require_apart(file, data.path, store.locate(model_name))
        require_writable(file, overwrite=force)
    save_results(results, file, force=force, as_json=as_json)
