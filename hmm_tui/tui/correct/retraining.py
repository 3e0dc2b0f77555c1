"""Teaches a model the corrected sentences, and checks what it has learnt."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from typing import NamedTuple

import msgspec

from hmm_tui.formats.corpora.corpus import replace_underscores
from hmm_tui.formats.corpora.letters import find_word_starts, join_letters
from hmm_tui.formats.journal import Gap
from hmm_tui.support.phrasing import format_count
from hmm_tui.support.progress import Progress, Step
from hmm_tui.text.model import TextModel
from hmm_tui.tui.correct.corrections import Corrections
from hmm_tui.tui.correct.source_corpus import LetterSpan

_MOST_WORDS_NAMED = 4


class Effect(NamedTuple):
    corrections: int  # of tags and of words
    missed: list[str]  # the word of each that the new model still gets wrong
    sentence_ends: int  # corrections that no model learns
    others_changed: int


def retrain(corrections: Corrections, progress: Progress) -> TextModel:
    """The model, having learnt the words and tags of each sentence that holds a correction."""
    model = corrections.model
    sentences = [
        list(zip(corrections.sentences[index].words, corrections.tags(index), strict=True))
        for index in _find_corrected_sentences(corrections)
    ]
    count = format_count(len(corrections.marks), "correction")
    lesson = f"{count} in {format_count(len(sentences), 'sentence')}"
    method = "; then ".join(filter(None, [model.provenance.method, lesson]))
    provenance = msgspec.structs.replace(model.provenance, method=method)
    return replace(model.add_sentences(sentences, progress).model, provenance=provenance)


def measure_effect(before: Corrections, after: Corrections, progress: Progress) -> Effect:
    """A correction is learnt if the new model, given the raw sentence alone, makes it by itself.

    Where the source gave the words, a tag is checked on those words.
    """
    total, missed, indexes = 0, [], _find_corrected_sentences(after)
    for done, index in enumerate(indexes):
        progress(Step("checking", done, len(indexes)))
        for span, is_learnt in _check_sentence(after, index):
            total += 1
            if not is_learnt:
                missed.append(after.token(after.place_of(span)).word)
    changed = sum(
        (span, tag) not in old and not after.marks.between(span.start, span.end)
        for old, new in _pair_changed_sentences(before, after)
        for span, tag in new
    )
    return Effect(total, missed, len(after.marks) - total, changed)


def describe_effect(effect: Effect, name: str) -> str:
    total, missed, ends, changed = effect
    words = list(dict.fromkeys(missed))
    sentences = [f"Now using {name}."]
    if total:
        learnt = f"{total - len(missed):,} of {format_count(total, 'correction')}"
        sentences = [f"Now using {name}, which has learnt {learnt}."]
    if words:
        named = [*words[:_MOST_WORDS_NAMED], "…"] if len(words) > _MOST_WORDS_NAMED else words
        sentences.append(f"It still gets these wrong: {', '.join(named)}.")
    if ends:
        sentences.append(
            f"Rules find sentences, so it can't learn {format_count(ends, 'sentence end')}."
        )
    if changed:
        sentences.append(
            f"It also cuts or tags {format_count(changed, 'other word')} here differently."
        )
    return " ".join(sentences)


def _find_corrected_sentences(corrections: Corrections) -> list[int]:
    find = corrections.text.find_sentence
    return sorted({find(span.start) for span in corrections.marks.entries})


def _check_sentence(corrections: Corrections, index: int) -> Iterator[tuple[LetterSpan, bool]]:
    sentence, start = corrections.sentences[index], corrections.text.starts[index]
    found = corrections.model.tag_text(
        sentence.text or replace_underscores(" ".join(sentence.words)), raw=True
    )
    words = [word for each in found for word in each.words]
    from_raw = {}
    if join_letters(words) == join_letters(sentence.words):
        from_raw = _map_tags(words, list(chain.from_iterable(each.tags for each in found)), start)
    tags = from_raw
    if not corrections.corpus.is_raw:
        tags = _map_tags(sentence.words, corrections.answers[index].tags, start)
    starts = {span.start for span in from_raw}
    for span in corrections.marks_in(index):
        value = corrections.marks.value(span)
        if not span.is_gap:
            yield span, tags.get(span) == value
        elif value == Gap.JOINED:
            yield span, corrections.text.find_word(span.start)[1] in from_raw
        elif value == Gap.WORD and corrections.corpus.gap_at(span.start) is not Gap.SENTENCE:
            yield span, span.start in starts


def _map_tags(words: Sequence[str], tags: Sequence[str], start: int) -> dict[LetterSpan, str]:
    spans = map(LetterSpan._make, pairwise(find_word_starts(words, start)))
    return dict(zip(spans, tags, strict=True))


_TaggedSpans = set[tuple[LetterSpan, str]]


def _pair_changed_sentences(
    before: Corrections, after: Corrections
) -> Iterator[tuple[_TaggedSpans, _TaggedSpans]]:
    for index, start in enumerate(after.text.starts[:-1]):
        at = before.text.find_sentence(start)
        old = before.sentences[at].words, before.answers[at].tags, before.text.starts[at]
        new = after.sentences[index].words, after.answers[index].tags, start
        if old != new:
            yield set(_map_tags(*old).items()), set(_map_tags(*new).items())
