"""What kind of file this is: by its content, with the extension as a hint."""

from collections.abc import Sequence
from enum import StrEnum

from hmm_tui.formats.corpora.detection import corpus_format
from hmm_tui.formats.fasta import is_fasta, read_fasta, refuse_relatives
from hmm_tui.formats.glance import first_lines, suffix_of
from hmm_tui.formats.symbols import cells_of, is_remark, read_symbols
from hmm_tui.formats.tables.cells import BETWEEN_CELLS, is_value, is_word
from hmm_tui.formats.tables.layout import Layout, find_layout
from hmm_tui.formats.tables.reader import read_table
from hmm_tui.formats.tables.splitting import ONE_COLUMN, SPACES
from hmm_tui.formats.tables.table import ANY_DIALECT, Dialect, Table
from hmm_tui.formats.text_source import TextSource
from hmm_tui.support.errors import InputError

_TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
_MOST_SYMBOLS = 30
_JUDGED_LINES = 30
_REGULAR = 0.8
_WIDEST_TABLE = 5_000


class FileKind(StrEnum):
    """A corpus kind has the name of its CorpusFormat."""

    CONLLU = "CoNLL-U corpus"
    SLASHED = "word/TAG corpus"
    COLUMNS = "two-column corpus"
    JSON_LINES = "JSON Lines corpus"
    TABLE = "table"
    FASTA = "FASTA file"
    SYMBOLS = "sequence of symbols"
    TEXT = "text"

    @property
    def is_series(self) -> bool:
        return self in (FileKind.TABLE, FileKind.FASTA, FileKind.SYMBOLS)

    @property
    def is_corpus(self) -> bool:
        return not self.is_series and self is not FileKind.TEXT


def sniff(source: TextSource) -> FileKind:
    """Leaves the source unread."""
    head, suffix = first_lines(source), suffix_of(source)
    if corpus := corpus_format(head, suffix):
        return FileKind[corpus.name]
    if is_fasta(head):
        return FileKind.FASTA
    try:
        layout = _table_layout(head, source)
    except InputError:  # Prose may open a quote and never close it.
        layout = None
    if suffix in _TABLE_SUFFIXES:
        return FileKind.TABLE if layout else FileKind.SYMBOLS
    if layout and _is_no_prose(layout):
        return FileKind.TABLE
    if not _repeats_few_symbols(head):
        return FileKind.TEXT
    return FileKind.TABLE if layout and layout.header else FileKind.SYMBOLS


def read_series(
    source: TextSource,
    columns: Sequence[str] = (),
    symbols: Sequence[str] = (),
    *,
    dialect: Dialect = ANY_DIALECT,
    keep_text: bool = False,
) -> Table:
    """Reads a table, FASTA, or a sequence a line.

    `columns` and `symbols` are those of the model that will read it, if there is one: they settle
    what a file with no header means. `keep_text` lets a table be written back.
    """
    source.select_sheet(dialect.sheet)
    head = first_lines(source)
    if is_fasta(head):
        return read_fasta(source)
    refuse_relatives(head, source.name)
    if layout := _table_layout(head, source, columns, symbols):
        return read_table(source, layout, dialect, keep_text=keep_text)
    return read_symbols(source.lines(), source.name, symbols, dialect=dialect)


def _table_layout(
    head: list[str], source: TextSource, columns: Sequence[str] = (), symbols: Sequence[str] = ()
) -> Layout | None:
    """None if each line is a sequence, and not a frame."""
    lines = [line for line in head if not is_remark(line)][:_JUDGED_LINES]
    sequences = [cells_of(line, symbols).split(BETWEEN_CELLS) for line in lines]
    if not lines or len(sequences[-1]) > _WIDEST_TABLE:
        return None
    layout = find_layout(head, source.name, columns, symbols)
    if len(columns) > 1 or layout.has_columns(columns):
        return layout
    if all(len(cells) == 1 for cells in sequences) and layout.width == 1:
        # A symbol a line is one sequence, and a typed word is no header.
        return layout if layout.body or suffix_of(source) in _TABLE_SUFFIXES else None
    if set(sequences[0]) <= set(symbols):
        return None
    is_table = _is_headed_table if layout.header else _is_bare_table
    return layout if is_table(layout, sequences, suffix_of(source) in _TABLE_SUFFIXES) else None


def _is_headed_table(layout: Layout, sequences: list[list[str]], is_named_one: bool) -> bool:
    if is_named_one or (layout.body and layout.value_columns):
        return True
    if layout.width == 1:  # Its cells have spaces in them.
        return len(sequences[0]) == 1 and len(sequences) > 3
    return layout.regularity >= 0.5


def _is_bare_table(layout: Layout, sequences: list[list[str]], is_named_one: bool) -> bool:
    if not layout.value_columns or layout.regularity < _REGULAR or len(sequences) < 2:
        return False
    if layout.width == 1:
        return not any(is_word(cells[0]) for cells in layout.body)
    has_words = all(any(map(is_word, cells)) for cells in layout.body)
    return is_named_one or has_words or len(layout.body) > max(layout.width, 4)


def _is_no_prose(layout: Layout) -> bool:
    """Prose has commas too, but neither as many on each line nor with so little between them."""
    texts = [cell for cells in layout.body for cell in cells if is_word(cell)]
    are_short = sum(len(text.split()) for text in texts) <= 1.5 * len(texts)
    if layout.regularity < _REGULAR:
        return False
    if layout.separator in (ONE_COLUMN, SPACES):
        return len(layout.body) > 1 and 2 * len(layout.value_columns) >= layout.width
    if layout.value_columns:
        return are_short or layout.header is not None
    return are_short and len(layout.body) > 2


def _repeats_few_symbols(head: list[str]) -> bool:
    lines = [cells_of(line[:1000]) for line in head if not is_remark(line)]
    if any(BETWEEN_CELLS in line for line in lines):
        lines = list(dict.fromkeys(lines))  # A sentence said again is still a sentence.
    cells = BETWEEN_CELLS.join(lines).split(BETWEEN_CELLS)[:1000] if lines else []
    words = list(filter(is_word, cells))
    if 5 * len(words) < len(cells):
        return any(map(is_value, cells))
    return 0 < len(set(words)) <= min(_MOST_SYMBOLS, 0.4 * len(words))
