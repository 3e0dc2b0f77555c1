"""Which columns of a file with a token on each line hold the word, the tag and the sentence."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from hmm_tui.formats.corpora.token_rows import SEPARATORS, cells_of, fields_of, is_comment
from hmm_tui.support.errors import AmbiguousInputError, InputError, Meaning
from hmm_tui.support.quoting import listed, quoted

_WORD_HEADINGS = ("word", "words", "token", "tokens", "form", "từ")
# The first that is present wins: beside POS, a column called Tag usually holds named entities.
_TAG_HEADINGS = (
    *("upos", "upostag", "pos", "pos tag", "pos tags", "postag", "từ loại", "xpos", "xpostag"),
    *("tag", "tags", "nhãn"),
)
_NUMBERED = r" ?(?:id|idx|index|no|nr|num|number|name)?"
_SENTENCE_HEADING = re.compile(rf"(?:sentence|sent|câu|utterance){_NUMBERED}")
_DOCUMENT_HEADING = re.compile(rf"(?:doc|document|file|article|par|para|paragraph){_NUMBERED}")
_ENTITY_TAG = re.compile(r"O|[BIESLU][-_]\S+")  # named entities and chunks, in the IOB scheme
_NUMBER = re.compile(r"[-+]?[\d.,:/-]*\d(?:[eE][-+]?\d+)?")
_TITLE_LINES = 6
_REGULAR = 0.7
_LEAST_VARIETY = 0.2  # distinct words for each row, in a file's first lines
_EXAMPLES = 4

Rows = list[list[str]]
# The word's and the tag's, by heading or by number from 1. None leaves one to the file.
ChosenColumns = Sequence[int | str | None]


class ColumnLayout(NamedTuple):
    """Columns count from 0. A layout with no `tags` is a word and a tag, with no header."""

    separator: str
    header_line: int = 0  # from 1; 0 if there is none
    width: int = 2
    word: int = 0
    tags: tuple[int, ...] = ()  # several, if the file leaves it open
    sentence_ids: tuple[int, ...] = ()
    document_ids: tuple[int, ...] = ()
    counter: int | None = None  # numbers the words of each sentence


def find_layout(head: list[str], tag_column: str = "upos") -> ColumnLayout:
    """By the header, or else by the cells."""
    for number in range(1, min(len(head), _TITLE_LINES) + 1):
        for separator in SEPARATORS:
            if layout := _by_header(head, number, separator, tag_column):
                return layout
    lines = [line for line in head if any(map(str.isalnum, line))]
    has_tabs = 2 * sum("\t" in line for line in lines) >= len(lines)
    if layout := _by_cells(head, "\t" if has_tabs else " "):
        return layout
    for separator in "" if has_tabs else ";,":
        if sum(len(fields_of(line, separator)) == 2 for line in lines) > _REGULAR * len(lines):
            return ColumnLayout(separator)
    return ColumnLayout("\t")


def choose_columns(
    layout: ColumnLayout, head: list[str], columns: ChosenColumns, file: str
) -> ColumnLayout:
    """With one column of tags."""
    if any(columns):
        layout = _with_columns(layout, head, columns, file)
    if len(layout.tags) > 1:
        rows = [row for row in _rows(head[layout.header_line :], layout.separator) if row]
        meanings = [
            Meaning(
                f"The tags are in column {tag + 1}: {_examples(rows, tag)}.",
                {"--tag-column": str(tag + 1)},
            )
            for tag in layout.tags
        ]
        raise AmbiguousInputError(f"Which column of {file} holds the tags?", meanings)
    return layout


def _with_columns(
    layout: ColumnLayout, head: list[str], columns: ChosenColumns, file: str
) -> ColumnLayout:
    if len(columns) != 2:
        raise InputError("For a corpus, give two columns: the word's and then the tag's.")
    if not layout.tags and layout.separator == "\t" and not any("\t" in line for line in head):
        layout = layout._replace(separator=" ")
    widths = [len(row) for row in _rows(head, layout.separator) if row]
    width = max(set(widths), key=widths.count, default=0)
    numbers = [str(number) for number in range(1, width + 1)]
    headings = (
        _headings(head[layout.header_line - 1], layout.separator) if layout.header_line else []
    )

    def find(column: str) -> int:
        for names in (numbers, headings):
            if _heading(column) in names:
                return names.index(_heading(column))
        known = listed(headings or numbers)
        raise InputError(f"{file} has no column {quoted(column)}. It has {known}.")

    word = find(str(columns[0])) if columns[0] else layout.word
    tags = (find(str(columns[1])),) if columns[1] else layout.tags or (find(str(word + 2)),)
    if tags == (word,):
        raise InputError(f"Column {word + 1} of {file} can't hold both the words and the tags.")
    return layout._replace(width=width, word=word, tags=tags)


def _by_header(head: list[str], line: int, separator: str, tag_column: str) -> ColumnLayout | None:
    names = _headings(head[line - 1], separator)
    # Beside more columns, "label" is as likely a recording's.
    tag_headings = (tag_column, *_TAG_HEADINGS, *(["label"] if len(names) == 2 else []))
    word, tag = (
        next((names.index(name) for name in headings if name in names), None)
        for headings in (_WORD_HEADINGS, tag_headings)
    )
    if word is None or tag is None:
        return None
    sentence_ids, document_ids = (
        tuple(at for at, name in enumerate(names) if pattern.fullmatch(name))
        for pattern in (_SENTENCE_HEADING, _DOCUMENT_HEADING)
    )
    rows = [row for row in _rows(head[line:], separator) if len(row) == len(names)]
    columns = list(zip(*rows, strict=True))
    tags: tuple[int, ...] = (tag,)
    if columns and (_are_entities(columns[tag]) or _most(columns[tag], str.isdecimal)):
        ids = (*sentence_ids, *document_ids)
        tags += tuple(at for at in _tag_columns(columns, word) if at not in (tag, *ids))
    counter = None if sentence_ids else _find_counter(columns)
    return ColumnLayout(
        separator, line, len(names), word, tags, sentence_ids, document_ids, counter
    )


def _by_cells(head: list[str], separator: str) -> ColumnLayout | None:
    """The CoNLL family: three columns or more, and a blank line after each sentence."""
    lines = _rows(head, separator)
    rows = [row for row in lines if row]
    widths = [len(row) for row in rows]
    width = max(set(widths), key=widths.count, default=0)
    if width < 3 or widths.count(width) < max(2, 0.9 * len(rows)):
        return None
    columns = list(zip(*(row for row in rows if len(row) == width), strict=True))
    texts = [at for at, cells in enumerate(columns) if not _most(cells, _NUMBER.fullmatch)]
    has_measurements = any(
        not _most(cells, str.isdecimal) for at, cells in enumerate(columns) if at not in texts
    )
    # Lemmas vary nearly as much as words, and follow them. Ids and tags repeat.
    variety = max((len(set(columns[at])) for at in texts), default=0)
    word = next((at for at in texts if len(set(columns[at])) >= _REGULAR * variety), None)
    if word is None or has_measurements or _most(columns[word], str.isupper, 0.9):
        return None
    # A table may have blank lines too, but it has a header over its numbers, or few symbols.
    has_header = any(
        not _NUMBER.fullmatch(cells[0]) for at, cells in enumerate(columns) if at not in texts
    )
    counter = _find_counter(columns)
    if has_header or (counter is None and variety < _LEAST_VARIETY * len(rows)):
        return None
    has_breaks = any(before and not after for before, after in pairwise(lines[:-1]))
    has_stops = not {".", "?", "!"}.isdisjoint(columns[word])
    tags = _tag_columns(columns, word) or [at for at in texts if _are_entities(columns[at])]
    if not tags or not (has_breaks or has_stops):
        return None
    if separator == " " and counter is None and not any(map(_are_entities, columns)):
        # A poem too has as many words on each line, but no column of capitals that repeat.
        tags = [at for at in tags if _repeats_capitals(columns[at], variety)]
    return ColumnLayout(separator, 0, width, word, tuple(tags), counter=counter) if tags else None


def _tag_columns(columns: Sequence[Sequence[str]], word: int) -> list[int]:
    """Those with capitals, unlike lemmas and relations, that aren't entities, features or words."""
    found: dict[Sequence[str], int] = {}
    for at, cells in enumerate(columns):
        copies = sum(a.lower() == b.lower() for a, b in zip(cells, columns[word], strict=True))
        has_capitals = _most(cells, lambda cell: cell[:1].isupper() and "=" not in cell)
        if has_capitals and not _are_entities(cells) and 2 * copies < len(cells):
            found.setdefault(cells, at)
    return [at for cells, at in found.items() if len(set(cells)) > 1]


