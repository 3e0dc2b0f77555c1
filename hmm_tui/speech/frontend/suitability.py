"""Whether a recogniser could be trained on some inputs."""

from collections.abc import Sequence

from hmm_tui.formats.audio import is_audio_name
from hmm_tui.jobs.inputs import Input
from hmm_tui.jobs.running import Suitability


def judge_inputs(inputs: Sequence[Input]) -> Suitability:
    """Only speech is trained from a folder. Given a recording, it says how to lay them out."""
    path = inputs[0].path
    if path and is_audio_name(path):
        return Suitability.CERTAIN
    return Suitability.LIKELY if inputs[0].is_folder else Suitability.NO
