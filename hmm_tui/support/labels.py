"""Labels, states and symbols by name: the one rule for when two spellings are the same."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from hmm_tui.support.arrays import Ints
from hmm_tui.support.errors import InputError
from hmm_tui.support.quoting import listed, quoted

UNKNOWN = -2
# A column of whole numbers with a gap in it is often saved as 1.0, 2.0.
_WHOLE_NUMBER = re.compile(r"(-?\d+)[.,]0")


def symbol_key(symbol: str) -> str:
    key = unicodedata.normalize("NFC", " ".join(symbol.split())).casefold()
    return whole[1] if (whole := _WHOLE_NUMBER.fullmatch(key)) else key


def indices_in(known: Sequence[str], names: Sequence[str]) -> Ints:
    """Each name's index, or UNKNOWN. An exact spelling wins, so a model may have `a` and `A`."""
    exact = {name: index for index, name in enumerate(known)}
    alike: dict[str, int] = {}
    for index, key in enumerate(map(symbol_key, known)):
        alike[key] = UNKNOWN if key in alike else index
    found = [exact[n] if n in exact else alike.get(symbol_key(n), UNKNOWN) for n in names]
    return np.array(found, dtype=np.int64)


def index_named(known: Sequence[str], name: str, noun: str) -> int:
    index = int(indices_in(known, [name])[0])
    if index == UNKNOWN:
        raise InputError(
            f"The model has no {noun} {quoted(name)}. Its {noun}s are {listed(known)}."
        )
    return index


def distinct(names: Sequence[str]) -> tuple[str, ...]:
    """The first spelling of each."""
    first: dict[str, str] = {}
    for name in names:
        first.setdefault(symbol_key(name), name.strip())
    return tuple(first.values())


def natural_order(name: str) -> tuple[str | int, ...]:
    """2 comes before 10."""
    parts = re.split(r"(\d{1,18})", symbol_key(name))
    return tuple(int(part) if index % 2 else part for index, part in enumerate(parts))
