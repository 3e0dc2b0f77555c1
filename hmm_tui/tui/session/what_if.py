"""Changes to try on the selected word: each shows what it changed, and can be undone."""

import re
from dataclasses import replace

from hmm_tui.analysis.decoding import Decoding
from hmm_tui.support.errors import ImpossibleInputError, InputError
from hmm_tui.text.model import TextModel
from hmm_tui.text.sentences import Word
from hmm_tui.tui.session.session import Selection, Session

_BETWEEN_SYLLABLES = re.compile(r"(?<=[^\s_])(?:_|\s+)(?=[^\s_])")


def selected(session: Session) -> Selection:
    if session.selection is None:
        raise InputError(session.problem or "Type something in the Tag page (F2) first.")
    return session.selection


def toggle_pin(session: Session, label: int) -> None:
    sentence, decoding, position = selected(session)
    start, name = sentence.words[position].start, decoding.scored.labels[label]
    pins = dict(session.document.pins)
    if pins.pop(start, None) != name:
        pins[start] = name
    document = replace(session.document, pins=pins)
    try:
        document.decode(sentence)
    except ImpossibleInputError:
        raise InputError(f"Every path with {name} here has probability 0.") from None
    session.change(document, is_what_if=True)


def join_with_next(session: Session) -> None:
    sentence, _, position = selected(session)
    if position + 1 == len(sentence.words):
        raise InputError("No word follows this one. To join two words, select the first.")
    word, following = sentence.words[position : position + 2]
    _force(session, word, dict.fromkeys([*_inner_starts(session, word), following.start], True))


def split(session: Session) -> None:
    """At the gap nearest to the cursor."""
    word = selected(session).word
    if not (starts := _inner_starts(session, word)):
        raise InputError(f"{word.text} has one syllable, so it can't be split.")
    _force(session, word, {min(starts, key=lambda start: abs(start - session.cursor)): False})


def toggle_raw(session: Session) -> None:
    document = session.document
    session.change(replace(document, chosen_raw=not document.is_raw), is_what_if=True)


def clear_marks(session: Session) -> None:
    session.change(replace(session.document, pins={}, joins={}), is_what_if=True)


def gaps_of_word(session: Session) -> tuple[Decoding, list[int]] | None:
    """The segmenter's decoding, and its syllables after each gap in and after the selected word."""
    document, model, selection = session.document, session.model, session.selection
    if not (selection and document.is_raw and isinstance(model, TextModel) and model.segmenter):
        return None
    start, end = selection.sentence.start, selection.sentence.end
    joins = {at - start: join for at, join in document.joins.items() if start < at < end}
    word = selection.word
    for syllables, reading in model.segmentation(document.text[start:end], joins):
        inside = [
            at for at, each in enumerate(syllables) if word.start <= start + each.start < word.end
        ]
        if inside:
            gaps = range(max(inside[0], 1), min(inside[-1] + 2, len(syllables)))
            return Decoding(reading), list(gaps)
    return None


def _inner_starts(session: Session, word: Word) -> list[int]:
    gaps = _BETWEEN_SYLLABLES.finditer(session.document.text, word.start, word.end)
    return [gap.end() for gap in gaps]


def _force(session: Session, word: Word, joins: dict[int, bool]) -> None:
    document = session.document
    pins = {at: pin for at, pin in document.pins.items() if at != word.start and at not in joins}
    changed = replace(document, pins=pins, joins={**document.joins, **joins})
    session.change(changed, word.start, is_what_if=True)
