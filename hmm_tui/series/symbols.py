"""Symbols and labels by name. Spellings that differ only in case or outer space are one."""

from collections.abc import Callable, Sequence

import numpy as np

from hmm_tui.formats.tables.table import MISSING, Codes
from hmm_tui.hmm.emissions.base import GAP
from hmm_tui.support.arrays import Ints
from hmm_tui.support.errors import InputError
from hmm_tui.support.labels import UNKNOWN, distinct, indices_in, natural_order, symbol_key
from hmm_tui.support.quoting import listed, quoted

_BASES = (frozenset("acgt"), frozenset("acgu"))
_UNCERTAIN_BASES = frozenset("nryswkmbdhv")  # IUPAC's codes for "one of several"


def recoded(found: Codes, known: Sequence[str]) -> Codes:
    """With `known` first among the symbols, and then whatever else was found."""
    strangers = np.flatnonzero(indices_in(known, found.symbols) == UNKNOWN)
    symbols = (*known, *distinct([found.symbols[index] for index in strangers]))
    return Codes(np.append(indices_in(symbols, found.symbols), MISSING)[found.codes], symbols)


def alphabet_of(names: Sequence[str]) -> tuple[str, ...]:
    """The symbols for a new model, in an order that doesn't depend on the data's."""
    symbols = distinct(names)
    certain = [symbol for symbol in symbols if symbol_key(symbol) not in _UNCERTAIN_BASES]
    if are_bases(certain):
        return tuple(sorted(symbol.upper() for symbol in certain))
    return tuple(sorted(symbols, key=natural_order))


def frames_of(found: Codes, symbols: Sequence[str], place: Callable[[int], str]) -> Ints:
    """The frames of a categorical model. `place` words a row's place, for a message."""
    indices = indices_in(symbols, found.symbols)
    if are_bases(symbols):
        indices[[symbol_key(name) in _UNCERTAIN_BASES for name in found.symbols]] = GAP
    frames: Ints = np.append(indices, GAP)[found.codes]
    if UNKNOWN in indices and UNKNOWN in frames:
        row = int((frames == UNKNOWN).argmax())
        raise InputError(
            f"The symbol {quoted(found.symbols[found.codes[row]])} at {place(row)} is not one "
            f"that the model knows. It knows {listed(symbols)}."
        )
    return frames


def are_bases(symbols: Sequence[str]) -> bool:
    return len(symbols) == 4 and frozenset(map(symbol_key, symbols)) in _BASES
