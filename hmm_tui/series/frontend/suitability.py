"""Whether a series model could be trained on some inputs."""

from collections.abc import Sequence

from hmm_tui.formats.alignments import is_in_blocks
from hmm_tui.formats.sniff import FileKind, sniff
from hmm_tui.jobs.inputs import Input
from hmm_tui.jobs.running import Suitability


def judge_inputs(inputs: Sequence[Input]) -> Suitability:
    source = inputs[0].open_text()
    if is_in_blocks(source.head(20)):
        return Suitability.NO
    found = sniff(source)
    if found.is_series:
        return Suitability.LIKELY
    # A table of symbols and labels may look like a two-column corpus, and symbols like text.
    return Suitability.POSSIBLE if found in (FileKind.COLUMNS, FileKind.TEXT) else Suitability.NO
