"""How a corpus cuts its tokens, learnt from its words: Dr., do n't, l' eau, well - known, 5 %."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import Annotated, Self

import msgspec

from hmm_tui.formats.corpora.contractions import Contraction
from hmm_tui.text.contractions import learn_contractions
from hmm_tui.text.digit_groups import GROUPED
from hmm_tui.text.unspaced import LONGEST_WORD, longest_unspaced_word

_CLITIC = re.compile(r"[^\W\d]?'[^\W\d]{1,2}|[^\W\d]{1,6}'|(?:-[^\W\d])?-[^\W\d]{1,5}")
_LETTERS = re.compile(r"[^\W\d_]+")
_INNER_HYPHEN = re.compile(r"-(?<=[^\W\d]-)(?=[^\W\d])")
_HYPHENATED = re.compile(r"[^\W\d]+(?:-[^\W\d]+)+")
_INNER_MARKS = ':·"״'  # Finnish EU:n, Catalan col·lecció, and Hebrew acronyms
_ODD = re.compile(
    rf"[^\W\d]+\.|[^\W\d]+(?:[-/{_INNER_MARKS}][^\W\d]+)+|[:;=^(<][^\s\d]{{1,3}}|{GROUPED.pattern}"
)
_PERCENTAGE = re.compile(r"[\d.,]+%")
_ORDINAL = re.compile(r"\d{1,3}\.")
_LEAST_FOR_A_WORD = 3  # times that a spelling must occur not to be taken for a typo
_LEAST_FOR_A_RULE = 10  # times that a cut must occur to be applied to new words

_Word = Annotated[str, msgspec.Meta(pattern=r"^\S")]


def plain(text: str) -> str:
    """With the typewriter's apostrophe for the printer's."""
    return text.replace("’", "'")


def usual_form(text: str) -> str:
    return unicodedata.normalize("NFC", plain(text))


class Conventions(msgspec.Struct, frozen=True):
    whole: frozenset[str] = frozenset()  # kept as they are, whatever marks they hold
    clitics: frozenset[str] = frozenset()  # in lower case: n't and -il end a word, l' begins one
    prefixes: frozenset[str] = frozenset()  # in lower case: these keep their hyphen
    fused: dict[str, int] = {}  # in lower case, with where to cut: cannot, after 3 letters
    splits_hyphens: bool = False
    splits_percent: bool = False
    has_ordinals: bool = False  # 3. is one token, as in 3. Mai
    contractions: dict[str, tuple[_Word, ...]] = {}  # in lower case: du is de le
    longest_unspaced: Annotated[int, msgspec.Meta(ge=0, le=LONGEST_WORD)] = 0  # as in Chinese

    def with_whole_words(self, words: Sequence[str]) -> Self:
        longest = self.longest_unspaced and max([self.longest_unspaced, *map(len, words)])
        whole = self.whole.union(map(usual_form, words))
        return msgspec.structs.replace(self, whole=whole, longest_unspaced=longest)

    def keeps(self, text: str) -> bool:
        return usual_form(text) in self.whole

    def groups_digits(self) -> bool:
        return sum(map(bool, map(GROUPED.fullmatch, self.whole))) >= _LEAST_FOR_A_WORD

    def inner_marks(self) -> re.Pattern[str] | None:
        """Finds the marks that the corpus has inside so many words that new ones keep them too."""
        inner = "".join(word[1:-1] for word in self.whole if word[:1].isalpha())
        marks = "".join(mark for mark in _INNER_MARKS if inner.count(mark) >= _LEAST_FOR_A_RULE)
        return re.compile(rf"(?<=\w)[{marks}](?=[^\W\d])") if marks else None

    def cut(self, word: str) -> Iterator[str]:
        """The tokens of letters and digits with marks among them."""
        if self.splits_percent and word.endswith("%"):
            yield from (word[:-1], "%")
            return
        key = word.lower()
        for hyphen in re.finditer("(?<=.)-", word):
            if key[hyphen.start() :] in self.clitics:
                yield from (*self._without_clitics(word[: hyphen.start()]), word[hyphen.start() :])
                return
        for part in re.split("(-)", word) if self._is_compound(word) else [word]:
            yield from self._without_clitics(part)

    def _is_compound(self, word: str) -> bool:
        """As well-known and 10-year are, and e-mail, F-16 and 555-0100 aren't."""
        if not self.splits_hyphens or "-" not in word:
            return False
        first, *rest = word.lower().split("-")
        return bool(first) and first not in self.prefixes and all(p[:1].isalpha() for p in rest)

    def _without_clitics(self, word: str) -> Sequence[str]:
        key = plain(word).lower()
        if 0 < (cut := self.fused.get(key, 0)) < len(word):
            return [word[:cut], word[cut:]]
        if self.keeps(word) or "'" not in key or len(key) != len(word):
            return [word]
        head = key.index("'") + 1
        if key[:head] in self.clitics:
            return [word[:head], word[head:]]
        tail = key.rindex("'")
        for start in (tail - 1, tail):
            if start > 0 and key[start:] in self.clitics:
                return [word[:start], word[start:]]
        return [word]


