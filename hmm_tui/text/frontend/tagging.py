"""Tags a file or a stream in constant memory, answering for whatever has arrived."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain, islice
from typing import NamedTuple

from hmm_tui.formats.corpora.column_layout import find_layout
from hmm_tui.formats.corpora.conllu import column_to_write, retag
from hmm_tui.formats.corpora.corpus import CorpusFormat
from hmm_tui.formats.corpora.detection import corpus_format, is_wholly_slashed
from hmm_tui.formats.corpora.reader import read_entries
from hmm_tui.formats.glance import suffix_of
from hmm_tui.formats.text_source import TextSource, split_lines
from hmm_tui.jobs import store
from hmm_tui.jobs.kinds import kind_of
from hmm_tui.support.errors import InputError
from hmm_tui.text.model import TaggedSentence, TextModel
from hmm_tui.text.sentences import locate
from hmm_tui.text.splitter import JUDGED_CHARACTERS
from hmm_tui.text.taggers.base import Tagging
from hmm_tui.text.wrapping import LONGEST_BLOCK, Unwrapper, join_lines

_LONGEST_PASSAGE = 200_000  # characters; a longer line is tagged in parts
_LAST_SENTENCES = 4_000  # characters, in which a part's end is looked for
_SNIFFED_CHARACTERS = 20_000
_SENTENCES_PER_BATCH = 1_000
_LAST_SPACE = re.compile(r".*\s", re.DOTALL)
_LAST_FIELD = re.compile(r'[^/\s,;"]+(?=[\s,;"]*$)')


class Passage(NamedTuple):
    """A line, several lines of wrapped prose, a part of a long line, or a corpus's sentence."""

    line: int  # from 1
    start: int | None  # characters before it in the input; None in a corpus
    text: str
    sentences: list[list[str]]
    ends_line: bool = True
    line_starts: tuple[int, ...] = ()  # where in the text each line after the first starts

    @property
    def unwrapped(self) -> str:
        return join_lines(split_lines(self.text)) if self.line_starts else self.text

    def line_at(self, offset: int) -> int:
        """The line, from 1, of a character of the passage's text."""
        return self.line + bisect(self.line_starts, offset)


class TaggedPassage(NamedTuple):
    passage: Passage
    sentences: list[TaggedSentence]  # with spans in the whole input, unless it is a corpus


def load_text_model(name: store.NameOrPath) -> TextModel:
    model = store.load(name)
    if not isinstance(model, TextModel):
        raise InputError(f"'{name}' is {kind_of(model).noun}, not a tagger. Use it with 'decode'.")
    return model


