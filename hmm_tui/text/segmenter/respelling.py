"""Finds the syllables meant by text that lacks diacritics, or has the short forms of chat.

A spelling stands for a weighted set of known syllables. Those are the states of an HMM, whose
transitions are the bigrams and whose emissions are P(spelling | syllable). Only a sentence that
gives reason for doubt is decoded, so correctly spelt text costs little.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import Any, Self

import numpy as np

from hmm_tui.lattice import inference
from hmm_tui.support.arrays import Floats, Ints, offsets_of
from hmm_tui.support.record import Record
from hmm_tui.text.doubt import ACCENTED, CERTAIN, STRIPPED_SHARE, Proposals, find_doubtful
from hmm_tui.text.segmenter.alternatives import Alternatives, ShortForms
from hmm_tui.text.segmenter.bigrams import EITHER, Bigrams
from hmm_tui.text.segmenter.lexicon import APART, JOINED, SyllableLexicon, SyllableTokens
from hmm_tui.text.segmenter.spelling_lattice import (
    AS_NAME,
    AS_OPENING,
    AS_PLAIN,
    SHORT_FORM_SHARE,
    SpellingLattice,
    Spellings,
    make_spelling_lattice,
)
from hmm_tui.text.segmenter.syllables import (
    CAPITALS,
    LOWER,
    STOP,
    Inventory,
    Syllables,
    split_syllables,
)

_PSEUDO_COUNT = 0.5
_MOST_PROPOSALS = 4
_LEAST_POSTERIOR = 0.005
_POSTERIOR_POWER = 0.25  # The tagger weighs the same neighbours again, so they count less here.


class Respeller:
    def __init__(
        self,
        inventory: Inventory,
        lexicon: SyllableLexicon,
        counts: Ints,
        alternatives: Alternatives,
    ) -> None:
        """`counts` is (syllables + 1, 3), from `count_by_place`."""
        self._inventory, self._lexicon = inventory, lexicon
        self._counts, self._alternatives = counts, alternatives

    @classmethod
    def train(
        cls, inventory: Inventory, lexicon: SyllableLexicon, counts: Ints, short_forms: ShortForms
    ) -> Self:
        for spelling, keys in short_forms.items():
            for key in keys:
                # A word of several syllables has no count, so it is given the short form's own.
                if not counts[inventory.ids[key]].any():
                    uses = counts[inventory.ids[spelling]].sum() + 1
                    counts[inventory.ids[key], AS_PLAIN] = 4 * uses / SHORT_FORM_SHARE
        alternatives = Alternatives.find(inventory, counts.sum(axis=1), short_forms)
        return cls(inventory, lexicon, counts, alternatives)

    @classmethod
    def from_record(cls, record: Record, inventory: Inventory, lexicon: SyllableLexicon) -> Self:
        alternatives = Alternatives.from_record(record, len(inventory.known))
        return cls(inventory, lexicon, record.ints("counts", (lexicon.size, 3)), alternatives)

    def to_record(self) -> dict[str, Any]:
        return {"counts": self._counts, **self._alternatives.to_record()}

    def add(self, inventory: Inventory, lexicon: SyllableLexicon, counts: Ints) -> Self:
        """With more counts, for an inventory that extends this one's."""
        counts[: len(self._counts)] += self._counts
        return type(self)(inventory, lexicon, counts, self._alternatives.grow(len(inventory.known)))

    @cached_property
    def doubts_by_key(self) -> dict[str, float]:
        """Of the spellings that may stand for another syllable."""
        ids = np.diff(self._alternatives.offsets).nonzero()[0]
        keys = map(self._inventory.known.__getitem__, ids.tolist())
        return dict(zip(keys, self._doubts[ids].tolist(), strict=True))

    def respell_syllables(self, text: Syllables) -> Syllables:
        ids = text.ids
        doubtful = find_doubtful(
            self._doubts.take(ids), text.offsets, lambda: text.shapes == CAPITALS
        )
        if not len(doubtful):
            return text
        lengths = np.diff(text.offsets)
        places = np.isin(np.repeat(np.arange(len(lengths)), lengths), doubtful).nonzero()[0]
        part = Syllables(text.traits[places], offsets_of(lengths[doubtful]))
        lattice, states, _ = self._make_lattice(part, np.full(len(places), EITHER))
        meant = states[np.arange(len(places)), inference.viterbi(lattice).states]
        is_changed = meant != ids[places]
        return self._inventory.replace(text, places[is_changed], meant[is_changed])

    def propose_words(self, sentences: Sequence[Sequence[str]]) -> Proposals:
        """A word of one syllable may get several. A respelt word keeps its capitals."""
        parts = [list(map(split_syllables, words)) for words in sentences]
        tokens = [[token for word in words for token in word] for words in parts]
        text = self._inventory.read(tokens)
        firsts = offsets_of(len(word) for words in parts for word in words)
        gaps = np.full(len(text.traits), JOINED)
        gaps[firsts[:-1]] = APART
        lattice, states, typed = self._make_lattice(text, gaps)

        # (syllables, proposals), with the best path's state first
        steps, posteriors = np.arange(len(gaps)), inference.posteriors(lattice).states
        ranks = posteriors.copy()
        ranks[steps, inference.viterbi(lattice).states] = 2
        chosen = steps[:, None], np.argsort(-ranks, axis=1)[:, :_MOST_PROPOSALS]
        is_proposed = np.zeros(chosen[1].shape, np.bool_)
        alone = firsts[:-1][np.diff(firsts) == 1]
        is_proposed[alone] = posteriors[chosen][alone] >= _LEAST_POSTERIOR
        is_proposed[firsts[:-1], 0] = True
        sizes = is_proposed[firsts[:-1]].sum(axis=1)
        changes = np.where(chosen[1] == 0, -1, states[chosen]).tolist()

        spellings = []
        words = zip(chain(*sentences), chain(*parts), firsts.tolist(), sizes.tolist(), strict=False)
        for word, syllables, first, size in words:
            for rank in range(size):
                ids = [row[rank] for row in changes[first : first + len(syllables)]]
                is_same = max(ids) < 0
                spellings.append(
                    word if is_same else "_".join(map(self._spell_like, syllables, ids))
                )
        log_weights = _POSTERIOR_POWER * np.log(posteriors[chosen][is_proposed] + 1e-12)
        log_weights += (1 - _POSTERIOR_POWER) * typed[chosen][is_proposed]
        return Proposals(spellings, offsets_of(sizes), log_weights)

    def _spell_like(self, token: str, syllable: int) -> str:
        if syllable < 0:
            return token
        key = self._inventory.known[syllable]
        if token.isupper() and len(token) > 1:
            return key.upper()
        return key.capitalize() if token[0].isupper() else key

    def _make_lattice(self, text: Syllables, gaps: Ints) -> SpellingLattice:
        return make_spelling_lattice(text, gaps, self._spellings, self._alternatives, self._bigrams)

    @cached_property
    def _bigrams(self) -> Bigrams:
        return Bigrams.of(self._lexicon, self._counts.sum(axis=1))

    @cached_property
    def _spellings(self) -> Spellings:
        counts, others = self._counts, self._alternatives
        own = counts.sum(axis=1) + _PSEUDO_COUNT
        uses = own[others.ids] * (1 - others.is_short_form)
        stripped = np.bincount(others.spellings, uses, len(own)).astype(np.float64)
        is_accented = np.zeros(len(own), np.int64)
        is_accented[others.ids[others.is_short_form == 0]] = 1
        names = (counts[:, AS_NAME] + _PSEUDO_COUNT) / (own - counts[:, AS_OPENING] + _PSEUDO_COUNT)
        openings = counts[:, AS_OPENING] + 0.02 * own
        by_place = np.column_stack([1 - names, names, openings / openings.sum()])
        return Spellings(own, stripped, is_accented, by_place)

    @cached_property
    def _doubts(self) -> Floats:
        own, stripped, is_accented, _ = self._spellings
        doubts: Floats = np.log1p(STRIPPED_SHARE * stripped / own) + ACCENTED * is_accented
        doubts[self._alternatives.spellings[self._alternatives.is_short_form == 1]] = CERTAIN
        return doubts


def count_by_place(tokens: SyllableTokens, shapes: Ints, syllables: int) -> Ints:
    """(syllables + 1, 3)"""
    opens = tokens.is_first | (np.roll(shapes, 1) == STOP)
    places = np.where(opens, AS_OPENING, np.where(shapes > LOWER, AS_NAME, AS_PLAIN))
    counts = np.bincount(3 * tokens.ids + places, tokens.weights, 3 * (syllables + 1))
    counts[-3:] = 0
    return counts.round().astype(np.int64).reshape(-1, 3)
