"""A tagger with all that it needs to read real text: a tokeniser, a segmenter, a word list."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import msgspec

from hmm_tui.formats.archive import read_archive
from hmm_tui.formats.corpora.contractions import Contraction
from hmm_tui.formats.folders import BUNDLED_MODELS
from hmm_tui.support.errors import InputError
from hmm_tui.support.phrasing import format_count
from hmm_tui.support.progress import Progress, silently
from hmm_tui.support.record import Provenance, Record
from hmm_tui.text.conventions import Conventions, learn_conventions
from hmm_tui.text.segmenter.hmm import Segmenter
from hmm_tui.text.sentences import Word, locate, words_in
from hmm_tui.text.splitter import Joins, Segmentation, Splitter
from hmm_tui.text.taggers import kinds
from hmm_tui.text.taggers.base import Tagger
from hmm_tui.text.taggers.smoothed import SmoothedTagger
from hmm_tui.text.training_data import TrainingData

if TYPE_CHECKING:
    from hmm_tui.text.evidence.sentence import ScoredSentence
    from hmm_tui.text.retraining import Retraining

TAG_COLUMNS = ("upos", "xpos")


class TaggedSentence(NamedTuple):
    words: list[str]
    tags: list[str]
    confidence: list[float]
    log_probability: float
    spans: list[tuple[int, int]]  # each word's start and end in the text


class CountSource(msgspec.Struct, frozen=True):
    """A corpus that a model's counts come from."""

    name: str
    words: int
    weight: float = 1.0  # how many times each of its words was counted
    is_model_labelled: bool = False


