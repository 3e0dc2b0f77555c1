"""How a model reads typed input: a block at a time, keeping what it has read."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from hmm_tui.analysis.decoding import Decoding
from hmm_tui.analysis.scored_input import ScoredInput
from hmm_tui.support.errors import InputError

Joins = tuple[tuple[int, bool], ...]  # where a syllable starts, and whether it joins the one before
Pins = tuple[tuple[int, int], ...]  # position and label


class TextSpan(NamedTuple):
    """A word or frame, which is typed as the characters from `start` up to `end`."""

    text: str
    start: int
    end: int


class SyllableScores(NamedTuple):
    """How a segmenter scored a sentence's syllables, to join them into words."""

    starts: Sequence[int]  # each one's first character, counted from the sentence's
    scored: ScoredInput


class TypedSentence(NamedTuple):
    """A sentence of words or a sequence of frames, with their places in the text."""

    words: tuple[TextSpan, ...]
    source: tuple[str, ...]  # what `Reader.score` needs, and the key of the cached decoding
    note: str = ""
    syllables: SyllableScores | None = None

    def shift(self, characters: int) -> "TypedSentence":
        words = (
            TextSpan(text, start + characters, end + characters) for text, start, end in self.words
        )
        return self._replace(words=tuple(words))

    @property
    def start(self) -> int:
        return self.words[0].start

    @property
    def end(self) -> int:
        return self.words[-1].end


class LabelWording(NamedTuple):
    """The app's sentences that name a model's labels."""

    title: str = "States"
    awaiting: str = "The states will show here, as you type."
    copy: str = "Copy the states"
    copied: str = "Copied the states."
    save: str = "Save the states to a file"
    file_name: str = "states.txt"


class Reader:
    """A subclass gives `split` and `score`. This class itself is for models that read only files.

    Models whose readers are of one class can read each other's input.
    """

    title = "Observations"
    prompt = "This model reads files: open one with ^F"
    wording = LabelWording()
    has_words = False  # The input is language, whose syllables the user may join and split.
    shows_classifier = False  # whether to show each frame's likeliest state without transitions

    def __init__(self, edges: int = 0) -> None:
        self.edges = edges  # into one step of the lattice
        # Callers use these two cached forms, so an unchanged block or sentence costs nothing.
        self.sentences = lru_cache(maxsize=256)(self.split)
        self.decode = lru_cache(maxsize=128)(self._decode)

    def suggest_input(self) -> tuple[str, int]:
        """Something that the model reads well, and the character to select."""
        return "", 0

    def is_raw(self, text: str) -> bool:
        """Whether the model has to find the words itself."""
        return False

    def find_blocks(self, text: str) -> Iterator[tuple[int, int]]:
        """The spans that can be read apart from each other. By default, the whole text is one."""
        if text.strip():
            yield 0, len(text)

    def split(self, block: str, raw: bool, joins: Joins) -> list[TypedSentence]:
        raise InputError("This model reads files, and no typed input. Open one with ^F.")

    def score(self, source: tuple[str, ...]) -> ScoredInput:
        raise NotImplementedError

    def format_labels(self, sentence: TypedSentence, labels: Sequence[str]) -> str:
        """A line to copy or save."""
        return " ".join(labels) + "\n"

    def _decode(self, source: tuple[str, ...], pins: Pins) -> Decoding:
        scored = self.decode(source, ()).scored if pins else self.score(source)
        return Decoding(scored, dict(pins))
