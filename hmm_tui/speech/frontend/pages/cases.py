"""The Evaluate page's cases for speech: recordings, or the words of transcripts."""

from pathlib import Path

from rich.text import Text

from hmm_tui.jobs.evaluation import Trial
from hmm_tui.speech.evaluation import JudgedRecording
from hmm_tui.speech.frontend.evaluation import mark_errors
from hmm_tui.speech.frontend.reports import score_lines
from hmm_tui.views.pages.cases import CaseView
from hmm_tui.views.pages.host import FramePlace, Host
from hmm_tui.views.printable import printable


class RecordingCases(CaseView):
    def __init__(self, trial: Trial) -> None:
        self._evaluation = trial.evaluation
        self._recordings: list[JudgedRecording] = trial.test.recordings

    def describe(self, first: int, stop: int, width: int, *, aligns: bool) -> Text:
        recording, position = self._locate(first)
        place = "" if recording.scores else f" · word {position + 1:,}"
        return Text.assemble((printable(recording.path.name), "bold"), place)

    def visit(self, host: Host, path: Path, item: int) -> None:
        recording, position = self._locate(item)
        before = sum(answer is not None for _, answer in recording.pairs[:position])
        frame = recording.firsts[min(before, len(recording.firsts) - 1)] if recording.firsts else 0
        said, _ = recording.pairs[position]
        host.open_series(recording.path, FramePlace(0, frame, instead=said or ""))

    def compare_classes(self, item: int) -> list[Text]:
        recording, position = self._locate(item)
        if not recording.scores:
            return [mark_errors(recording.pairs)]
        said, _ = recording.pairs[position]
        return list(score_lines(recording.scores, self._evaluation.labels, said))

    def _locate(self, item: int) -> tuple[JudgedRecording, int]:
        sequence, position = self._evaluation.place_of(item)
        return self._recordings[sequence], position
