"""A dense lattice as the kernels take it, and the helpers that read its scores."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from hmm_tui.compute.jit import helper, natural
from hmm_tui.compute.simd import WIDTH, Vector, chunks, load, prefetch
from hmm_tui.lattice.dense import DenseLattice
from hmm_tui.support.arrays import Floats, Ints, RowIndices

_NO_INDICES = np.empty(0, dtype=np.int64)
_NO_INDEX_ROWS = np.empty((0, 0), dtype=np.int32)
_NO_SCORES = np.empty(0)
_NO_ROWS = np.empty((0, 0))


class Packed(NamedTuple):
    """An optional part that the lattice doesn't have is an empty array here."""

    offsets: Ints
    start: Floats
    end: Floats
    rows: Floats
    row_of: RowIndices
    context: Ints
    pair_rows: Floats
    pair_row_of: RowIndices
    pair_context: Ints
    emissions: Floats
    emission_row: Ints
    next_block: Ints
    sources: Ints  # the states, grouped by the block that they lead into
    source_offsets: Ints  # (blocks + 1,)
    # Only its length counts, as an index into _FORMS. numba knows a tuple's length at compile
    # time, and so drops the branches for the other forms.
    form: tuple[int, ...]


class PairedPacked(Packed):
    """One block, with pair emissions."""


class PlainPacked(Packed):
    """One block, and one table with a row a state."""


class SmallPacked(Packed):
    """Plain, and all the labels fit in one vector."""


_FORMS = (Packed, PairedPacked, PlainPacked, SmallPacked)
_GENERAL, _PAIRED, _PLAIN, _SMALL = range(len(_FORMS))


def pack_for_speed(lattice: DenseLattice) -> Packed:
    """In the simplest form that fits. The general one's look-ups cost up to half of a pass."""
    if lattice.next_block is None:
        if lattice.pair_emissions:
            return pack(lattice, _PAIRED)
        if lattice.transitions.table.is_plain:
            return pack(lattice, _SMALL if lattice.labels <= WIDTH else _PLAIN)
    return pack(lattice)


