"""A label's colour, the same in every view, and in every model for the well-known tags."""

import colorsys
from collections.abc import Sequence
from functools import lru_cache

from rich.style import Style
from rich.text import Text

from hmm_tui.views.printable import printable

# Light enough for near-black letters, so that a chip reads the same on any background.
_PALETTE = (
    "#7cb7ff",
    "#ff9b85",
    "#8fd98a",
    "#d7a8ff",
    "#ffd166",
    "#6fdad6",
    "#ffa6d0",
    "#c5d86d",
    "#b3b8ff",
    "#e0b78f",
    "#a5e3c0",
    "#ffbd7a",
)
_INK = "#14161c"
_COLOUR_OF_TAG = {
    tag: colour
    for colour, tags in zip(
        (*_PALETTE, "#c2c7d0", "#f2c4c4", "#b5d8e8", "#efe79a", "#d9c7b8"),
        (
            *("NOUN N", "VERB V", "ADJ A Adj", "PRON P Pro", "ADP E Pre", "NUM Num", "AUX"),
            *("ADV Adv", "PROPN NNP", "CCONJ CC", "DET Det", "SCONJ SC", "PUNCT", "PART Prt"),
            *("SYM", "INTJ", "X"),
        ),
        strict=True,
    )
    for tag in tags.split()
}


@lru_cache(maxsize=32)
def _colours(labels: tuple[str, ...]) -> dict[str, str]:
    are_tags = sum(label in _COLOUR_OF_TAG for label in labels) >= min(4, len(labels))
    colours = {label: _COLOUR_OF_TAG[label] for label in labels if label in _COLOUR_OF_TAG}
    colours = colours if are_tags else {}
    spare = [colour for colour in _PALETTE if colour not in colours.values()]
    for index, label in enumerate(label for label in labels if label not in set(colours)):
        colours[label] = spare[index] if index < len(spare) else _generate_colour(index)
    return colours


def _generate_colour(index: int) -> str:
    # Steps of the golden ratio keep any number of hues apart.
    channels = colorsys.hls_to_rgb(index * 0.618034 % 1, (0.72, 0.8)[index % 2], 0.65)
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)


def colour_of(label: str, labels: Sequence[str]) -> str:
    """A background for dark letters. `labels` are all those of the model."""
    return _colours(tuple(labels)).get(label, _COLOUR_OF_TAG["PUNCT"])


def chip_style(label: str, labels: Sequence[str]) -> Style:
    return _ink_on(colour_of(label, labels))


@lru_cache(maxsize=2048)
def _ink_on(colour: str) -> Style:
    return Style(color=_INK, bgcolor=colour, dim=False)


def chip(label: str, labels: Sequence[str], *, padded: bool = False) -> Text:
    """The label's name on its colour."""
    name = printable(label)
    return Text.assemble((f" {name} " if padded else name, chip_style(label, labels)))
