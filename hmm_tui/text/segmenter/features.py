"""The features for joining across a gap, read from two syllables on either side of it.

In `before left | right after`, the gap is the bar. Each feature picks one of its own weights, and
adds that weight times its strength to the log odds of a join.
"""

import math
from bisect import bisect
from typing import Any, NamedTuple

import numpy as np

from hmm_tui.compute.jit import Kernel, helper
from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.text.segmenter.lexicon import APART, JOINED, ROLES, SyllableLexicon
from hmm_tui.text.segmenter.ngrams import IS_IN_LISTED_TRIPLE
from hmm_tui.text.segmenter.surroundings import (
    ENDS_TRIPLE,
    ID,
    IS_OPEN,
    IS_SINO,
    LISTED,
    ONSET,
    PAIR,
    RHYME,
    SHAPE,
    TONE,
    outer_rows,
)
from hmm_tui.text.segmenter.syllables import CAPITALISED, LOWER, SHAPES, SOUNDS, TONES

_HISTORIES, _KINDS_OF_PAIR = 7, 4
_LISTINGS = 2 * IS_IN_LISTED_TRIPLE  # the values of the column LISTED
_OVERLAP_ODDS = -3.0  # the log odds of joining two known words that overlap, before any weight
_BANDS = (1, 2, 4, 10, 40)  # of counts
_TO_LEAD, _TO_FOLLOW = 3, 4  # columns of the lexicon's statistics
_MOST_FEATURES = 39  # at one gap
_WORK_PER_GAP = 200

_names: list[str] = []
_firsts = [0]


def _feature(name: str, weights: int = 1) -> int:
    """Gives the place of its first weight. Features of one name are explained as one."""
    _names.append(name)
    _firsts.append(_firsts[-1] + weights)
    return _firsts[-2]


# Model files hold the weights in this order.
_BIAS = _feature("bias")
_HISTORY = _feature("pair", _HISTORIES)
_COUNTS = _feature("pair", 2)
_PAIR_BEFORE = _feature("pair_before", _HISTORIES * _KINDS_OF_PAIR)
_PAIR_AFTER = _feature("pair_after", _HISTORIES * _KINDS_OF_PAIR)
_CONTESTED = _feature("pair_after")
_OPENS_TRIPLE = _feature("opens_triple")
_CAPITALS = _feature("capitals", SHAPES**2)
_CAPITALS_IF_NEW = _feature("capitals", SHAPES**2)
_CAPITALS_BEFORE = _feature("capitals", SHAPES**3)
_CAPITALS_AFTER = _feature("capitals", SHAPES**3)
_CAPITALS_IN_WORD = _feature("capitals", SHAPES**2)
_BEFORE_A_NAME = _feature("left", SHAPES)
_TRIPLE = _feature("triple", 2)
_NEW_TRIPLE = _feature("triple", _KINDS_OF_PAIR**2)
_LEFT_STATISTICS = _feature("left", 8)
_RIGHT_STATISTICS = _feature("right", 8)
_ROLES = _feature("roles", ROLES**2)
_ROLE_BEFORE = _feature("role_before", ROLES**2)
_ROLE_AFTER = _feature("role_after", ROLES**2)
_STATISTICS_BEFORE = _feature("before", len(_BANDS) + 2)
_STATISTICS_AFTER = _feature("after", len(_BANDS) + 2)
_ECHO = _feature("echo", 8)
_TONES = _feature("echo", 2 * TONES**2)
_ORIGIN = _feature("origin", 4)
_LEFT_ORIGIN = _feature("origin", 4 * ROLES)
_RIGHT_ORIGIN = _feature("origin", 4 * ROLES)
_LEFT_RHYME = _feature("left_rhyme", SOUNDS)
_RIGHT_RHYME = _feature("right_rhyme", SOUNDS)
FIRST_LISTED_WEIGHT = _feature("listed", _LISTINGS * _HISTORIES * 2)
_LISTED_BEFORE = _feature("listed_before", _LISTINGS**2)
_LISTED_AFTER = _feature("listed_after", _LISTINGS**2)
WEIGHTS = _firsts[-1]


def name_of(weight: int) -> str:
    return _names[bisect(_firsts, weight) - 1]


class GapFeatures(NamedTuple):
    by_counts: Floats  # (gaps,): the log odds of a join that the features add to
    weights: Ints  # (gaps, features): which weight each picks
    strengths: Floats  # (gaps, features): 0 for those that don't apply


class _FeatureRow(NamedTuple):
    """A row of features, being filled."""

    weights: Ints
    strengths: Floats
    used: Ints  # (1,)
    row: int


def find_gap_features(
    gaps: Ints, previous: Ints, table: Ints, lexicon: SyllableLexicon
) -> GapFeatures:
    """At open gaps, given the state before each."""
    shape = len(gaps), _MOST_FEATURES
    features = GapFeatures(np.empty(len(gaps)), np.zeros(shape, dtype=np.int64), np.zeros(shape))
    _run(2 * gaps + previous, table, lexicon, np.zeros(WEIGHTS), *features)
    return features


