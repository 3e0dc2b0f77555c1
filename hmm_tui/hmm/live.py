"""Decoding frames as they arrive, in constant memory."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from hmm_tui.hmm.emissions.base import Scores
from hmm_tui.hmm.model import HMM
from hmm_tui.hmm.sequences import Sequences, require_whole
from hmm_tui.lattice import inference
from hmm_tui.lattice.trellis import Trellis
from hmm_tui.support.arrays import Floats, Ints, log_of
from hmm_tui.support.errors import ImpossibleInputError
from hmm_tui.support.limits import MAX_LAG

_BLOCK = 1024  # Logs are summed over no more frames than this, so they keep their precision.
_WINDOW_CELLS = 2**18


class LiveDecoder:
    """Answers each frame once `lag` more have arrived, with P(its state | all the frames so far).

    With no lag that is filtering; with one it is fixed-lag smoothing. An answer never changes, nor
    depends on how the frames were grouped as they came.
    """

    def __init__(self, hmm: HMM, lag: int = 0) -> None:
        require_whole("lag", lag, 0, MAX_LAG)
        self.lag = lag
        self.log_likelihood = 0.0  # of the frames so far
        self._chain, self._emission = hmm.chain, hmm.emission
        self._log_transitions = log_of(hmm.transitions)
        self._arrived = 0
        # In logs, since a state too unlikely for a float may yet be the only one that fits.
        self._expected = log_of(hmm.start)
        # For the frames not yet answered: the filtered logs, and the emission scores.
        self._filtered = self._scores = np.empty((0, hmm.states))

    @property
    def smoothed(self) -> bool:
        return self.lag > 0

    def push(self, frames: ArrayLike) -> Floats:
        """Takes any number of new frames, and gives (answered, states), oldest first.

        If it refuses them, the decoder is as it was.
        """
        checked = self._emission.checked(frames)
        before = dict(vars(self))
        answers = [np.empty((0, self._chain.states))]
        try:
            for first in range(0, len(checked), _BLOCK):
                block = Sequences.single(checked[first : first + _BLOCK])
                self._filter(self._emission.scores(block).by_step())
                answers.append(self._answer(max(len(self._filtered) - self.lag, 0)))
        except ImpossibleInputError as error:
            position = self._arrived + error.position
            vars(self).update(before)
            raise ImpossibleInputError(position) from None
        return np.concatenate(answers)

    def finish(self) -> Floats:
        """Answers the frames that are still waiting, from what has arrived."""
        waiting = len(self._filtered)
        answers = self._windows(np.zeros(1, dtype=np.int64), waiting) if waiting else self._filtered
        self._filtered = self._scores = self._scores[:0]
        return answers

    def _filter(self, scores: Floats) -> None:
        lattice = self._chain.lattice(Scores(scores), np.array([0, len(scores)]))
        logs = Trellis(replace(lattice, start=self._expected)).forward
        totals = _log_sum(logs.T)
        logs -= totals[:, None]
        self._expected = _log_sum(logs[-1][:, None] + self._log_transitions)
        self._filtered = np.concatenate([self._filtered, logs])
        self._scores = np.concatenate([self._scores, scores])
        self._arrived += len(scores)
        self.log_likelihood += float(totals[-1])

    def _answer(self, count: int) -> Floats:
        length = self.lag + 1
        answers = np.exp(self._filtered[:count])
        group = max(1, _WINDOW_CELLS // (length * self._chain.states))
        for first in range(0, count if self.lag else 0, group):
            firsts = np.arange(first, min(first + group, count))
            answers[firsts] = self._windows(firsts, length)[::length]
        self._filtered, self._scores = self._filtered[count:], self._scores[count:]
        return answers

    def _windows(self, firsts: Ints, length: int) -> Floats:
        """The posteriors within windows of the waiting frames, each a sequence of one lattice.

        A window's first row is that frame's filtered logs, which stand for all that came before.
        """
        rows = firsts[:, None] + np.arange(length) + len(self._filtered)
        rows[:, 0] = firsts
        scores = Scores(np.concatenate([self._filtered, self._scores]), rows.ravel())
        lattice = self._chain.lattice(scores, np.arange(len(firsts) + 1) * length)
        return inference.posteriors(replace(lattice, start=np.zeros(lattice.states))).states


def _log_sum(logs: Floats) -> Floats:
    """Down each column."""
    peaks = np.maximum(logs.max(axis=0), -1e300)
    totals: Floats = log_of(np.exp(logs - peaks).sum(axis=0)) + peaks
    return totals
