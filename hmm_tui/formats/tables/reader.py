"""Reads a whole table."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hmm_tui.formats.tables.cells import BETWEEN_CELLS
from hmm_tui.formats.tables.columns import Notation, TextColumn
from hmm_tui.formats.tables.footers import drop_footers
from hmm_tui.formats.tables.layout import Layout
from hmm_tui.formats.tables.rows import RowBatch, RowReader
from hmm_tui.formats.tables.table import Dialect, Origin, Table
from hmm_tui.formats.text_source import TextSource
from hmm_tui.support.arrays import Ints, offsets_of
from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import require_memory
from hmm_tui.support.quoting import quoted


class Original(NamedTuple):
    """All that it takes to write the file again. `odd_rows` is as in RowReader."""

    blocks: list[str]
    layout: Layout
    odd_rows: Ints
    notation: Notation
    padded_lines: list[int]  # of footers and further header rows, which get empty cells


@dataclass(frozen=True, eq=False)
class Sheet(Table):
    """A table from a file of rows and columns."""

    original: Original | None = None


def read_table(
    source: TextSource, layout: Layout, dialect: Dialect, *, keep_text: bool = False
) -> Sheet:
    if source.path is not None and source.path.is_file():
        # The cells as text, and then as numbers.
        require_memory(4 * source.path.stat().st_size, "reading {}", source.name)
    reader, notation = RowReader(layout, source.name), Notation(layout.separator, dialect)
    kept = list(source.blocks()) if keep_text else []
    batches = list(reader.batches(kept or source.blocks()))
    footers = drop_footers(batches)
    if not batches:
        raise InputError(f"{source.name} has no rows of data.")
    table = table_of(batches, layout, source.name, notation)
    odd_rows = np.array(reader.odd_rows).reshape(-1, 3)
    return Sheet(
        table.columns,
        table.origin,
        table.offsets,
        table.has_header,
        notes=tuple(_notes(layout, reader, footers, table)),
        original=Original(kept, layout, odd_rows, notation, footers + layout.more_header)
        if keep_text
        else None,
    )


def table_of(
    batches: list[RowBatch], layout: Layout, name: str, notation: Notation, least_width: int = 1
) -> Table:
    """Leaves out columns with neither a name nor a value, if `least_width` others remain."""
    origin = Origin(name, np.concatenate([batch.lines for batch in batches]))
    pieces = [list(column) for column in zip(*(batch.pieces for batch in batches), strict=True)]
    headings = layout.headings or ("",) * layout.width
    used = [
        index
        for index, heading in enumerate(headings)
        if heading or any(piece.strip(BETWEEN_CELLS + " ") for piece in pieces[index])
    ]
    if len(used) < least_width:
        used = list(range(min(least_width, layout.width)))
    notation.columns = [
        TextColumn(_name_of(index, headings), pieces[index], origin, notation) for index in used
    ]
    if layout.headings and not layout.headings[0] and used[0] == 0 and len(used) > 1:
        notation.columns[0].is_row_names = True
    offsets = offsets_of([len(origin.lines)])
    return Table(tuple(notation.columns), origin, offsets, has_header=bool(layout.headings))


def _name_of(index: int, headings: tuple[str, ...]) -> str:
    number = str(index + 1)
    return headings[index] or (f"column {number}" if number in headings else number)


def _notes(layout: Layout, reader: RowReader, footers: list[int], table: Table) -> Iterator[str]:
    if layout.preamble:
        yield f"Left out titles or units: {_lines([row.start + 1 for row in layout.preamble])}."
    if layout.header and layout.width == 1 and not layout.value_columns:
        yield f"Took {quoted(layout.headings[0])} for the column's name, and not for a symbol."
    if reader.first_empty_row and reader.first_empty_row < table.origin.lines[-1]:
        yield (
            f"Left out empty rows, the first on line {reader.first_empty_row}. "
            "For a frame with no observations, write NA."
        )
    if summaries := sorted(reader.summary_rows + footers):
        yield f"Left out totals or notes: {_lines(summaries)}."


def _lines(numbers: list[int]) -> str:
    if len(numbers) == 1:
        return f"line {numbers[0]}"
    return f"{len(numbers)} lines, from line {numbers[0]} to line {numbers[-1]}"
