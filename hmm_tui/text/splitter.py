"""From text to words: tokens, then sentences, then the joining of syllables."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, chain, count, islice, pairwise
from typing import NamedTuple

from hmm_tui.analysis.scored_input import ScoredInput
from hmm_tui.lattice import inference
from hmm_tui.support.arrays import in_batches
from hmm_tui.text.contractions import expand_contractions
from hmm_tui.text.conventions import Conventions
from hmm_tui.text.listed_words import ListedWords
from hmm_tui.text.segmenter.hmm import Segmenter
from hmm_tui.text.sentences import Word, sentences_of, words_in
from hmm_tui.text.tokenizer import Tokenizer, classes_of
from hmm_tui.text.unspaced import is_spaced
from hmm_tui.text.wrapping import unwrap

JUDGED_CHARACTERS = 1_000_000
_SYLLABLES_PER_BATCH = 20_000
_RECENT_SENTENCES = 512
# Text is raw if it leaves more known words unjoined than this, for each word that it joins.
_UNJOINED_PER_WORD, _UNJOINED_PER_NAME = 3, 0.5
_JUDGED_FIRST = 20_000  # characters, which settle it if they join many words
_MANY_JOINED = 200
_JOINED_LETTERS = re.compile(r"[Aa][Aa´]*(?:_[Aa][Aa´]*)+")

# For the syllable that starts at a character offset: whether it joins the one before.
Joins = Mapping[int, bool]


class Segmentation(NamedTuple):
    syllables: list[Word]
    reading: ScoredInput


class Splitter:
    def __init__(
        self,
        conventions: Conventions,
        segmenter: Segmenter | None,
        listed_words: Sequence[str],
        knows_word: Callable[[str], bool],
    ) -> None:
        self._segmenter = segmenter
        self._knows_word = knows_word
        self._recent: dict[object, tuple[list[str], ScoredInput]] = {}
        self._contractions = conventions.contractions
        self._is_unspaced = conventions.longest_unspaced > 0
        self._tokenizer = Tokenizer(
            conventions.with_whole_words(listed_words), knows_word, self._knows_syllable
        )
        self._listed = ListedWords(
            self._tokenizer.tokens(word.replace("_", " "), raw=True, ends_line=False)
            for word in listed_words
        )

    def is_segmented(self, text: str) -> bool:
        """Whether its author joined syllables with underscores. `user_id` doesn't count."""
        text = text[:JUDGED_CHARACTERS]
        if self._is_unspaced:
            return is_spaced(text, self._knows_word)
        if "_" not in text:
            return False
        for part in dict.fromkeys([text[:_JUDGED_FIRST], text]):
            tokens = self._tokenizer.tokens(part, raw=True)
            joined = [token for token in tokens if "_" in token and self._is_joined_word(token)]
            if len(joined) >= _MANY_JOINED:
                break
        if not joined or not self._segmenter:
            return bool(joined)
        # People write Minh_Anh in text that they never segmented.
        names = sum(word.istitle() for word in joined)
        if names == len(joined) == 1:
            return False
        allowed = _UNJOINED_PER_WORD * (len(joined) - names) + _UNJOINED_PER_NAME * names
        return self._segmenter.count_known_words(tokens) < allowed

    def split_lines(self, lines: Sequence[str], raw: bool) -> list[list[list[str]]]:
        """For each line, the words of each of its sentences."""
        by_line = [self._sentences(line, raw) for line in lines]
        if not raw:
            return by_line
        words = iter(self._words(chain.from_iterable(by_line)))
        return [list(islice(words, len(sentences))) for sentences in by_line]

    def split(self, text: str, raw: bool, joins: Joins) -> list[list[str]]:
        if not joins:
            sentences = [each for line in unwrap(text) for each in self._sentences(line, raw)]
            return self._words(sentences) if raw else sentences
        located = self._syllables(text, raw, joins)
        sentences = [[syllable.text for syllable in syllables] for syllables in located]
        forced = self._force_joins(list(chain.from_iterable(located)), sentences, raw, joins)
        sentences = self._join(sentences, forced, raw)
        return self._expand(sentences) if raw else sentences

    def split_explained(
        self, text: str, raw: bool, joins: Joins
    ) -> list[tuple[list[Word], Segmentation | None]]:
        """Each sentence's words, and from the same pass the segmenter's scores, if it was used."""
        if not (raw and self._segmenter):
            return [(words, None) for words in words_in(text, self.split(text, raw, joins))]
        sentences, segmentations = [], []
        for syllables in self._syllables(text, True, joins):
            tokens = [syllable.text for syllable in syllables]
            forced = self._force_joins(syllables, [tokens], True, joins)
            words, scored = self._segment(self._segmenter, tuple(tokens), forced)
            sentences.append(words)
            segmentations.append(Segmentation(syllables, scored))
        return list(zip(words_in(text, self._expand(sentences)), segmentations, strict=True))

    def segmentation(self, text: str, joins: Joins) -> list[Segmentation]:
        return [found for _, found in self.split_explained(text, True, joins) if found]

    def _segment(
        self, segmenter: Segmenter, tokens: tuple[str, ...], forced: Mapping[int, bool]
    ) -> tuple[list[str], ScoredInput]:
        """Keeps recent sentences, so that after a key press only the changed one is scored."""
        from hmm_tui.text.evidence.syllables import ScoredSyllables

        key = tokens, tuple(forced.items())
        if (found := self._recent.get(key)) is None:
            if len(self._recent) >= _RECENT_SENTENCES:
                self._recent.clear()
            scored = ScoredSyllables(segmenter, tokens, forced)
            joins = iter(inference.viterbi(scored.lattice).states.tolist())
            found = self._recent[key] = _join_tokens(tokens, joins), scored
        return found

    def _knows_syllable(self, token: str) -> bool:
        return bool(self._segmenter and self._segmenter.knows(token))

    def _is_joined_word(self, token: str) -> bool:
        if not _JOINED_LETTERS.fullmatch(classes_of(token)):
            return False
        if self._knows_word(token):
            return True
        # Identifiers are ASCII; a name has a capital on each part.
        parts = token.split("_")
        return bool(self._segmenter) and (not token.isascii() or all(map(str.istitle, parts)))

    def _sentences(self, line: str, raw: bool) -> list[list[str]]:
        return sentences_of(line, self._tokenizer.tokens(line, raw=raw), raw=raw)

    def _syllables(self, text: str, raw: bool, joins: Joins) -> list[list[Word]]:
        lines = unwrap(text)
        located = words_in(text, [each for line in lines for each in self._sentences(line, raw)])
        if all(joins.values()):
            return located
        return [
            [part for word in words for part in _split_at_underscores(word, joins)]
            for words in located
        ]

    def _force_joins(
        self, syllables: list[Word], sentences: list[list[str]], raw: bool, joins: Joins
    ) -> dict[int, bool]:
        """By the place among all the syllables. The user's choice beats the word list."""
        forced = self._listed.gaps(sentences) if raw else {}
        forced |= {
            at: joins[each.start] for at, each in enumerate(syllables) if each.start in joins
        }
        for first in accumulate(map(len, sentences), initial=0):
            forced.pop(first, None)
        return forced

    def _words(self, sentences: Iterable[list[str]]) -> list[list[str]]:
        """From the tokens of raw text."""
        if self._segmenter or self._listed:
            batches = in_batches(sentences, len, _SYLLABLES_PER_BATCH)
            sentences = []
            for batch in batches:
                sentences += self._join(batch, self._listed.gaps(batch), True)
        return self._expand(sentences)

    def _expand(self, sentences: Iterable[list[str]]) -> list[list[str]]:
        if not self._contractions:
            return list(sentences)
        return [expand_contractions(tokens, self._contractions) for tokens in sentences]

    def _join(
        self, sentences: list[list[str]], forced: Mapping[int, bool], raw: bool
    ) -> list[list[str]]:
        joins: Iterator[int | None]
        if raw and self._segmenter:
            lattice = self._segmenter.lattice(self._segmenter.read(sentences), forced)
            joins = iter(inference.viterbi(lattice).states.tolist())
        else:
            joins = map(forced.get, count())
        return [_join_tokens(tokens, joins) for tokens in sentences]


def _join_tokens(tokens: Sequence[str], joins: Iterator[int | None]) -> list[str]:
    words: list[str] = []
    for token, is_joined in zip(tokens, joins, strict=False):  # It takes no join too many.
        if is_joined:
            words[-1] = f"{words[-1]}_{token}"
        else:
            words.append(token)
    return words


def _split_at_underscores(word: Word, joins: Joins) -> list[Word]:
    """A token typed with underscores, cut at those where the user asked for a split."""
    cuts = [
        underscore.start()
        for underscore in re.finditer("(?<=[^_])_(?=[^_])", word.text)
        if joins.get(word.start + underscore.end()) is False
    ]
    return [
        Word(word.text[before + 1 : end], word.start + before + 1, word.start + end)
        for before, end in pairwise([-1, *cuts, len(word.text)])
    ]
