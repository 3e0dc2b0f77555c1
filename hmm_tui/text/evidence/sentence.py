"""A sentence as a tagger scores it."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING

from hmm_tui.analysis.scored_input import Evidence, ScoredInput
from hmm_tui.lattice.dense import Lattice
from hmm_tui.text.taggers.vocabulary import UNKNOWN

if TYPE_CHECKING:
    from hmm_tui.text.taggers.base import Tagger


class ScoredSentence(ScoredInput):
    """The part of a reading that is the same for every kind of tagger."""

    lattice: Lattice

    def __init__(
        self, tagger: "Tagger", words: Sequence[str], read_as: Sequence[str], lattice: Lattice
    ) -> None:
        """The lattice is that of `read_as`, the words that those typed were taken for."""
        self.lattice = lattice
        self._read_as = list(read_as)
        self.labels = tagger.tags
        self._tagger = tagger
        self._words = list(words)

    def token(self, position: int) -> str:
        return self._words[position]

    def is_unknown(self, position: int) -> bool:
        return not self._tagger.knows(self._words[position])

    def emission_evidence(self, position: int, state: int, previous: int | None) -> Evidence:
        tag = state % len(self.labels)
        allowed = self._tagger.listed_tags(self._words[position])
        if allowed and tag not in allowed:
            names = " or ".join(self.labels[index] for index in allowed)
            return Evidence(f"the word list allows {self._words[position]} only as {names}")
        return self._emission_evidence(position, tag, previous)

    def _counted_as(self, position: int) -> str:
        """The word as the user spelt it, unless its counts are those of a plainer form."""
        word, vocabulary = self._words[position], self._tagger.vocabulary
        found = vocabulary.find(word)
        is_itself = found == UNKNOWN or vocabulary.keys[found] == vocabulary.key(word)
        return word if is_itself else vocabulary.words[found]

    @abstractmethod
    def _emission_evidence(self, position: int, tag: int, previous: int | None) -> Evidence: ...
