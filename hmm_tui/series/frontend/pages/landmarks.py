"""The places worth a jump in a decoded file: segments, doubts and errors."""

import numpy as np

from hmm_tui.analysis.evaluation import HitRate
from hmm_tui.analysis.scored_input import DOUBTFUL_BELOW
from hmm_tui.formats.tables.table import MISSING
from hmm_tui.series.decoded import Decoded
from hmm_tui.series.segments import segments_of
from hmm_tui.support.arrays import Bools


class Landmarks:
    """With a class model, what is doubtful or wrong is a whole sequence."""

    def __init__(self, decoded: Decoded) -> None:
        recording, found = decoded.recording, decoded.classified
        self._offsets = recording.offsets
        self.truth = recording.sequence_labels() if found else recording.labels
        answers = found.winners if found else decoded.states
        is_known = np.zeros(len(answers), bool) if not self.truth else self.truth.codes != MISSING
        self.is_wrong: Bools = is_known & (not self.truth or answers != self.truth.codes)
        self._known_before, self._wrong_before = (
            np.append(0, mask.cumsum()) if found else np.append(0, mask.cumsum())[self._offsets]
            for mask in (is_known, self.is_wrong)
        )
        self.starts = {"segment": decoded.segments.firsts}
        is_doubtful = (found or decoded).confidence < DOUBTFUL_BELOW
        for kind, mask in {"doubt": is_doubtful, "error": self.is_wrong}.items():
            if found:
                self.starts[kind] = self._offsets[:-1][mask & (recording.lengths > 0)]
            else:
                runs = segments_of(mask.astype(np.int64), self._offsets)
                self.starts[kind] = runs.firsts[runs.states == 1]

        if not self.truth:
            del self.starts["error"]

    def right(self, sequence: int | None = None) -> HitRate:
        """Among what has a true label, in one sequence or in all."""
        first, stop = (0, -1) if sequence is None else (sequence, sequence + 1)
        known = int(self._known_before[stop] - self._known_before[first])
        return HitRate(known - int(self._wrong_before[stop] - self._wrong_before[first]), known)
