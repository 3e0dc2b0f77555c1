"""The Model page's card for one state."""

import math
from collections.abc import Iterator

import numpy as np
from rich.text import Text

from hmm_tui.hmm.chain import Chain
from hmm_tui.hmm.emissions.categorical import Categorical
from hmm_tui.hmm.emissions.mixture import GaussianMixture
from hmm_tui.hmm.emissions.numeric import NumericEmission
from hmm_tui.hmm.emissions.poisson import Poisson
from hmm_tui.series.model import SeriesModel
from hmm_tui.support.arrays import Floats
from hmm_tui.support.phrasing import percent
from hmm_tui.views.cards import MOST_CARD_ROWS, BarRow, bar_lines, fact_lines
from hmm_tui.views.colours import colour_of
from hmm_tui.views.columns import fitted, shortened
from hmm_tui.views.printable import printable

_HEIGHTS = "·▁▂▃▄▅▆▇█"
_SPREADS_SHOWN = 2.5


def state_card(model: SeriesModel, state: int, chain_facts: Floats, width: int) -> Iterator[Text]:
    """`chain_facts` comes from `facts_of`."""
    start, dwell, share = chain_facts[state]
    visit = f"a visit lasts {dwell:,.1f} frames" if math.isfinite(dwell) else "is never left"
    facts = [visit, f"{_share(share)} of the long run", f"{_share(start)} of the starts"]
    yield from (*fact_lines(facts, width), Text())
    emission, colour = model.hmm.emission, colour_of(model.labels[state], model.labels)
    if isinstance(emission, Categorical):
        probabilities = emission.probabilities[state]
        likeliest = np.argsort(-probabilities, kind="stable")[:MOST_CARD_ROWS]
        rows = [
            BarRow(
                Text(printable(model.symbols[s])),
                _share(probabilities[s]),
                probabilities[s],
                colour,
            )
            for s in likeliest
        ]
        yield from (Text("Emits", "dim"), *bar_lines(rows, width))
    elif isinstance(emission, NumericEmission):
        yield Text("Mean ± sd, on an axis for all states", "dim")
        for channel, name in enumerate(model.schema.channel_names[:MOST_CARD_ROWS]):
            centre, spread = emission.centres[state, channel], emission.spreads[state, channel]
            value = f" {_beside(centre, spread)} ± {spread:.3g}"
            room = max(width - len(value), 1)
            yield fitted(Text(shortened(printable(name), room)), room).append(value, "bold")
            yield _density(emission, state, channel, width, colour)


def facts_of(chain: Chain) -> Floats:
    """(states, 3): the start probability, the frames of a visit, the share of the long run."""
    return np.column_stack([chain.start, chain.dwell_times(), chain.stationary()])


def _share(share: float) -> str:
    return "100%" if share == 1 else percent(share)


def _beside(centre: float, spread: float) -> str:
    """With as many digits as its spread makes worth reading."""
    orders = math.log10(abs(centre) / spread) if centre and spread else 0
    return f"{centre:.{min(max(math.ceil(orders) + 2, 3), 12)}g}"


def _density(emission: NumericEmission, state: int, channel: int, width: int, style: str) -> Text:
    """The state's curve, on an axis that spans every state's."""
    centres, spreads = emission.centres[:, channel], emission.spreads[:, channel]
    lows, highs = centres - _SPREADS_SHOWN * spreads, centres + _SPREADS_SHOWN * spreads
    least = max(lows.min(), 0) if isinstance(emission, Poisson) else lows.min()
    density = _curve(emission, state, channel, np.linspace(least, highs.max(), max(width, 2)))
    heights = np.round(8 * density / density.max()).astype(np.int64).tolist()
    line = Text()
    for height in heights:
        line.append(_HEIGHTS[height], style if height else "dim")
    return line


def _curve(emission: NumericEmission, state: int, channel: int, axis: Floats) -> Floats:
    """In proportion to the state's density, or to its probability of the nearest count."""
    centre, spread = emission.centres[state, channel], emission.spreads[state, channel]
    if isinstance(emission, Poisson):
        rate = math.log(max(centre, 1e-300))
        logs = np.array([count * rate - math.lgamma(count + 1) for count in axis.round()])
        curve: Floats = np.exp(logs - logs.max())
        return curve
    weights, means, sds = np.ones(1), np.array([centre]), np.array([spread])
    if isinstance(emission, GaussianMixture):
        weights, means = emission.weights[state], emission.means[state, :, channel]
        sds = np.sqrt(emission.variances[state, :, channel])
    sds = np.maximum(sds, (axis[1] - axis[0]) / 2)  # A narrow peak mustn't fall between two cells.
    peaks: Floats = np.exp(-(((axis[:, None] - means) / sds) ** 2) / 2)
    return np.asarray(peaks @ (weights / sds))
