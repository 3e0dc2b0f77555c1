"""Groups a line's tokens into sentences, and finds words again in the line."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hmm_tui.support.limits import MAX_SENTENCE_TOKENS
from hmm_tui.text.abbreviations import TRAILING
from hmm_tui.text.contractions import Part
from hmm_tui.text.tokenizer import is_smiley

_STOPS = ".?!…。？！।॥؟۔։።။។"
_INNER_STOP = re.compile(f"[{_STOPS}]\\s*+[^{_STOPS}]")
_DASHES = ("-", "–", "—")
_CLOSERS = frozenset(")]}”’»」』）")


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


def sentence_ends(tokens: list[str]) -> Iterator[int]:
    """Where each sentence but the last ends."""
    start = 0
    stops = [at for at, token in enumerate(tokens) if token[0] in _STOPS or token in TRAILING]
    for stop in stops:
        if stop <= start or (tokens[stop].strip(_STOPS) and tokens[stop] not in TRAILING):
            continue
        end = stop + 1
        while end < len(tokens) and _closes(tokens, start, end):
            end += 1
        if end == len(tokens):
            return
        # A dash opens the next speaker's line, unless what follows it has no capital.
        is_speech = (
            tokens[end] in _DASHES and end + 1 < len(tokens) and tokens[end + 1][0].isupper()
        )
        after = tokens[end + is_speech][0]
        all_in_lower_case = tokens[start][0].islower() and tokens[end - 1] in (".", "?", "!")
        goes_on = after in ",;:-–—" + _STOPS or (after.islower() and not all_in_lower_case)
        if tokens[stop] in TRAILING:
            goes_on = not after.isupper()
        if not (goes_on or (stop == start + 1 and _is_label(tokens[start], tokens[stop]))):
            yield end
            start = end


def _is_label(word: str, stop: str) -> bool:
    """As in 1. or 2.3. or a. or II. before an item."""
    is_counter = word[0].isdigit() or word.isupper() or len(word) == 1
    return stop == "." and word.isascii() and is_counter


def _closes(tokens: list[str], start: int, index: int) -> bool:
    token = tokens[index]
    if token in _CLOSERS or is_smiley(token):
        return True
    if token == "“":  # German closes with the mark that English opens with.
        return "„" in tokens[start:index]
    return token in ('"', "'") and tokens[start:index].count(token) % 2 == 1


def locate(
    text: str, sentences: Iterable[list[str]], shift: int = 0
) -> list[list[tuple[int, int]]]:
    """The start and end of each word, plus `shift`, given all the words of the text in order."""
    # With one kind of separator, nearly every word is found in one search.
    find = text.replace(" ", "_").find
    located = []
    end = 0
    for words in sentences:
        spans = []
        for word in words:
            if type(word) is Part:
                start = text.index(word.written, end)
                first, last = word.share()
                spans.append((start + first + shift, start + last + shift))
                end = start + last if word.place == word.parts - 1 else start
                continue
            size = len(word)
            start = find(word, end, end + size + 1)
            if start >= 0 and word[0] != "_":
                end = start + size
            else:
                start, end = _span(text, word, end)
            spans.append((start + shift, end + shift))
        located.append(spans)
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
