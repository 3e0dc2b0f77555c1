"""Where sentences end in a run of tokens, be they from raw text or from a corpus's rows."""

import re
import unicodedata
from collections.abc import Iterator

STOPS = ".?!…。？！।॥؟۔։።။។"
EMOTICON = re.compile(
    r"[:;=]['’]?-?(?:\)+|\(+) | :-?[^\W\d_] | [:=]-?(?:D+|3|\]{2,}) | ;-?[DPp] | </?3+"
    r"| \^[_.-]?\^ | -_+- | >[_.]?< | T[_.]T | @_?@",
    re.VERBOSE,
)

# Abbreviations that end a list, and so often a sentence as well.
_LIST_ENDS = frozenset({"v.v.", "etc."})
_DASHES = ("-", "–", "—")
_CLOSERS = frozenset(")]}”’»」』）")


def sentence_ends(tokens: list[str]) -> Iterator[int]:
    """Where each sentence but the last ends."""
    start = 0
    stops = [at for at, token in enumerate(tokens) if token[0] in STOPS or token in _LIST_ENDS]
    for stop in stops:
        if stop <= start or (tokens[stop].strip(STOPS) and tokens[stop] not in _LIST_ENDS):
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
        goes_on = after in ",;:-–—" + STOPS or (after.islower() and not all_in_lower_case)
        if tokens[stop] in _LIST_ENDS:
            goes_on = not after.isupper()
        if not (goes_on or (stop == start + 1 and _is_item_number(tokens[start], tokens[stop]))):
            yield end
            start = end


def _is_item_number(word: str, stop: str) -> bool:
    """As in 1. or 2.3. or a. or II. before an item."""
    is_counter = word[0].isdigit() or word.isupper() or len(word) == 1
    return stop == "." and word.isascii() and is_counter


def _closes(tokens: list[str], start: int, index: int) -> bool:
    """Whether a token after a stop still belongs to the sentence, as a quote or an emoji does."""
    token = tokens[index]
    if token in _CLOSERS or unicodedata.category(token[0]) == "So" or EMOTICON.fullmatch(token):
        return True
    if token == "“":  # German closes with the mark that English opens with.
        return "„" in tokens[start:index]
    return token in ('"', "'") and tokens[start:index].count(token) % 2 == 1
