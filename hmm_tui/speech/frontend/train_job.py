"""`train`, on folders of recordings."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec

from hmm_tui.jobs.inputs import Input
from hmm_tui.jobs.results import Piece, TrainingResult
from hmm_tui.speech.corpus import list_word_recordings
from hmm_tui.speech.fitting import COMPONENTS, ITERATIONS
from hmm_tui.speech.frontend.model_tables import words_table
from hmm_tui.speech.training import TrainedRecogniser, train_on_recordings
from hmm_tui.support.errors import InputError
from hmm_tui.support.phrasing import format_count
from hmm_tui.support.progress import Progress
from hmm_tui.support.quoting import listed, quoted
from hmm_tui.support.record import Provenance

_ENOUGH_RECORDINGS = 5


class RecogniserReport(TrainingResult):
    def __init__(self, trained: TrainedRecogniser) -> None:
        self._trained, self.model = trained, trained.model

    def as_json(self) -> Iterator[dict[str, Any]]:
        trained = self._trained
        yield {
            "recordings": sum(trained.counts.values()),
            "recordings_per_word": trained.counts,
            "seconds": round(trained.seconds, 2),
            "left_out": trained.problems,
        }

    def as_plain(self) -> Iterator[Piece]:
        yield words_table(self._trained.model, self._trained.counts)

    def describe_saving(self, path: Path, quoted_name: str) -> list[str]:
        return [
            *describe_training(self._trained),
            f"Saved {path}",
            f"Try it: hmm-tui decode RECORDING -m {quoted_name}",
        ]


def train(
    inputs: Sequence[Input],
    provenance: Provenance,
    progress: Progress,
    *,
    states: str | None = None,
    components: int = COMPONENTS,
    iterations: int = ITERATIONS,
    seed: int = 0,
) -> RecogniserReport:
    if states is not None and not (states.isdecimal() and len(states) < 9):
        raise InputError(f"Give one number of states for every word, not {quoted(states)}.")
    folders = [given.path or Path(given.name) for given in inputs]
    # A wildcard such as words/* also matches the stray files among the words' folders.
    folders = [folder for folder in folders if folder.is_dir()] or folders
    trained = train_on_recordings(
        list_word_recordings(folders),
        name_sources(provenance, folders),
        progress,
        None if states is None else int(states),
        components,
        iterations,
        seed,
    )
    return RecogniserReport(trained)


def name_sources(provenance: Provenance, folders: Sequence[Path]) -> Provenance:
    names = (folder.resolve().name.encode(errors="replace").decode() for folder in folders)
    return msgspec.structs.replace(provenance, trained_on=", ".join(names))


def describe_training(trained: TrainedRecogniser) -> Iterator[str]:
    yield from (f"Left out: {problem}" for problem in trained.problems)
    recordings = format_count(sum(trained.counts.values()), "recording")
    yield f"Learnt {len(trained.counts):,} words from {recordings} ({trained.seconds:,.0f} s)."
    if few := [word for word, count in trained.counts.items() if count < _ENOUGH_RECORDINGS]:
        yield f"For fewer errors, record these {_ENOUGH_RECORDINGS} times or more: {listed(few)}."
