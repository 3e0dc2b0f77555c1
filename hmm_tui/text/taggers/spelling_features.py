"""The features of a word's spelling, as numbers.

A feature has a kind, a stretch of letters and a detail, such as a tag. Its number is a hash of the
last two, with the kind in its low bits. Model files hold these numbers, so the hash is part of
their format.
"""

import sys
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from hmm_tui.compute.jit import Kernel, helper, natural
from hmm_tui.compute.lookup import ABSENT, Index, place_in
from hmm_tui.support.arrays import Ints
from hmm_tui.text.taggers import feature_kinds as kinds

HASHES = 2**40  # The rare pair of features with one hash shares its weights, which does no harm.
_MULTIPLIER = 0x9E3779B97F
_LONGEST_SHAPE = 6
_MOST_FEATURES = 29  # of one word

_END, _HYPHEN, _JOINT, _ANY_LETTER, _ANY_DIGIT = map(ord, "\n-_a9")

Classes = NDArray[np.uint8]  # by code point, and 0 until the character is met
_classes: Classes = np.zeros(sys.maxunicode + 1, dtype=np.uint8)


class UsualTags(NamedTuple):
    """The commonest tag of each known word, found by the word's hash."""

    words: Index
    tags: Ints

    @classmethod
    def of(cls, keys: Sequence[str], tags: Ints) -> Self:
        hashes = np.empty(len(keys), dtype=np.int64)
        _hash_words.sized(20 * len(keys))(_letters_of("\n".join(keys)), hashes)
        hashes, chosen = np.unique(hashes, return_index=True)
        return cls(Index.of(hashes, HASHES), tags[chosen])


class SpellingFeatures(NamedTuple):
    offsets: Ints  # (words + 1,): where each word's features start; the arrays have room to spare
    numbers: Ints
    definitions: (
        Ints  # (features, 4): the kind, the stretch's start and stop in `letters`, the detail
    )
    letters: Ints  # code points: the keys, a line each, and then their shapes

    def in_words(self, feature: int, tags: Sequence[str]) -> str:
        kind, start, stop, detail = self.definitions[feature].tolist()
        return kinds.describe(kind, "".join(map(chr, self.letters[start:stop])), detail, tags)


def find_features(keys: Sequence[str], usual_tags: UsualTags) -> SpellingFeatures:
    """Keys hold no white space. A word's own usual tag is never consulted."""
    text = "\n".join(keys)
    letters = _letters_of(text, spare=_LONGEST_SHAPE * len(keys))
    room = _MOST_FEATURES * len(keys)
    offsets, numbers = np.zeros(len(keys) + 1, np.int64), np.empty(room, np.int64)
    features = SpellingFeatures(offsets, numbers, np.empty((room, 4), np.int64), letters)
    while (unmet := _find.sized(8 * (room + len(text)))(features, _classes, usual_tags)) != ABSENT:
        for character in {chr(unmet), *text}:
            _classes[ord(character)] = kinds.class_of(character)
    return features


def _letters_of(text: str, spare: int = 0) -> Ints:
    encoded = (text + "\n" * (spare + 1)).encode("utf-32-le", "surrogatepass")
    return np.frombuffer(encoded, "<u4").astype(np.int64)


@Kernel
def _hash_words(letters: Ints, hashes: Ints) -> None:
    start = 0
    for word in range(hashes.shape[0]):
        stop = _end_of_word(letters, start)
        hashes[word] = _hash(letters, start, stop, 0)
        start = stop + 1


@Kernel
def _find(features: SpellingFeatures, classes: Classes, usual_tags: UsualTags) -> int:
    """Fills in the features and gives ABSENT, or gives a character that has no class yet."""
    letters, words = features.letters, features.offsets.shape[0] - 1
    for at in range(letters.shape[0]):
        if classes[natural(letters[at])] == 0:
            return int(letters[at])
    start = count = 0
    for word in range(words):
        stop = _end_of_word(letters, start)
        for size in range(1, min(stop - start, 4) + 1):
            count = _note(features, count, kinds.BEGINNING, start, start + size, 0)
        for size in range(1, min(stop - start, 5) + 1):
            count = _note(features, count, kinds.ENDING, stop - size, stop, 0)
        script = kinds.LETTER
        if not _is_plain(letters, classes, start, stop):
            # Marks and numbers get features of their own, or words' tags would outvote theirs.
            shape = letters.shape[0] - _LONGEST_SHAPE * (word + 1)
            script, size = _write_shape(letters, classes, start, stop, shape)
            count = _note(features, count, kinds.OPENING, 0, 0, classes[letters[start]])
            count = _note(features, count, kinds.SHAPE, shape, shape + size, 0)
        count = _note(features, count, kinds.MADE_OF, 0, 0, script)
        if script == kinds.LETTER:
            count = _note(features, count, kinds.LENGTH, 0, 0, min(stop - start, kinds.LONGEST))
            count = _note_parts(features, count, usual_tags, start, stop)
        else:
            count = _note(features, count, kinds.NO_LETTERS, 0, 0, 0)
        features.offsets[word + 1], start = count, stop + 1
    for feature in range(count):
        made = features.definitions
        hashed = _hash(letters, made[feature, 1], made[feature, 2], made[feature, 3])
        features.numbers[feature] = hashed * kinds.KINDS + made[feature, 0]
    return ABSENT


