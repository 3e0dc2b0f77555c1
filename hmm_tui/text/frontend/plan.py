"""The questions for a tagged corpus, and for untagged text."""

from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from hmm_tui.formats.corpora.corpus import Corpus
from hmm_tui.formats.corpora.reader import read_corpus
from hmm_tui.formats.sniff import FileKind
from hmm_tui.formats.text_source import TextSource
from hmm_tui.jobs import store
from hmm_tui.jobs.plan import Outcome, Plan, Question, whole_number
from hmm_tui.support.errors import InputError
from hmm_tui.support.phrasing import format_count
from hmm_tui.support.progress import Progress, Step
from hmm_tui.text.frontend.training import reestimate_on_text, train_from_corpora
from hmm_tui.text.model import TAG_COLUMNS, TextModel
from hmm_tui.text.taggers.baum_welch import ITERATIONS
from hmm_tui.text.taggers.kinds import KINDS

_LINES_SHOWN = 40
_KINDS = {
    "word-aware": "the most accurate",
    "trigram": "looks two tags back",
    "textbook": "plain counts, to check by hand",
}


class CorpusPlan(Plan):
    def __init__(self, path: Path, kind: FileKind, progress: Progress) -> None:
        self._corpora = dict(_by_column(path, kind, progress))
        self._tags = {
            column: Counter(tag for sentence in corpus.sentences for _, tag in sentence)
            for column, corpus in self._corpora.items()
        }
        column = next(iter(self._corpora))
        super().__init__(path, f"{kind} · {format_count(self._tags[column].total(), 'word')}")
        self.answers["Tags"] = [column]

    @property
    def corpus(self) -> Corpus:
        return self._corpora[self["Tags"]]

    @property
    def tag_counts(self) -> Counter[str]:
        return self._tags[self["Tags"]]

    def work(self) -> Callable[[Progress], Outcome]:
        arguments = self._sources(), self["Kind"], self["Tags"], self._provenance()

        def train(progress: Progress) -> Outcome:
            model = train_from_corpora(*arguments, progress)
            notes = [f"Trained on {model.provenance.trained_on}."]
            if model.segmenter:
                notes.append("It has a segmenter too, so it can find the words in raw text.")
            return Outcome(model, notes)

        return train

    def _own_questions(self) -> Iterator[Question]:
        help = "; ".join(f"{kind}: {_KINDS[kind]}" for kind in KINDS) + "."
        yield self._ask("Kind", help, {kind: _KINDS[kind] for kind in KINDS})
        if len(self._corpora) > 1:
            sizes = {column: format_count(len(tags), "tag") for column, tags in self._tags.items()}
            yield self._ask("Tags", "upos: the universal tags; xpos: the treebank's own.", sizes)


class UntaggedPlan(Plan):
    def __init__(self, path: Path) -> None:
        super().__init__(path, "untagged text, for Baum-Welch")
        self.first_lines = TextSource.of_path(path).head(_LINES_SHOWN)
        if not any(map(str.strip, self.first_lines)):
            raise InputError(f"{path} has no text to learn from.")
        self._starts = {
            entry.name: model
            for entry, model, _ in reversed(store.listings())
            if isinstance(model, TextModel) and model.kind == "textbook"
        }

    def work(self) -> Callable[[Progress], Outcome]:
        if not self._starts:
            raise InputError("First train a textbook tagger on a tagged corpus, to start from.")
        start, iterations = self._starts[self["Start from"]], whole_number(self["Iterations"])
        arguments = self._sources(), start, iterations, self._provenance()

        def train(progress: Progress) -> Outcome:
            model, report = reestimate_on_text(*arguments, progress)
            notes = [f"Trained on {model.provenance.trained_on}.", f"Baum-Welch: {report.reason}"]
            return Outcome(model, notes, report.log_likelihoods)

        return train

    def _own_questions(self) -> Iterator[Question]:
        starts = {name: model.summary for name, model in self._starts.items()}
        help = "With no tags to count, Baum-Welch adapts a textbook tagger to the text."
        yield self._ask("Start from", help, starts)
        help = "More rounds raise the likelihood, but past one or two the tags get worse."
        yield self._ask_number("Iterations", help, ITERATIONS)


def _by_column(path: Path, kind: FileKind, progress: Progress) -> Iterator[tuple[str, Corpus]]:
    """Each tag column that is filled in. If none is, the first one's fault is the error."""
    columns = TAG_COLUMNS if kind is FileKind.CONLLU else TAG_COLUMNS[:1]
    faults = []
    for done, column in enumerate(columns):
        progress(Step(column, done, len(columns)))
        try:
            yield column, read_corpus(TextSource.of_path(path), column)
        except InputError as fault:
            faults.append(fault)
    if len(faults) == len(columns):
        raise faults[0]
