"""Pairs of words that came up again and again, such as "out of", as a level of the emission.

P(word | tag, previous tag, previous word) = the phrase's own share + what is left over ×
P(word | tag, previous tag). A phrase counts from its second use, so one seen once needs no room.
"""

from typing import NamedTuple

import numpy as np

from hmm_tui.compute.jit import helper
from hmm_tui.compute.lookup import ABSENT, Index, place_in
from hmm_tui.lattice.dense import EdgeTable
from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.support.errors import InputError
from hmm_tui.text.taggers.backoff import BackOff
from hmm_tui.text.taggers.counts import SparseCounts
from hmm_tui.text.taggers.previous_tag import PreviousTagFactor
from hmm_tui.text.taggers.vocabulary import require_room


class Phrase(NamedTuple):
    tokens: float  # 0 unless it recurred
    total: float  # of any word in its slot
    own: float
    left_over: float


class Phrases:
    """`table` is (previous word, previous tag, tag, word); its first three axes are a *slot*."""

    def __init__(self, table: SparseCounts, following: BackOff, strength: float) -> None:
        """The table may have one more word than the vocabulary: see `narrow_phrases`."""
        previous_words, before, tags, words = table.columns()
        contexts = table.shape[0] + 1  # the words, and an unknown one
        self._following = following

        # A slot is a cell of the following tags' table, which so holds its number of tokens.
        slots = np.ravel_multi_index((previous_words, before, tags), following.table.shape)
        slots, cells = following.table.cells.searchsorted(slots), slots
        if (np.append(following.table.cells, -1)[slots] != cells).any():
            raise InputError("The field 'phrases' holds a pair of tags that 'following' lacks.")
        reuses = np.bincount(slots, np.maximum(table.counts - 1, 0), len(following.table.cells))
        pseudo_counts = (1 + strength) * np.maximum(following.table.counts - reuses, 1)
        denominators = reuses + pseudo_counts
        self.left_over: Floats = pseudo_counts / denominators

        is_kept = (table.counts > 1) & (words < table.shape[0])
        self.table, self._slot = table.filter(is_kept), slots[is_kept]
        self._columns = before[is_kept], tags[is_kept], words[is_kept]
        self.own: Floats = (self.table.counts - 1) / denominators[self._slot]
        pairs = (previous_words * contexts + words)[is_kept]
        pairs, self._pair = np.unique(pairs, return_inverse=True)
        require_room(len(pairs) // 2, table.shape[1])
        self.pairs = Index.of(pairs, contexts**2)

    def add_left_over(self, scores: Floats) -> None:
        """Adds its logs to the rows of the following tags' back-off."""
        slots, following = (self.left_over < 1).nonzero()[0], self._following
        cells = following.row_of_cell[slots], following.outcome_of_cell[slots]
        scores[cells] += np.log(self.left_over[slots])

    def pair_table(self, factor: PreviousTagFactor) -> EdgeTable:
        """The factor's rows, and a context for each phrase. What is left over isn't in it."""
        before, tags, words = self._columns
        width, word_contexts = self.table.shape[1], len(factor.row_of)
        cells, row_of_cell = np.unique(self._pair * width + before, return_inverse=True)
        pair_words = self.pairs.numbers % word_contexts
        row_of = factor.row_of[np.append(np.arange(word_contexts), pair_words), :-1]
        cells += word_contexts * width
        copied = row_of.take(cells)
        row_of.put(cells, len(factor.rows) + np.arange(len(cells)))
        table = EdgeTable(np.broadcast_to(0.0, (len(factor.rows) + len(cells), width)), row_of)
        table.rows[: len(factor.rows)] = factor.rows
        rows = factor.rows.take(copied, axis=0, out=table.rows[len(factor.rows) :], mode="clip")
        backed_off = np.exp(factor.word_scores[words, tags] + rows[row_of_cell, tags])
        rows[row_of_cell, tags] += np.log1p(self.own / (self.left_over[self._slot] * backed_off))
        return table

    def look_up(self, previous_word: int, before: int, tag: int, word: int | None) -> Phrase:
        slots = self._following.table
        slot = slots.find(previous_word, before, tag)
        if slot is None:
            return Phrase(0, 0, 0, 1)
        cell = None if word is None else self.table.find(previous_word, before, tag, word)
        tokens, own = (0, 0) if cell is None else (self.table.counts[cell], self.own[cell])
        return Phrase(tokens, slots.counts[slot], own, self.left_over[slot])


def narrow_phrases(table: SparseCounts, words: Ints) -> SparseCounts:
    """The phrases after these words. Those that end in any other word become one, ending in an
    extra word, so that each slot leaves over as much as it did."""
    table = table.select(words)
    slots, last = np.divmod(table.cells, table.shape[-1])
    places = words.searchsorted(last)
    is_other = np.append(words, -1)[places] != last
    shape = (*table.shape[:-1], len(words) + 1)
    cells = slots * shape[-1] + np.where(is_other, len(words), places)
    reuses = SparseCounts.sum_cells(shape, cells, np.maximum(table.counts - 1, 0))
    return reuses._replace(counts=reuses.counts + 1)


def prune_phrases(table: SparseCounts, words: Ints, min_count: int) -> SparseCounts:
    """Those that are made of these words, and came often enough."""
    table = narrow_phrases(table.filter(table.counts >= max(min_count, 2)), words)
    table = table.filter(table.cells % table.shape[-1] < len(words))
    return SparseCounts.of((*table.shape[:-1], len(words)), *table.columns(), counts=table.counts)


@helper
def pair_context(pairs: Index, contexts: int, previous_word: int, word: int) -> int:
    """Into `pair_table`: the pair's if it is a phrase, or else the word's."""
    found = place_in(pairs, previous_word * contexts + word)
    return word if found == ABSENT else contexts + found
