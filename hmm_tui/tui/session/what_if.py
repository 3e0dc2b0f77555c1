"""Changes to try on the selected word: each shows what it changed, and can be undone."""

import re
from dataclasses import replace
from functools import lru_cache

from hmm_tui.analysis.decoding import Decoding
from hmm_tui.jobs.typed_input import TextSpan
from hmm_tui.support.errors import ImpossibleInputError, InputError
from hmm_tui.tui.session.session import SelectedWord, Session

_BETWEEN_SYLLABLES = re.compile(r"(?<=[^\s_])(?:_|\s+)(?=[^\s_])")


def require_selection(session: Session) -> SelectedWord:
    if session.selection is None:
        raise InputError(session.problem or "Type something in the Tag page (F2) first.")
    return session.selection


def toggle_pin(session: Session, label: int) -> None:
    sentence, decoding, position = require_selection(session)
    start, name = sentence.words[position].start, decoding.scored.labels[label]
    pins = dict(session.typed.pins)
    if pins.pop(start, None) != name:
        pins[start] = name
    typed = replace(session.typed, pins=pins)
    try:
        typed.decode(sentence)
    except ImpossibleInputError:
        raise InputError(f"Every path with {name} here has probability 0.") from None
    session.change(typed, is_what_if=True)


def join_with_next(session: Session) -> None:
    sentence, _, position = require_selection(session)
    if position + 1 == len(sentence.words):
        raise InputError("No word follows this one. To join two words, select the first.")
    word, following = sentence.words[position : position + 2]
    _force_joins(
        session, word, dict.fromkeys([*_inner_starts(session, word), following.start], True)
    )


def split(session: Session) -> None:
    """At the gap nearest to the cursor."""
    word = require_selection(session).word
    if not (starts := _inner_starts(session, word)):
        raise InputError(f"{word.text} has one syllable, so it can't be split.")
    _force_joins(session, word, {min(starts, key=lambda start: abs(start - session.cursor)): False})


def toggle_raw(session: Session) -> None:
    typed = session.typed
    session.change(replace(typed, chosen_raw=not typed.is_raw, edition=object()), is_what_if=True)


def clear_marks(session: Session) -> None:
    session.change(replace(session.typed, pins={}, joins={}), is_what_if=True)


def gaps_of_word(session: Session) -> tuple[Decoding, list[int]] | None:
    """The segmenter's decoding, and its syllables after each gap in and after the selected word."""
    selection = session.selection
    if not (selection and (syllables := selection.sentence.syllables)):
        return None
    start, word = selection.sentence.start, selection.word
    inside = [
        at for at, each in enumerate(syllables.starts) if word.start <= start + each < word.end
    ]
    if not inside:
        return None
    gaps = range(max(inside[0], 1), min(inside[-1] + 2, len(syllables.starts)))
    return _decode_syllables(syllables.scored), list(gaps)


# The panes ask for the same sentence each time that they are drawn.
_decode_syllables = lru_cache(maxsize=4)(Decoding)


def _inner_starts(session: Session, word: TextSpan) -> list[int]:
    gaps = _BETWEEN_SYLLABLES.finditer(session.typed.text, word.start, word.end)
    return [gap.end() for gap in gaps]


def _force_joins(session: Session, word: TextSpan, joins: dict[int, bool]) -> None:
    typed = session.typed
    pins = {at: pin for at, pin in typed.pins.items() if at != word.start and at not in joins}
    changed = replace(typed, pins=pins, joins={**typed.joins, **joins})
    session.change(changed, word.start, is_what_if=True)
