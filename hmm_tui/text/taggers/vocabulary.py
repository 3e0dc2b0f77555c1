"""The words that a tagger knows, and tagged sentences as arrays of indices."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain, count, repeat
from typing import Any, NamedTuple, Self

import numpy as np

from hmm_tui.support.arrays import Ints, offsets_of
from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import MAX_TAGS, require_memory
from hmm_tui.support.quoting import listed, quoted
from hmm_tui.support.record import Record, as_rises
from hmm_tui.text.spelling import canonical, canonical_all, tidy
from hmm_tui.text.training_data import TaggedSentences

Sentences = Sequence[Sequence[str]]

UNKNOWN = -1
_TABLES_PER_TAGGER = 10  # of words × tags, at the peak of training or loading
_PLAIN_FORMS = {"‘": "'", "’": "'", "“": '"', "”": '"', "…": "...", "–": "-", "—": "-"}
_JOINT = re.compile(r"_(?<=[^_\n]_)(?=[^_\n])")
_TYPOGRAPHIC = re.compile("[{}]".format("".join(_PLAIN_FORMS)))


class Vocabulary:
    """Words in their commonest spelling, found by any spelling, and in any case if `caseless`."""

    def __init__(
        self, words: Iterable[str] = (), *, caseless: bool = False, keys: list[str] | None = None
    ) -> None:
        self.words = tuple(words)
        self.caseless = caseless
        self.keys = self.make_keys(self.words) if keys is None else keys
        self.index = dict(zip(self.keys, count()))

    @cached_property
    def usual_spellings(self) -> dict[str, int]:
        """Most words come as their key, or that with spaces, which spares making their key."""
        return self.map_usual_spellings(range(len(self)))

    def map_usual_spellings(self, values: Sequence[int]) -> dict[str, int]:
        spaced = _JOINT.sub(" ", "\n".join(self.keys)).split("\n")
        return dict(zip([*spaced, *self.keys], [*values, *values], strict=False))

    def __len__(self) -> int:
        return len(self.words)

    @classmethod
    def from_record(cls, record: Record, tags: int, *, caseless: bool) -> Self:
        words, keys = record.value("words", list[str]), None
        require_room(len(words), tags)
        if "spellings" in record:
            keys, words = words, words.copy()
            places = record.part("spellings").rising("steps", below=len(words)).tolist()
            spellings = record.part("spellings").value("words", list[str])
            if len(spellings) != len(places):
                raise record.refuse("spellings", "must hold as many words as steps")
            for place, spelling in zip(places, spellings, strict=True):
                words[place] = spelling
        vocabulary = cls(words, caseless=caseless, keys=keys)
        if not words or len(vocabulary.index) < len(words):
            raise record.refuse("words", "must hold at least one word, and each in one spelling")
        return vocabulary

    def to_record(self, *, as_keys: bool) -> dict[str, Any]:
        """As keys, with the spellings that differ from them, it opens sooner. That is format 2."""
        if not as_keys:
            return {"words": list(self.words)}
        places = np.flatnonzero(np.array(self.words, object) != np.array(self.keys, object))
        spellings = {"steps": as_rises(places), "words": [self.words[at] for at in places]}
        return {"words": list(self.keys), "spellings": spellings}

    def key(self, word: str) -> str:
        if self.caseless:
            word = word.lower()
        return word if word.isascii() and word.isalnum() else canonical(word)

    def make_keys(self, words: Sequence[str]) -> list[str]:
        return canonical_all(words, lower=self.caseless)

    def extend(self, words: Iterable[str]) -> Self:
        """With these words too, each as first spelt. Those already here keep their indices."""
        new: dict[str, str] = {}
        for word in dict.fromkeys(words):
            if (key := self.key(word)) not in self.index:
                new.setdefault(key, tidy(word))
        if not new:
            return self
        keys = self.keys + self.make_keys(list(new.values()))
        return type(self)([*self.words, *new.values()], caseless=self.caseless, keys=keys)

    def select(self, words: Ints) -> Self:
        return type(self)(map(self.words.__getitem__, words.tolist()), caseless=self.caseless)

    def find(self, word: str) -> int:
        found = self.index.get(word)
        return self.find_keys([self.key(word)])[0] if found is None else found

    def find_keys(self, keys: Sequence[str]) -> list[int]:
        """Curly quotes and the like stand for the plain ones, if the corpus had only those."""
        fallbacks: Iterable[int] = repeat(UNKNOWN)
        plain, changes = _TYPOGRAPHIC.subn(lambda mark: _PLAIN_FORMS[mark[0]], "\n".join(keys))
        if changes:
            fallbacks = map(self.index.get, plain.split("\n"), fallbacks)
        return list(map(self.index.get, keys, fallbacks))

    def find_all(self, words: Sequence[str]) -> Ints:
        indices = map(self.usual_spellings.get, words, repeat(UNKNOWN))
        found = np.fromiter(indices, np.int64, len(words))
        missed, spellings, which = find_misses(found, words)
        found[missed] = np.array(self.find_keys(self.make_keys(spellings)), np.int64)[which]
        return found


def find_misses(found: Ints, words: Sequence[str]) -> tuple[Ints, list[str], Ints]:
    """The places of UNKNOWN, the different words there, and which of those each place has."""
    missed = (found == UNKNOWN).nonzero()[0]
    if not len(missed):
        return missed, [], missed
    return missed, *number_distinct(list(map(words.__getitem__, missed.tolist())))


def number_distinct(words: Sequence[str]) -> tuple[list[str], Ints]:
    """The different words, and which of them each word is."""
    index: dict[str, int] = {}
    which = [index.setdefault(word, len(index)) for word in words]
    return list(index), np.array(which, dtype=np.int64)


class Tokens(NamedTuple):
    """Tagged sentences, end to end, without the empty ones."""

    spellings: list[str]  # the different ones
    spelt: Ints  # which of them each token is
    words: Ints
    tags: Ints
    offsets: Ints

    def before(self, values: Ints, start: int) -> Ints:
        """For each token, the value of the token before it, or `start` at a sentence's first."""
        shifted = np.roll(values, 1)
        shifted[self.offsets[:-1]] = start
        return shifted


