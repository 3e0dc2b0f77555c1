"""The Train page's form, for folders of recordings."""

from collections.abc import Callable, Iterator
from pathlib import Path

from rich.text import Text

from hmm_tui.jobs.plan import AUTOMATIC, Outcome, Plan, Question, whole_number
from hmm_tui.speech.corpus import list_word_recordings
from hmm_tui.speech.fitting import COMPONENTS
from hmm_tui.speech.frontend.train_job import describe_training, name_sources
from hmm_tui.speech.training import require_word_count, train_on_recordings
from hmm_tui.support.phrasing import format_count
from hmm_tui.support.progress import Progress
from hmm_tui.views.colours import chip
from hmm_tui.views.columns import fit_to_width
from hmm_tui.views.pages.lists import name_width
from hmm_tui.views.printable import printable

_STATES, _GAUSSIANS = "States", "Gaussians"
_NAMES_SHOWN = 6


class RecogniserPlan(Plan):
    def __init__(self, path: Path) -> None:
        super().__init__(path, "a folder of recordings for each word")
        self._recordings = list_word_recordings(self.paths)
        require_word_count(list(self._recordings))
        self.answers[_STATES] = [AUTOMATIC]

    def add_file(self, path: Path) -> None:
        recordings = list_word_recordings([*self.paths, path])
        super().add_file(path)
        self._recordings = recordings

    def _own_questions(self) -> Iterator[Question]:
        yield self._ask(
            _STATES,
            "How many states each word passes through. By default, a longer word has more.",
            {AUTOMATIC: "by each word's length"},
            check=_read_states,
        )
        yield self._ask_number(_GAUSSIANS, "The Gaussians in each state's mixture.", COMPONENTS)

    def work(self) -> Callable[[Progress], Outcome]:
        recordings, provenance = self._recordings, name_sources(self._provenance(), self.paths)
        states, components = _read_states(self[_STATES]), whole_number(self[_GAUSSIANS])

        def train(progress: Progress) -> Outcome:
            trained = train_on_recordings(recordings, provenance, progress, states, components)
            return Outcome(trained.model, list(describe_training(trained)))

        return train

    def preview(self, width: int) -> Iterator[Text]:
        words, total = list(self._recordings), sum(map(len, self._recordings.values()))
        yield Text(
            f"{format_count(len(words), 'word')} · {format_count(total, 'recording')}", "bold"
        )
        yield Text()
        room = name_width(words)
        for word, paths in self._recordings.items():
            names = printable(", ".join(path.name for path in paths[:_NAMES_SHOWN]))
            line = (
                fit_to_width(chip(word, words), room)
                .append(f" {len(paths):5,}  ")
                .append(names, "dim")
            )
            yield fit_to_width(line, width)


def _read_states(answer: str) -> int | None:
    return None if answer == AUTOMATIC else whole_number(answer, least=2)
