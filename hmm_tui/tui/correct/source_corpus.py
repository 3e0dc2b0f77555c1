"""The sentences that are to be corrected: from a file, from typed text or from a journal."""

import os
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, chain, islice
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote_from_bytes, unquote_to_bytes

from hmm_tui.formats.corpora.conllu import UNSPECIFIED
from hmm_tui.formats.corpora.conllu_recutting import FixedSpan, find_fixed_spans
from hmm_tui.formats.corpora.corpus import CorpusFormat, CorpusSentence
from hmm_tui.formats.corpora.letters import find_word_starts, join_letters
from hmm_tui.formats.corpora.reader import find_tag_column, read_entries
from hmm_tui.formats.journal import Correction, Gap, Source
from hmm_tui.formats.sniff import sniff
from hmm_tui.formats.text_source import TextSource
from hmm_tui.support.errors import InputError
from hmm_tui.support.progress import Progress, Step
from hmm_tui.text.frontend.tagging import TextInput
from hmm_tui.text.model import TextModel
from hmm_tui.text.sentences import locate

Words = tuple[str, ...]

_WORDS_JUDGED = 20_000


class WordPlace(NamedTuple):
    sentence: int
    position: int


class LetterSpan(NamedTuple):
    """A word, in letters of the whole corpus. An empty span is the gap before its letter."""

    start: int
    end: int

    @property
    def is_gap(self) -> bool:
        return self.start == self.end


class SourceSentence(NamedTuple):
    words: Words
    given: Words = ()  # the file's tags, if it has any; "" for a word without one
    text: str | None = None
    line: int = 0


@dataclass(eq=False)
class SourceCorpus:
    """The sentences as the file or the model cut them, before any correction."""

    source: Source
    sentences: list[SourceSentence]
    path: Path | None = None
    format: CorpusFormat | None = None
    content: bytes = field(default=b"", repr=False)  # of the file, as last read or saved
    is_raw: bool = False  # The model found the words.
    fixed: Sequence[FixedSpan] = ()

    @property
    def name(self) -> str:
        return source_name(self.source)

    @cached_property
    def is_tagged(self) -> bool:
        return any(any(sentence.given) for sentence in self.sentences)

    @cached_property
    def occurrences(self) -> list[int]:
        """For each sentence, how many of the same words come before it."""
        seen = Counter[Words]()
        found = []
        for sentence in self.sentences:
            found.append(seen[sentence.words])
            seen[sentence.words] += 1
        return found

    @cached_property
    def letters(self) -> list[str]:
        return [join_letters(sentence.words) for sentence in self.sentences]

    @cached_property
    def starts(self) -> list[int]:
        """Each sentence's first letter, and then the end of the last."""
        return list(accumulate(map(len, self.letters), initial=0))

    @cached_property
    def joint(self) -> str:
        """What this corpus puts between the syllables of a word."""
        words = chain.from_iterable(sentence.words for sentence in self.sentences)
        text = "".join(islice(words, _WORDS_JUDGED))
        spaces, underscores = text.count(" "), text.count("_")
        if spaces == underscores:
            return " " if self.format is CorpusFormat.CONLLU else "_"
        return " " if spaces > underscores else "_"

    def find_word(self, letter: int) -> tuple[WordPlace, LetterSpan]:
        return find_word(self.sentences, self.starts, letter)

    def gap_at(self, letter: int) -> Gap:
        at, word = self.find_word(letter)
        if letter == self.starts[-1] or letter == self.starts[at.sentence]:
            return Gap.SENTENCE
        return Gap.WORD if letter == word.start else Gap.JOINED

    def find_obstacle(self, letter: int, gap: Gap) -> str:
        """Why the file can't have this gap before the letter; nothing if it can."""
        first = bisect_left(self.fixed, letter, key=lambda span: span.end)
        for start, end, is_sentence, reason in self.fixed[first : first + 2]:
            guards_edges = is_sentence or gap is Gap.JOINED
            if start < letter < end or (guards_edges and letter in (start, end)):
                return reason
        return ""

    def value_at(self, span: LetterSpan) -> str:
        """The source's own gap or tag there. It has no tag for what isn't one of its words."""
        if span.is_gap:
            return self.gap_at(span.start)
        at, word = self.find_word(span.start)
        tags = self.sentences[at.sentence].given
        return tags[at.position] if tags and word == span else ""


def find_word(
    sentences: Sequence[SourceSentence], starts: Sequence[int], letter: int
) -> tuple[WordPlace, LetterSpan]:
    """The word that holds the letter; past the end, the last word."""
    index = bisect_right(starts, letter, hi=len(sentences)) - 1
    edges = find_word_starts(sentences[index].words, starts[index])
    position = bisect_right(edges, letter, hi=len(edges) - 1) - 1
    return WordPlace(index, position), LetterSpan(*edges[position : position + 2])


