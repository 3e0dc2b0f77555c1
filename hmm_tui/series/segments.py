"""A path as its runs of one state, and what is counted from them."""

from typing import NamedTuple

import numpy as np

from hmm_tui.support.arrays import Floats, Ints


class Segments(NamedTuple):
    """An entry for each run. Frames count from 0, through all the sequences."""

    states: Ints
    firsts: Ints
    stops: Ints
    offsets: Ints  # (sequences + 1,): where each sequence's segments begin

    @property
    def lengths(self) -> Ints:
        return self.stops - self.firsts

    @property
    def sequences(self) -> Ints:
        return np.repeat(np.arange(len(self.offsets) - 1), np.diff(self.offsets))

    def means(self, by_frame: Floats) -> Floats:
        bounds = np.column_stack([self.firsts, self.stops]).ravel()
        sums: Floats = np.add.reduceat(np.append(by_frame, 0), bounds)[::2]
        return sums / self.lengths

    def frames_in(self, states: int) -> Ints:
        """(sequences, states): the time in each state."""
        return self._totals(states, self.lengths)

    def entries(self, states: int) -> Ints:
        """(sequences, states): how often each is entered from another; to start in it is not."""
        is_entry = np.ones(len(self.states) + 1, dtype=np.int64)
        is_entry[self.offsets] = 0
        return self._totals(states, is_entry[:-1])

    def visits_to(self, state: int) -> "Segments":
        is_kept = self.states == state
        offsets = np.append(0, is_kept.cumsum())[self.offsets]
        return Segments(self.states[is_kept], self.firsts[is_kept], self.stops[is_kept], offsets)

    def count_begun(self, frame_offsets: Ints) -> Ints:
        """For each frame, how many of its sequence's segments have begun."""
        begun = np.bincount(self.firsts, minlength=frame_offsets[-1]).cumsum()
        counts: Ints = begun - np.repeat(self.offsets[:-1], np.diff(frame_offsets))
        return counts

    def _totals(self, states: int, weights: Ints) -> Ints:
        cells = (len(self.offsets) - 1) * states
        totals = np.bincount(self.sequences * states + self.states, weights, cells)
        return totals.astype(np.int64).reshape(-1, states)


def segments_of(path: Ints, offsets: Ints | None = None) -> Segments:
    """`offsets` bound the path's sequences; by default it is one."""
    offsets = np.array([0, len(path)]) if offsets is None else offsets
    is_bound = np.zeros(len(path) + 1, dtype=bool)
    is_bound[1:-1] = path[1:] != path[:-1]
    is_bound[offsets] = True
    bounds = np.flatnonzero(is_bound)
    return Segments(path[bounds[:-1]], bounds[:-1], bounds[1:], np.searchsorted(bounds, offsets))
