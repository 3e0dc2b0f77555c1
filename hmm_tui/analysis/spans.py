"""Scores the words and tags found in raw text, as the CoNLL 2018 shared task's script does.

Words are aligned by the characters that they cover. The words of a multiword token all cover the
whole token, so there they are aligned by the longest common subsequence of their forms.
"""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from hmm_tui.analysis.evaluation import Retrieval

Tagged = Sequence[tuple[str, str]]
Multiwords = Iterable[tuple[str, Sequence[str], int]]  # as written, its words, the first's position


class SpanScores(NamedTuple):
    words: Retrieval
    tags: Retrieval  # the word is right, and its tag too


class SpannedWord(NamedTuple):
    start: int
    stop: int
    form: str
    tag: str
    is_in_multiword: bool


def strip_spaces(text: str) -> str:
    """Composed, and with no spaces or invisible characters."""
    text = "".join(unicodedata.normalize("NFC", text).split())
    return text if text.isprintable() else "".join(filter(str.isprintable, text))


def find_spans(
    sentence: Tagged, multiwords: Multiwords = (), text: str | None = None
) -> list[SpannedWord]:
    """An underscore in a word counts as a character only where the `text` has one."""
    characters = "" if text is None else strip_spaces(text)
    tokens = {first: (written, len(words)) for written, words, first in multiwords}
    spanned = []
    start = stop = last_in_token = 0
    for at, (word, tag) in enumerate(sentence):
        form = strip_spaces(word)
        if at in tokens:
            written, size = tokens[at]
            start, stop = stop, _advance(strip_spaces(written), characters, stop)
            last_in_token = at + size
        elif at >= last_in_token:
            start, stop = stop, _advance(form, characters, stop)
        spanned.append(SpannedWord(start, stop, form.lower(), tag, at < last_in_token))
    return spanned


def score_spans(pairs: Iterable[tuple[Tagged, Tagged]]) -> SpanScores:
    """Each pair has the true words of a text, then those found in it, with no multiword tokens."""
    return score_alignments((find_spans(truth), find_spans(found)) for truth, found in pairs)


def score_alignments(pairs: Iterable[tuple[list[SpannedWord], list[SpannedWord]]]) -> SpanScores:
    right_words = right_tags = found_words = true_words = 0
    for truth, found in pairs:
        for true_word, found_word in _align(truth, found):
            right_words += 1
            right_tags += true_word.tag == found_word.tag
        true_words += len(truth)
        found_words += len(found)
    return SpanScores(
        Retrieval(right_words, found_words, true_words),
        Retrieval(right_tags, found_words, true_words),
    )


def _advance(token: str, characters: str, position: int) -> int:
    if "_" not in token:
        return position + len(token)
    for character in token:
        position += character != "_" or characters.startswith("_", position)
    return position


def _align(
    truth: list[SpannedWord], found: list[SpannedWord]
) -> Iterator[tuple[SpannedWord, SpannedWord]]:
    t = f = 0
    while t < len(truth) and f < len(found):
        true_word, found_word = truth[t], found[f]
        if true_word.is_in_multiword or found_word.is_in_multiword:
            end = true_word.stop if true_word.is_in_multiword else found_word.stop
            # A plain word that starts before the multiword token is no part of its stretch.
            f += not found_word.is_in_multiword and found_word.start < true_word.start
            t += not true_word.is_in_multiword and true_word.start < found_word.start
            t_stop, f_stop = _find_stretch(truth, found, t, f, end)
            yield from _common_subsequence(truth[t:t_stop], found[f:f_stop])
            t, f = t_stop, f_stop
        elif true_word[:2] == found_word[:2]:
            yield true_word, found_word
            t, f = t + 1, f + 1
        elif true_word.start <= found_word.start:
            t += 1
        else:
            f += 1


def _find_stretch(
    truth: list[SpannedWord], found: list[SpannedWord], t: int, f: int, end: int
) -> tuple[int, int]:
    """Where each side leaves a run of multiword tokens that overlap, the first ending at `end`."""

    def is_inside(words: list[SpannedWord], at: int) -> bool:
        if at >= len(words):
            return False
        return words[at].start < end if words[at].is_in_multiword else words[at].stop <= end

    while is_inside(truth, t) or is_inside(found, f):
        if t < len(truth) and (f == len(found) or truth[t].start <= found[f].start):
            word, t = truth[t], t + 1
        else:
            word, f = found[f], f + 1
        if word.is_in_multiword:
            end = max(end, word.stop)
    return t, f


def _common_subsequence(
    truth: list[SpannedWord], found: list[SpannedWord]
) -> Iterator[tuple[SpannedWord, SpannedWord]]:
    longest = [[0] * (len(found) + 1) for _ in range(len(truth) + 1)]  # from each pair onwards
    for t in reversed(range(len(truth))):
        for f in reversed(range(len(found))):
            matched = longest[t + 1][f + 1] + 1 if truth[t].form == found[f].form else 0
            longest[t][f] = max(matched, longest[t + 1][f], longest[t][f + 1])
    t = f = 0
    while t < len(truth) and f < len(found):
        if truth[t].form == found[f].form:
            yield truth[t], found[f]
            t, f = t + 1, f + 1
        elif longest[t][f] == longest[t + 1][f]:
            t += 1
        else:
            f += 1