@dataclass(frozen=True)
class TextModel:
    """Where `raw` is None, a text is taken as segmented if its author joined words with `_`."""

    tagger: Tagger
    segmenter: Segmenter | None = None
    conventions: Conventions = field(default_factory=Conventions)
    tag_column: str = "upos"
    provenance: Provenance = field(default_factory=Provenance)
    listed_words: tuple[str, ...] = ()
    sources: tuple[CountSource, ...] = ()  # given if any is weighted or model-labelled
    replaces: str = ""  # what an earlier model of the same name was trained on

    def __post_init__(self) -> None:
        respeller = self.segmenter.respeller if self.segmenter else None
        object.__setattr__(self, "tagger", self.tagger.with_respeller(respeller))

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
        *,
        weights: Sequence[float] | None = None,
        word_list: Mapping[str, Iterable[str]] | Iterable[str] = (),
        short_forms: Mapping[str, Iterable[str]] | None = None,
        smoothing: Mapping[str, float] | None = None,
        min_count: int = 1,
    ) -> Self:
        """A sentence is a list of (word, tag), with `_` or a space between a word's syllables.

        `texts`, the sentences as they were written, teach the tokeniser a little more, and so do
        `contractions` such as ("du", ["de", "le"]). `TrainingData` describes the rest.
        """
        from hmm_tui.text.segmenter.training import train_segmenter

        if tag_column not in TAG_COLUMNS:
            raise InputError(f"tag_column must be {' or '.join(TAG_COLUMNS)}.")
        corpus = _as_lists(sentences)
        listed, forms = _as_mapping(word_list), _as_mapping(short_forms or {})
        data = TrainingData(corpus, weights, listed, forms, smoothing, min_count)
        tagger = kinds.train(data, kind, progress)
        words = [[word for word, _ in sentence] for sentence in corpus]
        return cls(
            tagger,
            train_segmenter(data, progress),
            learn_conventions(words, texts, contractions),
            tag_column,
            provenance or Provenance(),
        )

    @classmethod
    def from_record(cls, record: Record) -> Self:
        tag_column = record.value("tag_column", str)
        if tag_column not in TAG_COLUMNS:
            raise record.refuse("tag_column", f"must be {' or '.join(TAG_COLUMNS)}")
        provenance, tagger = record.value("provenance", Provenance), record.part("tagger")
        if "bundled" in tagger:
            model = cls._merge_tags_of_bundled(tagger)
            return replace(model, tag_column=tag_column, provenance=provenance)
        return cls(
            kinds.from_record(tagger),
            Segmenter.from_record(record.part("segmenter")) if "segmenter" in record else None,
            record.value("conventions", Conventions),
            tag_column,
            provenance,
            record.names("listed_words"),
            record.optional("sources", tuple[CountSource, ...], ()),
            record.optional("replaces", str, ""),
        )

    @classmethod
    def _merge_tags_of_bundled(cls, record: Record) -> Self:
        """Such a file holds no counts: it names a bundled tagger, and renames its tags."""
        paths = {path.stem: path for path in BUNDLED_MODELS.glob("*.hmm")}
        path = paths.get(record.value("bundled", str))
        base = Record(read_archive(path) if path else {})
        if "tagger" not in base or "lexicon" not in base.part("tagger"):
            raise record.refuse("bundled", "must name a bundled word-aware or trigram tagger")
        model, names = cls.from_record(base), record.value("tag_names", dict[str, str])
        if names.keys() != set(model.labels) or not all(names.values()):
            raise record.refuse("tag_names", f"must name each of {', '.join(model.labels)}")
        assert isinstance(model.tagger, SmoothedTagger)
        segmenter = model.segmenter and replace(
            model.segmenter, role_tags=tuple(names[tag] for tag in model.segmenter.role_tags)
        )
        return replace(model, tagger=model.tagger.merge_tags(names), segmenter=segmenter)

    def to_record(self) -> dict[str, Any]:
        needs_format_2 = self.tagger.needs_format_2 or (
            self.segmenter and self.segmenter.needs_format_2
        )
        optional = {"sources": list(self.sources), "replaces": self.replaces}
        return {
            **({"format": 2} if needs_format_2 else {}),
            **{name: value for name, value in optional.items() if value},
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
        return f"{self.kind} tagger · {format_count(len(self.labels), 'tag')}"

    @property
    def lineage(self) -> str:
        """The same for a model, those retrained from it, and a later release of it."""
        return self.replaces or self.provenance.trained_on

    def add_sentences(
        self,
        sentences: Iterable[Sequence[tuple[str, str]]],
        progress: Progress = silently,
        weights: Sequence[float] | None = None,
    ) -> "Retraining":
        """Teaches the tagger and the segmenter these sentences too. It needs no earlier corpus."""
        from hmm_tui.text.retraining import retrain

        return retrain(self, TrainingData(_as_lists(sentences), weights), progress)

    def with_words(self, words: Mapping[str, Iterable[str]]) -> Self:
        """The same model, but in raw text each of these is one word, and takes only its tags."""
        if not isinstance(words, Mapping) or any(tags is None for tags in words.values()):
            raise InputError('Give each word a list of tags, which may be empty: {"học máy": []}.')
        listed = tuple(dict.fromkeys([*self.listed_words, *words]))
        return replace(self, tagger=self.tagger.with_words(words), listed_words=listed)

    def reading(self, words: Sequence[str]) -> "ScoredSentence":
        """The tagger's, which also says where its counts come from."""
        scored = self.tagger.reading(words)
        scored.sources = self.sources
        return scored

    def tag(self, words: Sequence[str]) -> list[str]:
        return self.tagger.tag(words)

    def tag_many(self, sentences: Iterable[Sequence[str]]) -> list[list[str]]:
        return self.tagger.tag_many(sentences)

    def is_segmented(self, text: str) -> bool:
        return self.splitter.is_segmented(text)

    def split(
        self, text: str, raw: bool | None = None, joins: Joins | None = None
    ) -> list[list[Word]]:
        """The words of each sentence. `joins` maps the offset at which a syllable starts to
        whether it must join the one before (True) or start a word (False)."""
        return words_in(text, self._words(text, raw, joins))

    def split_lines(self, lines: Sequence[str], raw: bool) -> list[list[list[str]]]:
        """For each line, the words of each of its sentences: quicker, for having no offsets."""
        return self.splitter.split_lines(lines, raw)

    def segmentation(self, text: str, joins: Joins | None = None) -> list[Segmentation]:
        """How the segmenter reads each sentence of raw text; nothing if there is no segmenter."""
        return self.splitter.segmentation(text, joins or {})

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
        return self.splitter.split(text, raw, joins or {})

    @cached_property
    def splitter(self) -> Splitter:
        return Splitter(self.conventions, self.segmenter, self.listed_words, self.tagger.knows)


def _as_lists(sentences: Iterable[Sequence[tuple[str, str]]]) -> list[Sequence[tuple[str, str]]]:
    return [list(each) if isinstance(each, Iterator) else each for each in sentences]


def _as_mapping(words: Mapping[str, Iterable[str]] | Iterable[str]) -> dict[str, list[str]]:
    entries = words if isinstance(words, Mapping) else dict.fromkeys(words, ())
    if isinstance(words, str) or not all(isinstance(word, str) for word in entries):
        raise InputError('Give the words as a list, or each with a list: {"học máy": ["NOUN"]}.')
    return {word: [each] if isinstance(each, str) else list(each) for word, each in entries.items()}


train_tagger = TextModel.train
