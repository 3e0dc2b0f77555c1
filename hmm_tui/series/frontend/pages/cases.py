"""The Evaluate page's cases for series: runs of frames, or whole sequences."""

from collections.abc import Iterator
from pathlib import Path

from rich.cells import cell_len
from rich.text import Text

from hmm_tui.jobs.evaluation import Trial
from hmm_tui.series.classes import ClassModel
from hmm_tui.series.recording import Recording
from hmm_tui.support.phrasing import format_count
from hmm_tui.views.colours import chip
from hmm_tui.views.columns import fit_to_width
from hmm_tui.views.pages.cases import CaseView
from hmm_tui.views.pages.host import FramePlace, Host
from hmm_tui.views.printable import printable

_WIDEST_CLASS = 30


class FrameCases(CaseView):
    def __init__(self, trial: Trial) -> None:
        assert isinstance(trial.test, Recording)
        self._evaluation, self._recording = trial.evaluation, trial.test

    def describe(self, first: int, stop: int, width: int, *, aligns: bool) -> Text:
        sequence, position = self._evaluation.place_of(first)
        last = position + stop - first
        frames = f"frames {position + 1:,}–{last:,}" if stop - first > 1 else f"frame {last:,}"
        name = self._name(sequence)
        return Text.assemble((frames, "bold"), f" of {name}" if name else "")

    def visit(self, host: Host, path: Path, item: int) -> None:
        sequence, frame = self._evaluation.place_of(item)
        host.open_series(
            path, FramePlace(sequence, frame, frame + 1 if frame else 0, self._truth(item))
        )

    def _name(self, sequence: int) -> str:
        recording = self._recording
        return printable(recording.sequence_names[sequence]) if recording.sequences > 1 else ""

    def _truth(self, item: int) -> str:
        return str(self._evaluation.labels[self._evaluation.truth[item]])


class SequenceCases(FrameCases):
    def __init__(self, trial: Trial, model: ClassModel) -> None:
        super().__init__(trial)
        self._model = model

    def describe(self, first: int, stop: int, width: int, *, aligns: bool) -> Text:
        sequence, _ = self._evaluation.place_of(first)
        size = format_count(int(self._recording.lengths[sequence]), "frame")
        return Text.assemble((self._name(sequence), "bold"), f" · {size}")

    def visit(self, host: Host, path: Path, item: int) -> None:
        host.open_series(path, FramePlace(*self._evaluation.place_of(item)))

    def compare_classes(self, item: int) -> list[Text]:
        sequence, _ = self._evaluation.place_of(item)
        scores = self._model.scores(self._recording.sequence(sequence))
        return list(_score_lines(scores, self._truth(item)))


def _score_lines(scores: dict[str, float], truth: str) -> Iterator[Text]:
    """Log-likelihoods by class, the winner first."""
    classes, best = list(scores), max(scores.values())
    room = min(max(5, *map(cell_len, classes)), _WIDEST_CLASS) + 2
    yield Text(f"{'class':<{room}}log-likelihood  behind by", "dim")
    for name, score in sorted(scores.items(), key=lambda pair: -pair[1]):
        behind = f"{best - score:,.2f}" if score < best else ""
        line = fit_to_width(chip(name, classes), room).append(f"{score:14,.2f}{behind:>11}")
        yield line.append("  ← the file's" if name == truth else "", "bold")
