"""Ties a correction to its sentence, and finds it again, also in a file that has been edited."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain

from hmm_tui.formats.corpora.letters import find_word_starts, join_letters
from hmm_tui.formats.journal import Correction, Gap
from hmm_tui.tui.correct.source_corpus import LetterSpan, SourceCorpus, WordPlace, Words

_LEAST_OVERLAP = 0.6  # of an edited sentence: the share of its syllables that both versions have

_Pair = tuple[str, int, str]  # a syllable, a side, and its neighbour there


def make_correction(corpus: SourceCorpus, span: LetterSpan, value: str) -> Correction:
    (index, position), word = corpus.find_word(span.start)
    previous = None
    if span.is_gap and index and span.start == corpus.starts[index]:
        previous = corpus.sentences[index - 1].words, corpus.occurrences[index - 1]
    return Correction(
        corpus.sentences[index].words,
        corpus.occurrences[index],
        position,
        tag="" if span.is_gap else value,
        over=str(corpus.value_at(span)),
        skip=span.start - word.start,
        length=0 if span == word else span.end - span.start,
        gap=Gap(value) if span.is_gap else None,
        previous=previous,
    )


def place_corrections(
    corrections: Sequence[Correction], corpus: SourceCorpus
) -> tuple[dict[LetterSpan, list[Correction]], list[Correction]]:
    """Those of each place, the oldest first; and the orphans, whose sentences have gone."""
    if not corrections:
        return {}, []
    keys = zip((each.words for each in corpus.sentences), corpus.occurrences, strict=True)
    by_words = {key: index for index, key in enumerate(keys)}
    by_letters, seen = {}, Counter[str]()
    for index, letters in enumerate(corpus.letters):
        by_letters[letters, seen[letters]] = index
        seen[letters] += 1
    placed, lost, orphans = defaultdict(list), [], []
    for each in corrections:
        found = by_words.get((each.words, each.occurrence))
        if found is None:
            found = by_letters.get((join_letters(each.words), each.occurrence))
        if found is not None and (span := _fit(each, corpus, found, each.start)):
            placed[span].append(each)
        else:
            lost.append(each)
    for each, span in zip(lost, _find_edited(lost, corpus), strict=True):
        if span and span not in placed:
            placed[span].append(each)
        else:
            orphans.append(each)
    return dict(placed), orphans


def _fit(correction: Correction, corpus: SourceCorpus, index: int, start: int) -> LetterSpan | None:
    """At a letter of a sentence, if its word, or both sides of its gap, are still there."""
    old, old_start = join_letters(correction.words), correction.start
    if correction.gap:
        syllables, at, skip = _find_syllable(correction)
        before = _split(correction.previous[0]) if correction.previous else ("",)
        left = syllables[at][:skip] or (*before, *syllables[:at])[-1]
        new = corpus.letters[index][:start] or (corpus.letters[index - 1] if index else "")
        if not (left and new.endswith(left)):
            return None
    elif not corpus.letters[index].startswith(old[old_start : old_start + correction.size], start):
        return None
    start += corpus.starts[index]
    span = LetterSpan(start, start + correction.size)
    return span if span.end <= corpus.starts[-1] else None


def _find_edited(lost: Sequence[Correction], corpus: SourceCorpus) -> Iterator[LetterSpan | None]:
    sentences = [_split(each.words) for each in corpus.sentences] if lost else []
    anchors = list(map(_find_syllable, lost))
    wanted = {pair for syllables, at, _ in anchors for pair in _list_pairs(syllables, at)}
    places_of = _find_pairs(wanted, sentences)
    for correction, (syllables, at, skip) in zip(lost, anchors, strict=True):
        candidates = [place for pair in _list_pairs(syllables, at) for place in places_of[pair]]
        if found := _choose_likeliest(syllables, candidates, sentences):
            start = sum(map(len, sentences[found.sentence][: found.position])) + skip
            yield _fit(correction, corpus, found.sentence, start)
        else:
            yield None


@lru_cache(maxsize=65_536)
def _split_word(word: str) -> Words:
    return tuple(word.replace("_", " ").split()) or (word,)


def _split(words: Words) -> Words:
    return tuple(chain.from_iterable(map(_split_word, words)))


def _find_syllable(correction: Correction) -> tuple[Words, int, int]:
    """The sentence's syllables, the one in which the correction starts, and how far in."""
    syllables, start = _split(correction.words), correction.start
    starts = [each for each in find_word_starts(syllables) if each <= start]
    return syllables, len(starts) - 1, start - starts[-1]


def _list_pairs(syllables: Words, at: int) -> Iterator[_Pair]:
    for side in (-1, 1):
        yield syllables[at], side, syllables[at + side] if 0 <= at + side < len(syllables) else ""


def _find_pairs(wanted: set[_Pair], sentences: list[Words]) -> dict[_Pair, list[WordPlace]]:
    middles = {syllable for syllable, _, _ in wanted}
    found = defaultdict(list)
    for index, syllables in enumerate(sentences):
        for at, syllable in enumerate(syllables):
            for pair in _list_pairs(syllables, at) if syllable in middles else ():
                if pair in wanted:
                    found[pair].append(WordPlace(index, at))
    return found


def _choose_likeliest(
    syllables: Words, candidates: list[WordPlace], sentences: list[Words]
) -> WordPlace | None:
    """The place whose sentence shares most syllables, and then most neighbours. None on a tie."""
    old = set(syllables)
    scores: dict[WordPlace, tuple[float, int]] = {}
    for at in candidates:
        new = set(sentences[at.sentence])
        overlap = len(old & new) / max(len(old), len(new))
        if overlap >= _LEAST_OVERLAP:
            scores[at] = overlap, 1 + (at in scores)
    top = max(scores.values(), default=None)
    best = [at for at, score in scores.items() if score == top]
    return best[0] if len(best) == 1 else None
