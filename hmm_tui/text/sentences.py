"""Groups a line's tokens into sentences, and finds words again in the line."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from hmm_tui.formats.corpora.contractions import ContractedWord
from hmm_tui.formats.sentence_ends import STOPS, sentence_ends
from hmm_tui.support.limits import MAX_SENTENCE_TOKENS

_INNER_STOP = re.compile(f"[{STOPS}]\\s*+[^{STOPS}]")


class Word(NamedTuple):
    """`text[start:end]` is the word as typed. Here its syllables are joined by underscores."""

    text: str
    start: int
    end: int


def sentences_of(line: str, tokens: list[str], *, raw: bool) -> list[list[str]]:
    """A segmented line whose stops stand apart is one sentence, as its author left it."""
    may_split = _INNER_STOP.search(line) and (raw or len(tokens) > len(line.split()))
    if not may_split and 0 < len(tokens) <= MAX_SENTENCE_TOKENS:
        return [tokens]
    ends = sentence_ends(tokens) if may_split else []
    sentences = []
    start = 0
    for end in (*ends, len(tokens)):
        while start < end:
            stop = min(end, start + MAX_SENTENCE_TOKENS)
            sentences.append(tokens[start:stop])
            start = stop
    return sentences


def locate(
    text: str, sentences: Iterable[list[str]], shift: int = 0
) -> list[list[tuple[int, int]]]:
    """The start and end of each word, plus `shift`, given all the words of the text in order."""
    # With one kind of separator, nearly every word stands as it is, just after the one before.
    joined = text.replace(" ", "_") + "\n"
    located = []
    end = 0
    for words in sentences:
        spans = []
        for word in words:
            if type(word) is ContractedWord:
                start = text.index(word.written, end)
                first, last = word.span()
                spans.append((start + first, start + last))
                end = start + last if word.place == word.parts - 1 else start
                continue
            start = end + 1 if joined[end] in "_\n" else end
            stop = start + len(word)
            if joined[start:stop] == word and word[0] != "_":
                end = stop
            else:
                start, end = _span(text, word, end)
            spans.append((start, end))
        located.append([(start + shift, stop + shift) for start, stop in spans] if shift else spans)
    return located


def _span(text: str, word: str, after: int) -> tuple[int, int]:
    end = start = text.index(word[0], after)
    if text.startswith(word, start):
        return start, start + len(word)
    for syllable in word.split("_"):
        end = text.index(syllable, end) + len(syllable)
    return start, end


def words_in(text: str, sentences: list[list[str]]) -> list[list[Word]]:
    return [
        [Word(str(word), *span) for word, span in zip(words, spans, strict=True)]
        for words, spans in zip(sentences, locate(text, sentences), strict=True)
    ]
