"""A user's word list: a word on each line, as `word`, `word/TAG` or `word<tab>TAG,TAG`."""

import re
from collections.abc import Collection

from hmm_tui.formats.corpora.token_columns import cells_of, layout_of
from hmm_tui.formats.glance import first_lines
from hmm_tui.formats.text_source import TextSource
from hmm_tui.support.errors import InputError
from hmm_tui.support.quoting import listed, quoted

_BETWEEN_TAGS = re.compile(r'[\s,;|"]+')
_QUOTED = re.compile(r'^"(.+)"$')


def read_word_list(source: TextSource, tags: Collection[str]) -> dict[str, list[str]]:
    """What `TextModel.with_words` takes. `tags` are the model's."""
    folded = {tag.casefold() for tag in tags}
    separator, header = layout_of(first_lines(source))
    words: dict[str, list[str]] = {}
    for number, line in enumerate(source.lines(), 1):
        if line.startswith("# ") or (header and number <= header.line):
            continue
        if header:
            cell = dict(enumerate(cells_of(line, separator))).get
            word, names = cell(header.word, ""), _names(cell(header.tag, ""), tags)
        else:
            word, names = _entry(line.strip(), tags, folded)
        word = _QUOTED.sub(r"\1", word.strip())
        if not word:
            continue
        place = f"{source.name}, line {number}"
        found = words.setdefault("_".join(word.split()), [])
        found += (_tag_named(name, tags, place) for name in names)
    if not words:
        raise InputError(f"{source.name} has no words. Put one on each line.")
    return words


def _tag_named(name: str, tags: Collection[str], place: str) -> str:
    alike = [name] if name in tags else [tag for tag in tags if tag.casefold() == name.casefold()]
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


def _entry(line: str, tags: Collection[str], folded: set[str]) -> tuple[str, list[str]]:
    word, tab, rest = line.partition("\t")
    if tab:
        return word, _names(rest, tags)
    # The slash of km/h is part of the word; that of word/NUON is before a mistyped tag.
    word, _, rest = line.rpartition("/")
    names = _names(rest, tags)
    if word.strip() and all(n.casefold() in folded or n.isupper() for n in names):
        return word, names
    # As a spreadsheet saves it, or with only a space before the tag.
    for separator in ",; ":
        word, _, rest = line.rpartition(" ") if separator == " " else line.partition(separator)
        names = _names(rest, tags)
        is_cell = separator != " " and all(map(str.isupper, names))
        if word and separator in line and (is_cell or all(name in tags for name in names)):
            return word, names
    return line, []


def _names(text: str, tags: Collection[str]) -> list[str]:
    return [text] if text in tags else list(filter(None, _BETWEEN_TAGS.split(text)))
