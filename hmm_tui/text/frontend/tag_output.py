"""What `tag` writes: lines of word/TAG, a corpus, JSON or the doubtful tags, a batch at a time."""

from collections.abc import Iterable, Iterator
from itertools import chain, count
from typing import NamedTuple

import msgspec

from hmm_tui.analysis.scored_input import DOUBTFUL_BELOW
from hmm_tui.formats.corpora.conllu import column_to_write
from hmm_tui.formats.corpora.corpus import CorpusFormat
from hmm_tui.formats.corpora.writing import format_sentence
from hmm_tui.text.frontend.tagging import Passage, tag_passages, tags_of
from hmm_tui.text.model import TaggedSentence, TextModel
from hmm_tui.text.sentences import locate
from hmm_tui.views.printable import printable

Batches = Iterable[list[Passage]]


class DoubtfulWord(NamedTuple):
    line: int
    sentence: TaggedSentence
    position: int


def write_lines(batches: Batches, model: TextModel) -> Iterator[bytes]:
    """A line for each line of the input. A word that spans two goes on the first."""
    ending_of = {tag: f"/{tag} " for tag in model.labels}.__getitem__
    is_line_begun = False
    for batch in batches:
        tags = tags_of(batch, model)
        pieces = []
        for passage in batch:
            if passage.line_starts:
                pieces.append(" " if is_line_begun else "")
                pieces.append(_rewrap(passage, [next(tags) for _ in passage.sentences]))
            for words in () if passage.line_starts else passage.sentences:
                # Interleaving by slices is several times quicker than formatting each word.
                halves = words * 2
                halves[::2], halves[1::2] = words, map(ending_of, next(tags))
                pieces += [" " if is_line_begun else "", _make_printable("".join(halves)[:-1])]
                is_line_begun = True
            if passage.ends_line:
                pieces.append("\n")
                is_line_begun = False
        yield "".join(pieces).encode()


def write_corpus(batches: Batches, model: TextModel, format: CorpusFormat) -> Iterator[bytes]:
    keeps_text = format in (CorpusFormat.CONLLU, CorpusFormat.JSON_LINES)
    column, numbers = column_to_write(model.labels, model.tag_column), count(1)
    for batch in batches:
        tags = tags_of(batch, model)
        pieces = []
        for passage in batch:
            texts = [passage.text] * len(passage.sentences)
            if keeps_text and passage.start is not None:
                located = locate(passage.text, passage.sentences)
                texts = [passage.text[spans[0][0] : spans[-1][1]] for spans in located]
            for words, text in zip(passage.sentences, texts, strict=True):
                pieces.append(
                    format_sentence(words, next(tags), format, column, text, next(numbers))
                )
        yield "".join(pieces).encode()


def write_json(batches: Batches, model: TextModel, only_doubtful: bool) -> Iterator[bytes]:
    encoder = msgspec.json.Encoder()
    for batch in batches:
        objects = []
        for passage, sentences in tag_passages(batch, model):
            for sentence in sentences:
                found = {**sentence._asdict(), "line": _line_of(passage, sentence, 0)}
                if spans := found.pop("spans"):
                    found["offsets"] = spans
                if only_doubtful:
                    found["doubtful"] = [at + 1 for at in _doubtful_positions(sentence)]
                if found.get("doubtful", True):
                    objects.append(found)
        yield encoder.encode_lines(objects)


def find_doubtful_words(batch: list[Passage], model: TextModel) -> list[DoubtfulWord]:
    return [
        DoubtfulWord(_line_of(passage, sentence, position), sentence, position)
        for passage, sentences in tag_passages(batch, model)
        for sentence in sentences
        for position in _doubtful_positions(sentence)
    ]


def _rewrap(passage: Passage, tags: list[list[str]]) -> str:
    lines: list[list[str]] = [[] for _ in range(len(passage.line_starts) + 1)]
    located = locate(passage.text, passage.sentences)
    for word, tag, (start, _) in zip(
        chain(*passage.sentences), chain(*tags), chain(*located), strict=True
    ):
        lines[passage.line_at(start) - passage.line].append(f"{word}/{tag}")
    return "\n".join(_make_printable(" ".join(line)) for line in lines)


def _make_printable(text: str) -> str:
    return text if text.isprintable() else printable(text)


def _line_of(passage: Passage, sentence: TaggedSentence, position: int) -> int:
    if passage.start is None:
        return passage.line
    return passage.line_at(sentence.spans[position][0] - passage.start)


def _doubtful_positions(sentence: TaggedSentence) -> list[int]:
    return [at for at, confidence in enumerate(sentence.confidence) if confidence < DOUBTFUL_BELOW]
