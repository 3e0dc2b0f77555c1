"""From tables, symbol files or FASTA to a series model, with an account of how it was made."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from hmm_tui.formats.sniff import read_series
from hmm_tui.formats.symbols import find_letters
from hmm_tui.formats.tables.table import MISSING, Table
from hmm_tui.formats.text_source import TextSource
from hmm_tui.hmm.model import HMM
from hmm_tui.hmm.movement import Movement
from hmm_tui.series.classes import ClassModel
from hmm_tui.series.frontend.fit_notes import describe_fit
from hmm_tui.series.frontend.options import SeriesOptions, check_options
from hmm_tui.series.frontend.training_data import PreparedTables, describe_extent, prepare_data
from hmm_tui.series.model import SeriesModel
from hmm_tui.series.segments import segments_of
from hmm_tui.support.errors import InputError
from hmm_tui.support.labels import index_named
from hmm_tui.support.phrasing import format_count
from hmm_tui.support.progress import Progress, Step, silently
from hmm_tui.support.quoting import listed, quoted
from hmm_tui.training import repetitions
from hmm_tui.training.classes import train_classes
from hmm_tui.training.sizes import Size, compare_sizes
from hmm_tui.training.train import TRACE, train

_LINES_JUDGED = 100
_COUNTS_SHOWN = 20


class TrainedSeries(NamedTuple):
    model: SeriesModel | ClassModel
    notes: tuple[str, ...]  # sentences: what was read, what was chosen, and how it ended
    log_likelihood: float
    log_likelihoods: tuple[float, ...] = ()  # at each iteration of Baum-Welch
    sizes: tuple[Size, ...] = ()
    frames: int = 0
    sequences: int = 0
    columns: tuple[str, ...] = ()


def train_on_sources(
    sources: Sequence[TextSource | Table], options: SeriesOptions, progress: Progress = silently
) -> TrainedSeries:
    check_options(options)
    progress(Step("Reading", 0, 0))
    tables = [s if isinstance(s, Table) else read_for_training(s, options) for s in sources]
    return train_on_tables(tables, options, progress)


def read_for_training(source: TextSource, options: SeriesOptions) -> Table:
    start = options.start
    columns = options.roles.columns or (start.schema.expected_columns if start else ())
    symbols = start.symbols if start else find_letters(source.head(_LINES_JUDGED))
    return read_series(source, columns, symbols, dialect=options.dialect)


def train_on_tables(
    tables: Sequence[Table], options: SeriesOptions, progress: Progress = silently
) -> TrainedSeries:
    check_options(options)
    given = prepare_data(tables, options)
    if symbols := given.schema.symbols:
        recipe = replace(options.recipe, family="categorical", symbols=len(symbols))
        options = replace(options, recipe=recipe)
    if features := options.recipe.features:
        numbered = tuple(_number_columns(text, given.columns) for text in features)
        options = replace(options, recipe=replace(options.recipe, features=numbered))
    if options.start:
        trained = _continue_training(options.start, given, options, progress)
    elif options.repetitions:
        trained = _train_counter(given, options, progress)
    elif given.classes is not None:
        trained = _train_each_class(given, options, progress)
    else:
        trained = _train_afresh(given, options, progress)
    files = [Path(table.origin.name).name for table in tables]
    shown = ", ".join(files if len(files) <= 5 else [*files[:5], "…"])
    provenance = msgspec.structs.replace(
        options.provenance,
        trained_on=f"{shown}: {describe_extent(given.data)}",
        method=" ".join(trained.notes),
    )
    return trained._replace(
        model=replace(trained.model, provenance=provenance),
        notes=(*given.notes, *trained.notes, *describe_fit(trained.model, given.data)),
        frames=len(given.data.frames),
        sequences=given.data.sequences,
        columns=given.columns,
    )


def _number_columns(feature: str, columns: tuple[str, ...]) -> str:
    """From `magnitude@x+y` to `magnitude@1+2`."""
    steps, at, names = feature.partition("@")
    numbers = (
        name if name.isdecimal() else str(index_named(columns, name, "column") + 1)
        for name in names.split("+")
    )
    return f"{steps}@{'+'.join(numbers)}" if at else steps


def _train_afresh(
    given: PreparedTables, options: SeriesOptions, progress: Progress
) -> TrainedSeries:
    data, states, recipe = given.data, options.states, options.recipe
    names = given.labels or options.state_names
    unlabelled = 0 if data.labels is None else int(np.count_nonzero(data.labels == MISSING))
    sizes: tuple[Size, ...] = ()
    if isinstance(states, range):
        sizes, trained = compare_sizes(data, sizes=states, recipe=recipe, progress=progress)
    else:
        states = len(names) if states is None else states
        if given.labels and (states < len(names) or (states > len(names) and not unlabelled)):
            raise InputError(
                f"The labels give {format_count(len(names), 'state')}, not {states}: "
                f"{listed(names)}. Leave the number of states out."
            )
        trained = train(data, states=states, recipe=recipe, progress=progress)
    notes = [trained.choice]
    if sizes:
        notes.append(f"Kept {format_count(trained.hmm.states, 'state')}, which has the lowest BIC.")
    if unlabelled:
        notes.append(f"Semi-supervised: no label on {format_count(unlabelled, 'frame')}.")
    model = SeriesModel(trained.hmm, _state_names(names, trained.hmm.states), given.schema)
    return _describe_ending(model, notes, trained.log_likelihood)._replace(sizes=sizes)


def _train_counter(
    given: PreparedTables, options: SeriesOptions, progress: Progress
) -> TrainedSeries:
    hmm = repetitions.train_repetitions(given.data, progress=progress)
    assert isinstance(hmm.features, Movement)
    schema = replace(given.schema, repetitions=True)
    model = SeriesModel(hmm, options.state_names or repetitions.STATES, schema)
    result = hmm.decode_sequences(given.data)
    counts = np.diff(segments_of(result.states, given.data.offsets).visits_to(1).offsets)
    shown = ", ".join(
        [*map(str, counts[:_COUNTS_SHOWN]), *(["…"] if counts[_COUNTS_SHOWN:].size else [])]
    )
    notes = [
        f"The movement repeats about every {hmm.features.period:,.0f} frames. The columns are "
        "combined into one, from -1 at rest to 1 at full effort, for each sequence by itself.",
        f"Each visit to {model.states[1]} is a repetition. Counted: {shown}.",
    ]
    return TrainedSeries(model, tuple(notes), float(result.log_likelihoods.sum()))


def _continue_training(
    start: SeriesModel, given: PreparedTables, options: SeriesOptions, progress: Progress
) -> TrainedSeries:
    hmm = copy(start.hmm).fit(
        given.data,
        iterations=options.recipe.iterations,
        frozen=options.frozen,
        pseudo_count=TRACE,
        progress=progress,
        names=(start.states, start.outcomes),
    )
    note = f"Started from a {start.family} model."
    if options.frozen:
        note = f"Started from a {start.family} model, with {' and '.join(options.frozen)} frozen."
    schema = replace(given.schema, repetitions=start.schema.repetitions)
    model = SeriesModel(hmm, options.state_names or start.states, schema)
    return _describe_ending(model, [note], hmm.score(given.data._replace(labels=None)))


def _train_each_class(
    given: PreparedTables, options: SeriesOptions, progress: Progress
) -> TrainedSeries:
    assert given.classes is not None and isinstance(options.states, int)
    classes = given.labels
    if len(classes) < 2:
        raise InputError(f"Every sequence is {quoted(classes[0])}. Two classes or more are needed.")
    trained = train_classes(
        given.data,
        classes=given.classes,
        states=options.states,
        recipe=options.recipe,
        progress=progress,
    )
    hmms, names = trained.hmms, _state_names(options.state_names, options.states)
    model = ClassModel(classes, tuple(SeriesModel(hmm, names, given.schema) for hmm in hmms))
    score = sum(hmm.score(given.data.select(given.classes == at)) for at, hmm in enumerate(hmms))
    cut_short = [name for name, hmm in zip(classes, hmms, strict=True) if _was_cut_short(hmm)]
    ending = "Baum-Welch converged for every class."
    if cut_short:
        limit = format_count(options.recipe.iterations, "iteration")
        ending = f"Baum-Welch stopped at the limit of {limit} for {listed(cut_short)}."
    return TrainedSeries(model, (trained.choice, ending, _likelihood_note(score)), score)


def _was_cut_short(hmm: HMM) -> bool:
    return hmm.report is not None and not hmm.report.converged


def _describe_ending(model: SeriesModel, notes: list[str], score: float) -> TrainedSeries:
    report = model.hmm.report
    ending = f"Baum-Welch: {report.reason}" if report else "Counted from the labels."
    climb = report.log_likelihoods if report else ()
    return TrainedSeries(model, (*notes, ending, _likelihood_note(score)), score, climb)


def _likelihood_note(score: float) -> str:
    return f"Log-likelihood: {score:.4f}."


def _state_names(given: tuple[str, ...], states: int) -> tuple[str, ...]:
    spare = (f"state{number}" for number in range(len(given) + 1, 2 * states + 1))
    return (*given, *(name for name in spare if name not in given))[:states]
