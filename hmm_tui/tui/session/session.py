"""What the app's pages share: a model, an input, the selected word, and undo."""

import math
from bisect import bisect_right
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from hmm_tui.analysis.decoding import Decoding
from hmm_tui.formats.plain_text import plain_text
from hmm_tui.jobs.kinds import Model
from hmm_tui.jobs.typed_input import TextSpan, TypedSentence
from hmm_tui.support.errors import InputError
from hmm_tui.tui.session.typed_input import TypedInput
from hmm_tui.views.pages.kind import KindPages, pages_of

_UNDO_STEPS = 200
_WORDS_IN_A_BAND = 12


class SelectedWord(NamedTuple):
    sentence: TypedSentence
    decoding: Decoding
    position: int

    @property
    def word(self) -> TextSpan:
        return self.sentence.words[self.position]


class NearbySentence(NamedTuple):
    sentence: TypedSentence
    decoding: Decoding
    positions: range


class Session:
    """Every change calls `observer`. `cursor` is a character of the selected word or frame."""

    def __init__(
        self,
        model: Model,
        model_name: str,
        text: str | None = None,
        *,
        largest_work: float = math.inf,
    ) -> None:
        """An input whose steps × edges pass `largest_work` waits for `allow_large_inputs`."""
        empty = TypedInput.of(model, model_name)
        text, self.cursor = empty.reader.suggest_input() if text is None else (plain_text(text), 0)
        self.typed = replace(empty, text=text)
        self.trained_on: list[Path] = []  # the files of the Train page's last run
        self.is_waiting = False  # The input is too large to decode until `allow_large_inputs`.
        self.is_typed = False  # The user has typed since the input was last put in the history.
        self.on_leaving: Callable[[], None] = lambda: None  # called before an input is replaced
        self._largest_work = largest_work
        self.instead: int | None = None  # the label that "why not that?" asks about
        self.before: TypedInput | None = None  # the input before the last pin, join or new model
        self.problem = ""  # why there is no selection, unless the input is empty
        self.selection: SelectedWord | None = None
        self.observer: Callable[[], None] = lambda: None
        self._past: list[tuple[TypedInput, int]] = []
        self._future: list[tuple[TypedInput, int]] = []
        self._is_typing = False
        self._last_text = ""  # the tagger's text, kept while a series model is in use
        self._decode_selection()

    @property
    def model(self) -> Model:
        return self.typed.model

    @property
    def model_name(self) -> str:
        return self.typed.model_name

    @property
    def pages(self) -> KindPages:
        """What the model's kind offers the pages."""
        return pages_of(self.model)

    def use_model(self, model: Model, name: str, *, is_edited: bool = False) -> None:
        """Keeps the input if the model can read it."""
        typed = self.typed.with_model(model, name, is_edited=is_edited)
        if type(typed.reader) is type(self.typed.reader) and _is_readable(typed):
            # A run of edits shows what all of them have changed.
            unedited = self.before if is_edited and self.typed.is_edited else None
            self.change(typed, is_what_if=True)
            self.before = unedited or self.before
        else:
            text, cursor = typed.reader.suggest_input()
            if typed.reader.has_words and self._last_text:
                text, cursor = self._last_text, 0
            self.open(text, model, name, cursor=cursor)

    def open(
        self,
        text: str,
        model: "Model | None" = None,
        model_name: str = "",
        *,
        raw: bool | None = None,
        cursor: int = 0,
    ) -> None:
        """A new input, for another model if one is given."""
        self.on_leaving()
        typed, text = self.typed, plain_text(text)
        if typed.reader.has_words:
            self._last_text = typed.text
        if model is not None and model is not typed.model:
            typed = typed.with_model(model, model_name)
        self.change(typed.with_new_text(text, raw), cursor)

    def type(self, text: str, cursor: int) -> None:
        """Takes the whole text after an edit, and decodes the sentence at the cursor.

        Undo takes back a run of typing at once; a paste or a cut is a step of its own.
        """
        is_one_key = abs(len(text) - len(self.typed.text)) <= 1
        ends_a_line = self.typed.reader.has_words and text[cursor - 1 : cursor] == "\n"
        if ends_a_line or not is_one_key:
            self.on_leaving()
        typed = self.typed.with_text(text, cursor)
        if self._is_typing and is_one_key:
            self.typed, self.cursor, self.instead = typed, cursor, None
            self._decode_selection()
        else:
            self.change(typed, cursor)
        self._is_typing, self.is_typed = is_one_key, True

    def change(
        self, typed: TypedInput, cursor: int | None = None, *, is_what_if: bool = False
    ) -> None:
        """A step that undo can take back. After a what-if, the pages mark the changed labels."""
        self._past = [*self._past[-_UNDO_STEPS:], (self.typed, self.cursor)]
        self._future.clear()
        self._set_input(typed, self.cursor if cursor is None else cursor, is_what_if)

    def undo(self) -> None:
        self._step_history(self._past, self._future, "There is nothing to undo.")

    def redo(self) -> None:
        self._step_history(self._future, self._past, "There is nothing to redo.")

    def point_at(self, cursor: int) -> None:
        self.cursor, self.instead = cursor, None
        self._decode_selection()

    def select(self, position: int) -> None:
        """A word of the selected sentence; past either end, the nearest of the next sentence."""
        if self.selection is None:
            return
        sentence = self.selection.sentence
        if 0 <= position < len(sentence.words):
            self.point_at(sentence.words[position].start)
        elif other := self.neighbour(1 if position > 0 else -1):
            self.point_at(other.words[0 if position > 0 else -1].start)

    def neighbour(self, step: int) -> TypedSentence | None:
        """The next sentence or the one before, going round at the ends of the text."""
        if self.selection is None:
            return None
        typed, start = self.typed, self.selection.sentence.start
        try:
            if step > 0:
                return next(typed.onwards(start + 1), None) or typed.sentence_at(0)
            return next(typed.backwards(start), None) or typed.sentence_at(len(typed.text))
        except InputError:
            return None

    def surroundings(self, words: int) -> list[NearbySentence]:
        """The selection, with about so many words on either side."""
        if self.selection is None:
            return []
        typed, (sentence, decoding, position) = self.typed, self.selection
        # The window moves a whole pane at a time, so words don't shift with each selection.
        first = max(position // words - 1, 0) * words
        found = [
            NearbySentence(sentence, decoding, range(first, min(first + 3 * words, len(decoding))))
        ]
        for others, is_after in (
            (typed.backwards(sentence.start), False),
            (typed.onwards(sentence.start + 1), True),
        ):
            room = words - (len(decoding) - position if is_after else position)
            with suppress(InputError):
                while room > 0 and (other := next(others, None)) and len(other.words) <= 3 * words:
                    stretch = NearbySentence(other, typed.decode(other), range(len(other.words)))
                    found.insert(len(found) if is_after else 0, stretch)
                    room -= max(len(other.words), _WORDS_IN_A_BAND)
        return found

    def allow_large_inputs(self) -> None:
        self._largest_work = math.inf
        if self.is_waiting:
            self._decode_selection()

    def ask_about(self, label: int | None) -> None:
        self.instead = label
        self.observer()

    def _step_history(
        self,
        source: list[tuple[TypedInput, int]],
        target: list[tuple[TypedInput, int]],
        refusal: str,
    ) -> None:
        if not source:
            raise InputError(refusal)
        target.append((self.typed, self.cursor))
        self._set_input(*source.pop(), is_what_if=False)

    def _set_input(self, typed: TypedInput, cursor: int, is_what_if: bool) -> None:
        self.before = self.typed if is_what_if else None
        self.typed, self.cursor, self.instead, self._is_typing = typed, cursor, None, False
        self._decode_selection()

    def _decode_selection(self) -> None:
        """Every change ends here: it decodes the cursor's sentence, and tells the observer."""
        self.selection, self.problem, self.is_waiting = None, "", False
        try:
            if sentence := self.typed.sentence_at(self.cursor):
                self.is_waiting = len(sentence.words) * self.typed.reader.edges > self._largest_work
                if self.is_waiting:
                    raise InputError("This is a long input. It will be ready in a moment…")
                after = bisect_right(sentence.words, self.cursor, key=lambda word: word.start)
                decoding = self.typed.decode(sentence)
                self.selection = SelectedWord(sentence, decoding, max(after - 1, 0))
        except InputError as error:
            self.problem = str(error)
        self.observer()


def _is_readable(typed: TypedInput) -> bool:
    try:
        if sentence := typed.sentence_at(0):
            typed.decode(sentence, with_pins=False)
    except InputError:
        return typed.is_edited  # The message then says what the edit has made impossible.
    return True
