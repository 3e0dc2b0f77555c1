"""What each column of a table is for, in training."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from hmm_tui.formats.tables.table import Column, ColumnKind, Table, name_key
from hmm_tui.series.clock import holds_dates, is_calendar_part
from hmm_tui.series.column_names import Hint, hint_of, is_named_like_id, says, says_identifier
from hmm_tui.series.order import RowOrder, order_rows
from hmm_tui.series.patterns import count_distinct, is_ramp, numbers_in, run_starts, runs_one_way
from hmm_tui.support.errors import InputError
from hmm_tui.support.quoting import quoted

_ADDED_BY_DECODING = re.compile(r"(decoded)*(class)?confidence|p\(.+\)")
_MOMENTS = r"start|end|at|sunrise|sunset|bed(time)?|wake\w*|arrival|departure"
_MANY_LABELS = 20
_TEXT, _LABELS, _COUNTER, _CONSTANT = "text", "labels", "a counter", "constant in each sequence"


@dataclass(frozen=True)
class Roles:
    """Columns by name, as the options take them. What is left empty is found from the table."""

    columns: tuple[str, ...] = ()
    label: str = ""
    class_column: str = ""
    sequence: str = ""
    time: str = ""


class ResolvedRoles(NamedTuple):
    roles: Roles  # with its `columns`, and spelt as the first table spells them
    orders: list[RowOrder]  # one for each table
    left_out: dict[str, str]  # each column that has no role, and why


def resolve_roles(
    tables: Sequence[Table], asked: Roles, *, wants_symbols: bool = False, may_ask: bool = True
) -> ResolvedRoles:
    first = tables[0]
    truth = [first.column(name) for name in (asked.label, asked.class_column) if name]
    named = [*map(first.column, asked.columns), *truth, *first.find_listed(asked.sequence)]
    if twice := [column for column in named if named.count(column) > 1]:
        raise InputError(f"The column {quoted(twice[0].name)} is named twice. Give it one role.")
    orders = [
        order_rows(t, _reserve_columns(t, asked), asked.time, asked.sequence, may_ask=may_ask)
        for t in tables
    ]
    reasons = {}
    for column in first.columns:
        if column not in truth and column not in orders[0].ids:
            same = [
                (t.find(column.name), order)
                for t, order in zip(tables[1:], orders[1:], strict=True)
            ]
            found = [_why_left_out(c, order) for c, order in [(column, orders[0]), *same] if c]
            reasons[column] = found[0] if all(found) or found[0] != _CONSTANT else ""
    columns = list(map(first.column, asked.columns)) or _choose_observations(
        first, reasons, wants_symbols
    )
    roles = replace(
        asked,
        columns=tuple(column.name for column in columns),
        label=truth[0].name if asked.label else "",
        class_column=truth[0].name if asked.class_column else "",
    )
    left_out = {c.name: why or "not chosen" for c, why in reasons.items() if c not in columns}
    return ResolvedRoles(roles, orders, left_out)


def suggest_roles(table: Table) -> Roles:
    """A first guess at the observations and the labels, for a user to correct. It never fails."""
    for time, sequence in (("", ""), ("", "none"), ("none", "none")):
        try:
            roles, (order,), left_out = resolve_roles(
                [table], Roles(sequence=sequence, time=time), may_ask=False
            )
        except InputError:
            continue
        if table.column(roles.columns[0]).kind is ColumnKind.SYMBOLS:
            left_out |= dict.fromkeys(roles.columns[1:], _TEXT)
            roles = replace(roles, columns=roles.columns[:1])
        labels = [name for why in (_TEXT, _LABELS) for name in left_out if left_out[name] == why]
        if not labels:
            return roles
        codes = table.column(labels[-1]).codes().codes
        changes = run_starts(codes if order.rows is None else codes[order.rows])
        is_class = len(order.names) > 1 and np.isin(changes, order.offsets).all()
        return (
            replace(roles, class_column=labels[-1])
            if is_class
            else replace(roles, label=labels[-1])
        )
    return Roles()


def _reserve_columns(table: Table, asked: Roles) -> list[Column]:
    """What can be neither the clock nor an id, such as the only column that could be observed."""
    names = filter(None, (asked.label, asked.class_column))
    truth = [column for column in map(table.find, names) if column]
    plain = [
        column
        for column in table.columns
        if (hint_of(column.name) is Hint.TIMED or hint_of(column.name) >= Hint.LABEL)
        and column.kind not in (ColumnKind.DATES, ColumnKind.EMPTY)
        and column not in truth
    ]
    return truth + (
        table.select(asked.columns) if asked.columns else plain if len(plain) == 1 else []
    )


def _choose_observations(
    table: Table, reasons: dict[Column, str], wants_symbols: bool
) -> list[Column]:
    """The measurements or, if there are none, the best of what is left."""
    if len(table.columns) == 1 and reasons and table.columns[0].kind is not ColumnKind.EMPTY:
        return list(reasons)
    preferences = (_TEXT, "") if wants_symbols else ("", _TEXT)
    for reason in (*preferences, _LABELS, _CONSTANT, _COUNTER):
        if columns := [column for column in reasons if reasons[column] == reason]:
            return columns
    found = "; ".join(f"{quoted(c.name)}: {why}" for c, why in list(reasons.items())[:10])
    raise InputError(
        f"{table.origin.name} has no column of observations ({found}). Name the columns to use.",
        option="--columns",
    )


def _why_left_out(column: Column, order: RowOrder) -> str:
    """Empty for a measurement. A name alone never leaves a column out: its cells must agree."""
    hint, kind = hint_of(column.name), column.kind
    if kind is ColumnKind.EMPTY:
        return "empty"
    if order.clock and column in order.clock.columns:
        return "the order of the rows"
    is_calendar = is_calendar_part(column) and not says(column.name, "min|mm|sec|hr")
    is_time_of_day = kind is ColumnKind.DURATIONS and says(column.name, _MOMENTS)
    is_weekday = kind is ColumnKind.COUNTS and says(
        column.name, "^(week ?day|day ?of ?week|dow|thứ)$"
    )
    if holds_dates(column) or is_calendar or is_time_of_day or is_weekday:
        return "dates or times"
    if hint is Hint.LABEL and _holds_labels(column):
        return _LABELS
    if kind is ColumnKind.SYMBOLS:
        codes, names = column.codes()
        return (
            "ids" if is_named_like_id(column) or len(names) > max(0.9 * len(codes), 20) else _TEXT
        )
    if kind is ColumnKind.COUNTS and (says_identifier(column.name) or column.is_row_names):
        return "ids or numbering"
    try:
        return _why_not_measured(column, order)
    except InputError:  # It is raised again when the column is read.
        return ""


def _why_not_measured(column: Column, order: RowOrder) -> str:
    """Judges numbers by their steps within the sequences."""
    hint, is_whole = hint_of(column.name), column.kind is ColumnKind.COUNTS
    values = column.numbers() if order.rows is None else column.numbers()[order.rows]
    if _ADDED_BY_DECODING.fullmatch(name_key(column.name)) and not (abs(values - 0.5) > 0.5).any():
        return "a decoder's output"
    is_present = ~np.isnan(values)
    sequences = np.repeat(np.arange(len(order.names)), np.diff(order.offsets))[is_present]
    values = values[is_present]
    steps = np.diff(values)[np.diff(sequences) == 0]
    if len(steps) >= 2 and not steps.any():
        return _CONSTANT
    is_named = (
        hint <= Hint.TIMED
        or column.kind is ColumnKind.DURATIONS
        or (is_whole and hint <= Hint.PART)
    )
    if is_named and column.name != "T" and runs_one_way(steps, rising=True):
        return _COUNTER
    # 1, 1, 1, 2, 2, 2 numbers the parts of a recording. Beside a clock it may be a dose.
    is_numbering = not order.clock and values.min() <= 1 and np.isin(steps, (0, 1)).all()
    if is_numbering and 2 <= steps.sum() < len(steps) / 10:
        return _COUNTER
    return _COUNTER if is_ramp(values) or (is_whole and says(column.name, "code")) else ""


def _holds_labels(column: Column) -> bool:
    """A few values. Under a name such as `activity`, numbers must also stay for a while."""
    if (values := numbers_in(column)) is None:
        return column.kind in (ColumnKind.SYMBOLS, ColumnKind.FLAGS)
    if (values % 1).any() or count_distinct(values) > _MANY_LABELS:
        return False
    lengths = np.diff(run_starts(values), append=len(values))
    return says(column.name, r"\w*(label|class|truth|id)|true|nhãn") or bool(np.median(lengths) > 1)
