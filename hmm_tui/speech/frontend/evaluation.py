"""`eval` and the Evaluate page, on a folder of words or on transcripts."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np
from rich.text import Text

from hmm_tui.analysis.evaluation import Evaluation
from hmm_tui.formats.audio import is_audio_name
from hmm_tui.jobs.evaluation import Trial
from hmm_tui.jobs.inputs import Input
from hmm_tui.jobs.results import Note, Piece, Result, Results
from hmm_tui.speech.corpus import read_transcripts
from hmm_tui.speech.evaluation import SpeechEvaluation, evaluate_transcripts, evaluate_words
from hmm_tui.speech.model import Recogniser
from hmm_tui.speech.word_errors import WordPair
from hmm_tui.support.arrays import offsets_of
from hmm_tui.support.errors import InputError
from hmm_tui.support.phrasing import format_count
from hmm_tui.support.progress import Progress
from hmm_tui.support.quoting import listed
from hmm_tui.views.assessment import report_assessment
from hmm_tui.views.evaluation import figures_table, share
from hmm_tui.views.figure_table import grid, safe
from hmm_tui.views.printable import printable

_NO_WORD = "(none)"  # the label that an insertion comes from, and a deletion goes to
_WRONG_SHOWN = 10


@dataclass(frozen=True)
class WordErrorReport(Result):
    name: str
    judged: SpeechEvaluation

    def as_json(self) -> Iterator[dict[str, Any]]:
        judged = self.judged
        yield {
            "model": self.name,
            "word_error_rate": judged.word_error_rate,
            **judged.errors._asdict(),
            "recordings": len(judged.recordings),
            "recordings_right": len(judged.recordings) - len(list(judged.list_wrong())),
        }

    def as_plain(self) -> Iterator[Piece]:
        judged, errors = self.judged, self.judged.errors
        recordings = format_count(len(judged.recordings), "recording")
        figures = {
            "word error rate": (
                share(errors.word_error_rate),
                f"of {format_count(errors.words, 'word')}",
            ),
            "substitutions": (f"{errors.substitutions:,}", ""),
            "insertions": (f"{errors.insertions:,}", ""),
            "deletions": (f"{errors.deletions:,}", ""),
            "wholly right": (share(judged.accuracy), f"of {recordings}"),
        }
        yield figures_table([("", figures)])
        if wrong := list(judged.list_wrong()):
            table = grid("recording", "said → recognised", names=2)
            for each in wrong[:_WRONG_SHOWN]:
                table.add_row(safe(each.path.name), mark_errors(each.pairs))
            yield from ("", table)


def report_evaluation(
    model: Recogniser, name: str, given: Input, progress: Progress, *, against: str | None = None
) -> Results:
    if given.is_folder:
        yield from report_assessment(model, name, given, progress, against=against)
        return
    if against:
        raise InputError("Two recognisers can be compared on a folder, but not on transcripts.")
    judged = _judge(model, given, progress)
    yield from map(Note, _list_notes(model, given, judged))
    yield WordErrorReport(name, judged)


def evaluate(model: Recogniser, given: Input, progress: Progress) -> Trial:
    """An item is a pair of words, one said and one recognised. A sequence is a recording."""
    judged = _judge(model, given, progress)
    pairs = [
        [word or _NO_WORD for word in pair] for each in judged.recordings for pair in each.pairs
    ]
    labels = list(dict.fromkeys([*model.words, *(word for pair in pairs for word in pair)]))
    index = {label: at for at, label in enumerate(labels)}
    truth, answers = np.array([[index[word] for word in pair] for pair in pairs]).T
    sizes = [len(each.pairs) for each in judged.recordings]
    confidence = np.repeat([each.confidence for each in judged.recordings], sizes)
    noun = "recording" if given.is_folder else "word"
    evaluation = Evaluation(noun, labels, truth, answers, confidence, offsets_of(sizes))
    notes = list(_list_notes(model, given, judged))
    if not given.is_folder:
        notes.append(
            "The word error rate is {rate:.2%}: substitutions {substitutions}, insertions "
            "{insertions}, deletions {deletions}.".format(
                rate=judged.word_error_rate, **judged.errors._asdict()
            )
        )
    return Trial(evaluation, judged, _refuse_lattice, notes=tuple(notes))


def mark_errors(pairs: list[WordPair]) -> Text:
    words = (
        Text(printable(said or ""))
        if said == answer
        else Text(printable(f"[{said or '∅'} → {answer or '∅'}]"), "bold")
        for said, answer in pairs
    )
    return Text(" ").join(words)


def _judge(model: Recogniser, given: Input, progress: Progress) -> SpeechEvaluation:
    if given.path and given.is_folder:
        return evaluate_words(model, given.path, progress)
    if given.path and is_audio_name(given.path):
        raise InputError(
            f"{given.name} doesn't say which words it holds. Give a folder with a folder for each "
            "word, or a file of transcripts."
        )
    return evaluate_transcripts(model, read_transcripts(given.open_text()), progress)


def _list_notes(model: Recogniser, given: Input, judged: SpeechEvaluation) -> Iterator[str]:
    for problem in judged.problems:
        yield f"Left out: {problem}" if given.is_folder else f"Counted as deletions: {problem}"
    said = dict.fromkeys(said for each in judged.recordings for said, _ in each.pairs)
    if unknown := [word for word in said if word and word not in model.words]:
        yield f"The model lacks these words, so they count as errors: {listed(unknown)}."


def _refuse_lattice(sequence: int) -> NoReturn:
    raise InputError("A recording is explained on the Series page.")
