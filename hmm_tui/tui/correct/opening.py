"""The ways to begin a draft. Each says where the cursor goes, and what the user should know."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from hmm_tui.formats.journal import Correction, Journal, Source
from hmm_tui.support.errors import InputError
from hmm_tui.support.phrasing import counted
from hmm_tui.support.progress import Progress
from hmm_tui.text.model import TextModel
from hmm_tui.tui.correct.corrections import Corrections
from hmm_tui.tui.correct.placing import Place
from hmm_tui.tui.correct.source_corpus import (
    Sentence,
    file_source,
    read_manuscript,
    source_path,
    typed_source,
    with_corrected_sentences,
)
from hmm_tui.tui.session.typed_text import TypedText

_FIRST = Place(0, 0)
_SMALL_BACKLOG = 5


class Opened(NamedTuple):
    draft: Corrections
    cursor: Place
    notes: Sequence[str]
    pins: dict[Place, str]  # those of a typed text


def file(path: Path, model: TextModel, progress: Progress) -> Opened:
    draft = Corrections(read_manuscript(path, model, progress), model, progress)
    last = draft.moved(_FIRST, len(draft))
    cursor = next(reversed(draft.corrections), None) or draft.next_to_check(last, 1) or _FIRST
    return Opened(draft, cursor, list(_notes(draft)), {})


def resumed(source: Source, model: TextModel, progress: Progress) -> Opened:
    path = source_path(source)
    if file_source(path, model).tag_set != source.tag_set:
        raise InputError(
            f"These are corrections of the {source.tag_set} tags of {path.name}. "
            "First switch to a model of those tags."
        )
    return file(path, model, progress)


def journal(
    source: Source, model: TextModel, only: Sequence[Correction] | None, progress: Progress
) -> Opened | None:
    """The corrected sentences alone, which need no file."""
    manuscript = with_corrected_sentences(source, [], only or Journal(source).read())
    if not manuscript.sentences:
        return None
    draft = Corrections(manuscript, model, progress)
    draft.strays = []
    note = "These are the corrected sentences alone, as they were when you corrected them."
    return Opened(draft, min(draft.corrections, default=_FIRST), [note], {})


def again(draft: Corrections, model: TextModel, cursor: Place, progress: Progress) -> Opened:
    """The same text for another model."""
    path = draft.manuscript.path
    if path and model.tag_column != draft.model.tag_column:
        return file(path, model, progress)
    after = draft.by(model, progress)
    return Opened(after, cursor, list(_foreign_tags(after)), {})


def has_backlog(model: TextModel) -> bool:
    """Whether `typed` has many earlier sentences to tag, too."""
    return len(Journal(typed_source(model)).read()) > _SMALL_BACKLOG


def typed(
    document: TypedText,
    model: TextModel,
    cursor: int,
    old_pins: Mapping[Place, str],
    progress: Progress,
) -> Opened | None:
    """The text with its pins as corrections; after it, the typed sentences corrected before.

    Of `old_pins`, from the last time, those that the text no longer has are taken back.
    """
    sentences, pins, at = [], {}, _FIRST
    for index, sentence in enumerate(document.onwards(0)):
        text = document.text[sentence.start : sentence.end] if document.is_raw else None
        sentences.append(Sentence(tuple(word.text for word in sentence.words), text=text))
        for position, word in enumerate(sentence.words):
            if word.start in document.pins:
                pins[Place(index, position)] = document.pins[word.start]
            if word.start <= cursor:
                at = Place(index, position)
    source = typed_source(model)
    manuscript = with_corrected_sentences(source, sentences, Journal(source).read())
    if not manuscript.sentences:
        return None
    draft = Corrections(manuscript, model, progress)
    unpinned = {place: None for place, tag in old_pins.items() if draft.user_tag(place) == tag}
    kept = {place for place, tag in pins.items() if old_pins.get(place) == tag}
    draft.correct({place: tag for place, tag in (unpinned | pins).items() if place not in kept})
    return Opened(draft, at, [], pins)


def _notes(draft: Corrections) -> Iterator[str]:
    if draft.unsaved:
        yield f"Brought back {counted(draft.unsaved, 'unsaved correction')}."
    if draft.strays:
        yield (
            f"The file has changed, and no longer has the words of "
            f"{counted(len(draft.strays), 'correction')}. Those are kept: ^P can show them."
        )
    yield from _foreign_tags(draft)


def _foreign_tags(draft: Corrections) -> Iterator[str]:
    if draft.has_foreign_tags:
        yield "The file has another tag set than the model. Switch models (^O), or train one (F8)."
