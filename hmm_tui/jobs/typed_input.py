"""How a model reads typed input, a block at a time. What it has read once, it keeps."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from hmm_tui.analysis.decoding import Decoding
from hmm_tui.analysis.scored_input import ScoredInput
from hmm_tui.jobs.model_file import Model
from hmm_tui.text.model import TextModel
from hmm_tui.text.sentences import Word

Joins = tuple[tuple[int, bool], ...]  # where a syllable starts, and whether it joins the one before
Pins = tuple[tuple[int, int], ...]  # position and label

# A line; or, of a line too long to read at every key, as many sentences or words as fit.
_BLOCK = re.compile(r"\S.{0,3000}$|\S.{0,3000}[.?!…](?=\s)|\S.{0,3000}(?=\s)|\S{1,3000}", re.M)


class Sentence(NamedTuple):
    """A sentence of words or a sequence of frames, with their places in the text."""

    words: tuple[Word, ...]
    source: tuple[str, ...]  # what the model's reading is made from
    note: str = ""

    def moved(self, characters: int) -> "Sentence":
        words = (
            Word(text, start + characters, end + characters) for text, start, end in self.words
        )
        return self._replace(words=tuple(words))

    @property
    def start(self) -> int:
        return self.words[0].start

    @property
    def end(self) -> int:
        return self.words[-1].end


class Reader(ABC):
    prompt = "Type or paste a sentence"

    def __init__(self, edges: int) -> None:
        self.edges = edges  # into one step
        self.sentences = lru_cache(maxsize=256)(self._sentences)
        self.decode = lru_cache(maxsize=128)(self._decode)

    @abstractmethod
    def blocks(self, text: str) -> Iterator[tuple[int, int]]:
        """The spans that can be read apart from each other."""

    @abstractmethod
    def _sentences(self, block: str, raw: bool, joins: Joins) -> list[Sentence]: ...

    @abstractmethod
    def _reading(self, source: tuple[str, ...]) -> ScoredInput: ...

    def _decode(self, source: tuple[str, ...], pins: Pins) -> Decoding:
        reading = self.decode(source, ()).scored if pins else self._reading(source)
        return Decoding(reading, dict(pins))


class TextReader(Reader):
    def __init__(self, model: TextModel) -> None:
        super().__init__(model.tagger.states * len(model.labels))
        self._model = model

    def blocks(self, text: str) -> Iterator[tuple[int, int]]:
        return (match.span() for match in _BLOCK.finditer(text))

    def _sentences(self, block: str, raw: bool, joins: Joins) -> list[Sentence]:
        split = self._model.split(block, raw, dict(joins))
        return [Sentence(tuple(words), tuple(word.text for word in words)) for words in split]

    def _reading(self, source: tuple[str, ...]) -> ScoredInput:
        return self._model.tagger.reading(source)


def reader_for(model: Model) -> Reader:
    if isinstance(model, TextModel):
        return TextReader(model)
    from hmm_tui.series.frontend.typed_input import SeriesReader

    return SeriesReader(model)
