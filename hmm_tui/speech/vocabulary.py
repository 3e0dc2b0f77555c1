"""Words as people type them, matched to a model's. A model's word may have spaces in it."""

import unicodedata
from collections.abc import Sequence

from hmm_tui.support.errors import InputError
from hmm_tui.support.quoting import listed, quoted

_PUNCTUATION = '.,;:!?"“”'


def word_key(word: str) -> str:
    """Case, `_` for a space, and the encoding of accents make no difference to a spoken word."""
    folded = unicodedata.normalize("NFC", word).casefold().replace("_", " ")
    return " ".join(part.strip(_PUNCTUATION) or part for part in folded.split())


def split_words(vocabulary: Sequence[str], text: str) -> list[str]:
    """In the model's spelling, longest match first. A word that it lacks is kept as it is."""
    known = {word_key(word): word for word in vocabulary}
    longest = max(len(key.split()) for key in known)
    parts, words, at = word_key(text).split(), [], 0
    while at < len(parts):
        sizes = range(min(longest, len(parts) - at), 1, -1)
        size = next((size for size in sizes if " ".join(parts[at : at + size]) in known), 1)
        key = " ".join(parts[at : at + size])
        if key in known or key.strip(_PUNCTUATION):
            words.append(known.get(key, key))
        at += size
    return words


def index_words(vocabulary: Sequence[str], words: str | Sequence[str]) -> list[int]:
    given = split_words(vocabulary, words) if isinstance(words, str) else words
    indices = {word_key(word): index for index, word in enumerate(vocabulary)}
    if not len(given):
        raise InputError("Give at least one word.")
    for word in given:
        if word_key(word) not in indices:
            raise InputError(
                f"The model has no word {quoted(word)}. Its words are {listed(vocabulary)}."
            )
    return [indices[word_key(word)] for word in given]