def _find_counter(columns: Sequence[Sequence[str]]) -> int | None:
    """A column that counts up by one, and starts again with each sentence."""
    for at, cells in enumerate(columns):
        if all(cell.isdecimal() and len(cell) < 10 for cell in cells) and len(set(cells)) > 2:
            first, *_ = numbers = list(map(int, cells))
            steps = [after == before + 1 for before, after in pairwise(numbers) if after != first]
            if first <= 1 and all(steps) and numbers.count(first) > 1:
                return at
    return None


def _repeats_capitals(cells: Sequence[str], words: int) -> bool:
    return _most(cells, lambda cell: cell[:1].isupper() and len(cell) <= 6) and (
        len(set(cells)) < words
    )


def _are_entities(cells: Sequence[str]) -> bool:
    return _most(cells, _ENTITY_TAG.fullmatch, 0.9)


def _most(cells: Sequence[str], test: Callable[[str], object], share: float = 0.5) -> bool:
    return sum(bool(test(cell)) for cell in cells) > share * len(cells)


def _rows(lines: list[str], separator: str) -> Rows:
    """A blank line is an empty row."""
    rows = (cells_of(line, separator) for line in lines if not is_comment(line, separator))
    return [row if any(row) else [] for row in rows]


def _examples(rows: Rows, column: int) -> str:
    cells = dict.fromkeys(row[column] for row in rows if column < len(row))
    return listed(list(cells)[:_EXAMPLES])


def _headings(line: str, separator: str) -> list[str]:
    return list(map(_heading, cells_of(line, separator)))


def _heading(cell: str) -> str:
    return unicodedata.normalize("NFC", cell).lower().replace("_", " ").strip(" #")
