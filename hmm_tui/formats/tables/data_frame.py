"""A pandas DataFrame as a Table. Only its methods are used, so pandas is never imported."""

from functools import cached_property
from typing import Any

import numpy as np

from hmm_tui.formats.tables.cells import BETWEEN_CELLS
from hmm_tui.formats.tables.columns import Notation, TextColumn
from hmm_tui.formats.tables.headers import join_headings
from hmm_tui.formats.tables.table import (
    ANY_DIALECT,
    Codes,
    Column,
    ColumnKind,
    Dialect,
    Origin,
    Table,
    kind_of_numbers,
)
from hmm_tui.support.arrays import Floats, offsets_of
from hmm_tui.support.errors import InputError
from hmm_tui.support.quoting import quoted

_CELLS_PER_PIECE = 20_000


class _NumberColumn(Column):
    """Numbers that were never text."""

    def __init__(self, name: str, values: Any, origin: Origin) -> None:
        self.name = name
        self._values = values
        self._origin = origin
        self._numbers: Floats = values.to_numpy(dtype=np.float64, na_value=np.nan)

    @cached_property
    def kind(self) -> ColumnKind:
        return ColumnKind.EMPTY if np.isnan(self._numbers).all() else kind_of_numbers(self._numbers)

    def numbers(self) -> Floats:
        is_infinite = np.isinf(self._numbers)
        if is_infinite.any():
            raise InputError(
                f"{self._origin.place(int(is_infinite.argmax()))}, column {quoted(self.name)}: "
                "the number isn't finite. Correct it, or write NaN for a gap."
            )
        return self._numbers

    def codes(self) -> Codes:
        return self._as_text.codes()

    def text(self, row: int) -> str:
        return str(self._values.iloc[row])

    @cached_property
    def _as_text(self) -> Column:
        return _text_column(self.name, self._values, self._origin, Notation(","))


def is_data_frame(value: object) -> bool:
    return all(hasattr(value, name) for name in ("columns", "index", "iloc"))


def table_from_data_frame(frame: Any, dialect: Dialect = ANY_DIALECT) -> Table:
    """Row i of the table is row i of `frame`. An index that has names or dates is read too."""
    origin = Origin("the DataFrame", np.arange(1, len(frame) + 1), noun="row")
    notation = Notation(",", dialect)
    levels = [frame.columns.get_level_values(level) for level in range(frame.columns.nlevels)]
    names = join_headings([list(map(str, level)) for level in levels])
    named = [(name, frame.iloc[:, place]) for place, name in enumerate(names)]
    for level, name in enumerate(frame.index.names):
        index = frame.index.get_level_values(level)
        is_dated = index.dtype.kind in "Mm" or str(index.dtype).startswith("period")
        if (name is not None or is_dated) and str(name or "index") not in names:
            named.insert(level, (str(name or "index"), index.to_series()))
    columns = tuple(
        _NumberColumn(name, values, origin)
        if values.dtype.kind in "iuf"
        else _text_column(name, values, origin, notation)
        for name, values in named
    )
    has_header = names != [str(place) for place in range(len(names))]
    return Table(columns, origin, offsets_of([len(frame)]), has_header)


def _text_column(name: str, values: Any, origin: Origin, notation: Notation) -> TextColumn:
    cells = np.where(values.isna().to_numpy(), "", values.astype(str).to_numpy(dtype=object))
    pieces = [
        BETWEEN_CELLS.join(cells[start : start + _CELLS_PER_PIECE])
        for start in range(0, max(len(cells), 1), _CELLS_PER_PIECE)
    ]
    if sum(piece.count(BETWEEN_CELLS) + 1 for piece in pieces) > max(len(cells), 1):
        raise InputError(f"The column {quoted(name)} has a NUL character in it. Remove it.")
    notation.columns.append(TextColumn(name, pieces, origin, notation))
    return notation.columns[-1]
