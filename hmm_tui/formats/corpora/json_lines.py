"""A JSON object a line, with the lists `words` and `tags`, as `tag --json` prints them."""

from collections.abc import Iterator

import msgspec

from hmm_tui.formats.corpora.corpus import MOST_SHARED_PAIRS, Entry, plain_tag
from hmm_tui.formats.text_source import TextSource
from hmm_tui.support.errors import InputError
from hmm_tui.support.phrasing import counted


class _Object(msgspec.Struct):
    words: list[str]
    tags: list[str]
    text: str | None = None


def read_json_lines(source: TextSource) -> Iterator[Entry]:
    decode = msgspec.json.Decoder(_Object).decode
    shared: dict[tuple[str, str], tuple[str, str]] = {}
    for number, line in enumerate(source.lines(), 1):
        if line.isspace():
            continue
        place = f"{source.name}, line {number}"
        try:
            found = decode(line)
        except (msgspec.DecodeError, RecursionError) as error:
            raise InputError(
                f'{place}: {error}. Each line is one object: {{"words": [...], "tags": [...]}}.'
            ) from None
        if len(found.words) != len(found.tags):
            sizes = counted(len(found.words), "word"), counted(len(found.tags), "tag")
            raise InputError(f"{place}: {sizes[0]}, but {sizes[1]}.")
        words, tags = list(map(str.strip, found.words)), list(map(plain_tag, found.tags))
        if "" in words or "" in tags:
            raise InputError(f"{place}: a {'word' if '' in words else 'tag'} is empty.")
        if len(shared) > MOST_SHARED_PAIRS:
            shared.clear()
        if words:
            sentence = [shared.setdefault(pair, pair) for pair in zip(words, tags, strict=True)]
            yield Entry(sentence, number, found.text or None)