def pack(lattice: DenseLattice, form: int = _GENERAL) -> Packed:
    transitions, pairs = lattice.transitions, lattice.pair_emissions
    return _FORMS[form](
        lattice.offsets,
        lattice.start,
        _NO_SCORES if lattice.end is None else lattice.end,
        transitions.table.rows,
        transitions.table.row_of,
        _NO_INDICES if transitions.context is None else transitions.context,
        _NO_ROWS if pairs is None else pairs.table.rows,
        _NO_INDEX_ROWS if pairs is None else pairs.table.row_of,
        _NO_INDICES if pairs is None or pairs.context is None else pairs.context,
        lattice.emissions,
        _NO_INDICES if lattice.emission_row is None else lattice.emission_row,
        *(
            _one_block(lattice.states)
            if lattice.next_block is None
            else _group_sources(lattice.next_block, lattice.states // lattice.labels)
        ),
        (0,) * form,
    )


@lru_cache(maxsize=16)
def _one_block(states: int) -> tuple[Ints, Ints, Ints]:
    return _group_sources(np.zeros(states, dtype=np.int64), 1)


def _group_sources(next_block: Ints, blocks: int) -> tuple[Ints, Ints, Ints]:
    sources = next_block.argsort(kind="stable")
    return next_block, sources, next_block[sources].searchsorted(np.arange(blocks + 1))


def weights_of(lattice: DenseLattice) -> tuple[Floats, Floats]:
    """The transition rows and the pair emission rows, as probabilities."""
    pairs = lattice.pair_emissions
    return lattice.transitions.table.weights, _NO_ROWS if pairs is None else pairs.table.weights


def work_of(lattice: DenseLattice) -> int:
    """For `Kernel.sized`. Interpreted, a state costs a few numpy calls, whatever the labels."""
    return lattice.steps * (lattice.states + 4) * 12


@helper
def _is_plain(lattice: Packed) -> bool:
    return len(lattice.form) >= _PLAIN


@helper
def is_small(lattice: Packed) -> bool:
    return len(lattice.form) == _SMALL


@helper
def has_one_block(lattice: Packed) -> bool:
    return len(lattice.form) != _GENERAL


@helper
def blocks_of(lattice: Packed) -> range:
    return range(1 if has_one_block(lattice) else lattice.source_offsets.shape[0] - 1)


@helper
def columns_of(lattice: Packed) -> Iterable[int]:
    """The first label of each vector."""
    return chunks(1 if is_small(lattice) else lattice.emissions.shape[1])


@helper
def emission_row_at(lattice: Packed, step: int) -> int:
    return natural(lattice.emission_row[step] if lattice.emission_row.shape[0] else step)


@helper
def emission_score(lattice: Packed, step: int, state: int) -> float:
    labels = lattice.emissions.shape[1]
    label = state if has_one_block(lattice) else state % labels
    score: float = lattice.emissions[emission_row_at(lattice, step), label]
    return score


@helper
def end_score(lattice: Packed, state: int) -> float:
    return lattice.end[state] if lattice.end.shape[0] else 0.0


@helper
def contexts_at(lattice: Packed, step: int) -> tuple[int, int]:
    """Of the transitions and of the pair emissions that lead into a step."""
    context = lattice.context[step] if lattice.context.shape[0] else 0
    pair_context = lattice.pair_context[step] if lattice.pair_context.shape[0] else 0
    return natural(context), natural(pair_context)


@helper
def sources_of(lattice: Packed, block: int) -> range:
    """Indices for `source_at`."""
    if has_one_block(lattice):
        return range(lattice.start.shape[0])
    return range(natural(lattice.source_offsets[block]), lattice.source_offsets[block + 1])


@helper
def source_at(lattice: Packed, index: int) -> int:
    return natural(index if has_one_block(lattice) else lattice.sources[index])


@helper
def row_at(lattice: Packed, contexts: tuple[int, int], source: int) -> int:
    return natural(source if _is_plain(lattice) else lattice.row_of[contexts[0], source])


@helper
def has_pairs(lattice: Packed) -> bool:
    return len(lattice.form) == _PAIRED if has_one_block(lattice) else len(lattice.pair_rows) > 0


@helper
def edge_score(lattice: Packed, contexts: tuple[int, int], source: int, label: int) -> float:
    score: float = lattice.rows[row_at(lattice, contexts, source), label]
    if has_pairs(lattice):
        score += lattice.pair_rows[natural(lattice.pair_row_of[contexts[1], source]), label]
    return score


@helper
def edge_scores(lattice: Packed, contexts: tuple[int, int], source: int, column: int) -> Vector:
    labels = lattice.rows.shape[1]
    scores = load(lattice.rows, row_at(lattice, contexts, source), column, labels)
    if has_pairs(lattice):
        pair_row = lattice.pair_row_of[contexts[1], source]
        scores = scores + load(lattice.pair_rows, pair_row, column, labels)
    return scores


@helper
def prefetch_edges(lattice: Packed, rows: Floats, pair_rows: Floats, step: int) -> None:
    """Prefetches the edges of the coming steps: a lexicon's tables don't fit in the caches.

    The rows are the lattice's own, or their weights.
    """
    last = lattice.context.shape[0] - 1
    if has_pairs(lattice) and step + 2 <= last:
        soon, later = contexts_at(lattice, step + 2), contexts_at(lattice, min(step + 4, last))
        _prefetch_rows(rows, lattice.row_of, soon[0], later[0])
        _prefetch_rows(pair_rows, lattice.pair_row_of, soon[1], later[1])


@helper
def _prefetch_rows(rows: Floats, row_of: RowIndices, soon: int, later: int) -> None:
    states, labels = row_of.shape[1], rows.shape[1]
    for column in chunks(states):
        prefetch(row_of, later, column, states)
    for column in chunks(labels + WIDTH):  # A row's last vector reaches past its end.
        for source in range(states):
            prefetch(rows, row_of[soon, source], column, labels)
