"""Tokens that stand for several words, such as French `du` for `de le`: CoNLL-U's ranges."""

from collections.abc import Sequence
from typing import NamedTuple, Self


class MultiwordToken(NamedTuple):
    written: str
    words: Sequence[str]
    first: int  # the position of its first word in the sentence


Contraction = tuple[str, Sequence[str]] | MultiwordToken  # as written, and its words


class ContractedWord(str):
    """One of a contraction's words, which remembers what was written.

    JSON encoders refuse a subclass, so results hold `str(word)`.
    """

    written: str
    place: int
    parts: int

    @classmethod
    def of(cls, word: str, written: str, place: int, parts: int) -> Self:
        part = cls(word)
        part.written, part.place, part.parts = written, place, parts
        return part

    def span(self) -> tuple[int, int]:
        """Where it is in what was written: a letter for each word, and the rest for the last."""
        start = min(self.place, len(self.written) - 1)
        return start, len(self.written) if self.place == self.parts - 1 else start + 1


def multiword_tokens(words: Sequence[str]) -> list[MultiwordToken]:
    """Those that the tokeniser expanded into these words."""
    return [
        MultiwordToken(word.written, words[first : first + word.parts], first)
        for first, word in enumerate(words)
        if isinstance(word, ContractedWord) and word.place == 0
    ]