def score_joins(cases: Ints, table: Ints, lexicon: SyllableLexicon, weights: Floats) -> Floats:
    """The log odds; -inf at a closed gap. A case is twice the gap, plus the state before it."""
    odds = np.empty(len(cases))
    room = np.empty((1, _MOST_FEATURES), np.int64), np.empty((1, _MOST_FEATURES))
    _run(cases, table, lexicon, weights, odds, *room)
    return odds


def _run(cases: Ints, table: Ints, lexicon: SyllableLexicon, *rest: Any) -> None:
    facts = lexicon.pair_counts, lexicon.alone, lexicon.roles, lexicon.statistics
    _weigh.sized(_WORK_PER_GAP * len(cases))(cases, table, *facts, np.empty(1, np.int64), *rest)


@Kernel
def _weigh(
    cases: Ints,
    table: Ints,
    counts: Ints,
    alone: Ints,
    roles: Ints,
    statistics: Floats,
    used: Ints,
    weights: Floats,
    odds: Floats,
    picks: Ints,
    strengths: Floats,
) -> None:
    """`picks` and `strengths` have a row for each case, or one row if they aren't wanted."""
    for index in range(len(cases)):
        gap, previous, row = cases[index] >> 1, cases[index] & 1, min(index, picks.shape[0] - 1)
        if not table[gap, IS_OPEN]:
            odds[index] = -math.inf
            continue
        before, after = outer_rows(table, gap)
        found = _FeatureRow(picks, strengths, used, row)
        used[0] = 0
        shape = _shape_of_right(table, counts, before, gap, after)
        total = _add_pairs(found, table, counts, gap, after, previous, shape == LOWER)
        is_new = _kind_of_pair(counts, table[gap, PAIR]) == 0
        _add_capitals(found, table, before, gap, after, shape, is_new, previous)
        _add_listings(found, table, counts, gap, after, shape == LOWER)
        left, right = table[gap - 1, ID], table[gap, ID]
        if shape != LOWER:  # A name is joined for its capitals, whatever its syllables mean.
            _add(found, _BEFORE_A_NAME + table[gap - 1, SHAPE], statistics[left, 0])
        else:
            _add_statistics(found, _LEFT_STATISTICS + is_new, statistics, left, _TO_LEAD)
            _add_statistics(found, _RIGHT_STATISTICS + is_new, statistics, right, _TO_FOLLOW)
        if shape == LOWER and is_new:
            _add_roles(found, table, roles, before, gap, after)
            _add_sounds(found, table, roles, gap)
            if table[before, SHAPE] >= LOWER and not _kind_of_pair(counts, table[gap - 1, PAIR]):
                _add_competitor(
                    found, _STATISTICS_BEFORE, alone, statistics, table[before, ID], _TO_LEAD
                )
            if table[after, SHAPE] >= LOWER and not _kind_of_pair(counts, table[after, PAIR]):
                _add_competitor(
                    found, _STATISTICS_AFTER, alone, statistics, table[after, ID], _TO_FOLLOW
                )
        for feature in range(used[0]):
            total += weights[picks[row, feature]] * strengths[row, feature]
        odds[index] = total


@helper
def _add(found: _FeatureRow, weight: int, strength: float) -> None:
    weights, strengths, used, row = found
    feature = used[0]
    weights[row, feature], strengths[row, feature], used[0] = weight, strength, feature + 1


@helper
def _kind_of_pair(counts: Ints, pair: int) -> int:
    """Never seen, only apart, only joined, or both."""
    return int(counts[pair, APART] > 0) + 2 * int(counts[pair, JOINED] > 0)


@helper
def _history(counts: Ints, pair: int) -> int:
    """The kind of pair, split by whether it was seen once, or by which count is larger."""
    apart, joined = counts[pair, APART], counts[pair, JOINED]
    if apart and joined:
        return 5 + int(joined > apart)
    return 2 * _kind_of_pair(counts, pair) - int(apart + joined == 1)


@helper
def _shape_of_right(table: Ints, counts: Ints, before: int, gap: int, after: int) -> int:
    """In Bộ Giáo dục, the second capital opens a known word, and is no part of a name."""
    opens_word = (
        table[gap, SHAPE] == CAPITALISED
        and table[before, SHAPE] != CAPITALISED
        and table[after, SHAPE] == LOWER
        and counts[table[gap, PAIR], JOINED] == 0
        and counts[table[after, PAIR], JOINED] > counts[table[after, PAIR], APART]
    )
    return LOWER if opens_word else int(table[gap, SHAPE])


