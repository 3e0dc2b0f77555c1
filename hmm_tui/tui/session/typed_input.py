"""A typed input with the user's pins and joins, as one model reads it.

Only the blocks that are looked at are read, so a key costs the same in a text of any length.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from os.path import commonprefix
from typing import Self, TypeVar

from hmm_tui.analysis.decoding import Decoding
from hmm_tui.jobs.kinds import Model
from hmm_tui.jobs.typed_input import Reader, TypedSentence
from hmm_tui.views.pages.kind import pages_of

T = TypeVar("T")

_SYLLABLE = re.compile(r"[^\W_]+|.?", re.DOTALL)


@dataclass(frozen=True, eq=False)
class TypedInput:
    """Pins and joins are kept by the character at which their word or syllable starts."""

    model: Model
    model_name: str
    reader: Reader
    text: str = ""
    chosen_raw: bool | None = None
    pins: Mapping[int, str] = field(default_factory=dict)
    joins: Mapping[int, bool] = field(default_factory=dict)
    is_edited: bool = False  # The model differs from the one saved under its name.
    # Two identity tokens, which the Correct page compares with `is`.
    # `edition` is replaced by any change other than setting or removing a pin or a join.
    edition: object = field(default_factory=object)
    # `origin` is replaced by a new text, or by an edit that leaves no pin or join.
    origin: object = field(default_factory=object)

    @classmethod
    def of(cls, model: Model, model_name: str, text: str = "") -> Self:
        return cls(model, model_name, pages_of(model).make_reader(model), text)

    @cached_property
    def is_raw(self) -> bool:
        if self.chosen_raw is not None:
            return self.chosen_raw
        return self.reader.is_raw(self.text)

    def with_model(self, model: Model, name: str, *, is_edited: bool = False) -> Self:
        pins = {start: label for start, label in self.pins.items() if label in model.labels}
        reader = pages_of(model).make_reader(model)
        typed = replace(self, model=model, model_name=name, reader=reader, is_edited=is_edited)
        return replace(typed, pins=pins, edition=object())

    def with_new_text(self, text: str, raw: bool | None) -> Self:
        typed = replace(self, text=text, chosen_raw=raw, pins={}, joins={})
        return replace(typed, edition=object(), origin=object())

    def with_text(self, text: str, cursor: int) -> Self:
        """After an edit that ends at the cursor. Pins and joins move with their words.

        A word that is typed over loses them.
        """
        if not (self.pins or self.joins):
            return replace(self, text=text, edition=object(), origin=object())
        tail = len(commonprefix([self.text[::-1], text[cursor:][::-1]]))  # noqa: RUF071
        fronts = [each[: len(each) - tail] for each in (self.text, text)]
        head = len(commonprefix(fronts))  # noqa: RUF071

        def move(marks: Mapping[int, T]) -> dict[int, T]:
            moved = {}
            for at, mark in marks.items():
                to = at if at < head else at + len(text) - len(self.text)
                is_retyped = _read_syllable(self.text, at) != _read_syllable(text, to)
                if not (
                    head <= at < len(self.text) - tail or (is_retyped and self.reader.has_words)
                ):
                    moved[to] = mark
            return moved

        pins, joins = move(self.pins), move(self.joins)
        origin = self.origin if pins or joins else object()
        return replace(self, text=text, pins=pins, joins=joins, edition=object(), origin=origin)

    def sentence_at(self, offset: int) -> TypedSentence | None:
        """The last that starts at or before the character, or else the first."""
        return next(self.backwards(offset + 1), None) or next(self.onwards(0), None)

    def onwards(self, offset: int) -> Iterator[TypedSentence]:
        """The sentences that start at the character or after it."""
        for index in range(self._block_index(offset), len(self._blocks)):
            yield from (each for each in self._sentences(index) if each.start >= offset)

    def backwards(self, offset: int) -> Iterator[TypedSentence]:
        """The sentences that start before the character, the nearest first."""
        for index in range(self._block_index(offset), -1, -1) if self._blocks else ():
            yield from (each for each in self._sentences(index)[::-1] if each.start < offset)

    def decode(self, sentence: TypedSentence, *, with_pins: bool = True) -> Decoding:
        unpinned = self.reader.decode(sentence.source, ())
        if not (with_pins and self.pins):
            return unpinned
        labels = unpinned.scored.labels
        pins = tuple(
            (position, labels.index(label))
            for position, word in enumerate(sentence.words)
            if (label := self.pins.get(word.start)) in labels
        )
        return self.reader.decode(sentence.source, pins)

    @cached_property
    def _blocks(self) -> list[tuple[int, int]]:
        return list(self.reader.find_blocks(self.text))

    def _block_index(self, offset: int) -> int:
        return max(bisect_right(self._blocks, offset, key=lambda span: span[0]) - 1, 0)

    def _sentences(self, index: int) -> list[TypedSentence]:
        start, end = self._blocks[index]
        joins = tuple((at - start, join) for at, join in self.joins.items() if start < at < end)
        return [
            each.shift(start) if start else each
            for each in self.reader.sentences(self.text[start:end], self.is_raw, joins)
        ]


def _read_syllable(text: str, start: int) -> str:
    found = _SYLLABLE.match(text, start)
    return found[0] if found else ""
