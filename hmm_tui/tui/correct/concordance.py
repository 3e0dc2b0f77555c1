"""Every use of a word or a tag in the open text, and the words whose tags vary."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from hmm_tui.formats.corpora.letters import letters_of
from hmm_tui.support.arrays import Ints, offsets_of
from hmm_tui.text.spelling import canonical
from hmm_tui.tui.correct.corrections import Corrections
from hmm_tui.tui.correct.source_corpus import LetterSpan, WordPlace

_EDGE = -1  # what lies before a sentence's first word, and after its last


class Use(NamedTuple):
    """Words of one sentence, numbered through the whole text."""

    first: int
    stop: int


class Variation(NamedTuple):
    """One word in one context, with several tags."""

    context: str
    tags: list[tuple[str, int]]  # the commonest first
    uses: list[Use]  # those of the rarest tag first


class Concordance:
    """The text as it stands now, in flat arrays."""

    def __init__(self, corrections: Corrections) -> None:
        self.corrections, sentences = corrections, corrections.sentences
        self.words = list(chain.from_iterable(sentence.words for sentence in sentences))
        self.tags = list(chain.from_iterable(map(corrections.tags, range(len(sentences)))))
        self.offsets = offsets_of(len(sentence.words) for sentence in sentences)
        self._key_ids: dict[str, int] = {}
        ids = {
            word: self._key_ids.setdefault(_make_key(word), len(self._key_ids))
            for word in dict.fromkeys(self.words)
        }
        self._keys = list(self._key_ids)
        self._word_ids = np.fromiter(map(ids.__getitem__, self.words), np.int64, len(self.words))

    def place_of(self, number: int) -> WordPlace:
        index = int(np.searchsorted(self.offsets, number, side="right")) - 1
        return WordPlace(index, number - int(self.offsets[index]))

    def number_of(self, at: WordPlace) -> int:
        return int(self.offsets[at.sentence]) + at.position

    def span_of(self, use: Use) -> LetterSpan:
        index, position = self.place_of(use.first)
        words = self.corrections.text.list_words(index)
        return LetterSpan(words[position].start, words[position + use.stop - use.first - 1].end)

    def find(self, query: str) -> list[Use]:
        """`word`, `word/TAG` or `/TAG`, in any letter case. Syllables match however they're cut."""
        word, slash, tag = query.strip().rpartition("/")
        wanted = [at for name, at in self._tag_numbers.items() if name.casefold() == tag.casefold()]
        if not (slash and wanted):
            return self._find_syllables(query.strip() if tag or not word else word)
        has_tag = np.isin(self._tag_ids, wanted)
        if not word:
            return [Use(at, at + 1) for at in np.flatnonzero(has_tag).tolist()]
        return [use for use in self._find_syllables(word) if has_tag[use.first]]

    def count_tags(self, uses: Iterable[Use]) -> list[tuple[str, int]]:
        """Of a use in several words, the tags are joined by +."""
        return Counter("+".join(self.tags[first:stop]) for first, stop in uses).most_common()

    def find_variations(self) -> list[Variation]:
        """First between the same two words; then, for other uses, between the same two tags."""
        found, listed = [], set[Use]()
        for around, names in ((self._word_ids, self.words), (self._tag_ids, self.tags)):
            groups = [
                each for each in self._group_by_context(around) if not listed.issuperset(each)
            ]
            variations = [self._describe(uses, names) for uses in groups]
            # One use against many is the likeliest to be a slip.
            found += sorted(variations, key=lambda each: -each.tags[0][1] / each.tags[1][1])
            listed.update(chain.from_iterable(groups))
        return found

    @cached_property
    def _tag_numbers(self) -> dict[str, int]:
        return {tag: number for number, tag in enumerate(dict.fromkeys(self.tags))}

    @cached_property
    def _tag_ids(self) -> Ints:
        return np.fromiter(map(self._tag_numbers.__getitem__, self.tags), np.int64, len(self.tags))

    def _find_syllables(self, query: str) -> list[Use]:
        key = _make_key(query)
        cuts = [at for at, letter in enumerate(key) if letter == "_" and key.strip("_")]
        heads = [self._key_ids.get(key[:end], _EDGE) for end in (*cuts, len(key))]
        firsts = np.flatnonzero(np.isin(self._word_ids, heads))
        limits = self.offsets[np.searchsorted(self.offsets, firsts, side="right")]
        uses = []
        for first, limit in zip(firsts.tolist(), limits.tolist(), strict=True):
            text, stop = self._keys[self._word_ids[first]], first + 1
            while len(text) < len(key) and stop < limit:
                text, stop = f"{text}_{self._keys[self._word_ids[stop]]}", stop + 1
            if text == key:
                uses.append(Use(first, stop))
        return uses

    def _group_by_context(self, around: Ints) -> list[list[Use]]:
        """The uses of a word that have the same neighbours, where their tags aren't all one."""
        before, after = np.roll(around, 1), np.roll(around, -1)
        before[self.offsets[:-1]] = after[self.offsets[1:] - 1] = _EDGE
        size = int(around.max()) + 2
        contexts = (self._word_ids * size + before + 1) * size + after + 1
        order = np.argsort(contexts, kind="stable")
        firsts = np.flatnonzero(np.diff(contexts[order], prepend=-1))
        tags = self._tag_ids[order]
        varies = np.minimum.reduceat(tags, firsts) < np.maximum.reduceat(tags, firsts)
        stops = np.append(firsts[1:], len(order))
        return [
            [Use(at, at + 1) for at in order[first:stop].tolist()]
            for first, stop in zip(firsts[varies].tolist(), stops[varies].tolist(), strict=True)
        ]

    def _describe(self, uses: list[Use], names: Sequence[str]) -> Variation:
        at, tags = uses[0].first, self.count_tags(uses)
        index, position = self.place_of(at)
        before = names[at - 1] if position else ""
        after = names[at + 1] if at + 1 < self.offsets[index + 1] else ""
        counts = dict(tags)
        uses.sort(key=lambda use: counts[self.tags[use.first]])
        return Variation(f"{before} [{self.words[at]}] {after}".strip(), tags, uses)


@lru_cache(maxsize=65_536)
def _make_key(word: str) -> str:
    return canonical(word).casefold() or letters_of(word)
