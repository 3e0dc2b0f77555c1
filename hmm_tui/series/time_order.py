"""Whether a table runs from the newest row to the oldest, as prices and logs are often saved."""

from collections.abc import Callable, Sequence
from datetime import datetime
from itertools import pairwise, product
from typing import Any

import numpy as np

from hmm_tui.formats.tables.table import Column, ColumnKind, name_key
from hmm_tui.support.arrays import Ints

_ROWS_JUDGED = 12
# Other numbers may fall as time goes on: years before the present, or seconds left.
_CALENDAR_NAMES = ("year", "date", "datetime", "timestamp", "năm")
_DATES = ("%d/%m/%Y", "%m/%d/%Y", "%d/%m/%y", "%m/%d/%y", "%Y/%m/%d", "%Y/%m", "%m/%Y", "%b/%Y")
_DATES_IN_WORDS = ("%b/%d/%Y", "%d/%b/%Y", "%d/%b/%y", "%B/%d/%Y", "%d/%B/%Y", "%B/%Y")
_CLOCKS = ("", "/%H:%M", "/%H:%M:%S", "/%I:%M/%p", "/%I:%M:%S/%p")
_TO_SLASHES = str.maketrans("-.,", "   ")


def is_newest_first(clock: Column, rows: Ints) -> bool:
    """`rows` are those of one sequence. A date such as 01/02/2020 may be read either way."""
    if clock.kind is not ColumnKind.TIME or len(rows) < 2:
        return False
    places = np.unique(np.linspace(0, len(rows) - 1, _ROWS_JUDGED).astype(np.int64))
    cells = list(filter(None, map(clock.text, rows[places].tolist())))
    directions = {_direction(cells, datetime.fromisoformat)}
    if name_key(clock.name) in _CALENDAR_NAMES:
        directions.add(_direction(cells, float))
    if directions == {0}:
        cells = ["/".join(cell.translate(_TO_SLASHES).split()) for cell in cells]
        forms = map("".join, product(_DATES + _DATES_IN_WORDS, _CLOCKS))
        is_dated = bool(cells) and "/" in cells[0]
        directions = {_direction(cells, _reader(form)) for form in forms if is_dated}
    return directions - {0} == {-1}


def _reader(form: str) -> Callable[[str], datetime]:
    return lambda cell: datetime.strptime(cell, form)


def _direction(cells: Sequence[str], read: Callable[[str], Any]) -> int:
    """1 if the times only rise, -1 if they only fall, and else 0, as when they can't be read."""
    try:
        moves = {1 if b > a else -1 for a, b in pairwise(map(read, cells)) if a != b}
    except (ValueError, TypeError):  # The latter, if only some have a time zone.
        return 0
    return moves.pop() if len(moves) == 1 else 0
