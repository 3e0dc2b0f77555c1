"""Whether a tagger could be trained on some inputs."""

from collections.abc import Sequence

from hmm_tui.formats.sniff import sniff
from hmm_tui.jobs.inputs import Input
from hmm_tui.jobs.running import Suitability


def judge_inputs(inputs: Sequence[Input]) -> Suitability:
    # A corpus in columns may look like a table, and one with few words like symbols.
    is_series = sniff(inputs[0].open_text()).is_series
    return Suitability.POSSIBLE if is_series else Suitability.LIKELY
