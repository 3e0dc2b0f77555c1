"""Decoding frames as they arrive, in constant memory."""

from copy import copy
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from hmm_tui.hmm.emissions.base import Scores
from hmm_tui.hmm.model import HMM
from hmm_tui.hmm.movement import LiveMovement, Movement
from hmm_tui.hmm.sequences import Frames, Sequences, require_whole
from hmm_tui.lattice import inference
from hmm_tui.support.arrays import Floats, Ints, log_of
from hmm_tui.support.errors import ImpossibleInputError
from hmm_tui.support.limits import MAX_LAG

_BLOCK_CELLS = 2**18  # frames × states, in one call of a kernel


class LiveDecoder:
    """Answers each frame once `lag` more have arrived, with P(its state | all the frames so far).

    With no lag that is filtering; with one it is fixed-lag smoothing. An answer never changes, nor
    depends on how the frames were grouped as they came. The stream is taken to go on, so a
    model's `end` plays no part. Features that need the whole sequence hold every answer back
    until `finish`.
    """

    def __init__(self, hmm: HMM, lag: int = 0) -> None:
        require_whole("lag", lag, 0, MAX_LAG)
        self.lag = lag
        self.log_likelihood = 0.0  # of the frames so far
        self._hmm, self._chain = hmm, hmm.chain.unroll()
        self._reach = hmm.emission.lags + (hmm.features.reach if hmm.features else 0)
        self._history: Frames | None = None  # the last frames, which later scores depend on
        self._movement = LiveMovement(hmm.features) if isinstance(hmm.features, Movement) else None
        self._held: list[Frames] = []
        self._arrived = 0
        # In logs, since a state too unlikely for a float may yet be the only one that fits.
        self._predicted = log_of(self._chain.start)
        # For each frame not yet answered: log P(state | the frames up to it), and its emissions.
        self._filtered = self._scores = np.empty((0, self._chain.states))

    @property
    def smoothed(self) -> bool:
        return self.lag > 0

    def push(self, frames: ArrayLike) -> Floats:
        """Takes any number of new frames, and gives (answered, states), oldest first.

        If it refuses them, the decoder is as it was.
        """
        checked = self._hmm.checked(frames)
        if self._hmm.features and self._hmm.features.needs_whole_sequence:
            self._held.append(checked.copy())
            return np.empty((0, self._hmm.states))
        return self._advance(checked)

    def finish(self) -> Floats:
        """Answers the frames that are still waiting, from what has arrived."""
        held, self._held = self._held, []
        earlier = [self._advance(np.concatenate(held))] if held else []
        waiting = len(self._filtered)
        answers = self._windows(np.zeros(1, dtype=np.int64), waiting) if waiting else self._filtered
        self._filtered = self._scores = self._scores[:0]
        return np.concatenate([*earlier, self._sum_copies(answers)])

    def _advance(self, frames: Frames) -> Floats:
        before = vars(self) | {"_movement": copy(self._movement)}
        answers = [np.empty((0, self._hmm.states))]
        known = frames if self._history is None else np.concatenate([self._history, frames])
        emitted = self._movement.push(known) if self._movement else self._hmm.emitted(known).frames
        block = max(1, _BLOCK_CELLS // self._chain.states)
        try:
            for first in range(len(known) - len(frames), len(known), block):
                self._filter(self._score(emitted[: first + block], first))
                ready = self._answer(max(len(self._filtered) - self.lag, 0))
                answers.append(self._sum_copies(ready))
        except ImpossibleInputError as error:
            position = self._arrived + error.position
            vars(self).update(before)
            raise ImpossibleInputError(position) from None
        if self._reach:
            self._history = known[-self._reach :].copy()
        return np.concatenate(answers)

    def _score(self, emitted: Frames, first: int) -> Floats:
        """(frames from `first` on, states of the unrolled chain)"""
        hmm = self._hmm
        past = min(first, hmm.emission.lags)
        scores = hmm.emission.scores(Sequences.single(emitted[first - past :])).by_step()[past:]
        return (scores * hmm.emission_weight).repeat(hmm.min_stay, axis=1)

    def _sum_copies(self, posteriors: Floats) -> Floats:
        summed: Floats = posteriors.reshape(-1, self._hmm.states, self._hmm.min_stay).sum(axis=2)
        return summed

    def _filter(self, scores: Floats) -> None:
        # At one more step that favours no state, alpha is the prediction for the next frame.
        extended = np.vstack([scores, np.zeros(self._chain.states)])
        lattice = self._chain.lattice(Scores(extended), np.array([0, len(extended)]))
        alpha, log_scales = inference.scaled_forward(replace(lattice, start=self._predicted))
        totals = _log_sum_rows(alpha[:-1])
        if totals[-1] == -np.inf:
            raise ImpossibleInputError(int(totals.argmin()))
        self._predicted = alpha[-1] + (log_scales[-1] - totals[-1])
        self._filtered = np.concatenate([self._filtered, alpha[:-1] - totals[:, None]])
        self._scores = np.concatenate([self._scores, scores])
        self._arrived += len(scores)
        self.log_likelihood += float(log_scales[:-1].sum() + totals[-1])

    def _answer(self, count: int) -> Floats:
        length = self.lag + 1
        answers = np.exp(self._filtered[:count])
        group = max(1, _BLOCK_CELLS // (length * self._chain.states))
        for first in range(0, count if self.lag else 0, group):
            firsts = np.arange(first, min(first + group, count))
            answers[firsts] = self._windows(firsts, length)[::length]
        self._filtered, self._scores = self._filtered[count:], self._scores[count:]
        return answers

    def _windows(self, firsts: Ints, length: int) -> Floats:
        """The posteriors within windows of the waiting frames, each a sequence of one lattice.

        A window's first row is that frame's filtered distribution, which sums up all before it.
        """
        rows = firsts[:, None] + np.arange(length) + len(self._filtered)
        rows[:, 0] = firsts
        scores = Scores(np.concatenate([self._filtered, self._scores]), rows.ravel())
        lattice = self._chain.lattice(scores, np.arange(len(firsts) + 1) * length)
        lattice = replace(lattice, start=np.zeros(lattice.states), end=None)
        return inference.posteriors(lattice).states


def _log_sum_rows(logs: Floats) -> Floats:
    peaks = np.maximum(logs.max(axis=1), -1e300)
    totals: Floats = log_of(np.exp(logs - peaks[:, None]).sum(axis=1)) + peaks
    return totals
