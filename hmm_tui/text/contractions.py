"""Learns and expands contractions: French `du` is `de le`, Spanish `darse` is `dar se`."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, pairwise
from unicodedata import is_normalized, normalize

from hmm_tui.formats.corpora.contractions import ContractedWord, Contraction

_MARKS = frozenset("'’-")  # at which the tokeniser cuts don't and vient-il
_LEAST_SHARE = 0.005  # rarer than this, tokens such as `todays` are slips, and not the grammar


def learn_contractions(
    found: Iterable[Contraction], word_counts: Counter[str]
) -> dict[str, tuple[str, ...]]:
    """In lower case: those that the corpus expands more often than it takes them for one word."""
    counts = Counter(
        (written.lower(), tuple(map(str.lower, words))) for written, words, *_ in found
    )
    spelt_out = Counter({key: count for key, count in counts.items() if key[0] == "".join(key[1])})
    unmarked = Counter({key: n for key, n in spelt_out.items() if _MARKS.isdisjoint(key[0])})
    counts -= spelt_out
    if unmarked.total() >= _LEAST_SHARE * word_counts.total():
        counts += unmarked
    learnt: dict[str, tuple[str, ...]] = {}
    for (written, words), count in counts.most_common():
        if count > word_counts[written] + word_counts[written.capitalize()]:
            learnt.setdefault(written, words)
    return learnt


def expand_contractions(tokens: list[str], contractions: Mapping[str, Sequence[str]]) -> list[str]:
    words: list[str] = []
    for token in tokens:
        key = normalize("NFC", token).lower()
        parts = contractions.get(key)
        if not parts:
            words.append(token)
            continue
        if "".join(parts) == key:
            words += _slice_token(token, parts)
            continue
        if token.isupper() and len(token) > 1:
            parts = [part.upper() for part in parts]
        elif token[0].isupper():
            parts = [parts[0].capitalize(), *parts[1:]]
        words += (ContractedWord.of(word, token, at, len(parts)) for at, word in enumerate(parts))
    return words


def _slice_token(token: str, parts: Sequence[str]) -> list[str]:
    """As it was typed. Measured from the end, since a first İ is longer in lower case."""
    if not is_normalized("NFC", token):
        parts = [normalize("NFD", part) for part in parts]
    cuts = [-length for length in accumulate(map(len, parts[:0:-1]))]
    pieces = (token[start:end] for start, end in pairwise([0, *cuts[::-1], len(token)]))
    return list(filter(None, pieces))
