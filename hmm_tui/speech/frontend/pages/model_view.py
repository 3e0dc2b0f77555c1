"""A recogniser on the Model page: the sound that each word's states expect."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from rich.text import Text

from hmm_tui.speech.frontend.model_tables import expect_stays_ms
from hmm_tui.speech.frontend.pages.tracks import draw_spectrogram
from hmm_tui.speech.model import Recogniser
from hmm_tui.views.cards import BarRow, bar_lines, fact_lines
from hmm_tui.views.colours import chip, colour_of
from hmm_tui.views.columns import fit_to_width, flow_pieces
from hmm_tui.views.pages.model import ModelView
from hmm_tui.views.printable import printable

_ROWS, _MOST_CELLS = 10, 100
_WORDS_ON_EACH_SIDE = 12
_MARGIN = len("3.4 kHz ")


def view_words(model: Recogniser) -> ModelView:
    return ModelView(
        "The sound that each state expects",
        model.words,
        partial(_draw_card, model),
        draw_picture=partial(_draw_word, model),
    )


def _draw_word(model: Recogniser, word: int, width: int) -> Iterator[Text]:
    """A spectrogram of the states' means, with each state as wide as it is long."""
    near = model.words[max(word - _WORDS_ON_EACH_SIDE, 0) : word + _WORDS_ON_EACH_SIDE + 1]
    names = (
        chip(name, model.words, padded=True) if name == model.words[word] else _dim(name)
        for name in near
    )
    yield from (*flow_pieces(names, width), Text())
    settings, ends = model.settings, expect_stays_ms(model, word).cumsum()
    cells = max(min(width - _MARGIN, _MOST_CELLS), 1)
    states = ends.searchsorted((np.arange(cells) + 0.5) * ends[-1] / cells)
    cepstra = model.emission.centres[model.topology.columns_of(word), : settings.cepstra]
    logs = (cepstra @ settings.cosines.T)[states]
    rows = draw_spectrogram(np.exp(logs - logs.max()), _ROWS, has_colour=True)
    low, high = settings.centres_hz[[0, -1]] / 1000
    scale = {0: f"{high:.1f} kHz", _ROWS - 1: f"{low:.1f} kHz"}
    for at, row in enumerate(rows):
        pieces = ((segment.text, segment.style or "") for segment in row)
        yield Text.assemble((scale.get(at, "").ljust(_MARGIN), "dim"), *pieces)
    spans = enumerate(np.bincount(states, minlength=len(ends)).tolist(), 1)
    ruler = (f"{state if len(str(state)) < size else '·':<{size}}" for state, size in spans if size)
    yield Text("state".ljust(_MARGIN) + "".join(ruler), "dim")


def _dim(name: str) -> Text:
    return Text(f" {printable(name)} ", "dim")


def _draw_card(model: Recogniser, word: int, width: int) -> Iterator[Text]:
    stays, lengths = (
        model.topology.stays[model.topology.columns_of(word)],
        expect_stays_ms(model, word),
    )
    facts = [f"{len(stays)} states, left to right", f"about {lengths.sum():,.0f} ms"]
    yield from (*fact_lines(facts, width), Text())
    yield fit_to_width(Text("state, P(stay), usual length", "dim"), width)
    colour = colour_of(model.words[word], model.words)
    rows = [
        BarRow(Text(f"{state:>2}"), f"{stay:.2f} {length:4.0f} ms", length, colour)
        for state, (stay, length) in enumerate(zip(stays, lengths, strict=True), 1)
    ]
    yield from bar_lines(rows, width)
