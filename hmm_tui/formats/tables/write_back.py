"""Writes a table as it was read, with columns added."""

from collections.abc import Iterator, Mapping

import numpy as np

from hmm_tui.formats.tables.reader import Original, Sheet
from hmm_tui.formats.tables.splitting import ONE_COLUMN
from hmm_tui.formats.tables.table import Codes, Table, name_key
from hmm_tui.formats.tables.writing import DECIMALS, Cells, Style, Values, csv_text, rows_of
from hmm_tui.formats.text_source import split_lines
from hmm_tui.support.arrays import Ints


def with_columns(table: Table, added: Mapping[str, Values]) -> Iterator[str]:
    """The table's file in pieces, with a cell more for each of `added`, to four decimals.

    A table that had no rows and columns to keep, such as one from FASTA, is written as a new CSV.
    """
    added = {
        _find_free_name(name, table): values
        if isinstance(values, Codes)
        else values.round(DECIMALS)
        for name, values in added.items()
    }
    if not isinstance(table, Sheet):
        return csv_text(_plain_columns(table) | added)
    if table.original is None:
        raise ValueError("To write a table back, read it with keep_text=True.")
    return _extend_lines(table.origin.lines, table.original, added)


def _find_free_name(name: str, table: Table) -> str:
    taken = set(map(name_key, table.names))
    while name_key(name) in taken:
        name = f"decoded_{name}"
    return name


def _plain_columns(table: Table) -> dict[str, Values]:
    lengths = np.diff(table.offsets)
    names = table.sequence_names or tuple(str(number + 1) for number in range(len(lengths)))
    return {
        "sequence": Codes(np.repeat(np.arange(len(lengths)), lengths), names),
        "position": np.arange(1, len(table) + 1) - np.repeat(table.offsets[:-1], lengths),
        **{column.name: column.codes() for column in table.columns},
    }


def _extend_lines(
    first_lines: Ints, original: Original, added: Mapping[str, Values]
) -> Iterator[str]:
    style = _style_of(original)
    separator, header = style.separator, original.layout.header
    cells = [Cells(values, style) for values in added.values()]
    last_lines, surplus = first_lines.copy(), np.zeros_like(first_lines)
    odd = original.odd_rows[original.odd_rows[:, 0] <= first_lines[-1]]
    rows = np.searchsorted(first_lines, odd[:, 0])
    last_lines[rows], surplus[rows] = odd[:, 1], odd[:, 2]
    line = 1
    for block in original.blocks:
        ending = "\r\n" if block.endswith("\r\n") else "\n"
        texts = block.removesuffix(ending).split(ending)
        span = slice(*np.searchsorted(last_lines, [line, line + len(texts)]))
        breaks = block.count("\n") + block.count("\r")
        is_regular = block.endswith(ending) and breaks == len(texts) * len(ending)
        if is_regular and span.stop - span.start == len(texts) and not surplus[span].any():
            rows_of_cells = zip(texts, *(column[span] for column in cells), strict=True)
            line += len(texts)
            yield ending.join(map(separator.join, rows_of_cells)) + ending
            continue
        lines = split_lines(block)
        span = slice(*np.searchsorted(last_lines, [line, line + len(lines)]))
        places, surpluses = (last_lines[span] - line).tolist(), surplus[span].tolist()
        additions = list(zip(places, surpluses, rows_of(cells, span, separator), strict=True))
        if header and line <= header.end < line + len(lines):
            additions.append((header.end - line, 0, separator.join(map(style.text, added))))
        # Or else a row of totals would be too short to read again.
        footers = [
            number - line for number in original.padded_lines if 0 <= number - line < len(lines)
        ]
        additions += [(place, 0, separator * (len(added) - 1)) for place in footers]
        for place, extra_cells, addition in additions:
            whole = lines[place]
            text = whole.rstrip("\r\n")
            rest = whole[len(text) :]
            if extra_cells > 0:  # They are empty, and go after the new ones.
                kept = text.rsplit(separator, extra_cells)[0]
                text, rest = kept, whole[len(kept) :]
            elif extra_cells:
                text += separator * -extra_cells
            lines[place] = f"{text}{separator}{addition}{rest}"
        line += len(lines)
        yield "".join(lines)


def _style_of(original: Original) -> Style:
    layout, notation = original.layout, original.notation
    separator, mark = layout.separator, notation.mark_of_neighbours()
    if separator == ONE_COLUMN:
        separator = ";" if any("," in block for block in original.blocks) else ","
    top = split_lines("".join(original.blocks[:2]))
    first_row = top[layout.first_data_line] if layout.first_data_line < len(top) else ""
    header = top[layout.header.start] if layout.header and layout.header.start < len(top) else ""
    quotes_all = first_row[:1] == '"' and first_row.count(f'"{separator}"') >= layout.width - 1
    quotes_text = quotes_all or header.count('"') >= 2 * layout.width
    return Style(separator, mark or notation.usual_mark, quotes_text, quotes_all)