def tags_of(sentences: TaggedSentences) -> tuple[str, ...]:
    try:
        if str in set(map(type, chain.from_iterable(sentences))):
            raise TypeError  # A word of two letters would pass for a pair.
        tags = {tag for sentence in sentences for _, tag in sentence}
    except (TypeError, ValueError):
        raise InputError("Each training sentence must be a list of (word, tag) pairs.") from None
    if not tags:
        raise InputError("The corpus has no tagged words to train on.")
    if not all(isinstance(tag, str) and tag for tag in tags):
        raise InputError("Every word of a training sentence needs a tag, given as text.")
    if len(tags) > MAX_TAGS:
        raise InputError(
            f"The corpus has {len(tags):,} different tags, and the limit is {MAX_TAGS:,}. "
            "Check that the tag column holds tags, not words or numbers."
        )
    return tuple(sorted(tags))


def index_tokens(
    sentences: TaggedSentences, tags: Sequence[str], known: Vocabulary
) -> tuple[Vocabulary, Tokens]:
    """Gives a vocabulary that holds the `known` words and those of the sentences."""
    words = [word for sentence in sentences for word, _ in sentence]
    require_text(words)
    spellings, spelt = number_distinct(words)
    commonest_first = np.argsort(-np.bincount(spelt), kind="stable").tolist()
    vocabulary = known.extend(map(spellings.__getitem__, commonest_first))
    require_room(len(vocabulary), len(tags))
    tag_index = {tag: index for index, tag in enumerate(tags)}
    tokens = Tokens(
        spellings,
        spelt,
        vocabulary.find_all(spellings)[spelt],
        np.array([tag_index[tag] for _, tag in chain.from_iterable(sentences)], dtype=np.int64),
        offsets_of(filter(None, map(len, sentences))),
    )
    return vocabulary, tokens


def index_listed_words(
    word_list: Mapping[str, Sequence[str]], tags: Sequence[str], known: Vocabulary
) -> tuple[Vocabulary, Ints, Ints]:
    """The vocabulary with the words that have tags, then the word and the tag of each pairing."""
    pairs = [(word, tag) for word, names in word_list.items() for tag in names]
    for word, tag in pairs:
        if tag not in tags:
            raise InputError(
                f"The word list gives {quoted(word)} the tag {quoted(tag)}, which the corpus "
                f"lacks. Its tags are {listed(tags)}."
            )
    vocabulary = known.extend(word for word, _ in pairs)
    places = np.array([tags.index(tag) for _, tag in pairs], np.int64)
    return vocabulary, vocabulary.find_all([word for word, _ in pairs]), places


def require_lists(sentences: Sentences) -> None:
    for sentence in sentences:
        if isinstance(sentence, str):
            raise InputError("A sentence must be a list of words, not one text: split it first.")


def require_text(words: Sequence[object]) -> None:
    if not all(issubclass(kind, str) for kind in set(map(type, words))):
        raise InputError("Each word must be given as text.")


def require_room(words: int, tags: int) -> None:
    require_memory(_TABLES_PER_TAGGER * words * tags * 8, "{:,} words × {:,} tags", words, tags)