class TextInput:
    """Raw text, segmented text, or a corpus whose words are to be tagged afresh.

    Which it is, is judged once: from the first million characters of a file, or from what a stream
    has sent so far. Only what a person is typing (`is_typed`) is judged line by line.
    Wrapped prose is unwrapped, unless `by_line` is set.
    """

    def __init__(
        self,
        source: TextSource,
        model: TextModel,
        raw: bool | None = None,
        is_typed: bool = False,
        *,
        by_line: bool = False,
    ) -> None:
        self._model = model
        self._source = source
        unread = source.chunks()
        head = next(unread, "")
        self._is_file = bool(source.path and source.path.is_file())
        self._unwrapper = None if by_line else Unwrapper()
        if self._is_file:
            while len(head) < JUDGED_CHARACTERS and (chunk := next(unread, "")):
                head += chunk
        self._chunks: Iterator[str] = chain([head], unread)
        self.corpus_format = None if is_typed else self._corpus_format(head)
        self.raw = raw if raw is not None or is_typed else not model.is_segmented(head)

    def batches(self) -> Iterator[list[Passage]]:
        return self._corpus_batches() if self.corpus_format else self._text_batches()

    def retagged(self) -> Iterator[bytes]:
        """A CoNLL-U input with new tags, and every other byte as it was."""
        column = column_to_write(self._model.labels, self._model.tag_column)
        pieces = retag(self._unread(), self._model.tag_many, column)
        for index, piece in enumerate(pieces):
            yield self._source.encode(piece, first=index == 0)

    def _unread(self) -> TextSource:
        return TextSource(map(str.encode, self._chunks), self._source.name, self._source.path)

    def _corpus_format(self, head: str) -> CorpusFormat | None:
        lines = split_lines(head[:_SNIFFED_CHARACTERS])
        found = corpus_format(lines, suffix_of(self._source))
        if found is CorpusFormat.SLASHED and is_wholly_slashed(lines):
            return found
        if found is CorpusFormat.COLUMNS and find_layout(lines).tags:
            return found
        if found in (CorpusFormat.SLASHED, CorpusFormat.COLUMNS):
            # Prose may look like either, so its "tags" must be the model's.
            ends = [end[0] for line in lines if (end := _LAST_FIELD.search(line[-100:]))]
            if 2 * sum(end in self._model.labels and end[0].isalpha() for end in ends) < len(ends):
                return None
        return found

    def _corpus_batches(self) -> Iterator[list[Passage]]:
        passages = (
            Passage(line, None, text or "", [[word for word, _ in sentence]])
            for sentence, line, text, _ in read_entries(self._unread(), may_be_untagged=True)
        )
        while batch := list(islice(passages, _SENTENCES_PER_BATCH)):
            yield batch

    def _text_batches(self) -> Iterator[list[Passage]]:
        number, start = 1, 0
        for groups, is_cut in self._arrivals():
            joined = list(map(join_lines, groups))
            found = self._model.split_lines(joined, self._is_raw(joined))
            batch = []
            for lines, sentences in zip(groups, found, strict=True):
                text = "".join(lines)
                line_starts = tuple(accumulate(map(len, lines[:-1]))) if len(lines) > 1 else ()
                batch.append(Passage(number, start, text, sentences, not is_cut, line_starts))
                number += 0 if is_cut else len(lines)
                start += len(text)
            yield batch

    def _arrivals(self) -> Iterator[tuple[list[list[str]], bool]]:
        """Groups of whole lines, or else one part of a long line, and then True."""
        waiting: list[str] = []  # whole lines, whose paragraph may go on
        partial, is_cut = "", False
        for chunk in self._chunks:
            for first in range(0, len(chunk), _LONGEST_PASSAGE):
                lines = split_lines(partial + chunk[first : first + _LONGEST_PASSAGE])
                partial = "" if lines[-1].endswith("\n") else lines.pop()
                if lines:
                    is_cut = False
                    more_is_due = self._is_file or bool(partial)
                    groups, waiting = self._take_ready(waiting + lines, more_is_due)
                    if groups:
                        yield groups, False
                elif len(partial) > _LONGEST_PASSAGE:
                    if waiting:
                        yield self._group(waiting), False
                    end, is_cut, waiting = self._last_break(partial), True, []
                    yield [[partial[:end]]], True
                    partial = partial[end:]
        if partial or is_cut:
            waiting.append(partial)
        if waiting:
            yield self._group(waiting), False

    def _take_ready(self, lines: list[str], more_is_due: bool) -> tuple[list[list[str]], list[str]]:
        """The groups to tag now, and the lines that wait for the rest of their paragraph.

        A program that sends a line and waits for its answer is never kept waiting.
        """
        groups = self._group(lines)
        if not self._unwrapper or not (more_is_due or self._unwrapper.may_continue(lines[-1])):
            return groups, []
        waiting: list[str] = []
        while groups and not groups[-1][-1].isspace() and len(waiting) < LONGEST_BLOCK // 10:
            waiting[:0] = groups.pop()
        if sum(map(len, waiting)) > _LONGEST_PASSAGE:  # One paragraph: part it after a sentence.
            stops = (at for at, line in enumerate(waiting, 1) if line.rstrip().endswith("."))
            cut = max(stops, default=0)
            cut = cut if 2 * cut > len(waiting) else len(waiting)
            groups, waiting = groups + self._group(waiting[:cut]), waiting[cut:]
        return groups, waiting

    def _group(self, lines: list[str]) -> list[list[str]]:
        if not self._unwrapper:
            return [[line] for line in lines]
        return [lines[group.start : group.stop] for group in self._unwrapper.group(lines)]

    def _last_break(self, text: str) -> int:
        """Between sentences if one ends near the text's end, or else between words."""
        spaced = _LAST_SPACE.match(text, max(len(text) - _LAST_SENTENCES, 0))
        if not spaced:
            return len(text) - 1
        sentences = self._model.split(spaced[0], self._is_raw([spaced[0]]))
        if not sentences:
            return spaced.end() - 1
        return spaced.start() + sentences[-1][0 if len(sentences) > 1 else -1].start

    def _is_raw(self, lines: list[str]) -> bool:
        return not self._model.is_segmented(" ".join(lines)) if self.raw is None else self.raw


def tags_of(batch: Iterable[Passage], model: TextModel) -> Iterator[list[str]]:
    """For each sentence in turn. Quicker than `tag_passages`, for it finds no confidence."""
    return iter(model.tag_many(words for passage in batch for words in passage.sentences))


def tag_passages(batch: list[Passage], model: TextModel) -> list[TaggedPassage]:
    decoded = iter(model.tagger.decode_many(s for passage in batch for s in passage.sentences))
    return [TaggedPassage(passage, _tagged(passage, decoded)) for passage in batch]


def _tagged(passage: Passage, decoded: Iterator[Tagging]) -> list[TaggedSentence]:
    sentences = passage.sentences
    spans = [[]] if passage.start is None else locate(passage.text, sentences, passage.start)
    return [
        TaggedSentence(list(map(str, words)), *next(decoded), located)
        for words, located in zip(sentences, spans, strict=True)
    ]
