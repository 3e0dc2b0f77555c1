"""Finds each correction's word again, also in a file that has been edited since."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hmm_tui.formats.journal import Correction
from hmm_tui.tui.correct.source_corpus import SourceCorpus, Words

_LEAST_OVERLAP = 0.6  # of an edited sentence: the share of its words that both versions have


class WordPlace(NamedTuple):
    sentence: int
    position: int


def place_corrections(
    corrections: Sequence[Correction], corpus: SourceCorpus
) -> tuple[dict[WordPlace, Correction], list[Correction]]:
    """Those that have a place, and the orphans, whose sentences have gone."""
    if not corrections:
        return {}, []
    keys = zip((each.words for each in corpus.sentences), corpus.occurrences, strict=True)
    indexes = {key: index for index, key in enumerate(keys)}
    placed, lost, orphans = {}, [], []
    for correction in corrections:
        index = indexes.get((correction.words, correction.occurrence))
        if index is None:
            lost.append(correction)
        else:
            placed[WordPlace(index, correction.position)] = correction
    places_of = _places_of({pair for each in lost for pair in _pairs_of(each)}, corpus)
    for correction in lost:
        candidates = [at for pair in _pairs_of(correction) for at in places_of[pair]]
        found = _likeliest(correction, candidates, corpus)
        if found and found not in placed:
            placed[found] = correction
        else:
            orphans.append(correction)
    return placed, orphans


_Pair = tuple[str, int, str]  # a word, a side, and its neighbour there


def _pairs(words: Words, position: int) -> Iterator[_Pair]:
    for side in (-1, 1):
        beside = position + side
        yield words[position], side, words[beside] if 0 <= beside < len(words) else ""


def _pairs_of(correction: Correction) -> Iterator[_Pair]:
    return _pairs(correction.words, correction.position)


def _places_of(wanted: set[_Pair], corpus: SourceCorpus) -> dict[_Pair, list[WordPlace]]:
    words = {word for word, _, _ in wanted}
    found = defaultdict(list)
    for index, sentence in enumerate(corpus.sentences if wanted else ()):
        for position, word in enumerate(sentence.words):
            for pair in _pairs(sentence.words, position) if word in words else ():
                if pair in wanted:
                    found[pair].append(WordPlace(index, position))
    return found


def _likeliest(
    correction: Correction, candidates: list[WordPlace], corpus: SourceCorpus
) -> WordPlace | None:
    """The place whose sentence shares most words, and then most neighbours. None on a tie."""
    old = set(correction.words)
    scores: dict[WordPlace, tuple[float, int]] = {}
    for at in candidates:
        new = set(corpus.sentences[at.sentence].words)
        overlap = len(old & new) / max(len(old), len(new))
        if overlap >= _LEAST_OVERLAP:
            scores[at] = overlap, 1 + (at in scores)
    top = max(scores.values(), default=None)
    best = [at for at, score in scores.items() if score == top]
    return best[0] if len(best) == 1 else None
