"""The answer of `show`: a series model's tables, and what follows from them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from rich.console import RenderableType

from hmm_tui.hmm.emissions.categorical import Categorical
from hmm_tui.hmm.emissions.gaussian import Gaussian
from hmm_tui.hmm.emissions.mixture import GaussianMixture
from hmm_tui.hmm.emissions.numeric import NumericEmission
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


def show_series(model: SeriesModel) -> Results:
    yield SeriesTables(model)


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
    emission = model.hmm.emission
    if isinstance(emission, Categorical):
        return distributions_table(model.states, model.symbols, emission.probabilities)
    assert isinstance(emission, NumericEmission)
    cells = [
        [_format_mean(*pair) for pair in zip(means, spreads, strict=True)]
        for means, spreads in zip(emission.centres, emission.spreads, strict=True)
    ]
    title = "rate ± sd" if model.kind == "poisson" else "mean ± sd"
    rows: list[list[Cell]] = [
        [name, *row] for name, row in zip(label_chips(model.states), cells, strict=True)
    ]
    return WideGrid([title, *model.schema.channel_names], rows)


def _series_tables(model: SeriesModel) -> Iterator[RenderableType]:
    chain, emission = model.hmm.chain, model.hmm.emission
    table = grid("", "start", "stationary", "expected dwell")
    for name, start, share, dwell in zip(
        label_chips(model.states), chain.start, chain.stationary(), chain.dwell_times(), strict=True
    ):
        stay = f"{figure(dwell)} frames" if math.isfinite(dwell) else "never left"
        table.add_row(name, format_probability(start), format_probability(share), stay)
    yield from ("", heading("States"), table)
    yield from transition_tables(model.states, chain.transitions)
    yield from ("", heading("Emissions"), emission_table(model))
    if isinstance(emission, GaussianMixture):
        yield from ("", heading("Components", "mean ± sd"), _components(model, emission))
    if isinstance(emission, Gaussian) and emission.covariance == "full" and emission.channels > 1:
        yield from ("", heading("Strongest correlations"), _correlations(model, emission))


def _components(model: SeriesModel, mixture: GaussianMixture) -> RenderableType:
    spreads = np.sqrt(mixture.variances)
    rows: list[list[Cell]] = [
        [
            chip(model.states[state], model.states) + f" {component + 1}",
            format_probability(weight),
            *map(_format_mean, mixture.means[state, component], spreads[state, component]),
        ]
        for (state, component), weight in np.ndenumerate(mixture.weights)
    ]
    return WideGrid(["", "weight", *model.schema.channel_names], rows)


def _correlations(model: SeriesModel, gaussian: Gaussian) -> RenderableType:
    names, table = model.schema.channel_names, grid("", "", names=2)
    table.show_header = False
    firsts, seconds = np.triu_indices(len(names), 1)
    for state, name in enumerate(label_chips(model.states)):
        spreads = gaussian.spreads[state]
        pairs = gaussian.covariances[state, firsts, seconds] / spreads[firsts] / spreads[seconds]
        strongest = (
            f"{names[firsts[at]]} ~ {names[seconds[at]]} {pairs[at]:+.2f}"
            for at in np.argsort(-np.abs(pairs))[:3]
        )
        table.add_row(name, safe(",  ".join(strongest)))
    return table


def _format_mean(mean: float, spread: float) -> str:
    return f"{figure(mean)} ± {figure(float(f'{spread:.3g}'))}"
