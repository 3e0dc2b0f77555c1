"""A table with a row for each syllable of a text: what it is, and what it has stood beside."""

import numpy as np

from hmm_tui.compute.jit import Kernel, helper
from hmm_tui.compute.lookup import ABSENT, Index, place_in
from hmm_tui.support.arrays import Ints
from hmm_tui.text.segmenter.lexicon import SyllableLexicon
from hmm_tui.text.segmenter.syllables import (
    CAPITALISED,
    CAPITALS,
    LOWER,
    OPENING,
    STOP,
    Syllables,
)

# The columns. PAIR is the lexicon's row for the syllable and the one before it. ENDS_TRIPLE says
# that it has been in one word with the two before it, and IS_OPEN that it could join.
ID, SHAPE, ONSET, RHYME, TONE, IS_SINO, PAIR, ENDS_TRIPLE, IS_FIRST, IS_OPEN = range(10)
_LONGEST_NAME = 4  # with more capitalised syllables and nothing else, a sentence is a headline
_WORK_PER_SYLLABLE = 30


def surroundings(text: Syllables, lexicon: SyllableLexicon) -> Ints:
    """One more row, the last, stands for a sentence's edge, which is an unknown STOP."""
    table = np.zeros((len(text.traits) + 1, IS_OPEN + 1), dtype=np.int64)
    _describe.sized(_WORK_PER_SYLLABLE * len(table))(
        *text, len(lexicon.alone), lexicon.pairs, lexicon.pair_counts, lexicon.triples, table
    )
    return table


@Kernel
def _describe(
    traits: Ints,
    offsets: Ints,
    size: int,
    pairs: Index,
    pair_counts: Ints,
    triples: Index,
    table: Ints,
) -> None:
    new_pair, edge = len(pairs.numbers), len(traits)
    table[edge, ID], table[edge, PAIR], table[edge, IS_FIRST] = size - 1, new_pair, 1
    for sentence in range(len(offsets) - 1):
        first, stop = offsets[sentence], offsets[sentence + 1]
        is_headline = _is_headline(traits, first, stop)
        for at in range(first, stop):
            _unpack(traits[at], table, at)
            before = at - 1 if at > first else edge
            if is_headline and table[at, SHAPE] > LOWER:
                table[at, SHAPE] = LOWER
            elif table[at, SHAPE] == CAPITALISED and table[before, SHAPE] == STOP:
                table[at, SHAPE] = OPENING
            table[at, IS_FIRST] = at == first
            table[at, IS_OPEN] = table[at, SHAPE] >= LOWER and table[before, SHAPE] >= LOWER
            left, right = table[before, ID], table[at, ID]
            pair = place_in(pairs, left * size + right)
            table[at, PAIR] = pair = new_pair if pair == ABSENT else pair
            if pair_counts[pair, 1] and pair_counts[table[before, PAIR], 1]:
                key = table[before, PAIR] * size + right
                table[at, ENDS_TRIPLE] = place_in(triples, key) != ABSENT


@helper
def _unpack(traits: int, table: Ints, at: int) -> None:
    table[at, ID] = traits >> 32
    table[at, SHAPE] = traits >> 24 & 255
    table[at, ONSET] = traits >> 14 & 1023
    table[at, RHYME] = traits >> 4 & 1023
    table[at, TONE] = traits >> 1 & 7
    table[at, IS_SINO] = traits & 1


@helper
def _is_headline(traits: Ints, first: int, stop: int) -> bool:
    """Where every word has a capital, capitals say nothing."""
    lower = capitals = capitalised = 0
    for at in range(first, stop):
        shape = traits[at] >> 24 & 255
        lower += shape == LOWER
        capitals += shape == CAPITALS
        capitalised += shape == CAPITALISED
    return capitals > lower + capitalised or (lower == 0 and capitalised > _LONGEST_NAME)
