"""A sentence a line, as `word/TAG word/TAG`."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

from hmm_tui.formats.corpora.corpus import MOST_SHARED_PAIRS, BadLine, CorpusSentence, plain_tag
from hmm_tui.formats.text_source import TextSource
from hmm_tui.support.quoting import quoted

_STARTS_WITH_A_TOKEN = re.compile(r"\S*(/|\t\S)")
_GLUED = re.compile(r"/([^\W\d_]+)[.,;:!?…)”]+(?:/[^/]+)?$")


class _SplitTokens(dict[str, tuple[str, str]]):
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


def read_slashed(source: TextSource) -> Iterator[CorpusSentence | BadLine]:
    pairs = _SplitTokens()
    for number, line in enumerate(source.lines(), 1):
        tokens = line.replace("\u200b", "").replace("\ufeff", "").split()
        if not tokens or is_comment(line):
            continue
        try:
            sentence = [pairs[token] for token in tokens]
        except KeyError as error:
            yield BadLine(
                number,
                f"{quoted(error.args[0])} isn't a word with a tag. "
                "Write each token as word/TAG, with _ for a space inside a word.",
            )
            continue
        # `1/8/2014` splits too, but among tags with letters it is a token that lost its tag.
        lost = [token for token in tokens if token[-1].isdigit() and pairs[token][1].isdigit()]
        if lost and 2 * len(lost) <= len(tokens):
            yield BadLine(number, f"{quoted(lost[0])} has no tag. Write it as word/TAG.")
        else:
            yield CorpusSentence(sentence, number)


def find_glued_marks(sentences: Sequence[CorpusSentence]) -> list[BadLine]:
    """`cơm/N.` would make a tag of `N.`, and `cơm/N,/,` a word of `cơm/N,`."""
    pairs = dict.fromkeys(chain.from_iterable(each.sentence for each in sentences))
    tags = {tag for _, tag in pairs}
    glued = set()
    for pair in pairs:
        token = "/".join(pair)
        if (found := _GLUED.search(token)) and found[1] in tags and "://" not in token:
            glued.add(pair)
    bad_lines = []
    for each in sentences if glued else ():
        if found_pair := next(filter(glued.__contains__, each.sentence), None):
            fault = (
                f"{quoted('/'.join(found_pair))} has punctuation against its tag. "
                "Put a space before the punctuation, and give it a tag of its own."
            )
            bad_lines.append(BadLine(each.line, fault))
    return bad_lines
