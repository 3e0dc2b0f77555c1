"""A table with a row for each syllable of a text: what it is, and what it has stood beside."""

import numpy as np

from hmm_tui.compute.jit import Kernel, helper
from hmm_tui.compute.lookup import ABSENT, Index, place_in, prefetch_place
from hmm_tui.compute.simd import prefetch
from hmm_tui.support.arrays import Ints
from hmm_tui.text.segmenter.lexicon import JOINED, SyllableLexicon
from hmm_tui.text.segmenter.ngrams import (
    FIRSTS,
    IS_IN_LISTED_TRIPLE,
    IS_LISTED_PAIR,
    LENGTHS,
    NGRAMS,
    NO_LISTED_WORDS,
    extend_hash,
)
from hmm_tui.text.segmenter.syllables import (
    CAPITALISED,
    CAPITALS,
    LOWER,
    OPENING,
    SHAPES,
    STOP,
    Syllables,
)

# The columns. The first six are the syllable's own traits.
ID, SHAPE, ONSET, RHYME, TONE, IS_SINO = range(6)
CODE = 6  # what stands for it in an n-gram: its id and capital, or if it is unknown its shape
PAIR = 7  # the lexicon's row for it and the syllable before
ENDS_TRIPLE = 8  # it has been in one word with the two before it
LISTED = 9  # what the word list says of the gap before it
IS_FIRST = 10
IS_OPEN = 11  # it could join the syllable before

_LONGEST_NAME = 4  # with more capitalised syllables and nothing else, a sentence is a headline
_WORK_PER_SYLLABLE = 30


def surroundings(
    text: Syllables, lexicon: SyllableLexicon, listed: Index = NO_LISTED_WORDS
) -> Ints:
    """One more row, the last, stands for a sentence's edge, which is an unknown STOP."""
    table = np.zeros((len(text.traits) + 1, IS_OPEN + 1), dtype=np.int64)
    _describe.sized(_WORK_PER_SYLLABLE * len(table))(
        *text, lexicon.size, lexicon.pairs, lexicon.pair_counts, lexicon.triples, listed, table
    )
    return table


def hash_ngrams(gaps: Ints, table: Ints) -> Ints:
    """(gaps, NGRAMS)"""
    hashes = np.empty((len(gaps), NGRAMS), np.int64)
    _hash_ngrams.sized(5 * hashes.size)(gaps, table, hashes)
    return hashes


@Kernel
def _describe(
    traits: Ints,
    offsets: Ints,
    size: int,
    pairs: Index,
    pair_counts: Ints,
    triples: Index,
    listed: Index,
    table: Ints,
) -> None:
    new_pair, edge = len(pairs.numbers), len(traits)
    table[edge, ID], table[edge, PAIR], table[edge, IS_FIRST] = size - 1, new_pair, 1
    for sentence in range(len(offsets) - 1):
        first, stop = offsets[sentence], offsets[sentence + 1]
        is_headline = _is_headline(traits, first, stop)
        for at in range(first, stop):
            _unpack(traits[at], table, at)
            if at > first:
                near = prefetch_place(pairs, table[at - 1, ID] * size + table[at, ID])
                prefetch(pair_counts, near, 0, 2)
        for at in range(first, stop):
            before = at - 1 if at > first else edge
            if is_headline and table[at, SHAPE] > LOWER:
                table[at, SHAPE] = LOWER
            elif table[at, SHAPE] == CAPITALISED and table[before, SHAPE] == STOP:
                table[at, SHAPE] = OPENING
            shape, left, right = table[at, SHAPE], table[before, ID], table[at, ID]
            has_capital = int(LOWER < shape < OPENING)
            table[at, CODE] = shape if right == size - 1 else SHAPES + 2 * right + has_capital
            table[at, IS_FIRST] = at == first
            table[at, IS_OPEN] = shape >= LOWER and table[before, SHAPE] >= LOWER
            pair = place_in(pairs, left * size + right)
            table[at, PAIR] = pair = new_pair if pair == ABSENT else pair
            if pair_counts[pair, JOINED] and pair_counts[table[before, PAIR], JOINED]:
                key = table[before, PAIR] * size + right
                table[at, ENDS_TRIPLE] = place_in(triples, key) != ABSENT
            if table[at, IS_OPEN] and len(listed.numbers):
                _mark_listed(listed, table, at)


@helper
def _mark_listed(listed: Index, table: Ints, at: int) -> None:
    left, right = table[at - 1, ID], table[at, ID]
    if place_in(listed, extend_hash(extend_hash(0, left), right)) != ABSENT:
        table[at, LISTED] |= IS_LISTED_PAIR
    if table[at - 1, IS_OPEN]:
        triple = extend_hash(extend_hash(extend_hash(0, table[at - 2, ID]), left), right)
        if place_in(listed, triple) != ABSENT:
            table[at - 1, LISTED] |= IS_IN_LISTED_TRIPLE
            table[at, LISTED] |= IS_IN_LISTED_TRIPLE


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


@helper
def outer_rows(table: Ints, gap: int) -> tuple[int, int]:
    """Those of `before` and `after`, either of which may be the sentence's edge."""
    edge = table.shape[0] - 1
    before = edge if table[gap - 1, IS_FIRST] else gap - 2
    return before, edge if table[gap + 1, IS_FIRST] else gap + 1


@helper
def hash_ngram(table: Ints, gap: int, ngram: int) -> int:
    before, after = outer_rows(table, gap)
    hashed = extend_hash(0, ngram)
    for place in range(FIRSTS[ngram], FIRSTS[ngram] + LENGTHS[ngram]):
        row = before if place == 0 else after if place == 3 else gap - 2 + place
        hashed = extend_hash(hashed, table[row, CODE])
    return hashed


@Kernel
def _hash_ngrams(gaps: Ints, table: Ints, hashes: Ints) -> None:
    for index in range(len(gaps)):
        for ngram in range(NGRAMS):
            hashes[index, ngram] = hash_ngram(table, gaps[index], ngram)
