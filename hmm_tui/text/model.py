"""A tagger with all that it needs to read real text: a tokeniser, a segmenter, a word list."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import msgspec

from hmm_tui.support.errors import InputError
from hmm_tui.support.phrasing import counted
from hmm_tui.support.progress import Progress, silently
from hmm_tui.support.record import Provenance, Record
from hmm_tui.text.contractions import Contraction
from hmm_tui.text.conventions import Conventions, learn_conventions
from hmm_tui.text.segmenter.hmm import Segmenter
from hmm_tui.text.segmenter.training import train_segmenter
from hmm_tui.text.sentences import Word, locate, words_in
from hmm_tui.text.splitter import Joins, Segmentation, Splitter
from hmm_tui.text.taggers import kinds
from hmm_tui.text.taggers.base import Tagger

TAG_COLUMNS = ("upos", "xpos")


class TaggedSentence(NamedTuple):
    words: list[str]
    tags: list[str]
    confidence: list[float]
    log_probability: float
    spans: list[tuple[int, int]]  # each word's start and end in the text


@dataclass(frozen=True)
class TextModel:
    """Where `raw` is None, a text is taken as segmented if its author joined words with `_`."""

    tagger: Tagger
    segmenter: Segmenter | None = None
    conventions: Conventions = field(default_factory=Conventions)
    tag_column: str = "upos"
    provenance: Provenance = field(default_factory=Provenance)
    listed_words: tuple[str, ...] = ()

    @classmethod
    def train(
        cls,
        sentences: Iterable[Sequence[tuple[str, str]]],
        kind: str = kinds.DEFAULT_KIND,
        progress: Progress = silently,
        provenance: Provenance | None = None,
        tag_column: str = "upos",
        texts: Sequence[str | None] = (),
        contractions: Iterable[Contraction] = (),
    ) -> Self:
        """A sentence is a list of (word, tag), with `_` or a space between a word's syllables.

        `texts`, the sentences as they were written, teach the tokeniser a little more, and so do
        `contractions` such as ("du", ["de", "le"]).
        """
        if tag_column not in TAG_COLUMNS:
            raise InputError(f"tag_column must be {' or '.join(TAG_COLUMNS)}.")
        corpus = [list(each) if isinstance(each, Iterator) else each for each in sentences]
        tagger = kinds.train(corpus, kind, progress)
        words = [[word for word, _ in sentence] for sentence in corpus]
        return cls(
            tagger,
            train_segmenter(corpus, progress),
            learn_conventions(words, texts, contractions),
            tag_column,
            provenance or Provenance(),
        )

    @classmethod
    def from_record(cls, record: Record) -> Self:
        tag_column = record.value("tag_column", str)
        if tag_column not in TAG_COLUMNS:
            raise record.refuse("tag_column", f"must be {' or '.join(TAG_COLUMNS)}")
        return cls(
            kinds.from_record(record.part("tagger")),
            Segmenter.from_record(record.part("segmenter")) if "segmenter" in record else None,
            record.value("conventions", Conventions),
            tag_column,
            record.value("provenance", Provenance),
            record.names("listed_words"),
        )

    def to_record(self) -> dict[str, Any]:
        return {
            "provenance": self.provenance,
            "tag_column": self.tag_column,
            "conventions": msgspec.to_builtins(self.conventions, order="deterministic"),
            "listed_words": list(self.listed_words),
            "tagger": self.tagger.to_record(),
            "segmenter": self.segmenter and self.segmenter.to_record(),
        }

    @property
    def kind(self) -> str:
        return self.tagger.kind

    @property
    def labels(self) -> tuple[str, ...]:
        return self.tagger.tags

    @property
    def summary(self) -> str:
        return f"{self.kind} tagger · {counted(len(self.labels), 'tag')}"

    def with_words(self, words: Mapping[str, Iterable[str]]) -> Self:
        """The same model, but in raw text each of these is one word, and takes only its tags."""
        if not isinstance(words, Mapping) or any(tags is None for tags in words.values()):
            raise InputError('Give each word a list of tags, which may be empty: {"học máy": []}.')
        listed = tuple(dict.fromkeys([*self.listed_words, *words]))
        return replace(self, tagger=self.tagger.with_words(words), listed_words=listed)

    def tag(self, words: Sequence[str]) -> list[str]:
        return self.tagger.tag(words)

    def tag_many(self, sentences: Iterable[Sequence[str]]) -> list[list[str]]:
        return self.tagger.tag_many(sentences)

    def is_segmented(self, text: str) -> bool:
        return self._splitter.is_segmented(text)

    def split(
        self, text: str, raw: bool | None = None, joins: Joins | None = None
    ) -> list[list[Word]]:
        """The words of each sentence. `joins` maps the offset at which a syllable starts to
        whether it must join the one before (True) or start a word (False)."""
        return words_in(text, self._words(text, raw, joins))

    def split_lines(self, lines: Sequence[str], raw: bool) -> list[list[list[str]]]:
        """For each line, the words of each of its sentences: quicker, for having no offsets."""
        return self._splitter.split_lines(lines, raw)

    def segmentation(self, text: str, joins: Joins | None = None) -> list[Segmentation]:
        """How the segmenter reads each sentence of raw text; nothing if there is no segmenter."""
        return self._splitter.segmentation(text, joins or {})

    def tag_text(
        self, text: str, raw: bool | None = None, joins: Joins | None = None
    ) -> list[TaggedSentence]:
        sentences = self._words(text, raw, joins)
        decoded, spans = self.tagger.decode_many(sentences), locate(text, sentences)
        if self.conventions.contractions:
            sentences = [list(map(str, words)) for words in sentences]
        return [
            TaggedSentence(words, *result, located)
            for words, result, located in zip(sentences, decoded, spans, strict=True)
        ]

    def _words(self, text: str, raw: bool | None, joins: Joins | None) -> list[list[str]]:
        if not isinstance(text, str):
            raise InputError("The text must be one string. For a list of words, use tag.")
        raw = not self.is_segmented(text) if raw is None else raw
        return self._splitter.split(text, raw, joins or {})

    @cached_property
    def _splitter(self) -> Splitter:
        return Splitter(self.conventions, self.segmenter, self.listed_words, self.tagger.knows)


train_tagger = TextModel.train
