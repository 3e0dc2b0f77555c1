"""The sentences that are to be corrected: from a file, from typed text or from a journal."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote_from_bytes, unquote_to_bytes

from hmm_tui.formats.corpora.conllu import UNSPECIFIED
from hmm_tui.formats.corpora.corpus import CorpusFormat, CorpusSentence
from hmm_tui.formats.corpora.reader import find_tag_column, read_entries
from hmm_tui.formats.journal import Correction, Source
from hmm_tui.formats.sniff import sniff
from hmm_tui.formats.text_source import TextSource
from hmm_tui.support.errors import InputError
from hmm_tui.support.progress import Progress, Step
from hmm_tui.text.frontend.tagging import TextInput
from hmm_tui.text.model import TextModel
from hmm_tui.text.sentences import locate

Words = tuple[str, ...]


class SourceSentence(NamedTuple):
    words: Words
    given: Words = ()  # the file's tags, if it has any; "" for a word without one
    text: str | None = None
    line: int = 0


@dataclass(eq=False)
class SourceCorpus:
    source: Source
    sentences: list[SourceSentence]
    path: Path | None = None
    format: CorpusFormat | None = None
    content: bytes = field(default=b"", repr=False)  # of the file, as last read or saved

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
    if format:
        sentences = _read_tagged(
            read_entries(source, tag_column_in(content, model), may_be_untagged=True), progress
        )
    else:
        sentences = _read_untagged(TextInput(source, model), progress)
    if not sentences:
        raise InputError(f"{path} has no words to correct.")
    return SourceCorpus(file_source(path, model), sentences, path, format, content)


def with_corrected_sentences(
    source: Source, sentences: Sequence[SourceSentence], corrections: Iterable[Correction]
) -> SourceCorpus:
    """The sentences, and after them any others that the corrections belong to."""
    found = list(sentences)
    present = Counter(sentence.words for sentence in found)
    for correction in corrections:
        while present[correction.words] <= correction.occurrence:
            present[correction.words] += 1
            found.append(SourceSentence(correction.words))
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
