"""From tables, symbol files or FASTA to a series model, with an account of how it was made."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from hmm_tui.formats.sniff import read_series
from hmm_tui.formats.symbols import find_letters
from hmm_tui.formats.tables.table import MISSING, ColumnKind, Table
from hmm_tui.formats.text_source import TextSource
from hmm_tui.hmm.model import HMM
from hmm_tui.series.classes import ClassModel
from hmm_tui.series.frontend.files import gaps_note, require_frames
from hmm_tui.series.frontend.options import SeriesOptions, check_options
from hmm_tui.series.model import SeriesModel
from hmm_tui.series.recording import reading_columns
from hmm_tui.series.roles import Roles, left_out, settled_roles
from hmm_tui.series.training_set import TrainingSet, labels_in, symbols_in
from hmm_tui.support.errors import InputError
from hmm_tui.support.labels import natural_order
from hmm_tui.support.phrasing import counted
from hmm_tui.support.progress import Progress, Step, silently
from hmm_tui.support.quoting import listed, quoted
from hmm_tui.training.classes import train_classes
from hmm_tui.training.sizes import Size, compare_sizes
from hmm_tui.training.train import TRACE, train

_LINES_JUDGED = 100


class TrainedSeries(NamedTuple):
    model: SeriesModel | ClassModel
    notes: tuple[str, ...]  # sentences: what was read, what was chosen, and how it ended
    log_likelihood: float
    log_likelihoods: tuple[float, ...] = ()  # at each iteration of Baum-Welch
    sizes: tuple[Size, ...] = ()


def train_series(
    sources: Sequence[TextSource], options: SeriesOptions, progress: Progress = silently
) -> TrainedSeries:
    check_options(options)
    progress(Step("Reading", 0, 0))
    start = options.start
    columns = options.roles.columns or (start.schema.expected_columns if start else ())
    tables = [
        read_series(
            source,
            columns,
            start.symbols if start else find_letters(source.head(_LINES_JUDGED)),
            dialect=options.dialect,
        )
        for source in sources
    ]
    for table in tables:
        require_frames(table)
    roles = _roles(tables[0], options)
    data = _training_set(tables, roles, options)
    if data.schema.symbols:
        recipe = replace(options.recipe, family="categorical", symbols=len(data.schema.symbols))
        options = replace(options, recipe=recipe)
    if start:
        trained = _continued(start, data, options, progress)
    elif roles.class_column:
        trained = _one_a_class(data, options, progress)
    else:
        trained = _from_nothing(data, options, progress)
    files = ", ".join(Path(source.name).name for source in sources[:5]) + ", …" * (len(sources) > 5)
    provenance = msgspec.structs.replace(
        options.provenance, trained_on=f"{files}: {_extent(data)}", method=" ".join(trained.notes)
    )
    return trained._replace(
        model=replace(trained.model, provenance=provenance),
        notes=(*_account(data, roles), *trained.notes),
    )


def _roles(table: Table, options: SeriesOptions) -> Roles:
    asked, start = options.roles, options.start
    if start and not asked.columns:
        taken = [table.column(name) for name in (asked.label, asked.sequence) if name]
        columns = reading_columns(table, start.schema, taken)
        asked = replace(asked, columns=tuple(column.name for column in columns))
    if start and len(asked.columns) != start.schema.channels:
        wanted = counted(start.schema.channels, "column")
        raise InputError(f"The starting model reads {wanted}, not {listed(asked.columns)}.")
    if start and (remembered := start.schema.sequence_column) and table.find(remembered):
        asked = replace(asked, sequence=asked.sequence or remembered)
    return settled_roles(table, asked, options.recipe.family)


def _training_set(tables: list[Table], roles: Roles, options: SeriesOptions) -> TrainingSet:
    start, recipe = options.start, options.recipe
    labels = labels_in(tables, roles)
    if roles.class_column or not recipe.is_left_to_right:
        labels = tuple(sorted(labels, key=natural_order))
    family = start.kind if start else recipe.family or (recipe.covariance and "gaussian")
    symbols = start.symbols if start else symbols_in(tables, roles, family)
    data = TrainingSet.of(tables, roles, symbols, start.states if start else labels)
    for recording in data.recordings if family == "poisson" else ():
        recording.require_counts()
    return data


def _from_nothing(data: TrainingSet, options: SeriesOptions, progress: Progress) -> TrainedSeries:
    states, recipe = options.states, options.recipe
    names = data.truth.symbols if data.truth else options.state_names
    labels = data.truth.codes if data.truth else None
    unlabelled = 0 if labels is None else int(np.count_nonzero(labels == MISSING))
    sizes: tuple[Size, ...] = ()
    if isinstance(states, range):
        sizes, trained = compare_sizes(
            data.frames, data.lengths, sizes=states, recipe=recipe, progress=progress
        )
    else:
        states = len(names) if states is None else states
        if data.truth and (states < len(names) or (states > len(names) and not unlabelled)):
            raise InputError(
                f"The labels give {counted(len(names), 'state')}, not {states}: {listed(names)}. "
                "Leave the number of states out."
            )
        trained = train(
            data.frames,
            data.lengths,
            states=states,
            labels=labels,
            recipe=recipe,
            progress=progress,
        )
    notes = [trained.choice]
    if sizes:
        notes.append(f"Kept {counted(trained.hmm.states, 'state')}, which has the lowest BIC.")
    if unlabelled:
        notes.append(f"Semi-supervised: no label on {counted(unlabelled, 'frame')}.")
        if marks := data.marks_for_no_label():
            notes[-1] += f" {listed(marks)} is taken to mean no label; if it is one, rename it."
    model = SeriesModel(trained.hmm, _state_names(names, trained.hmm.states), data.schema)
    return _finished(model, notes, trained.log_likelihood)._replace(sizes=sizes)


def _continued(
    start: SeriesModel, data: TrainingSet, options: SeriesOptions, progress: Progress
) -> TrainedSeries:
    hmm = HMM(start.hmm.start, start.hmm.transitions, start.hmm.emission).fit(
        data.frames,
        data.lengths,
        iterations=options.recipe.iterations,
        frozen=options.frozen,
        pseudo_count=TRACE,
        labels=data.truth.codes if data.truth else None,
        progress=progress,
    )
    kept = f", with {' and '.join(options.frozen)} frozen" if options.frozen else ""
    model = SeriesModel(hmm, options.state_names or start.states, data.schema)
    notes = [f"Started from a {start.family} model{kept}."]
    return _finished(model, notes, hmm.score(data.frames, data.lengths))


def _one_a_class(data: TrainingSet, options: SeriesOptions, progress: Progress) -> TrainedSeries:
    assert data.truth and isinstance(options.states, int)
    class_of, classes = data.truth
    if len(classes) < 2:
        raise InputError(f"Every sequence is {quoted(classes[0])}. Two classes or more are needed.")
    hmms, _, choice = train_classes(
        data.frames,
        data.lengths,
        classes=class_of,
        states=options.states,
        recipe=options.recipe,
        progress=progress,
    )
    names = _state_names(options.state_names, options.states)
    model = ClassModel(classes, tuple(SeriesModel(hmm, names, data.schema) for hmm in hmms))
    scores = model.log_likelihoods(data.frames, data.lengths)
    score = float(scores[np.arange(len(class_of)), class_of].sum())
    cut_short = [name for name, hmm in zip(classes, hmms, strict=True) if _was_cut_short(hmm)]
    ending = "Baum-Welch converged for every class."
    if cut_short:
        limit = counted(options.recipe.iterations, "iteration")
        ending = f"Baum-Welch stopped at the limit of {limit} for {listed(cut_short)}."
    return TrainedSeries(model, (choice, ending, _likelihood_note(score)), score)


def _was_cut_short(hmm: HMM) -> bool:
    return hmm.report is not None and not hmm.report.converged


def _finished(model: SeriesModel, notes: list[str], score: float) -> TrainedSeries:
    report = model.hmm.report
    ending = f"Baum-Welch: {report.reason}" if report else "Counted from the labels."
    climb = report.log_likelihoods if report else ()
    return TrainedSeries(model, (*notes, ending, _likelihood_note(score)), score, climb)


def _likelihood_note(score: float) -> str:
    return f"Log-likelihood: {score:.4f}."


def _state_names(given: tuple[str, ...], states: int) -> tuple[str, ...]:
    spare = (f"state{number}" for number in range(len(given) + 1, 2 * states + 1))
    return (*given, *(name for name in spare if name not in given))[:states]


def _extent(data: TrainingSet) -> str:
    return f"{counted(len(data.frames), 'frame')} in {counted(len(data.lengths), 'sequence')}"


def _account(data: TrainingSet, roles: Roles) -> Iterator[str]:
    table = data.recordings[0].table
    cut_by = data.recordings[0].sequence_column
    yield f"Read {_extent(data)}{f', one for each {quoted(cut_by.name)}' if cut_by else ''}."
    yield from dict.fromkeys(note for recording in data.recordings for note in recording.notes)
    if data.schema.columns:
        yield f"Columns used: {', '.join(roles.columns)}."
    elif data.schema.channels > 1:
        yield f"There is no header: each line is a frame of {data.schema.channels} channels."
    if unused := left_out(table, replace(roles, sequence=cut_by.name if cut_by else "")):
        yield f"Left out: {', '.join(f'{name} ({why})' for name, why in unused.items())}."
    first = data.recordings[0].columns[0]
    if data.schema.symbols and first.kind is ColumnKind.COUNTS:
        yield f"The numbers in {quoted(first.name)} are taken as symbols, like a die's faces."
    if gaps := sum(recording.gaps for recording in data.recordings):
        yield gaps_note(gaps)
