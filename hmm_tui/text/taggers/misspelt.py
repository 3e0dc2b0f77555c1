"""Sends the sentences whose spelling is in doubt to the segmenter's respeller."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Protocol

import numpy as np

from hmm_tui.support.arrays import Floats, Ints, in_batches, offsets_of
from hmm_tui.text.doubt import ACCENTED, Proposals, find_doubtful
from hmm_tui.text.taggers.letter_case import CAPITALS
from hmm_tui.text.taggers.vocabulary import Vocabulary

if TYPE_CHECKING:
    from hmm_tui.text.taggers.lexicon import Found

_WORDS_PER_BATCH = 4_000


class WordRespeller(Protocol):
    @property
    def doubts_by_key(self) -> Mapping[str, float]: ...

    def propose_words(self, sentences: Sequence[Sequence[str]]) -> Proposals: ...


class SpellingCheck:
    def __init__(self, respeller: WordRespeller, vocabulary: Vocabulary) -> None:
        self.respeller = respeller
        self._vocabulary = vocabulary

    def respell(
        self,
        words: Sequence[str],
        offsets: Ints,
        found: "Found",
        choose: Callable[[Proposals, Ints], Ints],
    ) -> list[str] | None:
        """The words that they are taken for, or None if no sentence is in doubt.

        `choose` gets the proposals and the sentences' offsets, and picks one for each word.
        """
        doubts = self._known_doubts.take(found.words, mode="clip")
        if found.unknown_keys:
            by_key = list(map(self._doubt, found.unknown_keys))
            unknown = (found.words >= len(self._vocabulary)).nonzero()[0]
            doubts[unknown] = np.array(by_key)[found.words[unknown] - len(self._vocabulary)]
        doubtful = find_doubtful(doubts, offsets, lambda: found.cases >= CAPITALS)
        if not len(doubtful):
            return None
        meant = list(words)
        spans = [range(*offsets[sentence : sentence + 2]) for sentence in doubtful]
        for batch in in_batches(spans, len, _WORDS_PER_BATCH):
            proposals = self.respeller.propose_words([meant[at.start : at.stop] for at in batch])
            chosen = choose(proposals, offsets_of(map(len, batch)))
            for at, proposal in zip(chain(*batch), chosen.tolist(), strict=True):
                meant[at] = proposals.spellings[proposal]
        return meant

    @cached_property
    def _known_doubts(self) -> Floats:
        """A known word of several syllables raises no doubt."""
        keys, index = self._vocabulary.keys, self._vocabulary.index
        doubts = np.where(np.fromiter(map(str.isascii, keys), bool, len(keys)), 0.0, ACCENTED)
        known = {
            index[key]: each for key, each in self.respeller.doubts_by_key.items() if key in index
        }
        doubts[list(known)] = list(known.values())
        return doubts

    def _doubt(self, key: str) -> float:
        by_key = self.respeller.doubts_by_key
        return sum(by_key.get(part, 0.0 if part.isascii() else ACCENTED) for part in key.split("_"))
