"""`hmm-tui explain`"""

from typing import Annotated

import typer

from hmm_tui.cli.inputs import find_input
from hmm_tui.cli.options import (
    DatesOption,
    DecimalOption,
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
from hmm_tui.cli.printing import print_results
from hmm_tui.jobs import store
from hmm_tui.jobs.running import run_job


def command(
    at: Annotated[int, typer.Option(min=1, metavar="N", help="The word or frame, from 1.")],
    given: InputArgument = None,
    model_name: ModelOption = store.DEFAULT_MODEL,
    instead: Annotated[
        str | None, typer.Option(metavar="STATE", help="Why not this? By default, the runner-up.")
    ] = None,
    in_: Annotated[
        int | None,
        typer.Option("--in", min=1, metavar="N", help="Count --at in this sentence or sequence."),
    ] = None,
    syllables: Annotated[
        bool, typer.Option("--syllables", help="Explain why a syllable was joined, or wasn't.")
    ] = False,
    details: Annotated[
        bool, typer.Option("--details", help="Show the back-off shares and features too.")
    ] = False,
    raw: RawOption = False,
    segmented: SegmentedOption = False,
    time: TimeOption = None,
    sequence: SequenceOption = None,
    decimal: DecimalOption = None,
    dates: DatesOption = None,
    sheet: SheetOption = None,
    as_json: JsonOption = False,
) -> None:
    """Say why a word got its tag, or a frame its state.

    The rival is the best whole path with another tag there. The terms in which the two paths differ
    add up to the margin, the difference of their log probabilities.

    \b
    Examples:
      hmm-tui explain "học_sinh học bài" --at 2
      hmm-tui explain "học_sinh học bài" --at 2 -m vi-textbook --instead N
      hmm-tui explain "Học sinh học bài." --at 2 --syllables
      hmm-tui explain "slow slow fast slow slow" -m activity --at 3 --json
      hmm-tui explain nine.wav -m digits --at 1 --instead five
    """
    options = pick_job_options(locals())
    print_results(run_job(store.load(model_name), "explain", find_input(given), **options), as_json)
