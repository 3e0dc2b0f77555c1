"""The Model page's card for one state."""

import math
from collections.abc import Iterator

import numpy as np
from rich.text import Text

from hmm_tui.hmm.chain import Chain
from hmm_tui.hmm.emissions.description import Curve
from hmm_tui.series.model import SeriesModel
from hmm_tui.support.arrays import Floats
from hmm_tui.support.phrasing import percent
from hmm_tui.views.cards import MOST_CARD_ROWS, BarRow, bar_lines, fact_lines
from hmm_tui.views.colours import colour_of
from hmm_tui.views.columns import fit_to_width, shorten
from hmm_tui.views.printable import printable

_HEIGHTS = "·▁▂▃▄▅▆▇█"


def state_card(model: SeriesModel, state: int, chain_facts: Floats, width: int) -> Iterator[Text]:
    """`chain_facts` comes from `facts_of`."""
    start, dwell, share = chain_facts[state]
    visit = f"a visit lasts {dwell:,.1f} frames" if math.isfinite(dwell) else "is never left"
    facts = [visit, f"{_share(share)} of the long run", f"{_share(start)} of the starts"]
    yield from (*fact_lines(facts, width), Text())
    plot, colour = (
        model.plot_state(state, max(width, 2)),
        colour_of(model.labels[state], model.labels),
    )
    if (probabilities := plot.probabilities) is not None:
        likeliest = np.argsort(-probabilities, kind="stable")[:MOST_CARD_ROWS]
        rows = [
            BarRow(
                Text(printable(plot.symbols[s])), _share(probabilities[s]), probabilities[s], colour
            )
            for s in likeliest
        ]
        yield from (Text("Emits", "dim"), *bar_lines(rows, width))
    if plot.curves:
        yield Text("Mean ± sd, on an axis for all states", "dim")
    for curve in plot.curves[:MOST_CARD_ROWS]:
        value = f" {_format_centre(curve.mean, curve.spread)} ± {curve.spread:.3g}"
        room = max(width - len(value), 1)
        yield fit_to_width(Text(shorten(printable(curve.name), room)), room).append(value, "bold")
        yield _draw_curve(curve, colour)


def facts_of(chain: Chain) -> Floats:
    """(states, 3): the start probability, the frames of a visit, the share of the long run."""
    return np.column_stack([chain.start, chain.dwell_times(), chain.stationary()])


def _share(share: float) -> str:
    return "100%" if share == 1 else percent(share)


def _format_centre(centre: float, spread: float) -> str:
    """With as many digits as its spread makes worth reading."""
    orders = math.log10(abs(centre) / spread) if centre and spread else 0
    return f"{centre:.{min(max(math.ceil(orders) + 2, 3), 12)}g}"


def _draw_curve(curve: Curve, style: str) -> Text:
    line = Text()
    for height in np.round(8 * curve.heights).astype(np.int64).tolist():
        line.append(_HEIGHTS[height], style if height else "dim")
    return line
