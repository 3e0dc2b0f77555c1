"""Judges a series model on labelled frames, or a model of classes on labelled sequences."""

from collections import Counter
from dataclasses import replace
from typing import Unpack

import numpy as np

from hmm_tui.analysis.evaluation import Evaluation
from hmm_tui.formats.sniff import FileKind, sniff
from hmm_tui.formats.tables.table import Codes
from hmm_tui.jobs.evaluation import LabelSetMessages, Trial, compare_label_sets
from hmm_tui.jobs.inputs import Input
from hmm_tui.series.classes import ClassModel
from hmm_tui.series.frontend.files import TableOptions, matching_note, notes_on, read_recording
from hmm_tui.series.matching import are_foreign, match_states
from hmm_tui.series.model import SeriesModel
from hmm_tui.series.recording import Recording
from hmm_tui.support.errors import InputError
from hmm_tui.support.progress import Progress, Step
from hmm_tui.support.quoting import listed, quoted

_LABEL_SETS = LabelSetMessages(
    error="{file} uses another label set than the model: {share:.0%} of its labels are among "
    "{unknown}, and the model has {known}.",
    note="The label sets differ: the model lacks {unknown}, which are {share:.1%} of the file's "
    "labels and count as errors.",
)


def evaluate_series(
    model: SeriesModel,
    given: Input,
    progress: Progress,
    *,
    label: str = "",
    **table: Unpack[TableOptions],
) -> Trial:
    """States that weren't learnt from labels, and have none of their names, are matched to them."""
    recording = _read(model, given, progress, label, table)
    progress(Step("Decoding", 0, 0))
    answers, confidence = model.label_recording(recording)
    matching, column = None, recording.label_column
    truth = recording.labels
    if column and truth and not model.schema.label_column and are_foreign(model.states, truth):
        matching = match_states(model.states, answers, truth)
        named = model.renamed(matching)
        model = replace(named, schema=replace(named.schema, label_column=column.name))
        recording = replace(recording, model_labels=model.states)
        truth, notes = (
            recording.labels,
            (*notes_on(recording, model), matching_note(column.name, matching)),
        )
        assert truth
    else:
        truth, notes = _check_labels(truth, model, recording, given.name)
    evaluation = Evaluation(
        "frame",
        truth.symbols,
        truth.codes,
        answers,
        confidence,
        recording.offsets,
        has_runs=True,
    )
    return Trial(
        evaluation,
        recording,
        lambda at: model.reading(recording.sequence(at)),
        notes=notes,
        matching=matching,
        named_model=model if matching else None,
    )


def evaluate_classes(
    model: ClassModel,
    given: Input,
    progress: Progress,
    *,
    label: str = "",
    **table: Unpack[TableOptions],
) -> Trial:
    recording = _read(model, given, progress, label, table)
    truth, notes = _check_labels(recording.sequence_labels(), model, recording, given.name)
    progress(Step("Decoding", 0, 0))
    answers, confidence = model.label_recording(recording)
    evaluation = Evaluation(
        "sequence",
        truth.symbols,
        truth.codes,
        answers,
        confidence,
        np.arange(recording.sequences + 1),
    )
    return Trial(
        evaluation, recording, lambda at: model.reading(recording.sequence(at)), notes=notes
    )


def _read(
    model: SeriesModel | ClassModel,
    given: Input,
    progress: Progress,
    label: str,
    table: TableOptions,
) -> Recording:
    source = given.open_text()
    progress(Step(f"Reading {source.name}", 0, 0))
    if (found := sniff(source)) in (FileKind.CONLLU, FileKind.SLASHED):
        raise InputError(f"{source.name} is a {found}, and the model is one of series.")
    return read_recording(source, model, label=label, **table)


def _check_labels(
    truth: Codes | None, model: SeriesModel | ClassModel, recording: Recording, file: str
) -> tuple[Codes, tuple[str, ...]]:
    """The true labels, and the notes on them and on the recording."""
    if truth is None or not (truth.codes >= 0).any():
        if column := model.schema.label_column:
            way_out = f"The model needs a column {quoted(column)}."
        else:
            way_out = f"The model needs a column of {listed(model.labels)}."
        raise InputError(f"{file} has no true labels to compare with. {way_out}", option="--label")
    totals = np.bincount(truth.codes[truth.codes >= 0], minlength=len(truth.symbols))
    counts = +Counter(dict(zip(truth.symbols, totals.tolist(), strict=True)))
    notes = compare_label_sets(counts, model.labels, file, _LABEL_SETS)
    return truth, (*notes_on(recording, model), *notes)
