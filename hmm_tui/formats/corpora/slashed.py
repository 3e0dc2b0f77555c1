"""A sentence a line, as `word/TAG word/TAG`."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

from hmm_tui.formats.corpora.corpus import MOST_SHARED_PAIRS, Entry, plain_tag
from hmm_tui.formats.text_source import TextSource
from hmm_tui.support.errors import InputError
from hmm_tui.support.quoting import quoted

_STARTS_WITH_A_TOKEN = re.compile(r"\S*(/|\t\S)")
_GLUED = re.compile(r"/([^\W\d_]+)[.,;:!?…)”]+(?:/[^/]+)?$")


class _Pairs(dict[str, tuple[str, str]]):
    """Splits each distinct token once. Raises KeyError for one that lacks a word or a tag."""

    def __missing__(self, token: str) -> tuple[str, str]:
        # A last slash is the tag: some corpora tag punctuation as itself, as in `///`.
        word, _, tag = ("/", "", "/") if token == "///" else token.rpartition("/")
        tag = plain_tag(tag)
        if not word or not tag:
            raise KeyError(token)
        if len(self) > MOST_SHARED_PAIRS:
            self.clear()
        self[token] = word, tag
        return word, tag


def is_comment(line: str) -> bool:
    """`#/SYM` and `#hashtag/N` are tokens, and so is `#hashtag` in a column."""
    return line[0] == "#" and not _STARTS_WITH_A_TOKEN.match(line)


def read_slashed(source: TextSource) -> Iterator[Entry]:
    pairs = _Pairs()
    for number, line in enumerate(source.lines(), 1):
        tokens = line.replace("\u200b", "").replace("\ufeff", "").split()
        if not tokens or is_comment(line):
            continue
        try:
            sentence = [pairs[token] for token in tokens]
        except KeyError as error:
            raise InputError(
                f"{source.name}, line {number}: {quoted(error.args[0])} isn't a word with a tag. "
                "Write each token as word/TAG, with _ for a space inside a word."
            ) from None
        # `1/8/2014` splits too, but among tags with letters it is a token that lost its tag.
        lost = [token for token in tokens if token[-1].isdigit() and pairs[token][1].isdigit()]
        if lost and 2 * len(lost) <= len(tokens):
            raise InputError(
                f"{source.name}, line {number}: {quoted(lost[0])} has no tag. Write it as word/TAG."
            )
        yield Entry(sentence, number)


def require_marks_apart(entries: Sequence[Entry], name: str) -> None:
    """`cơm/N.` would make a tag of `N.`, and `cơm/N,/,` a word of `cơm/N,`."""
    pairs = dict.fromkeys(chain.from_iterable(entry.sentence for entry in entries))
    tags = {tag for _, tag in pairs}
    for pair in pairs:
        token = "/".join(pair)
        if (glued := _GLUED.search(token)) and glued[1] in tags and "://" not in token:
            line = next(entry.line for entry in entries if pair in entry.sentence)
            raise InputError(
                f"{name}, line {line}: {quoted(token)} has punctuation against its tag. "
                "Put a space before the punctuation, and give it a tag of its own."
            )
