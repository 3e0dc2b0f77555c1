"""Finds each correction's word again, also in a file that has been edited since."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hmm_tui.formats.journal import Correction
from hmm_tui.tui.correct.source_corpus import SourceCorpus, Words

_LEAST_LIKENESS = 0.6  # of an edited sentence: the share of its words that both versions have


class Place(NamedTuple):
    sentence: int
    position: int


def place(
    corrections: Sequence[Correction], manuscript: SourceCorpus
) -> tuple[dict[Place, Correction], list[Correction]]:
    """Those that have a place, and the strays, whose sentences have gone."""
    if not corrections:
        return {}, []
    keys = zip((each.words for each in manuscript.sentences), manuscript.occurrences, strict=True)
    indexes = {key: index for index, key in enumerate(keys)}
    placed, lost, strays = {}, [], []
    for correction in corrections:
        index = indexes.get((correction.words, correction.occurrence))
        if index is None:
            lost.append(correction)
        else:
            placed[Place(index, correction.position)] = correction
    places_of = _places_of({pair for each in lost for pair in _pairs_of(each)}, manuscript)
    for correction in lost:
        candidates = [at for pair in _pairs_of(correction) for at in places_of[pair]]
        found = _likeliest(correction, candidates, manuscript)
        if found and found not in placed:
            placed[found] = correction
        else:
            strays.append(correction)
    return placed, strays


_Pair = tuple[str, int, str]  # a word, a side, and its neighbour there


def _pairs(words: Words, position: int) -> Iterator[_Pair]:
    for side in (-1, 1):
        beside = position + side
        yield words[position], side, words[beside] if 0 <= beside < len(words) else ""


def _pairs_of(correction: Correction) -> Iterator[_Pair]:
    return _pairs(correction.words, correction.position)


def _places_of(wanted: set[_Pair], manuscript: SourceCorpus) -> dict[_Pair, list[Place]]:
    words = {word for word, _, _ in wanted}
    found = defaultdict(list)
    for index, sentence in enumerate(manuscript.sentences if wanted else ()):
        for position, word in enumerate(sentence.words):
            for pair in _pairs(sentence.words, position) if word in words else ():
                if pair in wanted:
                    found[pair].append(Place(index, position))
    return found


def _likeliest(
    correction: Correction, candidates: list[Place], manuscript: SourceCorpus
) -> Place | None:
    """A place is a candidate once for each neighbour that it has kept. A tie gives nothing."""
    old = set(correction.words)
    scores: dict[Place, tuple[float, int]] = {}
    for at in candidates:
        new = set(manuscript.sentences[at.sentence].words)
        likeness = len(old & new) / max(len(old), len(new))
        if likeness >= _LEAST_LIKENESS:
            scores[at] = likeness, 1 + (at in scores)
    top = max(scores.values(), default=None)
    best = [at for at, score in scores.items() if score == top]
    return best[0] if len(best) == 1 else None
