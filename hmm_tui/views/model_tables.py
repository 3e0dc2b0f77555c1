"""A model's tables, what follows from them, and where it came from."""

import math
from collections.abc import Iterator, Sequence

import msgspec
import numpy as np
from rich.console import Group, RenderableType
from rich.text import Text

from hmm_tui.hmm.emissions.categorical import Categorical
from hmm_tui.hmm.emissions.gaussian import Gaussian
from hmm_tui.hmm.emissions.mixture import GaussianMixture
from hmm_tui.hmm.emissions.numeric import NumericEmission
from hmm_tui.jobs.model_file import Model
from hmm_tui.series.classes import ClassModel
from hmm_tui.series.model import SeriesModel
from hmm_tui.support.arrays import Floats
from hmm_tui.support.phrasing import figure, probability
from hmm_tui.text.model import TextModel
from hmm_tui.views.colours import chip
from hmm_tui.views.figure_table import Cell, WideGrid, grid, safe
from hmm_tui.views.printable import printable

_MOST_COLUMNS = 60  # beyond it, a row gives only its largest entries
_LARGEST_SHOWN = 8


def model_tables(model: Model) -> list[RenderableType]:
    parts: list[RenderableType] = [heading(model.summary), _origin(model)]
    if isinstance(model, TextModel):
        parts += _tagger_tables(model)
    elif isinstance(model, ClassModel):
        for name, member in zip(model.classes, model.models, strict=True):
            parts += ["", heading("Class ") + chip(name, model.classes), *_series_tables(member)]
    else:
        parts += _series_tables(model)
    return parts


def heading(title: str, remark: str = "") -> Text:
    return Text.assemble((printable(title), "bold"), (f"  {remark}" if remark else "", "dim"))


def emission_table(model: SeriesModel) -> RenderableType:
    emission = model.hmm.emission
    if isinstance(emission, Categorical):
        return _distributions(model.states, model.symbols, emission.probabilities)
    assert isinstance(emission, NumericEmission)
    cells = [
        [_figures(*pair) for pair in zip(means, spreads, strict=True)]
        for means, spreads in zip(emission.centres, emission.spreads, strict=True)
    ]
    title = "rate ± sd" if model.kind == "poisson" else "mean ± sd"
    rows: list[list[Cell]] = [
        [name, *row] for name, row in zip(_chips(model.states), cells, strict=True)
    ]
    return WideGrid([title, *model.schema.channel_names], rows)


def _origin(model: Model) -> RenderableType:
    facts = msgspec.structs.asdict(model.provenance)
    if not isinstance(model, TextModel):
        schema = model.schema
        facts["columns"] = ", ".join(schema.columns)
        facts |= {"sequence column": schema.sequence_column, "label column": schema.label_column}
    table = grid("", "", names=2)
    table.show_header = False
    for name, text in facts.items():
        if text:
            table.add_row(Text(name.replace("_", " "), "dim"), safe(text))
    return table if table.rows else Group()


def _series_tables(model: SeriesModel) -> Iterator[RenderableType]:
    chain, emission = model.hmm.chain, model.hmm.emission
    table = grid("", "start", "stationary", "expected dwell")
    for name, start, share, dwell in zip(
        _chips(model.states), chain.start, chain.stationary(), chain.dwell_times(), strict=True
    ):
        stay = f"{figure(dwell)} frames" if math.isfinite(dwell) else "never left"
        table.add_row(name, _chance(start), _chance(share), stay)
    yield from ("", heading("States"), table)
    yield from _transitions(model.states, chain.transitions)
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
            _chance(weight),
            *map(_figures, mixture.means[state, component], spreads[state, component]),
        ]
        for (state, component), weight in np.ndenumerate(mixture.weights)
    ]
    return WideGrid(["", "weight", *model.schema.channel_names], rows)


def _correlations(model: SeriesModel, gaussian: Gaussian) -> RenderableType:
    names, table = model.schema.channel_names, grid("", "", names=2)
    table.show_header = False
    firsts, seconds = np.triu_indices(len(names), 1)
    for state, name in enumerate(_chips(model.states)):
        spreads = gaussian.spreads[state]
        pairs = gaussian.covariances[state, firsts, seconds] / spreads[firsts] / spreads[seconds]
        strongest = (
            f"{names[firsts[at]]} ~ {names[seconds[at]]} {pairs[at]:+.2f}"
            for at in np.argsort(-np.abs(pairs))[:3]
        )
        table.add_row(name, safe(",  ".join(strongest)))
    return table


def _tagger_tables(model: TextModel) -> Iterator[RenderableType]:
    yield from _transitions(model.labels, model.tagger.transition_matrix())
    table = grid("", "", names=2)
    table.show_header = False
    for tag in model.labels:
        words = model.tagger.typical_words(tag, _LARGEST_SHOWN)
        table.add_row(chip(tag, model.labels), safe("  ".join(word for word, _ in words)))
    yield from ("", heading("Typical words"), table)


def _transitions(labels: Sequence[str], matrix: Floats) -> Iterator[RenderableType]:
    yield from ("", heading("Transitions", "from the row to the column"))
    yield _distributions(labels, labels, matrix)


def _distributions(states: Sequence[str], outcomes: Sequence[str], table: Floats) -> RenderableType:
    pairs = zip(_chips(states), table, strict=True)
    if len(outcomes) <= _MOST_COLUMNS:
        return WideGrid(["", *outcomes], [[name, *map(_chance, row)] for name, row in pairs])
    largest = grid("", f"the {_LARGEST_SHOWN} likeliest of {len(outcomes):,}", names=2)
    for name, row in pairs:
        order = np.argsort(-row, kind="stable")[:_LARGEST_SHOWN]
        largest.add_row(name, safe(",  ".join(f"{outcomes[i]} {_chance(row[i])}" for i in order)))
    return largest


def _chips(labels: Sequence[str]) -> list[Text]:
    return [chip(label, labels) for label in labels]


def _chance(value: float) -> str:
    """Never rounds to a 0 or a 1 that isn't one, since those rule paths out."""
    if 0.9995 <= value < 1:
        return f"{value:.{min(2 - math.ceil(math.log10(1 - value)), 16)}f}".rstrip("0")
    return probability(math.log(value)) if value else "0"


def _figures(mean: float, spread: float) -> str:
    return f"{figure(mean)} ± {figure(float(f'{spread:.3g}'))}"
