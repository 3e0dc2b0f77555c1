"""One or two models judged on one file, and the errors in each cell of the confusion matrix."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from hmm_tui.analysis.difference import Difference, difference
from hmm_tui.analysis.evaluation import Evaluation
from hmm_tui.jobs import store
from hmm_tui.jobs.evaluation import Trial
from hmm_tui.jobs.inputs import Input
from hmm_tui.jobs.kinds import Model
from hmm_tui.jobs.running import choose_kind, run_job, run_kind_job
from hmm_tui.support.arrays import Ints
from hmm_tui.support.progress import Progress


@dataclass(frozen=True)
class Request:
    """With `folds`, `kind` and `against` say what to train. Without, `against` names a model."""

    path: Path
    raw: bool = False
    against: str = ""
    folds: int = 0
    kind: str = ""
    tag_column: str = ""
    options: Mapping[str, Any] = field(default_factory=dict)  # any others of the kind's job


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
    given: Input | None = None,
) -> Assessment:
    """Cross-validation needs no `model`. `given` is for an input that the path can't open."""
    given = given or Input.of_path(request.path)
    options = {"raw": request.raw, **request.options}
    if request.against or request.folds:
        given = given.make_rereadable()
    models: list[Model | None]
    if request.folds or model is None:
        options |= {"folds": request.folds, "tags": request.tag_column or None}
        kind = choose_kind("cross_validate", [given], options)
        trials = [
            run_kind_job(kind, "cross_validate", given, progress, kind=variety, **options)
            for variety in (request.kind or None, *filter(None, [request.against]))
        ]
        names, models = [trial.name for trial in trials], [None] * len(trials)
        request = replace(request, kind=names[0])
    else:
        names, models = [name], [model]
        if request.against:
            names.append(request.against)
            models.append(store.load(request.against))
        trials = [run_job(each, "evaluate", given, progress, **options) for each in models if each]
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
    if not trained_on:
        return
    path = trained_on[0]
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
    if not evaluation.has_runs or not len(items):
        return Cases(items, items + 1)
    begins = (np.diff(items, prepend=-2) > 1) | np.isin(items, evaluation.offsets)
    return Cases(items[begins], items[np.roll(begins, -1)] + 1)
