"""The ways to open a text for correcting. Each gives a cursor, and notes for the user."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from hmm_tui.formats.journal import Correction, Journal, Source
from hmm_tui.support.errors import InputError
from hmm_tui.support.phrasing import counted
from hmm_tui.support.progress import Progress
from hmm_tui.text.model import TextModel
from hmm_tui.tui.correct.corrections import Corrections
from hmm_tui.tui.correct.placing import WordPlace
from hmm_tui.tui.correct.source_corpus import (
    SourceSentence,
    file_source,
    read_source_corpus,
    source_path,
    tag_column_in,
    typed_source,
    with_corrected_sentences,
)
from hmm_tui.tui.session.typed_input import TypedInput

_FIRST = WordPlace(0, 0)
_SMALL_BACKLOG = 5


class OpenedCorpus(NamedTuple):
    corrections: Corrections
    cursor: WordPlace
    notes: Sequence[str]
    pins: dict[WordPlace, str]  # those of a typed text


def open_file(path: Path, model: TextModel, progress: Progress) -> OpenedCorpus:
    corrections = Corrections(read_source_corpus(path, model, progress), model, progress)
    last = corrections.move(_FIRST, len(corrections))
    cursor = (
        next(reversed(corrections.by_place), None) or corrections.next_to_check(last, 1) or _FIRST
    )
    return OpenedCorpus(corrections, cursor, list(_notes(corrections)), {})


def resume(source: Source, model: TextModel, progress: Progress) -> OpenedCorpus:
    path = source_path(source)
    if file_source(path, model).tag_set != source.tag_set:
        raise InputError(
            f"These are corrections of the {source.tag_set} tags of {path.name}. "
            "First switch to a model of those tags."
        )
    return open_file(path, model, progress)


def open_journal(
    source: Source, model: TextModel, only: Sequence[Correction] | None, progress: Progress
) -> OpenedCorpus | None:
    """The corrected sentences alone, which need no file."""
    corpus = with_corrected_sentences(source, [], only or Journal(source).read())
    if not corpus.sentences:
        return None
    corrections = Corrections(corpus, model, progress)
    corrections.orphans = []
    note = "These are the corrected sentences alone, as they were when you corrected them."
    return OpenedCorpus(corrections, min(corrections.by_place, default=_FIRST), [note], {})


def switch_model(
    corrections: Corrections, model: TextModel, cursor: WordPlace, progress: Progress
) -> OpenedCorpus:
    """The same text for another model."""
    path, content = corrections.corpus.path, corrections.corpus.content
    columns = {
        (each.tag_column, tag_column_in(content, each)) for each in (model, corrections.model)
    }
    if path and len(columns) > 1:
        return open_file(path, model, progress)
    after = corrections.with_model(model, progress)
    return OpenedCorpus(after, cursor, list(_foreign_tags(after)), {})


def has_backlog(model: TextModel) -> bool:
    """Whether `open_typed` has many earlier sentences to tag, too."""
    return len(Journal(typed_source(model)).read()) > _SMALL_BACKLOG


def open_typed(
    typed: TypedInput,
    model: TextModel,
    cursor: int,
    old_pins: Mapping[WordPlace, str],
    progress: Progress,
) -> OpenedCorpus | None:
    """The text with its pins as corrections; after it, the typed sentences corrected before.

    Of `old_pins`, from the last time, those that the text no longer has are taken back.
    """
    sentences, pins, at = [], {}, _FIRST
    for index, sentence in enumerate(typed.onwards(0)):
        text = typed.text[sentence.start : sentence.end] if typed.is_raw else None
        sentences.append(SourceSentence(tuple(word.text for word in sentence.words), text=text))
        for position, word in enumerate(sentence.words):
            if word.start in typed.pins:
                pins[WordPlace(index, position)] = typed.pins[word.start]
            if word.start <= cursor:
                at = WordPlace(index, position)
    source = typed_source(model)
    corpus = with_corrected_sentences(source, sentences, Journal(source).read())
    if not corpus.sentences:
        return None
    corrections = Corrections(corpus, model, progress)
    unpinned = {
        place: None for place, tag in old_pins.items() if corrections.user_tag(place) == tag
    }
    kept = {place for place, tag in pins.items() if old_pins.get(place) == tag}
    corrections.correct(
        {place: tag for place, tag in (unpinned | pins).items() if place not in kept}
    )
    return OpenedCorpus(corrections, at, [], pins)


def _notes(corrections: Corrections) -> Iterator[str]:
    if corrections.unsaved:
        yield f"Brought back {counted(corrections.unsaved, 'unsaved correction')}."
    if corrections.orphans:
        yield (
            f"The file has changed, and no longer has the words of "
            f"{counted(len(corrections.orphans), 'correction')}. Those are kept: ^P can show them."
        )
    yield from _foreign_tags(corrections)


def _foreign_tags(corrections: Corrections) -> Iterator[str]:
    if corrections.has_foreign_tags:
        yield "The file has another tag set than the model. Switch models (^O), or train one (F8)."
