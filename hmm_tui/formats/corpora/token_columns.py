"""A word and its tag on each line, perhaps among other columns; a blank line ends a sentence."""

from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from hmm_tui.formats.corpora.column_layout import ColumnLayout
from hmm_tui.formats.corpora.corpus import (
    MOST_SHARED_PAIRS,
    BadLine,
    CorpusSentence,
    WordsAndTags,
    plain_tag,
)
from hmm_tui.formats.corpora.token_rows import cells_of, is_comment
from hmm_tui.formats.sentence_ends import sentence_ends
from hmm_tui.formats.tables.cells import from_spreadsheet_text
from hmm_tui.formats.text_source import TextSource
from hmm_tui.support.quoting import quoted

_ADVICE = {
    "\t": "Each line holds a word, a tab and a tag.",
    " ": "Each line holds a word, a space and a tag.",
    ";": "Each line holds a word, a semicolon and a tag.",
    ",": "Each line holds a word, a comma and a tag.",
}


class _TokenRow(NamedTuple):
    pair: tuple[str, str]
    ids: tuple[str, ...] = ()  # of its sentence and document; an empty one is as in the row above
    number: str | None = None  # the word's number in its sentence
    fault: str = ""


def read_token_columns(
    source: TextSource, layout: ColumnLayout
) -> Iterator[CorpusSentence | BadLine]:
    """A sentence with a bad line in it is left out."""
    has_ends = bool(layout.sentence_ids) or layout.counter is not None
    for first_line, rows, is_delimited in _runs_of_rows(source, layout):
        if any(row.fault for row in rows):
            yield from (
                BadLine(at, row.fault) for at, row in enumerate(rows, first_line) if row.fault
            )
        elif has_ends or is_delimited:
            yield CorpusSentence([row.pair for row in rows], first_line)
        else:
            yield from _cut_at_stops([row.pair for row in rows], first_line)


def _runs_of_rows(
    source: TextSource, layout: ColumnLayout
) -> Iterator[tuple[int, list[_TokenRow], bool]]:
    """Up to a blank line or a change of id: the first line, the rows, and if any line was blank."""
    parsed: dict[str, _TokenRow] = {}
    run: list[_TokenRow] = []
    ids: tuple[str, ...] = ()
    first_line, has_blank_lines = 0, False
    lines = islice(source.lines(), layout.header_line, None)
    for number, line in enumerate(lines, layout.header_line + 1):
        row = parsed.get(line)
        if row is None and any(cells := cells_of(line, layout.separator)):
            if not run and is_comment(line, layout.separator):
                continue
            if len(parsed) > MOST_SHARED_PAIRS:
                parsed.clear()
            row = parsed[line] = _parse_row(line, cells, layout)
        if row is None:
            has_blank_lines = has_blank_lines or bool(run)
            is_new = True
        else:
            is_new = row.number is not None and bool(run) and row.number == run[0].number
            if row.ids != ids and any(row.ids):
                filled = tuple(new or old for new, old in zip(row.ids, ids or row.ids, strict=True))
                is_new, ids = is_new or filled != ids, filled
        if run and is_new:
            yield first_line, run, has_blank_lines
            run = []
        if row is not None:
            first_line = first_line if run else number
            run.append(row)
    if run:
        yield first_line, run, has_blank_lines


def _cut_at_stops(pairs: WordsAndTags, first_line: int) -> Iterator[CorpusSentence]:
    """A spreadsheet or a script may have dropped the empty rows between sentences."""
    words = [word for word, _ in pairs]
    for first, stop in pairwise([0, *sentence_ends(words), len(words)]):
        yield CorpusSentence(pairs[first:stop], first_line + first)


def _parse_row(line: str, cells: list[str], layout: ColumnLayout) -> _TokenRow:
    cell = dict(enumerate(cells)).get
    fields = list(filter(None, cells))
    if layout.width > 2:
        fields = [cell(layout.word, ""), cell(layout.tags[0], "")]
    elif layout.word:
        fields.reverse()
    ids = tuple(cell(at, "") for at in (*layout.sentence_ids, *layout.document_ids))
    number = None if layout.counter is None else cell(layout.counter)
    # With spaces between the columns, a word that has one would shift the tag.
    is_shifted = layout.separator == " " and len(cells) > layout.width
    if len(fields) == 2 and all(fields) and not is_shifted:
        word, tag = map(from_spreadsheet_text, fields)
        return _TokenRow((word, plain_tag(tag)), ids, number)
    if len(fields) > 2 or is_shifted:
        fault = "{line} has {count} columns."
    else:
        fault = "{line} has no tag." if cell(layout.word) else "{line} has no word."
    fault = fault.format(line=quoted(line.strip()), count=len(list(filter(None, cells))))
    if layout.width == 2:
        fault += " " + _ADVICE[layout.separator]
    return _TokenRow(("", ""), ids, number, fault)
