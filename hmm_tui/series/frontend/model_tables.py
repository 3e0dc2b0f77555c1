"""The answer of `show`: a series model's tables, and what follows from them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from rich.console import RenderableType
from rich.text import Text

from hmm_tui.hmm.emissions.description import ParameterTable
from hmm_tui.jobs.results import Piece, Result, Results
from hmm_tui.series.classes import ClassModel
from hmm_tui.series.model import SeriesModel
from hmm_tui.series.schema import Schema
from hmm_tui.support.phrasing import figure
from hmm_tui.views.colours import chip
from hmm_tui.views.figure_table import Cell, WideGrid, grid, safe
from hmm_tui.views.model_tables import (
    describe_origin,
    distributions_table,
    format_probability,
    heading,
    label_chips,
    transition_tables,
)
from hmm_tui.views.printable import printable
from hmm_tui.views.state_diagram import StateDiagram

_CORRELATIONS_SHOWN = 3


@dataclass(frozen=True)
class SeriesTables(Result):
    model: SeriesModel

    def as_json(self) -> Iterator[dict[str, Any]]:
        model = self.model
        yield {"kind": model.kind, **_parameters(model), "provenance": model.provenance}

    def as_plain(self) -> Iterator[Piece]:
        yield from describe_origin(self.model, _column_facts(self.model.schema))
        yield from _series_tables(self.model)


@dataclass(frozen=True)
class ClassTables(Result):
    model: ClassModel

    def as_json(self) -> Iterator[dict[str, Any]]:
        model = self.model
        classes = dict(zip(model.classes, map(_parameters, model.models), strict=True))
        yield {"kind": model.kind, "classes": classes, "provenance": model.provenance}

    def as_plain(self) -> Iterator[Piece]:
        model = self.model
        yield from describe_origin(model, _column_facts(model.schema))
        for name, member in zip(model.classes, model.models, strict=True):
            yield from ("", heading("Class ") + chip(name, model.classes))
            yield from _series_tables(member)


def show_series(model: SeriesModel, *, diagram: bool = False) -> Results:
    yield StateDiagram(model.hmm.chain, model.states) if diagram else SeriesTables(model)


def show_classes(model: ClassModel) -> Results:
    yield ClassTables(model)


def _parameters(model: SeriesModel) -> dict[str, Any]:
    chain = model.hmm.chain
    derived = {"stationary": chain.stationary(), "dwell_times": chain.dwell_times()}
    return model.schema.to_record() | model.parameters() | derived


def _column_facts(schema: Schema) -> dict[str, str]:
    return {
        "columns": ", ".join(schema.columns),
        "sequence column": schema.sequence_column,
        "label column": schema.label_column,
    }


def emission_table(model: SeriesModel) -> RenderableType:
    """The family's summary, with a row for each state."""
    return _draw_parameters(model.describe_emission()[0], model.states, with_legend=True)


def _series_tables(model: SeriesModel) -> Iterator[RenderableType]:
    yield from ("", heading("States"), _states_table(model))
    yield from transition_tables(model.states, model.hmm.transitions)
    summary, *details = model.describe_emission()
    yield from (
        "",
        heading(summary.title),
        _draw_parameters(summary, model.states, with_legend=True),
    )
    for table in details:
        yield from ("", heading(table.title, table.legend), _draw_parameters(table, model.states))


def _states_table(model: SeriesModel) -> RenderableType:
    chain = model.hmm.chain
    columns = {"start": chain.start, "end": chain.end, "stationary": chain.stationary()}
    shown = {title: values for title, values in columns.items() if values is not None}
    table = grid("", *shown, "expected dwell")
    rows = zip(label_chips(model.states), chain.dwell_times(), *shown.values(), strict=True)
    for name, dwell, *probabilities in rows:
        stay = f"{figure(dwell)} frames" if math.isfinite(dwell) else "never left"
        table.add_row(name, *map(format_probability, probabilities), stay)
    return table


def _draw_parameters(
    table: ParameterTable, states: Sequence[str], *, with_legend: bool = False
) -> RenderableType:
    names = [chip(states[state], states) for state in table.states]
    for row, part in enumerate(table.parts):
        names[row] += f" {printable(part)}"
    if table.holds == "probabilities":
        return distributions_table(names, table.columns, table.values)
    if table.holds == "correlations":
        return _strongest_correlations(names, table)
    rows: list[list[Cell]] = []
    for row, name in enumerate(names):
        weight = [] if table.weights is None else [format_probability(table.weights[row])]
        if table.spreads is None:
            rows.append([name, *weight, *map(figure, table.values[row])])
        else:
            rows.append([name, *weight, *map(_format_mean, table.values[row], table.spreads[row])])
    weight_title = [] if table.weights is None else ["weight"]
    return WideGrid([table.legend if with_legend else "", *weight_title, *table.columns], rows)


def _strongest_correlations(names: Sequence[Text], table: ParameterTable) -> RenderableType:
    drawn = grid("", "", names=2)
    drawn.show_header = False
    for name, values in zip(names, table.values, strict=True):
        strongest = np.argsort(-np.abs(values))[:_CORRELATIONS_SHOWN]
        pairs = (f"{table.columns[at]} {values[at]:+.2f}" for at in strongest)
        drawn.add_row(name, safe(",  ".join(pairs)))
    return drawn


def _format_mean(mean: float, spread: float) -> str:
    return f"{figure(mean)} ± {figure(float(f'{spread:.3g}'))}"
