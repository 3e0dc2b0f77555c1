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
_GENOTYPE = re.compile(r"(?:(.)\1++)++")  # aabb, or a rating such as aaa
_SHORT_WORDS = frozenset(("up", "on", "no", "ok", "go", "in", "đi", "có", "ăn"))


def label_key(label: str) -> str:
    """`walk`, `Walk` and `WALK.` are one word. Codes, such as `Aa` and `aa`, keep their case."""
    label = " ".join(label.split())
    if whole := _WHOLE_NUMBER.fullmatch(label):
        return whole[1]
    word = unicodedata.normalize("NFKC", label).removesuffix(".").casefold()
    letters = "".join(filter(str.isalpha, word))
    is_word = word in _SHORT_WORDS or (len(letters) > 2 and not _GENOTYPE.fullmatch(letters))
    return word if is_word else unicodedata.normalize("NFC", label)


def indices_in(known: Sequence[str], names: Sequence[str]) -> Ints:
    """Each name's index, or UNKNOWN. A code in another case is found if only one could be meant."""
    exact = {name: index for index, name in enumerate(known)}
    if all(name in exact for name in names):
        return np.array([exact[name] for name in names], dtype=np.int64)
    keyed: dict[str, int] = {}
    caseless: dict[str, int] = {}
    for index, key in enumerate(map(label_key, known)):
        keyed[key] = UNKNOWN if key in keyed else index
        caseless[key.casefold()] = UNKNOWN if key.casefold() in caseless else index
    found = [
        exact.get(name, keyed.get(key, caseless.get(key.casefold(), UNKNOWN)))
        for name, key in zip(names, map(label_key, names), strict=True)
    ]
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
        first.setdefault(label_key(name), name.strip())
    return tuple(first.values())


def natural_order(name: str) -> tuple[str | int, ...]:
    """2 comes before 10."""
    parts = re.split(r"(\d{1,18})", label_key(name).casefold())
    return tuple(int(part) if index % 2 else part for index, part in enumerate(parts))
