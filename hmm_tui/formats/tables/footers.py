"""Rows below the data that aren't data: totals, averages, a note of the source."""

import numpy as np

from hmm_tui.formats.tables.cells import (
    BETWEEN_CELLS,
    is_note,
    is_number,
    is_summary,
    is_total,
    is_word,
)
from hmm_tui.formats.tables.numbers import CellError, NumberParser, proven_decimal_mark
from hmm_tui.formats.tables.rows import RowBatch
from hmm_tui.formats.tables.times import is_time

_MOST_FOOTERS = 12


def drop_footers(batches: list[RowBatch]) -> list[int]:
    """Takes them off `batches`, and gives their lines."""
    footers: list[int] = []
    while batches and len(footers) < _MOST_FOOTERS:
        pieces, lines = batches[-1]
        cuts = [piece.rpartition(BETWEEN_CELLS) for piece in pieces]
        cells, above = [cell.strip() for _, _, cell in cuts], batches[:-1]
        if len(lines) > 1:
            above.append(RowBatch([before for before, _, _ in cuts], lines[:-1]))
        if len(cells) < 2 or not above:
            break
        if not (_is_labelled_footer(cells, above) or _is_bare_total(cells, above)):
            break
        footers.insert(0, int(lines[-1]))
        batches[:] = above
    return footers


def _is_labelled_footer(cells: list[str], above: list[RowBatch]) -> bool:
    words = [column for column, cell in enumerate(cells) if is_word(cell)]
    if len(words) != 1 or any(map(is_number, cells[: words[0]])):
        return False
    column, label = words[0], cells[words[0]]
    if not (is_note(cells) or (is_summary(label) and any(map(is_number, cells)))):
        return False
    if any(label in batch.pieces[column] for batch in above):
        return False
    # In a column of labels that recur, `max` is one more label, unless its row has empty cells.
    names = above[-1].pieces[column].split(BETWEEN_CELLS)
    are_labels = 2 * len(set(names)) <= len(names) and is_word(names[-1])
    is_frame = all(cells) and (any(map(is_time, cells)) or (are_labels and not is_total(label)))
    return not is_frame


def _is_bare_total(cells: list[str], above: list[RowBatch]) -> bool:
    """A row with no date or name, whose every number is the sum of its column."""
    filled = [column for column, cell in enumerate(cells) if cell]
    if cells[0] or not all(is_number(cells[column]) for column in filled):
        return False
    for column in filled:
        pieces = [*(batch.pieces[column] for batch in above), cells[column]]
        parser = NumberParser(proven_decimal_mark(pieces) or ".")
        try:
            values = np.concatenate([parser.parse(piece) for piece in pieces])
        except CellError:
            return False
        with np.errstate(all="ignore"):
            is_sum = np.isclose(np.nansum(values[:-1]), values[-1], rtol=1e-4, atol=0)
        if not is_sum or np.count_nonzero(values) < 4:
            return False
    return bool(filled)
