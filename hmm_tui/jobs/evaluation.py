"""What judging a model on labelled data gives, whatever its kind."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from hmm_tui.analysis.evaluation import Evaluation
from hmm_tui.analysis.scored_input import ScoredInput
from hmm_tui.analysis.spans import SpanScores
from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import MAX_TAGS
from hmm_tui.support.quoting import listed


@dataclass(frozen=True, eq=False)
class Trial:
    """An evaluation, and all that is needed to open any of its items again.

    Items are in the file's order. `reading(n)` is of sentence or sequence n, by the model that
    judged it. For a model of classes an item is a sequence, so item n is read by `reading(n)`.
    """

    evaluation: Evaluation
    test: Any  # as the kind read it, such as a corpus
    reading: Callable[[int], ScoredInput]
    spans: SpanScores | None = None  # from raw text
    notes: tuple[str, ...] = ()
    name: str = ""  # of models that were trained for this trial, as in cross-validation
    matching: Mapping[str, str] | None = None  # the label that each found state was matched to
    named_model: Any = None  # the model, with its states named so


class LabelSetMessages(NamedTuple):
    """Each may use {file}, {share}, {unknown} and {known}."""

    error: str
    note: str


def compare_label_sets(
    counts: Counter[str], known: Sequence[str], file: str, messages: LabelSetMessages
) -> tuple[str, ...]:
    """An error if the file has another set of labels, and a note if it only has a few more."""
    unknown = [label for label, _ in counts.most_common() if label not in known]
    if not unknown:
        return ()
    share = sum(counts[label] for label in unknown) / counts.total()
    values = {"file": file, "share": share, "unknown": listed(unknown), "known": listed(known)}
    if share >= 0.5 or len(unknown) > MAX_TAGS:
        raise InputError(messages.error.format(**values))
    return (messages.note.format(**values),)
