"""Whether a recogniser could be trained on some inputs."""

from collections.abc import Sequence
from itertools import chain

from hmm_tui.formats.audio import is_audio_name
from hmm_tui.jobs.inputs import Input
from hmm_tui.jobs.running import Suitability


def judge_inputs(inputs: Sequence[Input]) -> Suitability:
    """A lone recording suits too, so that `train` can say how to lay recordings out."""
    paths = [given.path for given in inputs if given.path]
    # No deeper than speakers' folders of words, so that any large folder is judged at once.
    inner = (
        path for top in paths for pattern in ("*", "*/*", "*/*/*") for path in top.glob(pattern)
    )
    has_audio = any(map(is_audio_name, chain(paths, inner)))
    return Suitability.CERTAIN if has_audio else Suitability.NO
