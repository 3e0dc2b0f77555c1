"""A text's letters: all its characters but spaces and underscores.

Joining and splitting leave them as they are, so a place is counted in them.
"""

from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate


@lru_cache(maxsize=65_536)
def letters_of(word: str) -> str:
    """A word of underscores alone keeps them, so that every word has a letter."""
    return "".join(word.replace("_", "").split()) or word


def join_letters(words: Iterable[str]) -> str:
    return "".join(map(letters_of, words))


def find_word_starts(words: Iterable[str], first: int = 0) -> list[int]:
    """And, after them, the end of the last word."""
    return list(accumulate(map(len, map(letters_of, words)), initial=first))


def locate_letters(text: str) -> list[int]:
    """The index of each letter."""
    found = [at for at, each in enumerate(text) if each != "_" and not each.isspace()]
    return found or list(range(len(text)))


def slice_letters(text: str, start: int, end: int) -> str:
    """With the spaces and underscores that lie between those letters."""
    places = locate_letters(text)
    return text[places[start] : places[end - 1] + 1]


def find_syllable_starts(word: str) -> list[int]:
    """The letters that follow a space or an underscore."""
    places = locate_letters(word)
    return [at for at in range(1, len(places)) if places[at] > places[at - 1] + 1]