def source_path(source: Source) -> Path:
    return Path(os.fsdecode(unquote_to_bytes(source.path)))


def source_name(source: Source) -> str:
    return source_path(source).name or "Typed text"


def typed_source(model: TextModel) -> Source:
    """Shared by a model and those retrained from it, but not by a model of another language."""
    return Source("", " ".join([model.lineage, *model.labels]))


def file_source(path: Path, model: TextModel) -> Source:
    # Quoted, for JSON can't hold every name that a file can have.
    return Source(quote_from_bytes(os.fsencode(path.resolve())), model.tag_column)


def tag_column_in(content: bytes, model: TextModel) -> str:
    """The column of a CoNLL-U file that holds tags like the model's."""
    return find_tag_column(TextSource([content], ""), model.tag_column, model.labels)


def read_source_corpus(path: Path, model: TextModel, progress: Progress) -> SourceCorpus:
    kind = sniff(TextSource.of_path(path))
    content = path.read_bytes()
    source = TextSource([content], str(path), path)
    format = CorpusFormat[kind.name] if kind.is_corpus else None
    is_raw = False
    if format:
        sentences = _read_tagged(
            read_entries(source, tag_column_in(content, model), may_be_untagged=True), progress
        )
    else:
        text_input = TextInput(source, model)
        sentences, is_raw = _read_untagged(text_input, progress), bool(text_input.raw)
    if not sentences:
        raise InputError(f"{path} has no words to correct.")
    fixed = []
    if format is CorpusFormat.CONLLU:
        fixed = list(find_fixed_spans(TextSource([content], str(path))))
    return SourceCorpus(file_source(path, model), sentences, path, format, content, is_raw, fixed)


def segment_again(corpus: SourceCorpus, model: TextModel, progress: Progress) -> SourceCorpus:
    """A file of raw text in the words that this model finds, if they have the same letters."""
    if not (corpus.is_raw and corpus.path):
        return corpus
    source = TextSource([corpus.content], str(corpus.path), corpus.path)
    other = replace(corpus, sentences=_read_untagged(TextInput(source, model, True), progress))
    return other if "".join(other.letters) == "".join(corpus.letters) else corpus


def with_corrected_sentences(
    source: Source, sentences: Sequence[SourceSentence], corrections: Iterable[Correction]
) -> SourceCorpus:
    """The sentences, and after them any others that the corrections belong to.

    A sentence is known by its letters, however its words are cut.
    """
    present = Counter(join_letters(sentence.words) for sentence in sentences)
    missing: dict[tuple[str, int], Words] = {}
    joined_to: dict[tuple[str, int], tuple[str, int]] = {}

    def require(words: Words, occurrence: int) -> tuple[str, int]:
        letters = join_letters(words)
        for number in range(present[letters], occurrence + 1):
            missing.setdefault((letters, number), words)
        return letters, occurrence

    for correction in corrections:
        before = require(*correction.previous) if correction.previous else None
        key = require(correction.words, correction.occurrence)
        if before in missing:
            joined_to[before] = key
    found, seconds = list(sentences), set(joined_to.values())
    for key in sorted(missing, key=seconds.__contains__):
        while key in missing:
            found.append(SourceSentence(missing.pop(key)))
            key = joined_to.get(key, key)
    return SourceCorpus(source, found)


def _read_tagged(entries: Iterable[CorpusSentence], progress: Progress) -> list[SourceSentence]:
    sentences: list[SourceSentence] = []
    for pairs, line, text, _ in entries:
        if len(sentences) % 1000 == 0:
            progress(Step(f"{len(sentences):,} sentences read", 0, 0))
        if pairs:
            words, tags = zip(*pairs, strict=True)
            if UNSPECIFIED in tags:
                tags = tuple("" if tag == UNSPECIFIED else tag for tag in tags)
            sentences.append(SourceSentence(words, tags, text, line))
    return sentences


def _read_untagged(text_input: TextInput, progress: Progress) -> list[SourceSentence]:
    sentences: list[SourceSentence] = []
    for batch in text_input.batches():
        progress(Step(f"{len(sentences):,} sentences read", 0, 0))
        for passage in batch:
            located = locate(passage.text, passage.sentences)
            for words, spans in zip(passage.sentences, located, strict=True):
                start, end = spans[0][0], spans[-1][1]
                text = " ".join(passage.text[start:end].split()) if text_input.raw else None
                line = passage.line_at(start)
                sentences.append(SourceSentence(tuple(map(str, words)), (), text, line))
    return sentences
