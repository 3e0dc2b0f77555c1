"""Reads a series as it arrives, in constant memory."""

from collections.abc import Iterator, Sequence

from hmm_tui.formats.fasta import follow_fasta, is_fasta
from hmm_tui.formats.symbols import cells_of, is_remark, read_symbols
from hmm_tui.formats.tables.cells import BETWEEN_CELLS, is_word
from hmm_tui.formats.tables.columns import Notation
from hmm_tui.formats.tables.layout import Layout, find_layout
from hmm_tui.formats.tables.reader import table_of
from hmm_tui.formats.tables.rows import RowReader
from hmm_tui.formats.tables.table import ANY_DIALECT, Dialect, Table
from hmm_tui.formats.text_source import TextSource, split_lines

_MOST_LINES_ABOVE_DATA = 100


def follow_series(
    source: TextSource,
    columns: Sequence[str],
    symbols: Sequence[str] = (),
    dialect: Dialect = ANY_DIALECT,
) -> Iterator[Table]:
    """Each table is the frames that have just arrived; it never waits for a later line.

    `columns` and `symbols` are the model's. For FASTA, `sequence_names` has the current record.
    """
    source.select_sheet(dialect.sheet)
    layout = None
    for count in range(1, _MOST_LINES_ABOVE_DATA + 1):
        head = source.head(count)
        if len(head) < count:
            break
        if is_remark(head[-1]) or head[-1][0] == ";":
            continue
        if is_fasta(head):
            return follow_fasta(source)
        if layout is None and len(columns) < 2 and _starts_a_sequence(head[-1], columns, symbols):
            return _follow_sequences(source, symbols, dialect)
        layout = find_layout(head, source.name, columns, symbols)
        if _has_reached_data(layout, columns, symbols):
            break
    return _follow_rows(source, layout, max(len(columns), 1), dialect) if layout else iter(())


def _starts_a_sequence(line: str, columns: Sequence[str], symbols: Sequence[str]) -> bool:
    first = cells_of(line, symbols).split(BETWEEN_CELLS, 3)[:3]
    if symbols:
        return first[0].casefold() in map(str.casefold, symbols)
    return not any(map(is_word, first))


def _has_reached_data(layout: Layout, columns: Sequence[str], symbols: Sequence[str]) -> bool:
    if not layout.body:
        return False
    if layout.has_columns(columns):
        return True
    if symbols:
        return any(cell.strip() in symbols for cell in layout.body[-1])
    values = sum(not is_word(cell) for cell in layout.body[-1])
    return (bool(layout.value_columns) and values >= len(columns)) or len(layout.body) > 2


def _follow_sequences(
    source: TextSource, symbols: Sequence[str], dialect: Dialect
) -> Iterator[Table]:
    line = 1
    for block in source.blocks():
        lines = split_lines(block)
        if not all(map(is_remark, lines)):
            yield read_symbols(lines, source.name, symbols, line, dialect)
        line += len(lines)


def _follow_rows(
    source: TextSource, layout: Layout, channels: int, dialect: Dialect
) -> Iterator[Table]:
    reader, notation = RowReader(layout, source.name), Notation(layout.separator, dialect)
    for batch in reader.batches(source.blocks()):
        del reader.odd_rows[:], reader.summary_rows[:]
        yield table_of([batch], layout, source.name, notation, channels)
        notation.mark_of_neighbours()  # So that later rows have this evidence.
