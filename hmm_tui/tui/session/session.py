"""What the app's pages share: a model, an input, the selected word, and a way back."""

import math
from bisect import bisect_right
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from hmm_tui.analysis.decoding import Decoding
from hmm_tui.formats.plain_text import plain_text
from hmm_tui.jobs.model_file import Model
from hmm_tui.jobs.typed_input import Sentence
from hmm_tui.support.errors import InputError
from hmm_tui.text.model import TextModel
from hmm_tui.text.sentences import Word
from hmm_tui.tui.session.examples import first_input
from hmm_tui.tui.session.typed_text import TypedText

_UNDO_STEPS = 200
_WORDS_IN_A_BAND = 12


class Selection(NamedTuple):
    sentence: Sentence
    decoding: Decoding
    position: int

    @property
    def word(self) -> Word:
        return self.sentence.words[self.position]


class Stretch(NamedTuple):
    sentence: Sentence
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
        text, self.cursor = first_input(model) if text is None else (plain_text(text), 0)
        self.document = TypedText.of(model, model_name, text)
        self.is_waiting = False
        self.is_typed = False  # since the input was last put in the history
        self.on_leaving: Callable[[], None] = lambda: None  # called before an input is replaced
        self._largest_work = largest_work
        self.instead: int | None = None  # the label that "why not that?" asks about
        self.before: TypedText | None = None  # what the last pin, join or change of model changed
        self.problem = ""  # why there is no selection, unless the input is empty
        self.selection: Selection | None = None
        self.observer: Callable[[], None] = lambda: None
        self._past: list[tuple[TypedText, int]] = []
        self._future: list[tuple[TypedText, int]] = []
        self._is_typing = False
        self._last_text = ""  # for a tagger, while a series model is in use
        self._update()

    @property
    def model(self) -> Model:
        return self.document.model

    @property
    def model_name(self) -> str:
        return self.document.model_name

    def use_model(self, model: Model, name: str, *, is_edited: bool = False) -> None:
        """Keeps the input if the model can read it."""
        document = self.document.with_model(model, name, is_edited=is_edited)
        if document.is_text == self.document.is_text and _is_readable(document):
            # A run of edits shows what all of them have changed.
            unedited = self.before if is_edited and self.document.is_edited else None
            self.change(document, is_what_if=True)
            self.before = unedited or self.before
        else:
            text, cursor = first_input(model)
            if isinstance(model, TextModel) and self._last_text:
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
        document, text = self.document, plain_text(text)
        if document.is_text:
            self._last_text = document.text
        if model is not None and model is not document.model:
            document = document.with_model(model, model_name)
        self.change(replace(document, text=text, chosen_raw=raw, pins={}, joins={}), cursor)

    def type(self, text: str, cursor: int) -> None:
        """Undo takes back a run of typing at once; a paste or a cut is a step of its own."""
        is_one_key = abs(len(text) - len(self.document.text)) <= 1
        ends_a_line = self.document.is_text and text[cursor - 1 : cursor] == "\n"
        if ends_a_line or not is_one_key:
            self.on_leaving()
        document = self.document.with_text(text, cursor)
        if self._is_typing and is_one_key:
            self.document, self.cursor, self.instead = document, cursor, None
            self._update()
        else:
            self.change(document, cursor)
        self._is_typing, self.is_typed = is_one_key, True

    def change(
        self, document: TypedText, cursor: int | None = None, *, is_what_if: bool = False
    ) -> None:
        self._past = [*self._past[-_UNDO_STEPS:], (self.document, self.cursor)]
        self._future.clear()
        self._restore(document, self.cursor if cursor is None else cursor, is_what_if)

    def undo(self) -> None:
        self._travel(self._past, self._future, "undo")

    def redo(self) -> None:
        self._travel(self._future, self._past, "redo")

    def point_at(self, cursor: int) -> None:
        self.cursor, self.instead = cursor, None
        self._update()

    def select(self, position: int) -> None:
        """A word of the selected sentence; past either end, the nearest of the next sentence."""
        if self.selection is None:
            return
        sentence = self.selection.sentence
        if 0 <= position < len(sentence.words):
            self.point_at(sentence.words[position].start)
        elif other := self.neighbour(1 if position > 0 else -1):
            self.point_at(other.words[0 if position > 0 else -1].start)

    def neighbour(self, step: int) -> Sentence | None:
        """The next sentence or the one before, going round at the ends of the text."""
        if self.selection is None:
            return None
        document, start = self.document, self.selection.sentence.start
        try:
            if step > 0:
                return next(document.onwards(start + 1), None) or document.sentence_at(0)
            return next(document.backwards(start), None) or document.sentence_at(len(document.text))
        except InputError:
            return None

    def surroundings(self, words: int) -> list[Stretch]:
        """The selection, with about so many words on either side."""
        if self.selection is None:
            return []
        document, (sentence, decoding, position) = self.document, self.selection
        # Steps of a whole pane keep the words in their places while the selection moves.
        first = max(position // words - 1, 0) * words
        found = [Stretch(sentence, decoding, range(first, min(first + 3 * words, len(decoding))))]
        for others, is_after in (
            (document.backwards(sentence.start), False),
            (document.onwards(sentence.start + 1), True),
        ):
            room = words - (len(decoding) - position if is_after else position)
            with suppress(InputError):
                while room > 0 and (other := next(others, None)) and len(other.words) <= 3 * words:
                    stretch = Stretch(other, document.decode(other), range(len(other.words)))
                    found.insert(len(found) if is_after else 0, stretch)
                    room -= max(len(other.words), _WORDS_IN_A_BAND)
        return found

    def allow_large_inputs(self) -> None:
        self._largest_work = math.inf
        if self.is_waiting:
            self._update()

    def ask_about(self, label: int | None) -> None:
        self.instead = label
        self.observer()

    def _travel(
        self, source: list[tuple[TypedText, int]], target: list[tuple[TypedText, int]], verb: str
    ) -> None:
        if not source:
            raise InputError(f"There is nothing to {verb}.")
        target.append((self.document, self.cursor))
        self._restore(*source.pop(), is_what_if=False)

    def _restore(self, document: TypedText, cursor: int, is_what_if: bool) -> None:
        self.before = self.document if is_what_if else None
        self.document, self.cursor, self.instead, self._is_typing = document, cursor, None, False
        self._update()

    def _update(self) -> None:
        self.selection, self.problem, self.is_waiting = None, "", False
        try:
            if sentence := self.document.sentence_at(self.cursor):
                self.is_waiting = (
                    len(sentence.words) * self.document.reader.edges > self._largest_work
                )
                if self.is_waiting:
                    raise InputError("This is a long input. It will be ready in a moment…")
                after = bisect_right(sentence.words, self.cursor, key=lambda word: word.start)
                decoding = self.document.decode(sentence)
                self.selection = Selection(sentence, decoding, max(after - 1, 0))
        except InputError as error:
            self.problem = str(error)
        self.observer()


def _is_readable(document: TypedText) -> bool:
    try:
        if sentence := document.sentence_at(0):
            document.decode(sentence, with_pins=False)
    except InputError:
        return document.is_edited  # The message then says what the edit has made impossible.
    return True
