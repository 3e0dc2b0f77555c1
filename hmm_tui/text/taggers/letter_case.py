"""How a word is capitalised, and where in a sentence that says something about its tag."""

import numpy as np

from hmm_tui.compute.jit import Kernel
from hmm_tui.support.arrays import Ints
from hmm_tui.text.spelling import tidy

LOWER, CAPITALISED, EACH_CAPITALISED, MIXED, CAPITALS, ONE_CAPITAL, NO_CASE, OPENER = range(8)
CASE_NAMES = (
    "in lower case",
    "capitalised",
    "capitalised in each part",
    "in mixed case",
    "all in capitals",
    "a single capital",
)

# Marks that have no case, and after which any word may be capitalised.
OPENERS = frozenset([*'.!?:…"“«', "..."])

# A word's place: any word is capitalised when it opens a sentence or a quotation, and no word
# stands out in a sentence that is all in one case.
INSIDE, OPENING, UNTELLING = range(3)
_HEADLINE_WORDS = 4  # Fewer, all capitalised, are more often a name.


def case_of(word: str) -> int:
    if word.islower():
        return LOWER
    if word[1:].islower():
        return CAPITALISED
    if word.isupper():
        return CAPITALS if sum(map(str.isupper, word)) > 1 else ONE_CAPITAL
    if word == word.lower():
        return OPENER if word in OPENERS else NO_CASE
    return EACH_CAPITALISED if tidy(word).istitle() else MIXED


def places_of(cases: Ints, offsets: Ints) -> Ints:
    places = np.empty_like(cases)
    _find_places.sized(len(cases))(cases, offsets, places)
    return places


@Kernel
def _find_places(cases: Ints, offsets: Ints, places: Ints) -> None:
    for sentence in range(offsets.shape[0] - 1):
        cased = lower = upper = 0
        place = OPENING
        for at in range(offsets[sentence], offsets[sentence + 1]):
            case = cases[at]
            if case >= NO_CASE:
                places[at] = UNTELLING
                place = OPENING if case == OPENER else place
                continue
            places[at], place = place, INSIDE
            cased += 1
            lower += case == LOWER
            upper += case >= CAPITALS
        if lower == cased or 1 < upper == cased or (lower == 0 and cased >= _HEADLINE_WORDS):
            for at in range(offsets[sentence], offsets[sentence + 1]):
                places[at] = UNTELLING
