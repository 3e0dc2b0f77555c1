"""A word and its tag on each line, and a blank line after each sentence."""

import csv
import re
import unicodedata
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from hmm_tui.formats.corpora.corpus import MOST_SHARED_PAIRS, Entry, WordsAndTags, plain_tag
from hmm_tui.formats.tables.cells import from_spreadsheet_text
from hmm_tui.formats.text_source import TextSource
from hmm_tui.support.errors import InputError
from hmm_tui.support.quoting import quoted
from hmm_tui.text.sentences import sentence_ends

_QUOTED = re.compile(r'"(?! *"$)((?:[^"]|"")+)"')
_WORD_HEADINGS = ("word", "words", "token", "tokens", "form", "từ")
_TAG_HEADINGS = ("tag", "tags", "pos", "upos", "xpos", "pos tag", "từ loại", "nhãn")
_SENTENCE_HEADINGS = ("sentence", "sentence id", "sent id", "câu")
_SEPARATORS = {"\t": "tab", ";": "semicolon", ",": "comma"}
_TITLE_LINES = 6
_REGULAR = 0.7


class Header(NamedTuple):
    """Columns count from 0, and the line from 1."""

    line: int
    width: int
    word: int
    tag: int
    sentence: int | None


class Layout(NamedTuple):
    separator: str
    header: Header | None


def layout_of(head: list[str]) -> Layout:
    """By the header, or else by what makes two cells of most lines. Spaces count as a tab."""
    for number, line in enumerate(head[:_TITLE_LINES], 1):
        for separator in _SEPARATORS:
            if header := header_of(cells_of(line, separator), number):
                return Layout(separator, header)
    lines = [line for line in head if any(map(str.isalnum, line))]
    if 2 * sum("\t" in line for line in lines) < len(lines):
        for separator in ";,":
            if sum(len(fields_of(line, separator)) == 2 for line in lines) > _REGULAR * len(lines):
                return Layout(separator, None)
    return Layout("\t", None)


def header_of(cells: list[str], line: int) -> Header | None:
    names = [
        unicodedata.normalize("NFC", cell).lower().replace("_", " ").strip(" #") for cell in cells
    ]
    # Beside more columns, "label" is as likely a recording's.
    tag_headings = (*_TAG_HEADINGS, "label") if len(names) == 2 else _TAG_HEADINGS
    word, tag, sentence = (
        next((names.index(name) for name in headings if name in names), None)
        for headings in (_WORD_HEADINGS, tag_headings, _SENTENCE_HEADINGS)
    )
    return None if word is None or tag is None else Header(line, len(names), word, tag, sentence)


def cells_of(line: str, separator: str) -> list[str]:
    line = line.replace("\u200b", "").replace("\ufeff", "")
    if separator != "\t":
        return _spreadsheet_cells(line.strip(), separator)
    if "\t" not in line:
        return line.split() if len(line.split(maxsplit=2)) < 3 else [line.strip()]
    cells = [cell.strip() for cell in line.split("\t")]
    if '"' not in line:
        return cells
    # A spreadsheet quotes every cell, or only those with a comma or a quote in them.
    inner = [_QUOTED.fullmatch(cell) for cell in cells]
    are_all = all(found or not cell for cell, found in zip(cells, inner, strict=True))
    return [
        found[1].replace('""', '"') if found and (are_all or {*found[1]} & {*',"'}) else cell
        for cell, found in zip(cells, inner, strict=True)
    ]


def _spreadsheet_cells(line: str, separator: str) -> list[str]:
    # Scripts write the words , and " without quotes.
    mark, tag = line[:1], line[2:]
    if mark in (separator, '"') and line[1:2] == separator and tag.isalpha():
        return [mark, tag]
    try:
        return [
            cell.strip()
            for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        ]
    except csv.Error:  # A cell too long to be a word.
        return [line]


def fields_of(line: str, separator: str) -> list[str]:
    """The cells that aren't empty."""
    return list(filter(None, cells_of(line, separator)))


def is_comment(line: str, separator: str) -> bool:
    """`#` with one tag after it is a word."""
    is_marked = line.startswith(("#", "-DOCSTART-", "sep="))
    return is_marked and "\t" not in line and len(fields_of(line, separator)) != 2


def read_token_columns(source: TextSource, layout: Layout) -> Iterator[Entry]:
    separator, header = layout
    above = header.line if header else 0
    rows: dict[str, tuple[tuple[str, str], str]] = {}
    sentence: WordsAndTags = []
    first_line, current, has_breaks = 0, "", False
    for number, line in enumerate(islice(source.lines(), above, None), above + 1):
        row = rows.get(line)
        if row is None and any(cells := cells_of(line, separator)):
            if not sentence and is_comment(line, separator):
                continue
            if len(rows) > MOST_SHARED_PAIRS:
                rows.clear()
            place = f"{source.name}, line {number}: {quoted(line.strip())}"
            row = rows[line] = _row(cells, layout, place)
        if sentence and (row is None or row[1] not in ("", current)):
            yield Entry(sentence, first_line)
            sentence, has_breaks = [], True
        if row is not None:
            first_line = first_line if sentence else number
            current = row[1] or current
            sentence.append(row[0])
    if sentence:
        last = Entry(sentence, first_line)
        yield from [last] if has_breaks or current else _cut_at_stops(last)


def _cut_at_stops(entry: Entry) -> Iterator[Entry]:
    """A spreadsheet or a script may have dropped the empty rows between sentences."""
    words = [word for word, _ in entry.sentence]
    for first, stop in pairwise([0, *sentence_ends(words), len(words)]):
        yield Entry(entry.sentence[first:stop], entry.line + first)


def _row(cells: list[str], layout: Layout, place: str) -> tuple[tuple[str, str], str]:
    """The word and its tag, and the sentence's name if the row has one."""
    header, name = layout.header, ""
    fields = list(filter(None, cells))
    if header and header.width > 2:
        cell = dict(enumerate(cells)).get
        fields = [cell(header.word, ""), cell(header.tag, "")]
        name = "" if header.sentence is None else cell(header.sentence, "")
    elif header and header.word > header.tag:
        fields.reverse()
    if len(fields) != 2 or not all(fields):
        has_word = any(cells[header.word if header else 0 :][:1])
        fault = (
            f"{len(fields)} columns" if len(fields) > 2 else f"no {'tag' if has_word else 'word'}"
        )
        raise InputError(
            f"{place} has {fault}. "
            f"Each line holds a word, a {_SEPARATORS[layout.separator]} and a tag."
        )
    word, tag = map(from_spreadsheet_text, fields)
    return (word, plain_tag(tag)), name
