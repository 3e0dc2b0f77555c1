"""What the Model page shows of a model, and what the Tag page's editor changes in it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rich.text import Text

from hmm_tui.jobs.kinds import Model
from hmm_tui.support.arrays import Floats
from hmm_tui.views.pages.host import Host, Tool


@dataclass(frozen=True, eq=False)
class ModelView:
    """One HMM: an overview with a cursor, and beside it a card for the cursor's row.

    The overview is a heat map of `transitions`, or else what `draw_picture` draws.
    """

    title: str
    rows: Sequence[str]  # the names of the tags, states or positions
    draw_card: Callable[[int, int], Iterable[Text]]  # from a row and a width
    transitions: Floats | None = None
    draw_picture: Callable[[int, int], Iterable[Text]] | None = None  # likewise; such as a logo
    first_row: int = 0
    hmms: int = 1  # how many the model has
    draw_word: Callable[[str, int], Iterable[Text]] | None = None  # a card for a word looked up
    sample: Callable[[Host], object] | None = None
    forecast: Callable[[Host, int], object] | None = None  # from the cursor's row
    list_tools: Callable[[int], Iterable[Tool]] = lambda row: ()


class Dial(NamedTuple):
    """A probability that can be changed."""

    title: str
    value: float
    turn: Callable[[float], Model]  # gives the model with this value in its place
