"""Scores sequences in bits, fast: the profile laid out for the kernels, and the null model."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hmm_tui.bio.profiles import kernels
from hmm_tui.bio.profiles.alphabets import Residues
from hmm_tui.bio.profiles.kernels import ANOTHER_DOMAIN, FLANKS
from hmm_tui.bio.profiles.model import DD, DM, II, IM, MD, MI, MM, Profile
from hmm_tui.compute.narrow import BYTES, HIGHEST_BYTE, LOWEST_BYTE, SINGLES, Singles, aligned
from hmm_tui.support.arrays import Floats, Ints

BIT = math.log(2)  # in nats
_FILTER_UNIT = BIT / 3
_SHORTEST_PERIOD = 256  # so that the filter's innermost loop seldom ends
_NEGLIGIBLE = 1e-20  # Smaller weights would lead to subnormal numbers, which are slow.
_INTERPRETED_COST = 150  # of one vector's step, in the iterations that `Kernel.sized` counts
_NO_TRACE, _NO_CELLS = np.empty((0, 3)), aligned(0)


class _Direction(NamedTuple):
    weights: Singles
    odds: Singles


class Sweep(NamedTuple):
    """The forward or the backward algorithm on one stretch, with a row for each residue."""

    log_odds: float
    trace: Floats
    cells: Singles  # the match states, striped, if they were asked for


def score_null(lengths: Ints | int) -> Floats:
    """The log probability of each length, under a model of one state that expects that length."""
    sizes = np.maximum(lengths, 1.0)
    scores: Floats = -sizes * np.log1p(1 / sizes) - np.log1p(sizes)
    return scores


class ProfileScorer:
    """Local alignment with any number of domains. It serves one thread."""

    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self._vectors = -(-len(profile) // SINGLES)
        self._state = aligned(2 * self._vectors)
        self._forward = self._lay_out(backward=False)

    def score_ungapped(self, residues: Residues, offsets: Ints) -> Floats:
        """The bits of each sequence's best ungapped segment, to a third of a bit."""
        positions, lengths = len(self.profile), np.diff(offsets)
        table, period = self._filter_table
        best = np.empty(len(lengths), np.int64)
        work = 40 * len(residues) * (positions // BYTES + 1)
        kernels.find_best_segments.sized(work)(table, positions, period, residues, offsets, best)
        entry = math.log(ANOTHER_DOMAIN * 2 / (positions * (positions + 1)))
        flanks = 2 * np.log(FLANKS / (lengths + FLANKS)) - FLANKS
        bits: Floats = (best * _FILTER_UNIT + entry + flanks - score_null(lengths)) / BIT
        return bits

    def score_forward(self, residues: Residues, starts: Ints, stops: Ints) -> Floats:
        """The bits of all the alignments of each sequence together."""
        lengths = stops - starts
        spans, totals = np.column_stack([starts, stops, lengths]), np.empty(len(starts))
        kernels.sum_alignments.sized(self._work(int(lengths.sum())))(
            *self._forward, residues, spans, self._state, totals, _NO_TRACE, _NO_CELLS
        )
        return (totals - score_null(lengths)) / BIT

    def sweep(self, residues: Residues, length: int, *, backward: bool, cells: bool) -> Sweep:
        """For a stretch of a sequence of `length` residues.

        The backward algorithm is the forward one, with the profile and the sequence both reversed.
        Its rows and cells are turned round again, and include their own residue's emission.
        """
        count = len(residues)
        trace, total = np.empty((count, 3)), np.empty(1)
        table = aligned(count * self._vectors) if cells else _NO_CELLS
        kernels.sum_alignments.sized(self._work(count))(
            *(self._backward if backward else self._forward),
            residues[::-1].copy() if backward else residues,
            np.array([[0, count, length]]),
            self._state,
            total,
            trace,
            table,
        )
        table = table.reshape(-1, self._vectors * SINGLES)
        if backward:
            return Sweep(total.item(), trace[::-1], table[::-1, ::-1])
        return Sweep(total.item(), trace, table)

    @cached_property
    def striped_odds(self) -> Singles:
        """(letters, cells), in the order of a sweep's cells; 1 where a cell is no position."""
        odds = self._forward.odds.reshape(-1, self._vectors * SINGLES)
        return np.where(odds > 0, odds, np.float32(1))

    def _work(self, residues: int) -> int:
        return _INTERPRETED_COST * residues * (self._vectors + 1)

    @cached_property
    def _backward(self) -> _Direction:
        return self._lay_out(backward=True)

    @cached_property
    def _filter_table(self) -> tuple[NDArray[np.int8], int]:
        scores = np.round(self.profile.match_scores / _FILTER_UNIT).clip(LOWEST_BYTE, HIGHEST_BYTE)
        copy = np.pad(scores, ((0, 0), (0, 1)), constant_values=LOWEST_BYTE).astype(np.int8)
        width = copy.shape[1]
        period = width * -(-_SHORTEST_PERIOD // width)
        return copy.take(np.arange(period + width + BYTES), axis=1, mode="wrap"), period

    def _lay_out(self, *, backward: bool) -> _Direction:
        profile, vectors = self.profile, self._vectors
        rows = np.zeros((kernels.WEIGHT_ROWS, vectors * SINGLES))
        odds = np.zeros((len(profile.alphabet.letters), vectors * SINGLES))
        odds[:, : len(profile)] = np.exp(profile.match_scores)
        rows[kernels.ENTER, : len(profile)] = profile.entries
        rows[kernels.EXIT, : len(profile)] = _weigh_exits(profile)
        for row, (ahead, behind) in _TRANSITION_OF_ROW.items():
            rows[row, : len(profile) - 1] = profile.transitions[1:-1, behind if backward else ahead]
        if backward:
            rows, odds = rows[:, ::-1].copy(), odds[:, ::-1]
            rows[[kernels.ENTER, kernels.EXIT]] = rows[[kernels.EXIT, kernels.ENTER]]
            # A transition is kept with the position that it leaves, which is now its other end.
            between = list(_TRANSITION_OF_ROW)
            rows[between] = np.roll(rows[between], -1, axis=1)
        stripes = rows.reshape(len(rows), SINGLES, vectors)
        runs = stripes[kernels.DELETE_ON].cumprod(axis=1)
        stripes[kernels.CARRIED_TO_MATCH] = stripes[kernels.DELETE_TO_MATCH]
        stripes[kernels.CARRIED_TO_MATCH, :, 1:] *= runs[:, :-1]
        carries = [np.append(0, runs[:-1, -1])]
        for places in (1, 2, 4):
            carries.append(carries[-1] * np.append(np.zeros(places), carries[-1][:-places]))
        weights = np.vstack([stripes.transpose(2, 0, 1).reshape(-1, SINGLES), carries])
        striped_odds = odds.reshape(-1, SINGLES, vectors).transpose(0, 2, 1).reshape(-1, SINGLES)
        return _Direction(_as_singles(weights), _as_singles(striped_odds))


# Going forward, and going backward.
_TRANSITION_OF_ROW = {
    kernels.TO_MATCH: (MM, MM),
    kernels.TO_INSERT: (MI, IM),
    kernels.TO_DELETE: (MD, DM),
    kernels.INSERT_TO_MATCH: (IM, MI),
    kernels.INSERT_ON: (II, II),
    kernels.DELETE_TO_MATCH: (DM, MD),
    kernels.DELETE_ON: (DD, DD),
}


def _weigh_exits(profile: Profile) -> Floats:
    """A domain may end in a match state, or in any of the delete states that follow it."""
    exits, from_delete = [1.0], 1.0
    for row in profile.transitions[-2:0:-1].tolist():
        exits.append(1 + row[MD] * from_delete)
        from_delete = 1 + row[DD] * from_delete
    return np.array(exits[::-1])


def _as_singles(rows: Floats) -> Singles:
    singles = aligned(len(rows))
    singles[:] = np.where(rows < _NEGLIGIBLE, 0, rows)
    return singles
