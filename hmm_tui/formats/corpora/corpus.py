"""Tagged sentences, and where each came from."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, lru_cache
from typing import NamedTuple

from hmm_tui.formats.corpora.contractions import MultiwordToken

WordsAndTags = list[tuple[str, str]]
# Readers share one object among equal pairs, and forget them past this many, to bound the memory.
MOST_SHARED_PAIRS = 200_000

_JOINT = re.compile(r"(?<=[^\s_])_(?=[^\s_])")


class CorpusFormat(StrEnum):
    CONLLU = "conllu"
    SLASHED = "word/tag"
    COLUMNS = "columns"
    JSON_LINES = "jsonl"


class CorpusSentence(NamedTuple):
    """A sentence as a reader finds it. `text` is None where the file doesn't give it."""

    sentence: WordsAndTags
    line: int
    text: str | None = None
    contractions: Sequence[MultiwordToken] = ()


class BadLine(NamedTuple):
    line: int
    fault: str  # whole sentences


@dataclass(frozen=True)
class Corpus:
    """Words are spelt as in the file. `lines` has the line on which each sentence starts."""

    name: str
    format: CorpusFormat
    sentences: list[WordsAndTags]
    lines: list[int]
    given_texts: list[str | None]
    contractions: list[Sequence[MultiwordToken]]
    skipped: Sequence[BadLine] = ()

    @cached_property
    def texts(self) -> list[str]:
        """Each sentence before it was split into words: as the file gives it, or rebuilt."""
        return [
            replace_underscores(" ".join(word for word, _ in sentence)) if text is None else text
            for sentence, text in zip(self.sentences, self.given_texts, strict=True)
        ]


@lru_cache(maxsize=4096)
def plain_tag(tag: str) -> str:
    """One spelling for tags that look the same. Letter case is kept."""
    return unicodedata.normalize("NFC", tag).replace("\u200b", "").replace("\ufeff", "").strip()


def replace_underscores(text: str) -> str:
    """With spaces for the underscores that join syllables. The word `_` stays."""
    return _JOINT.sub(" ", text)
