"""The Evaluate page's cases for a tagger: each word in its context."""

from pathlib import Path

from rich.cells import cell_len
from rich.text import Text

from hmm_tui.formats.corpora.corpus import Corpus
from hmm_tui.jobs.evaluation import Trial
from hmm_tui.text.spelling import tidy
from hmm_tui.views.pages.cases import CaseView
from hmm_tui.views.pages.host import Host
from hmm_tui.views.printable import printable

_CONTEXT_WORDS = 20


class WordCases(CaseView):
    def __init__(self, trial: Trial) -> None:
        assert isinstance(trial.test, Corpus)
        self._evaluation, self._corpus = trial.evaluation, trial.test

    def describe(self, first: int, stop: int, width: int, *, aligns: bool) -> Text:
        return _in_context(*self._find(first), width, aligns=aligns)

    def visit(self, host: Host, path: Path, item: int) -> None:
        host.open_words(*self._find(item), self._evaluation.labels[self._evaluation.truth[item]])

    def _find(self, item: int) -> tuple[list[str], int]:
        """The words of the item's sentence, and its position there."""
        sentence, position = self._evaluation.place_of(item)
        return [word for word, _ in self._corpus.sentences[sentence]], position


def _in_context(words: list[str], position: int, width: int, *, aligns: bool) -> Text:
    near = words[max(position - _CONTEXT_WORDS, 0) : position + _CONTEXT_WORDS]
    near, at = [printable(tidy(word)) for word in near], min(position, _CONTEXT_WORDS)
    room, before = max((width - 12) // 2, 1), " ".join(near[:at])
    if cell_len(before) > room:
        while before and cell_len(before) >= room:
            before = before[max((cell_len(before) - room) // 2, 1) :]
        before = "…" + before
    if aligns:
        before = " " * (room - cell_len(before)) + before
    after = " ".join(near[at + 1 :])
    return Text.assemble(f"{before} " if before else "", (near[at], "bold underline"), " ", after)