@helper
def _note(
    features: SpellingFeatures, count: int, kind: int, start: int, stop: int, detail: int
) -> int:
    made, feature = features.definitions, natural(count)
    made[feature, 0], made[feature, 1], made[feature, 2], made[feature, 3] = (
        kind,
        start,
        stop,
        detail,
    )
    return count + 1


@helper
def _hash(letters: Ints, start: int, stop: int, detail: int) -> int:
    hashed = (detail + 1) * _MULTIPLIER & (HASHES - 1)
    for at in range(natural(start), stop):
        hashed = (hashed ^ letters[at]) * _MULTIPLIER & (HASHES - 1)
    return hashed


@helper
def _end_of_word(letters: Ints, at: int) -> int:
    while letters[natural(at)] != _END:
        at += 1
    return at


@helper
def _is_plain(letters: Ints, classes: Classes, start: int, stop: int) -> bool:
    """Letters alone, in parts that single underscores join."""
    follows_a_letter = False
    for at in range(natural(start), stop):
        is_letter = classes[natural(letters[at])] == kinds.LETTER
        if not (is_letter or (follows_a_letter and letters[at] == _JOINT)):
            return False
        follows_a_letter = is_letter
    return follows_a_letter


@helper
def _write_shape(
    letters: Ints, classes: Classes, start: int, stop: int, to: int
) -> tuple[int, int]:
    """A run of letters is "a", and one of digits "9". Gives the word's script, and the size."""
    script, size, before = kinds.PUNCTUATION, 0, kinds.OTHER
    for at in range(start, stop):
        now = int(classes[letters[at]])
        script = min(script, now)
        if size < _LONGEST_SHAPE and (now != before or now > kinds.DIGIT):
            run = _ANY_LETTER if now == kinds.LETTER else _ANY_DIGIT
            letters[to + size] = letters[at] if now > kinds.DIGIT else run
            size += 1
        before = now
    return script, size


@helper
def _next_part(letters: Ints, start: int, stop: int) -> tuple[int, int]:
    """The next part's start and stop, which are equal if there is none left."""
    while start < stop and (letters[start] == _JOINT or letters[start] == _HYPHEN):
        start += 1
    end = natural(start)
    while end < stop and letters[end] != _JOINT and letters[end] != _HYPHEN:
        end += 1
    return start, end


@helper
def _usual_tag(usual_tags: UsualTags, letters: Ints, start: int, stop: int) -> int:
    """Counted from 1, with 0 for an unknown word."""
    found = place_in(usual_tags.words, _hash(letters, start, stop, 0))
    return 0 if found == ABSENT else int(usual_tags.tags[found]) + 1


@helper
def _note_parts(
    features: SpellingFeatures, count: int, usual_tags: UsualTags, start: int, stop: int
) -> int:
    letters = features.letters
    first, first_stop = part, part_stop = last, last_stop = _next_part(letters, start, stop)
    if _next_part(letters, first_stop, stop)[0] == stop:
        return _note_whole(features, count, usual_tags, start, stop)
    parts = first_tag = tag = 0
    while part < stop:
        tag = _usual_tag(usual_tags, letters, part, part_stop)
        first_tag = tag if part == first else first_tag
        if parts < kinds.MOST_PARTS:
            count = _note(features, count, kinds.PART, part, part_stop, 0)
            count = _note(features, count, kinds.PART_TAG, 0, 0, tag)
            parts += 1
        last, last_stop = part, part_stop
        part, part_stop = _next_part(letters, part_stop, stop)
    count = _note(features, count, kinds.PARTS, 0, 0, parts)
    count = _note(features, count, kinds.FIRST, first, first_stop, 0)
    count = _note(features, count, kinds.LAST, last, last_stop, 0)
    count = _note(features, count, kinds.FIRST_TAG, 0, 0, first_tag)
    count = _note(features, count, kinds.LAST_TAG, 0, 0, tag)
    count = _note(features, count, kinds.BOTH_TAGS, 0, 0, first_tag * kinds.TAG_PLACES + tag)
    if letters[first] == letters[last]:
        count = _note(features, count, kinds.BEGIN_ALIKE, 0, 0, 0)
    first_ending = _hash(letters, max(first, first_stop - 2), first_stop, 0)
    if first_ending == _hash(letters, max(last, last_stop - 2), last_stop, 0):
        count = _note(features, count, kinds.END_ALIKE, 0, 0, 0)
    return count


@helper
def _note_whole(
    features: SpellingFeatures, count: int, usual_tags: UsualTags, start: int, stop: int
) -> int:
    count = _note(features, count, kinds.PART, start, stop, 0)
    count = _note(features, count, kinds.ALONE, start, stop, 0)
    count = _note(features, count, kinds.PARTS, 0, 0, 1)
    for cut in range(stop - 1, max(stop - 5, start + 2), -1):
        tag = _usual_tag(usual_tags, features.letters, start, cut)
        if tag:
            count = _note(features, count, kinds.STEM, 0, 0, tag)
            return _note(features, count, kinds.STEM_AND_ENDING, cut, stop, tag)
    return count
