"""One key for all the ways in which the same word gets typed. Letter case is kept."""

import re
import unicodedata
from collections.abc import Sequence

_TONES = "\u0300\u0301\u0303\u0309\u0323"
INVISIBLE = "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"
_WITHOUT_INVISIBLE = str.maketrans("", "", INVISIBLE)

# Vietnamese puts the tone of oa, oe and uy on either vowel: hòa and hoà are one word.
_TONE_MOVED = {
    unicodedata.normalize("NFC", first + tone + second): unicodedata.normalize(
        "NFC", first + second + tone
    )
    for firsts, seconds in (("oO", "aAeE"), ("uU", "yY"))
    for first in firsts
    for second in seconds
    for tone in _TONES
}
_EARLY_TONE = re.compile("[{}][aAeEyY]".format("".join(sorted({pair[0] for pair in _TONE_MOVED}))))
_MARKS = re.compile("[\u0300-\u036f]")
_LETTERS = {"Ð": "Đ", "ð": "đ", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
_OTHER_LETTER = re.compile("[{}]".format("".join(_LETTERS)))


def tidy(word: str) -> str:
    """The word as it is fit to show: composed, with `_` between its syllables."""
    if not word.isprintable():
        word = "_".join(word.translate(_WITHOUT_INVISIBLE).split())
    elif " " in word:
        word = "_".join(word.split())
    return unicodedata.normalize("NFC", word)


def canonical(word: str) -> str:
    """The word's key. It is for looking up, not for showing: a tone may have moved."""
    word = tidy(word)
    return word if word.isascii() else _normalise_letters(word)


def canonical_all(words: Sequence[str], *, lower: bool = False) -> list[str]:
    """In one pass over them all. With `lower`, the keys of the words in lower case."""
    text = "\n".join(words)
    if not words or not "".join(words).isprintable() or _has_stray_space(text):
        return list(map(canonical, map(str.lower, words) if lower else words))
    text = (text.lower() if lower else text).replace(" ", "_")
    return (
        text if text.isascii() else _normalise_letters(unicodedata.normalize("NFC", text))
    ).split("\n")


def strip_diacritics(word: str) -> str:
    """As it is typed on a keyboard that has none: đường is duong."""
    return _MARKS.sub("", unicodedata.normalize("NFD", word)).replace("đ", "d").replace("Đ", "D")


def _has_stray_space(lines: str) -> bool:
    return " " in lines and "  " in f" {lines} ".replace("\n", " ")


def _normalise_letters(text: str) -> str:
    return _OTHER_LETTER.sub(lambda letter: _LETTERS[letter[0]], _EARLY_TONE.sub(_move_tone, text))


def _move_tone(vowels: re.Match[str]) -> str:
    return _TONE_MOVED.get(vowels[0], vowels[0])
