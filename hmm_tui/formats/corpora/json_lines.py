"""A JSON object a line, with the lists `words` and `tags`, as `tag --json` prints them."""

from collections.abc import Iterator

import msgspec

from hmm_tui.formats.corpora.corpus import MOST_SHARED_PAIRS, BadLine, CorpusSentence, plain_tag
from hmm_tui.formats.text_source import TextSource
from hmm_tui.support.phrasing import format_count


class _JsonSentence(msgspec.Struct):
    words: list[str]
    tags: list[str]
    text: str | None = None


def read_json_lines(source: TextSource) -> Iterator[CorpusSentence | BadLine]:
    decode = msgspec.json.Decoder(_JsonSentence).decode
    shared: dict[tuple[str, str], tuple[str, str]] = {}
    for number, line in enumerate(source.lines(), 1):
        if line.isspace():
            continue
        try:
            found = decode(line)
        except (msgspec.DecodeError, RecursionError) as error:
            shape = '{"words": [...], "tags": [...]}'
            yield BadLine(number, f"{error}. Each line is one object: {shape}.")
            continue
        words, tags = list(map(str.strip, found.words)), list(map(plain_tag, found.tags))
        if len(words) != len(tags):
            yield BadLine(
                number, f"{format_count(len(words), 'word')}, but {format_count(len(tags), 'tag')}."
            )
            continue
        if "" in words or "" in tags:
            yield BadLine(number, "a word is empty." if "" in words else "a tag is empty.")
            continue
        if len(shared) > MOST_SHARED_PAIRS:
            shared.clear()
        if words:
            sentence = [shared.setdefault(pair, pair) for pair in zip(words, tags, strict=True)]
            yield CorpusSentence(sentence, number, found.text or None)
