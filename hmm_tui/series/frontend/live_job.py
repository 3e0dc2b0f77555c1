"""`decode --live`: a result for each stretch of frames, as soon as it can be answered."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, islice, repeat

import msgspec
import numpy as np

from hmm_tui.analysis.paths import name_labels
from hmm_tui.formats.tables.table import Codes
from hmm_tui.formats.tables.writing import csv_text
from hmm_tui.jobs.inputs import Input
from hmm_tui.jobs.results import Note, Result, Results
from hmm_tui.series.frontend.files import TableOptions
from hmm_tui.series.frontend.live import Answers, follow
from hmm_tui.series.frontend.results import posterior_columns
from hmm_tui.series.model import SeriesModel
from hmm_tui.support.arrays import Floats


class _FrameObject(msgspec.Struct, omit_defaults=True):
    sequence: str
    frame: int
    state: str
    confidence: float
    mode: str
    posteriors: dict[str, float] | None = None
    repetitions: int | None = None


@dataclass(frozen=True)
class LiveStretch(Result):
    answers: Answers
    model: SeriesModel
    mode: str
    with_posteriors: bool
    with_header: bool

    @property
    def states(self) -> tuple[str, ...]:
        return self.model.states

    @property
    def confidence(self) -> Floats:
        return self.model.hmm.calibrate(self.answers.chances.max(axis=1).clip(max=1))

    def as_json(self) -> Iterator[_FrameObject]:
        sequence, first, posteriors, counts = self.answers
        rows = posteriors.tolist() if self.with_posteriors else []
        return map(
            _FrameObject,
            repeat(sequence),
            count(first + 1),
            name_labels(posteriors.argmax(axis=1), self.states),
            self.confidence.tolist(),
            repeat(self.mode),
            (dict(zip(self.states, row, strict=True)) for row in rows) if rows else repeat(None),
            repeat(None) if counts is None else counts.tolist(),
        )

    def as_plain(self) -> Iterator[bytes]:
        sequence, first, posteriors, counts = self.answers
        zeros = np.zeros(len(posteriors), dtype=np.int64)
        pieces = csv_text(
            {
                "sequence": Codes(zeros, (sequence,)),
                "frame": np.arange(len(posteriors)) + first + 1,
                "state": Codes(posteriors.argmax(axis=1), self.states),
                "confidence": self.confidence.round(4),
                "mode": Codes(zeros, (self.mode,)),
                **posterior_columns(self.states, posteriors if self.with_posteriors else None),
                **({} if counts is None else {"repetitions": counts}),
            }
        )
        yield "".join(pieces if self.with_header else islice(pieces, 1, None)).encode()


def decode_live(
    model: SeriesModel, given: Input, lag: int, with_posteriors: bool, table: TableOptions
) -> Results:
    mode = "smoothed" if lag else "filtered"
    if model.hmm.features and model.hmm.features.needs_whole_sequence:
        yield Note("This model standardises each sequence, so answers come when a sequence ends.")
    for index, answers in enumerate(follow(given.open_text(), model, lag, **table)):
        yield LiveStretch(answers, model, mode, with_posteriors, with_header=index == 0)
