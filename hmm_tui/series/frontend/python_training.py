"""`train_series`: the `train` command as a function, for a DataFrame or a file."""

import inspect
from collections.abc import Iterable
from os import PathLike
from typing import Any

from hmm_tui.formats.folders import expand_home
from hmm_tui.formats.tables.data_frame import is_data_frame, table_from_data_frame
from hmm_tui.formats.tables.table import Table, join_names
from hmm_tui.jobs import store
from hmm_tui.jobs.inputs import Input
from hmm_tui.series.classes import ClassModel
from hmm_tui.series.frontend.files import TableOptions, dialect_in
from hmm_tui.series.frontend.train_job import train_on_series
from hmm_tui.series.model import SeriesModel
from hmm_tui.support.errors import InputError
from hmm_tui.support.progress import Progress, silently
from hmm_tui.support.quoting import quoted
from hmm_tui.support.record import Provenance

_NAMING_OPTIONS = ("label", "class_", "columns", "names", "freeze", "time", "sequence")


def train_series(
    table: Any,
    *,
    description: str = "",
    credit: str = "",
    licence: str = "",
    progress: Progress = silently,
    **options: Any,
) -> SeriesModel | ClassModel:
    """Trains on a DataFrame, a pandas Series or a path; or on a list of them.

    The options are those of `hmm-tui train`, as in `label="activity"` or `min_stay=5`, with
    `class_` and `from_` for --class and --from. A list may stand for names with commas between,
    and a `range` for the sizes to compare. `label` may also be each row's label.
    `model.provenance.method` says what training chose.
    """
    options = {name: value for name, value in options.items() if value is not None}
    _refuse_unknown(options)
    if _is_collection(options.get("label")):
        table, options["label"] = _add_labels(_as_data_frame(table), options["label"])
    for name in options.keys() & _NAMING_OPTIONS:
        given = options[name]
        options[name] = join_names(list(map(str, given if _is_collection(given) else [given])))
    if "states" in options:
        options["states"] = _spell_sizes(options["states"])
    if isinstance(options.get("from_"), str | PathLike):
        options["from_"] = store.load(options["from_"])
    if not isinstance(options.get("from_"), SeriesModel | None):
        raise InputError("'from_' must be a series model, or the name or path of one.")
    parts = table if isinstance(table, list | tuple) and table else [table]
    provenance = Provenance(description, credit=credit, licence=licence)
    inputs = [_read(part, options) for part in parts]
    return train_on_series(inputs, provenance, progress, **options).trained.model


def _refuse_unknown(options: Iterable[str]) -> None:
    parameters = inspect.signature(train_on_series).parameters.values()
    known = [p.name for p in parameters if p.kind is p.KEYWORD_ONLY]
    known += TableOptions.__annotations__
    for name in options:
        if name not in known:
            raise InputError(f"There is no option {quoted(name)}. There are: {', '.join(known)}.")


def _is_collection(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def _as_data_frame(table: Any) -> Any:
    return table.to_frame() if hasattr(table, "iloc") and not is_data_frame(table) else table


def _add_labels(table: Any, labels: Any) -> tuple[Any, str]:
    if not is_data_frame(table) or len(labels) != len(table):
        raise InputError("'label' must name a column, or have a label for each row of a DataFrame.")
    name = str(getattr(labels, "name", None) or "label")
    return table.assign(**{name: labels}), name


def _spell_sizes(states: Any) -> str:
    if not _is_collection(states):
        return str(states)
    sizes = sorted(states)
    if not sizes or (len(sizes) > 2 and sizes != list(range(sizes[0], sizes[-1] + 1))):
        raise InputError("'states' must be a number, or a range with a step of 1.")
    return f"{sizes[0]}..{sizes[-1]}"


def _read(part: Any, options: Any) -> Input | Table:
    if isinstance(part, str | PathLike):
        return Input.of_path(expand_home(str(part)))
    if not is_data_frame(part := _as_data_frame(part)):
        raise InputError(
            f"Give a DataFrame or a path, not {type(part).__name__}. train_hmm takes arrays."
        )
    return table_from_data_frame(part, dialect_in(options))
