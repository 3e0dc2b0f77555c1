"""A user's word list: a word on each line, as `word`, `word/TAG` or `word<tab>TAG,TAG`."""

import re
from collections.abc import Collection
from difflib import get_close_matches
from typing import NamedTuple

from hmm_tui.analysis.glossary import glossary
from hmm_tui.formats.corpora.column_layout import ColumnLayout, find_layout
from hmm_tui.formats.corpora.token_rows import cells_of
from hmm_tui.formats.glance import first_lines
from hmm_tui.formats.text_source import TextSource
from hmm_tui.support.errors import InputError
from hmm_tui.support.quoting import listed, quoted

_BETWEEN_TAGS = re.compile(r'[\s,;|"]+')
_QUOTED = re.compile(r'^"(.+)"$')
_TYPO_LIKENESS = 0.7


class _ListedLine(NamedTuple):
    word: str
    tags: list[str]
    is_doubtful: bool = False  # the tags may be part of the word, as in TCP/IP or vitamin A


def read_word_list(source: TextSource, tags: Collection[str]) -> dict[str, list[str]]:
    """What `TextModel.with_words` takes. `tags` are the model's."""
    layout = find_layout(first_lines(source))
    lines = {
        number: line
        for number, line in enumerate(source.lines(), 1)
        if line.strip() and not line.startswith("# ") and number > layout.header_line
    }
    parsed = {number: _parse_line(line, layout, tags) for number, line in lines.items()}
    is_mostly_tagged = 2 * sum(bool(each.tags) for each in parsed.values()) > len(parsed)
    words: dict[str, list[str]] = {}
    for number, (word, names, is_doubtful) in parsed.items():
        if is_doubtful and not is_mostly_tagged:
            word, names = lines[number], []
        if word := _QUOTED.sub(r"\1", word.strip()):
            found = words.setdefault("_".join(word.split()), [])
            found += (_find_tag(name, tags, f"{source.name}, line {number}") for name in names)
    if not words:
        raise InputError(f"{source.name} has no words. Put one on each line.")
    return words


def _parse_line(line: str, layout: ColumnLayout, tags: Collection[str]) -> _ListedLine:
    if layout.header_line:
        cell = dict(enumerate(cells_of(line, layout.separator))).get
        return _ListedLine(cell(layout.word, ""), _split_tags(cell(layout.tags[0], ""), tags))
    line = line.strip()
    if "\t" in line:
        word, _, rest = line.partition("\t")
        return _ListedLine(word, _split_tags(rest, tags))
    for word, separator, rest in (line.rpartition("/"), line.partition(","), line.partition(";")):
        if not separator or not word.strip():
            continue
        names = _split_tags(rest, tags)
        if all(_match_tag(name, tags) for name in names):
            return _ListedLine(word, names)
        # Capitals after a word that has none may be a wrong tag, which is worth a message.
        is_letter_pair = word.lower() == rest.lower()
        if all(name[0].isupper() for name in names) and not (word.isupper() or is_letter_pair):
            if all(_resembles_a_tag(name, tags) for name in names):
                return _ListedLine(word, names)
            if all(map(str.isupper, names)):
                return _ListedLine(word, names, is_doubtful=True)
    word, _, rest = line.rpartition(" ")
    names = _split_tags(rest, tags)
    if word and all(name in tags for name in names):
        return _ListedLine(word, names, is_doubtful=len(rest) == 1)
    return _ListedLine(line, [])


def _resembles_a_tag(name: str, tags: Collection[str]) -> bool:
    """A mistyped tag, or one of another well-known set."""
    is_known_elsewhere = name.isupper() and bool(glossary([name]))
    return is_known_elsewhere or bool(get_close_matches(name, list(tags), 1, _TYPO_LIKENESS))


def _match_tag(name: str, tags: Collection[str]) -> list[str]:
    return [name] if name in tags else [tag for tag in tags if tag.casefold() == name.casefold()]


def _find_tag(name: str, tags: Collection[str], place: str) -> str:
    alike = _match_tag(name, tags)
    if len(alike) > 1:
        raise InputError(
            f"{place}: {quoted(name)} could be {' or '.join(map(quoted, alike))}. "
            "Write it in the model's letter case."
        )
    if not alike:
        raise InputError(
            f"{place}: the model has no tag {quoted(name)}. Its tags are {listed(list(tags))}. "
            "If it is part of the word, end the line with a slash."
        )
    return alike[0]


def _split_tags(text: str, tags: Collection[str]) -> list[str]:
    return [text] if text in tags else list(filter(None, _BETWEEN_TAGS.split(text)))
