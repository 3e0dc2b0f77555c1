"""From symbols by name to the frames of a categorical model."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from hmm_tui.formats.symbols import read_symbols
from hmm_tui.formats.tables.cells import NO_SYMBOL
from hmm_tui.formats.tables.table import MISSING, Codes, Column, ColumnKind
from hmm_tui.formats.text_source import split_lines
from hmm_tui.hmm.emissions.base import GAP
from hmm_tui.support.arrays import Ints
from hmm_tui.support.errors import InputError
from hmm_tui.support.labels import UNKNOWN, distinct, indices_in, natural_order
from hmm_tui.support.quoting import listed, quoted

_BASES = (frozenset("ACGT"), frozenset("ACGU"))
_UNCERTAIN_BASES = frozenset("NXRYSWKMBDHV")  # IUPAC's codes for "one of several", and a mask
_SAME_BASE = {"U": "T", "T": "U"}
_MOST_UNCERTAIN = 0.1  # N and X aside, the share of a real DNA sequence that is uncertain


def recode_symbols(found: Codes, known: Sequence[str]) -> Codes:
    """With `known` first among the symbols, and then whatever else was found."""
    strangers = np.flatnonzero(indices_in(known, found.symbols) == UNKNOWN)
    symbols = (*known, *distinct([found.symbols[index] for index in strangers]))
    return Codes(np.append(indices_in(symbols, found.symbols), MISSING)[found.codes], symbols)


def alphabet_of(names: Sequence[str], counts: Sequence[int] | None = None) -> tuple[str, ...]:
    """The symbols for a new model, in an order that doesn't depend on the data's.

    `counts` are how often each name occurs. They tell DNA from letters that only look like it.
    """
    certain = sorted({name.upper() for name in names} - _UNCERTAIN_BASES)
    counted = list(zip(map(str.upper, names), counts or [1] * len(names), strict=True))
    uncertain = sum(count for name, count in counted if name in _UNCERTAIN_BASES - {"N", "X"})
    if are_bases(certain) and uncertain <= _MOST_UNCERTAIN * sum(count for _, count in counted):
        return tuple(certain)
    return tuple(sorted(distinct(names), key=lambda name: (natural_order(name), name)))


def parse_symbols(given: str | Iterable[object], symbols: Sequence[str]) -> Ints:
    """One sequence, from a text as the commands read it, or from a name for each frame.

    `NA` is a gap, and so are None and NaN among names.
    """
    if isinstance(given, str) and given.strip():
        found = read_symbols(split_lines(given), "the input", symbols).columns[0].codes()
    else:
        seen: dict[str, int] = {}
        items = () if isinstance(given, str) else given
        names = ("" if item is None else str(item).strip() for item in items)
        codes = [
            MISSING
            if name in NO_SYMBOL and name not in symbols
            else seen.setdefault(name, len(seen))
            for name in names
        ]
        found = Codes(np.array(codes, dtype=np.int64), tuple(seen))
    return frames_of(found, symbols, lambda row: f"position {row + 1}")


def frames_of(found: Codes, symbols: Sequence[str], place: Callable[[int], str]) -> Ints:
    """The frames of a categorical model. `place` words a row's place, for a message."""
    indices = indices_in(symbols, found.symbols)
    if are_bases(symbols):
        letters = [name.upper() for name in found.symbols]
        others = indices_in(symbols, [_SAME_BASE.get(letter, letter) for letter in letters])
        indices = np.where(indices == UNKNOWN, others, indices)
        indices[[letter in _UNCERTAIN_BASES for letter in letters]] = GAP
    frames: Ints = np.append(indices, GAP)[found.codes]
    if UNKNOWN in indices and UNKNOWN in frames:
        row = int((frames == UNKNOWN).argmax())
        raise InputError(
            f"The symbol {quoted(found.symbols[found.codes[row]])} at {place(row)} is not one "
            f"that the model knows. It knows {listed(symbols)}."
        )
    return frames


def holds_mostly(column: Column, known: Sequence[str]) -> bool:
    if column.kind not in (ColumnKind.SYMBOLS, ColumnKind.FLAGS, ColumnKind.COUNTS):
        return False
    codes, symbols = column.codes()
    is_known = indices_in(known, symbols) != UNKNOWN
    present = codes[codes != MISSING]
    return bool(2 * np.count_nonzero(is_known[present]) > len(present))


def are_bases(symbols: Sequence[str]) -> bool:
    return len(symbols) == 4 and frozenset(map(str.upper, symbols)) in _BASES
