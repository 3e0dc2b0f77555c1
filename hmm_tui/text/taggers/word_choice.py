"""Chooses among the words that each spelling may stand for, together with their tags.

It is Viterbi on the word-aware tagger's own scores, where a state is a word with a tag.
"""

from typing import NamedTuple

import numpy as np

from hmm_tui.compute.lookup import Index
from hmm_tui.lattice import inference
from hmm_tui.lattice.dense import Edges, EdgeTable
from hmm_tui.support.arrays import Floats, Ints, RowIndices
from hmm_tui.text.candidate_lattice import make_candidate_lattice

_STATES = 8  # at each step: the likeliest out of context


class Candidates(NamedTuple):
    """Each step has `width` places for a word, and an unused place has emissions of -inf."""

    offsets: Ints
    words: Ints  # (steps, width): as contexts, so all unknown words are one
    emissions: Floats  # (steps, width, tags)


def choose_candidates(
    candidates: Candidates,
    start: Floats,
    tag_counts: Floats,
    transitions: EdgeTable,
    pairs: EdgeTable,
    phrases: Index,
    opening_row_of: RowIndices,
) -> Ints:
    """(steps,): the place of the word on the best path."""
    offsets, words, emissions = candidates
    steps, _, tags = emissions.shape
    firsts, step = offsets[:-1], np.arange(steps)[:, None]
    prior = (emissions + np.log1p(tag_counts)).reshape(steps, -1)
    place, tag = np.divmod(np.argsort(-prior, axis=1)[:, :_STATES], tags)
    word = words[step, place]
    scores = emissions[step, place, tag]
    opening = pairs.rows[opening_row_of[word[firsts]], tag[firsts]]
    scores[firsts] += start[tag[firsts]] + opening

    # The axes are the step, the state before it, and the state.
    contexts = _find_pair_contexts(np.roll(words, 1, axis=0), words, phrases, len(opening_row_of))
    word_before, place_before, tag_before = (
        np.roll(each, 1, axis=0) for each in (word, place, tag)
    )
    contexts = contexts[step[..., None], place_before[..., None], place[:, None]]
    edges = pairs.rows[pairs.row_of[contexts, tag_before[..., None]], tag[:, None]]
    edges += transitions.rows[transitions.row_of[word_before, tag_before][..., None], tag[:, None]]

    states = tag.shape[1]
    table = EdgeTable(edges.reshape(-1, states), np.arange(steps * states).reshape(steps, states))
    lattice = make_candidate_lattice(offsets, Edges(table, np.arange(steps)), scores)
    chosen: Ints = place[np.arange(steps), inference.viterbi(lattice).states]
    return chosen


def _find_pair_contexts(before: Ints, words: Ints, phrases: Index, contexts: int) -> Ints:
    """(steps, width, width): `pair_context`, for every two words side by side."""
    pairs = before[:, :, None] * contexts + words[:, None]
    if not len(phrases.numbers):
        return pairs % contexts
    found = phrases.numbers.searchsorted(pairs)
    is_phrase = phrases.numbers.take(found, mode="clip") == pairs
    return np.where(is_phrase, contexts + found, words[:, None])
