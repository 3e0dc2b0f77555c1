"""One or two models judged on one file, and the errors in each cell of the confusion matrix."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hmm_tui.analysis.difference import Difference, difference
from hmm_tui.analysis.evaluation import Evaluation
from hmm_tui.formats.text_source import TextSource
from hmm_tui.jobs import store
from hmm_tui.jobs.evaluation import Trial, cross_validate, evaluate
from hmm_tui.jobs.model_file import Model
from hmm_tui.support.arrays import Ints
from hmm_tui.support.progress import Progress
from hmm_tui.text.taggers.kinds import DEFAULT_KIND


@dataclass(frozen=True)
class Request:
    """With `folds`, `kind` and `against` are kinds of tagger. Without, `against` names a model."""

    path: Path
    raw: bool = False
    against: str = ""
    folds: int = 0
    kind: str = DEFAULT_KIND
    tag_column: str = "upos"


class Assessment(NamedTuple):
    request: Request
    names: list[str]
    models: "list[Model | None]"  # None in cross-validation
    trials: list[Trial]
    difference: Difference | None
    notes: list[str]


def assess(
    request: Request,
    model: "Model | None",
    name: str,
    progress: Progress,
    reopen: Callable[[], TextSource] | None = None,
) -> Assessment:
    """Cross-validation needs no `model`. `reopen` gives the text, where the path can't."""

    def judge(name: str, model: "Model | None") -> Trial:
        source, raw = reopen() if reopen else TextSource.of_path(request.path), request.raw
        if model is None:
            column = request.tag_column
            return cross_validate(source, request.folds, name, column, raw=raw, progress=progress)
        return evaluate(model, source, raw=raw, progress=progress)

    names = [request.kind if request.folds else name]
    models = [None if request.folds else model]
    if request.against:
        names.append(request.against)
        models.append(None if request.folds else store.load(request.against))
    trials = list(map(judge, names, models))
    gap = difference(trials[0].evaluation, trials[1].evaluation) if request.against else None
    notes = [
        f"{name} was trained on a file of this name, so these figures flatter it."
        for name, model in zip(names, models, strict=True)
        if model and request.path.name in re.split("[,:] ", model.provenance.trained_on)
    ]
    notes = list(dict.fromkeys(chain(notes, *(trial.notes for trial in trials))))
    return Assessment(request, names, models, trials, gap, notes)


def companions(trained_on: Sequence[Path]) -> Iterator[Path]:
    """Files beside the training files whose names say that they are for testing."""
    for path in trained_on[:1]:
        for part in ("dev", "test"):
            for stem in dict.fromkeys([path.stem.replace("train", part), f"{path.stem}-{part}"]):
                if (other := path.with_stem(stem)) not in trained_on and other.is_file():
                    yield other


class Cases(NamedTuple):
    """The items of one cell. Neighbouring frames are one case, from `firsts` up to `stops`."""

    firsts: Ints
    stops: Ints


def cases_in(evaluation: Evaluation, truth: int, answer: int) -> Cases:
    items = evaluation.items_in(truth, answer)
    if evaluation.item_noun != "frame" or not len(items):
        return Cases(items, items + 1)
    begins = (np.diff(items, prepend=-2) > 1) | np.isin(items, evaluation.offsets)
    return Cases(items[begins], items[np.roll(begins, -1)] + 1)
