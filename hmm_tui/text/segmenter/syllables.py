"""Syllables as arrays: which each one is, how it is written, and how it sounds."""

import re
import unicodedata
import zlib
from collections.abc import Iterable, Sequence
from itertools import chain, count
from typing import NamedTuple, Self

import numpy as np

from hmm_tui.support.arrays import Ints, offsets_of
from hmm_tui.support.record import Record
from hmm_tui.text.memo import Memo
from hmm_tui.text.spelling import canonical, tidy

SOUNDS = 1021  # onsets and rhymes are hashed into this many classes
_TONE_MARKS = "\u0300\u0301\u0303\u0309\u0323"
TONES = len(_TONE_MARKS) + 1
_TONE = re.compile(f"[{_TONE_MARKS}]")
_ONSET = re.compile("gi(?=[aeiouy])|qu|[^aeiouy]*")
# Compounds borrowed from Chinese keep to these rhymes, and never begin with r or a hard g.
_SINO_RHYMES = frozenset(
    unicodedata.normalize(
        "NFD",
        "a ac ach ai am an ang anh ao ap at ăc ăng âm ân âp ât âu ê ênh i ia ich iêm iên iêp iêt "
        "iêu im in inh o oa oach oai oan oang oanh oat oăc oc ong ô ôc ôi ôn ông ôt ơ ơi ơn ơp u "
        "uân uât uc uê ung uôc uy uyên uyêt ư ưa ưc ưng ươc ương ưu y yên yêt yêu",
    ).split()
)
_SONORANTS = ("d", "l", "m", "n", "ng", "ngh", "nh", "v")
_SINO_TONES_AFTER_SONORANT = (0, 3, 5)  # ngang, ngã and nặng

# The shapes. A STOP is a mark after which any word may have a capital, and an OPENING is such a
# word. Only tokens of letters, from LOWER on, can be joined.
SHAPES = 7
STOP, OTHER, NUMBER, LOWER, CAPITALS, CAPITALISED, OPENING = range(SHAPES)
_SHAPE_BITS = 255 << 24


class Syllables(NamedTuple):
    """Sentences end to end."""

    traits: Ints  # (tokens,): id, shape, onset, rhyme, tone and origin, packed into one number
    offsets: Ints  # (sentences + 1,)

    @property
    def ids(self) -> Ints:
        return self.traits >> 32

    @property
    def shapes(self) -> Ints:
        return (self.traits & _SHAPE_BITS) >> 24


def key_of(token: str) -> str:
    return canonical(token).lower()


def split_syllables(word: str) -> list[str]:
    parts = tidy(word).split("_")
    return parts if all(parts) else [word]


class Inventory:
    """The syllables of a corpus."""

    def __init__(self, keys: Sequence[str], sounds: Ints | None = None) -> None:
        """`sounds` may give the sounds of the first keys, which spares working them out."""
        self.known = tuple(keys)
        self.ids = dict(zip(keys, count()))
        self._sounds = np.zeros(0, np.int64) if sounds is None else sounds
        self._traits_of = Memo(self._traits).__getitem__

    @classmethod
    def from_record(cls, record: Record) -> Self:
        keys = record.names("syllables")
        if "sounds" not in record:
            return cls(keys)
        sounds = record.ints("sounds", (len(keys),), below=SOUNDS << 14)
        if ((sounds >> 4 & 1023) >= SOUNDS).any() or ((sounds >> 1 & 7) >= TONES).any():
            raise record.refuse("sounds", "holds a rhyme or a tone that there isn't")
        return cls(keys, sounds)

    def list_sounds(self) -> Ints:
        rest = map(_sound, self.known[len(self._sounds) :])
        return np.append(self._sounds, np.fromiter(rest, np.int64))

    def extend(self, keys: Iterable[str]) -> Self:
        return type(self)(list(dict.fromkeys([*self.known, *keys])), self._sounds)

    def _traits(self, token: str) -> int:
        key = token.lower()
        if (syllable := self.ids.get(key)) is None:
            key = key_of(token)
            syllable = self.ids.get(key, len(self.known))
        shape = _shape(token, key)
        traits = syllable << 32 | shape << 24
        if shape >= LOWER:
            traits |= self._sounds.item(syllable) if syllable < len(self._sounds) else _sound(key)
        return traits

    def read(self, sentences: Sequence[Sequence[str]]) -> Syllables:
        offsets = offsets_of(map(len, sentences))
        traits = map(self._traits_of, chain.from_iterable(sentences))
        return Syllables(np.fromiter(traits, np.int64, offsets[-1]), offsets)

    def replace(self, text: Syllables, places: Ints, ids: Ints) -> Syllables:
        """With other syllables at some places, written as the old ones were."""
        keys = map(self.known.__getitem__, ids.tolist())
        new = np.fromiter(map(self._traits_of, keys), np.int64, len(ids))
        traits = text.traits.copy()
        traits[places] = new & ~_SHAPE_BITS | traits[places] & _SHAPE_BITS
        return Syllables(traits, text.offsets)


def _shape(token: str, key: str) -> int:
    # Marks that don't compose with their letter are still part of it.
    if key.isalpha() or (key and all(unicodedata.category(each)[0] in "LM" for each in key)):
        if not token[0].isupper():
            return LOWER
        return CAPITALS if token.isupper() and len(key) > 1 else CAPITALISED
    if key[:1].isdigit():
        return NUMBER
    return OTHER if key.strip(".?!…:\"“'‘") else STOP


def _sound(key: str) -> int:
    letters = unicodedata.normalize("NFD", key)
    tone = 0
    if mark := _TONE.search(letters):
        letters, tone = letters.replace(mark[0], ""), _TONE_MARKS.index(mark[0]) + 1
    onset = _ONSET.match(letters)
    cut = onset.end() if onset else 0
    head, rhyme = letters[:cut], letters[cut:]
    is_sino = rhyme in _SINO_RHYMES and head not in ("r", "g", "gh")
    is_sino &= head not in _SONORANTS or tone in _SINO_TONES_AFTER_SONORANT
    return _hashed(head) << 14 | _hashed(rhyme) << 4 | tone << 1 | is_sino


def _hashed(letters: str) -> int:
    return zlib.crc32(letters.encode()) % SOUNDS