def learn_conventions(
    sentences: Sequence[Sequence[str]],
    texts: Sequence[str | None],
    contractions: Iterable[Contraction],
) -> Conventions:
    """`texts` are the sentences as they were written, where the corpus has them."""
    words = list(chain.from_iterable(sentences))
    counts = Counter(words)
    marked: Counter[str] = Counter()
    for word, count in counts.items():
        if not word.isalnum():
            marked[usual_form(word)] += count
    before_stop = Counter(word for word, after in pairwise(words) if after == ".")
    before_hyphen = Counter(
        word.lower()
        for word, mark, after in zip(words, words[1:], words[2:], strict=False)
        if mark == "-" and word.isalpha() and after.isalpha() and after.islower()
    )
    hyphenated = [word.lower() for word in marked if _HYPHENATED.fullmatch(word)]
    prefixes = Counter(word.partition("-")[0] for word in hyphenated)
    clitics = {
        word.lower()
        for word, n in marked.items()
        if n >= _LEAST_FOR_A_WORD and _CLITIC.fullmatch(word)
    }
    odd = {
        word
        for word, count in marked.items()
        if _ODD.fullmatch(word) and not (word.endswith(".") and before_stop[word[:-1]] >= count)
    }
    percentages = sum(count for word, count in marked.items() if _PERCENTAGE.fullmatch(word))
    ordinals = sum(count for word, count in marked.items() if _ORDINAL.fullmatch(word))
    last_numbers = sum(n for word, n in before_stop.items() if _ORDINAL.fullmatch(word + "."))
    return Conventions(
        whole=frozenset(odd | {word for word in marked if word.lower() in clitics}),
        clitics=frozenset(clitics),
        prefixes=frozenset(word for word, n in prefixes.items() if n > before_hyphen[word] + 1),
        fused=_learn_fused(sentences, texts, counts),
        splits_hyphens=_count_inner_hyphens(filter(None, texts))
        > 2 * _count_inner_hyphens(marked.elements()) + _LEAST_FOR_A_RULE,
        splits_percent=counts["%"] > 3 * percentages + _LEAST_FOR_A_RULE,
        has_ordinals=ordinals >= _LEAST_FOR_A_WORD + last_numbers / 2,
        contractions=learn_contractions(contractions, counts),
        longest_unspaced=longest_unspaced_word(counts),
    )


def _learn_fused(
    sentences: Sequence[Sequence[str]], texts: Sequence[str | None], counts: Counter[str]
) -> dict[str, int]:
    """Runs of letters that the corpus cuts in two more often than it leaves them whole."""
    cut: Counter[tuple[str, int]] = Counter()
    for words, text in zip(sentences, texts, strict=False):
        if text and (runs := set(_LETTERS.findall(text)).difference(words)):
            cut.update(((a + b).lower(), len(a)) for a, b in pairwise(words) if a + b in runs)
    return {
        run: at
        for (run, at), count in sorted(cut.items())
        if count >= _LEAST_FOR_A_WORD + counts[run]
    }


def _count_inner_hyphens(texts: Iterable[str]) -> int:
    return len(_INNER_HYPHEN.findall(" ".join(texts)))
