"""The ways to open a text for correcting. Each gives a cursor, and notes for the user."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from hmm_tui.formats.journal import Correction, Journal, Source
from hmm_tui.support.errors import InputError
from hmm_tui.support.phrasing import format_count
from hmm_tui.support.progress import Progress, Step
from hmm_tui.text.model import TextModel
from hmm_tui.tui.correct.corrections import Corrections
from hmm_tui.tui.correct.source_corpus import (
    LetterSpan,
    WordPlace,
    file_source,
    read_source_corpus,
    source_path,
    tag_column_in,
    typed_source,
    with_corrected_sentences,
)
from hmm_tui.tui.correct.typed_text import TypedText
from hmm_tui.tui.session.typed_input import TypedInput

_FIRST = WordPlace(0, 0)
_SMALL_BACKLOG = 5


class OpenedCorpus(NamedTuple):
    corrections: Corrections
    cursor: WordPlace
    notes: Sequence[str]
    typed: TypedText | None = None


def open_file(path: Path, model: TextModel, progress: Progress) -> OpenedCorpus:
    corrections = Corrections(read_source_corpus(path, model, progress), model, progress)
    latest = next(reversed(corrections.marks.entries), None)
    last = corrections.text.find_word(corrections.text.starts[-1])[0]
    cursor = corrections.place_of(latest) if latest else corrections.next_to_check(last, 1)
    return OpenedCorpus(corrections, cursor or _FIRST, list(_notes(corrections)))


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
    corrections.orphans.clear()
    first = min(map(corrections.place_of, corrections.marks.entries), default=_FIRST)
    note = "These are the corrected sentences alone, as they were when you corrected them."
    return OpenedCorpus(corrections, first, [note])


def switch_model(
    corrections: Corrections, model: TextModel, cursor: LetterSpan, progress: Progress
) -> OpenedCorpus:
    """The same text for another model."""
    path, content = corrections.corpus.path, corrections.corpus.content
    columns = {
        (each.tag_column, tag_column_in(content, each)) for each in (model, corrections.model)
    }
    if path and len(columns) > 1:
        return open_file(path, model, progress)
    after = corrections.with_model(model, progress)
    return OpenedCorpus(after, after.place_of(cursor), list(_foreign_tags(after)))


def has_backlog(model: TextModel) -> bool:
    """Whether `open_typed` has many earlier sentences to tag, too."""
    return len(Journal(typed_source(model)).read()) > _SMALL_BACKLOG


def open_typed(
    typed: TypedInput, before: TypedText | None, model: TextModel, cursor: int, progress: Progress
) -> OpenedCorpus | None:
    """The text, with its pins and joins as corrections; then the typed sentences corrected earlier.

    `before` is the input as the Correct page last knew it.
    """
    text, source = TypedText(typed), typed_source(model)
    corpus = with_corrected_sentences(source, text.sentences, Journal(source).read())
    if not corpus.sentences:
        return None
    corpus.is_raw = typed.is_raw
    corrections, notes = Corrections(corpus, model, progress), []
    progress(Step("taking the pins and joins", 0, 0))
    outdated = text.find_outdated(before, corrections) if before else []
    edits = {
        **dict.fromkeys(outdated),
        **text.take_edits(before.typed if before else None, corrections),
    }
    try:
        corrections.edit(edits)
    except InputError as error:  # The disk is full. The page holds them, and can save them.
        notes.append(str(error))
    if outdated and not notes:  # Their sentences now have no reason to be here.
        return open_typed(typed, text, model, cursor, progress)
    corrections.catch_up(progress)
    text.show_disagreements(corrections)
    at = corrections.text.find_word(text.find_letter(cursor))[0]
    return OpenedCorpus(corrections, at, notes, text)


def _notes(corrections: Corrections) -> Iterator[str]:
    if corrections.marks.unsaved:
        yield f"Brought back {format_count(corrections.marks.unsaved, 'unsaved correction')}."
    if corrections.orphans:
        yield (
            f"The file has changed, and no longer has the words of "
            f"{format_count(len(corrections.orphans), 'correction')}. "
            "Those are kept: ^P can show them."
        )
    yield from _foreign_tags(corrections)


def _foreign_tags(corrections: Corrections) -> Iterator[str]:
    if corrections.has_foreign_tags:
        yield "The file has another tag set than the model. Switch models (^O), or train one (F8)."