@helper
def _add_pairs(
    found: _FeatureRow,
    table: Ints,
    counts: Ints,
    gap: int,
    after: int,
    in_word: int,
    is_plain: bool,
) -> float:
    """What the corpus did with this pair and those beside it. Gives the log odds by counts."""
    earlier, pair, later = table[gap - 1, PAIR], table[gap, PAIR], table[after, PAIR]
    apart, joined, kind = counts[pair, APART], counts[pair, JOINED], _kind_of_pair(counts, pair)
    _add(found, _BIAS, 1.0)
    _add(found, _PAIR_BEFORE + _KINDS_OF_PAIR * _history(counts, earlier) + kind, 1.0)
    _add(found, _PAIR_AFTER + _KINDS_OF_PAIR * _history(counts, later) + kind, 1.0)
    if table[after, ENDS_TRIPLE]:
        _add(found, _OPENS_TRIPLE, 1.0)
    elif joined:
        _add(found, _CONTESTED, math.log1p(counts[later, JOINED]))
    if in_word:
        _add(found, _TRIPLE + table[gap, ENDS_TRIPLE], 1.0)
        if is_plain and not table[gap, ENDS_TRIPLE]:
            _add(found, _NEW_TRIPLE + _KINDS_OF_PAIR * _kind_of_pair(counts, earlier) + kind, 1.0)
            if joined:  # The join would merge two known words, as in học sinh học.
                return _OVERLAP_ODDS
    _add(found, _HISTORY + _history(counts, pair), 1.0)
    _add(found, _COUNTS, math.log1p(joined))
    _add(found, _COUNTS + 1, math.log1p(apart))
    return math.log((joined + 0.1) / (apart + 0.1))


@helper
def _add_listings(
    found: _FeatureRow, table: Ints, counts: Ints, gap: int, after: int, is_plain: bool
) -> None:
    """Whether the word list holds this pair, or one that competes with it."""
    own = table[gap, LISTED]
    if own:
        history = _history(counts, table[gap, PAIR])
        _add(found, FIRST_LISTED_WEIGHT + 2 * (own * _HISTORIES + history) + is_plain, 1.0)
    if table[gap - 1, LISTED]:
        _add(found, _LISTED_BEFORE + own * _LISTINGS + table[gap - 1, LISTED], 1.0)
    if table[after, LISTED]:
        _add(found, _LISTED_AFTER + own * _LISTINGS + table[after, LISTED], 1.0)


@helper
def _add_capitals(
    found: _FeatureRow,
    table: Ints,
    before: int,
    gap: int,
    after: int,
    right: int,
    is_new: bool,
    in_word: int,
) -> None:
    shapes = table[gap - 1, SHAPE] * SHAPES + right
    _add(found, _CAPITALS + shapes, 1.0)
    _add(found, _CAPITALS_BEFORE + shapes * SHAPES + table[before, SHAPE], 1.0)
    _add(found, _CAPITALS_AFTER + shapes * SHAPES + table[after, SHAPE], 1.0)
    if is_new:
        _add(found, _CAPITALS_IF_NEW + shapes, 1.0)
    if in_word:
        _add(found, _CAPITALS_IN_WORD + shapes, 1.0)


@helper
def _add_statistics(
    found: _FeatureRow, first: int, statistics: Floats, syllable: int, side: int
) -> None:
    """How often one of the two stood alone, and how readily it joins others."""
    for column in range(3):
        _add(found, first + 2 * column, statistics[syllable, column])
    _add(found, first + 6, statistics[syllable, side])


@helper
def _add_roles(
    found: _FeatureRow, table: Ints, roles: Ints, before: int, gap: int, after: int
) -> None:
    """The tags that the syllables usually have as words of their own."""
    left, right = roles[table[gap - 1, ID]], roles[table[gap, ID]]
    _add(found, _ROLES + left * ROLES + right, 1.0)
    _add(found, _ROLE_BEFORE + roles[table[before, ID]] * ROLES + left, 1.0)
    _add(found, _ROLE_AFTER + right * ROLES + roles[table[after, ID]], 1.0)


@helper
def _add_competitor(
    found: _FeatureRow, first: int, alone: Ints, statistics: Floats, syllable: int, side: int
) -> None:
    """How readily a neighbour would join one of the two, though it was never seen beside it."""
    band = 0
    for bound in _BANDS:
        band += alone[syllable] >= bound
    _add(found, first + band, 1.0)
    _add(found, first + len(_BANDS) + 1, statistics[syllable, side])


@helper
def _add_sounds(found: _FeatureRow, table: Ints, roles: Ints, gap: int) -> None:
    """Reduplication, as in lung linh and lác đác, and the rhymes of bound syllables."""
    left = gap - 1
    onset = table[left, ONSET] == table[gap, ONSET]
    rhyme = table[left, RHYME] == table[gap, RHYME]
    _add(found, _ECHO + 4 * onset + 2 * rhyme + (table[left, TONE] == table[gap, TONE]), 1.0)
    _add(found, _TONES + 2 * (table[left, TONE] * TONES + table[gap, TONE]) + onset, 1.0)
    sino = 2 * table[left, IS_SINO] + table[gap, IS_SINO]
    _add(found, _ORIGIN + sino, 1.0)
    _add(found, _LEFT_ORIGIN + 4 * roles[table[left, ID]] + sino, 1.0)
    _add(found, _RIGHT_ORIGIN + 4 * roles[table[gap, ID]] + sino, 1.0)
    _add(found, _LEFT_RHYME + table[left, RHYME], 1.0)
    _add(found, _RIGHT_RHYME + table[gap, RHYME], 1.0)
