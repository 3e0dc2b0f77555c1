"""The respeller's lattice. A step's states are its own syllable, then the alternatives."""

import math
from typing import NamedTuple

import numpy as np

from hmm_tui.compute.jit import Kernel, helper
from hmm_tui.lattice.dense import DenseLattice, Edges, EdgeTable
from hmm_tui.support.arrays import Floats, Ints, offsets_of
from hmm_tui.text.candidate_lattice import make_candidate_lattice
from hmm_tui.text.segmenter.alternatives import MOST_ALTERNATIVES, Alternatives
from hmm_tui.text.segmenter.bigrams import Bigrams, bigram_probability
from hmm_tui.text.segmenter.syllables import (
    CAPITALISED,
    CAPITALS,
    LOWER,
    STOP,
    Syllables,
)

# The columns of a syllable's counts: in lower case, with a capital, and opening a sentence.
AS_PLAIN, AS_NAME, AS_OPENING = range(3)
SHORT_FORM_SHARE = 0.01  # P(ko | không)
_STATES = MOST_ALTERNATIVES + 1
_ITERATIONS = 8
_WORK_PER_SYLLABLE = 300


class Spellings(NamedTuple):
    """With a row for each syllable."""

    own: Floats  # how often it came as itself
    stripped: Floats  # how often those came that it spells without their diacritics
    is_accented: Ints
    by_place: Floats  # (syllables, 3): P(lower case), P(a capital), P(it | a sentence's start)


class SpellingLattice(NamedTuple):
    lattice: DenseLattice
    syllables: Ints  # (steps, states)
    typed: Floats  # (steps, states): log P(spelling | syllable)


def make_spelling_lattice(
    text: Syllables, gaps: Ints, spellings: Spellings, others: Alternatives, bigrams: Bigrams
) -> SpellingLattice:
    """`gaps` says of each syllable whether it joins the one before, if that is known."""
    ids, steps = text.ids, len(gaps)
    sizes = 1 + np.diff(others.offsets)[ids]
    # Each state has a row of its own, and the unused ones share the last.
    firsts = offsets_of(sizes)
    rows = np.full((firsts[-1] + 1, _STATES), -np.inf)
    states, emissions = np.zeros((steps, _STATES), np.int64), np.full((steps, _STATES), -np.inf)
    typed = np.zeros((steps, _STATES))
    work = _WORK_PER_SYLLABLE * steps
    _fill_emissions.sized(work)(
        ids,
        text.shapes,
        text.offsets,
        spellings,
        others,
        states,
        typed,
        emissions,
    )
    _fill_transitions.sized(work)(states, firsts, gaps, text.offsets, bigrams, rows)
    columns = np.arange(_STATES)
    row_of = np.where(columns < sizes[:, None], firsts[:-1, None] + columns, firsts[-1])
    edges = Edges(EdgeTable(rows, row_of), np.arange(-1, steps - 1).clip(0))
    return SpellingLattice(make_candidate_lattice(text.offsets, edges, emissions), states, typed)


@helper
def _estimate_stripped_share(ids: Ints, first: int, stop: int, spellings: Spellings) -> float:
    """Of a sentence's syllables that should have diacritics, the share that lack them. By EM."""
    share = 0.5
    for _ in range(_ITERATIONS):
        stripped = accented = 0.0
        for at in range(first, stop):
            others = share * spellings.stripped[ids[at]]
            stripped += others / (others + spellings.own[ids[at]])
            accented += spellings.is_accented[ids[at]]
        share = (stripped + 1e-9) / (stripped + accented + 0.1)
    return share


@Kernel
def _fill_emissions(
    ids: Ints,
    shapes: Ints,
    offsets: Ints,
    spellings: Spellings,
    others: Alternatives,
    states: Ints,
    typed: Floats,
    emissions: Floats,
) -> None:
    for sentence in range(len(offsets) - 1):
        first, stop = offsets[sentence], offsets[sentence + 1]
        share = _estimate_stripped_share(ids, first, stop, spellings)
        has_capitals = has_lower_case = False
        for at in range(first, stop):
            has_capitals |= shapes[at] == CAPITALISED
            has_lower_case |= shapes[at] == LOWER
        for at in range(first, stop):
            opens = at == first or shapes[at - 1] == STOP
            is_name = has_lower_case and shapes[at] > LOWER and not opens
            # Among words in lower case, one in capitals is an acronym.
            is_acronym = has_lower_case and shapes[at] == CAPITALS
            start = others.offsets[ids[at]] - 1
            for state in range(others.offsets[ids[at] + 1] - start):
                syllable, weight = ids[at], 1.0
                if state:
                    syllable, weight = others.ids[start + state], share
                    if others.is_short_form[start + state]:
                        weight = 1e-9 if is_name or is_acronym else SHORT_FORM_SHARE
                typed[at, state] = math.log(weight)
                if at == first:
                    weight *= spellings.by_place[syllable, AS_OPENING]
                elif has_capitals and has_lower_case and not opens:
                    weight *= spellings.by_place[syllable, AS_NAME if is_name else AS_PLAIN]
                states[at, state], emissions[at, state] = syllable, math.log(weight)


@Kernel
def _fill_transitions(
    states: Ints, firsts: Ints, gaps: Ints, offsets: Ints, bigrams: Bigrams, rows: Floats
) -> None:
    for sentence in range(len(offsets) - 1):
        for at in range(offsets[sentence] + 1, offsets[sentence + 1]):
            for before in range(firsts[at] - firsts[at - 1]):
                for state in range(firsts[at + 1] - firsts[at]):
                    left, right = states[at - 1, before], states[at, state]
                    probability = bigram_probability(bigrams, left, right, gaps[at])
                    rows[firsts[at - 1] + before, state] = math.log(probability)
