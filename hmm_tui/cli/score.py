"""`hmm-tui score`"""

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
    model_name: ModelOption,
    given: InputArgument = None,
    raw: RawOption = False,
    segmented: SegmentedOption = False,
    time: TimeOption = None,
    sequence: SequenceOption = None,
    decimal: DecimalOption = None,
    dates: DatesOption = None,
    sheet: SheetOption = None,
    as_json: JsonOption = False,
) -> None:
    """The log-likelihood of each sequence or sentence, by the forward algorithm.

    It sums over all paths, where `decode` gives the best one's. A model of classes gives each
    class's, and picks the highest.

    \b
    Examples:
      hmm-tui score "slow slow fast" -m activity
      hmm-tui score "tôi đọc sách" -m vi-textbook
      hmm-tui score movements.csv -m gestures --json
    """
    options = pick_job_options(locals())
    print_results(run_job(store.load(model_name), "score", find_input(given), **options), as_json)
