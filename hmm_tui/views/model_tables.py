"""What the tables of every kind of model are made from."""

import math
from collections.abc import Iterator, Mapping, Sequence

import msgspec
import numpy as np
from rich.console import RenderableType
from rich.text import Text

from hmm_tui.jobs.kinds import Model
from hmm_tui.jobs.running import run_job
from hmm_tui.support.arrays import Floats
from hmm_tui.support.phrasing import probability
from hmm_tui.views.colours import chip
from hmm_tui.views.figure_table import WideGrid, grid, safe
from hmm_tui.views.printable import printable

_MOST_COLUMNS = 60  # beyond it, a row gives only its largest entries
_LARGEST_SHOWN = 8


def model_tables(model: Model) -> list[RenderableType]:
    """What `show` draws on a terminal."""
    return [piece for result in run_job(model, "show") for piece in result.as_rich()]


def heading(title: str, remark: str = "") -> Text:
    return Text.assemble((printable(title), "bold"), (f"  {remark}" if remark else "", "dim"))


def describe_origin(model: Model, other_facts: Mapping[str, str]) -> Iterator[RenderableType]:
    """The model's summary, its provenance, and any other facts that aren't empty."""
    yield heading(model.summary)
    table = grid("", "", names=2)
    table.show_header = False
    for name, text in {**msgspec.structs.asdict(model.provenance), **other_facts}.items():
        if text:
            table.add_row(Text(name.replace("_", " "), "dim"), safe(text))
    if table.rows:
        yield table


def transition_tables(labels: Sequence[str], matrix: Floats) -> Iterator[RenderableType]:
    yield from ("", heading("Transitions", "from the row to the column"))
    yield distributions_table(label_chips(labels), labels, matrix)


def distributions_table(
    names: Sequence[Text], outcomes: Sequence[str], table: Floats
) -> RenderableType:
    pairs = zip(names, table, strict=True)
    if len(outcomes) <= _MOST_COLUMNS:
        return WideGrid(
            ["", *outcomes], [[name, *map(format_probability, row)] for name, row in pairs]
        )
    largest = grid("", f"the {_LARGEST_SHOWN} likeliest of {len(outcomes):,}", names=2)
    for name, row in pairs:
        order = np.argsort(-row, kind="stable")[:_LARGEST_SHOWN]
        largest.add_row(
            name, safe(",  ".join(f"{outcomes[i]} {format_probability(row[i])}" for i in order))
        )
    return largest


def label_chips(labels: Sequence[str]) -> list[Text]:
    return [chip(label, labels) for label in labels]


def format_probability(value: float) -> str:
    """Never rounds to a 0 or a 1 that isn't one, since those rule paths out."""
    if 0.9995 <= value < 1:
        return f"{value:.{min(2 - math.ceil(math.log10(1 - value)), 16)}f}".rstrip("0")
    return probability(math.log(value)) if value else "0"
