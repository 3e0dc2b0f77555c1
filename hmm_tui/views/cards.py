"""The pieces of a card, which describes one tag, word or state in a narrow pane."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rich.text import Text

from hmm_tui.views.columns import fit_to_width
from hmm_tui.views.explanation import blocks

MOST_CARD_ROWS = 50


class BarRow(NamedTuple):
    name: Text
    value: str
    size: float
    colour: str


def fact_lines(facts: Sequence[str], width: int) -> Iterator[Text]:
    joined = " · ".join(facts)
    return map(Text, [joined] if len(joined) <= width else facts)


def bar_lines(rows: Sequence[BarRow], width: int) -> Iterator[Text]:
    if not rows:
        return
    value_width = max(len(row.value) for row in rows)
    name_width = min(max(row.name.cell_len for row in rows), width - value_width - 5, 24)
    room = min(max(width - name_width - value_width - 2, 0), 40)
    largest = max(row.size for row in rows) or 1
    for name, value, size, colour in rows:
        bar = blocks(size / largest, room), colour
        yield Text.assemble(fit_to_width(name, name_width), f" {value:>{value_width}} ", bar)
