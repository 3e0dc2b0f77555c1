"""Decoding a stream: each frame is answered as it arrives, or after a fixed lag."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hmm_tui.formats.live import follow_series
from hmm_tui.formats.tables.table import MISSING, Table
from hmm_tui.formats.text_source import TextSource
from hmm_tui.hmm.live import LiveDecoder
from hmm_tui.hmm.sequences import Frames
from hmm_tui.series.model import SeriesModel
from hmm_tui.series.recording import frames_in, reading_columns
from hmm_tui.series.sequences import SHORTEST_MEAN_RUN, run_starts
from hmm_tui.support.arrays import Floats
from hmm_tui.support.errors import InputError
from hmm_tui.support.labels import label_key
from hmm_tui.support.quoting import quoted

_NAMES_REMEMBERED = 1_000


class Answers(NamedTuple):
    """For consecutive frames of one sequence."""

    sequence: str
    first: int  # from 0, within the sequence
    chances: Floats  # (frames, states)


class _Sequence:
    def __init__(self, name: str, model: SeriesModel, lag: int) -> None:
        self.name = name
        self.arrived = 0
        self._answered = 0
        self._decoder = LiveDecoder(model.hmm, lag)

    def push(self, frames: Frames) -> Iterator[Answers]:
        self.arrived += len(frames)
        return self._answers(self._decoder.push(frames))

    def finish(self) -> Iterator[Answers]:
        return self._answers(self._decoder.finish())

    def _answers(self, chances: Floats) -> Iterator[Answers]:
        if len(chances):
            yield Answers(self.name, self._answered, chances)
        self._answered += len(chances)


def follow(source: TextSource, model: SeriesModel, lag: int = 0) -> Iterator[Answers]:
    """A stream is one sequence, until a FASTA record or the model's sequence column says not."""
    schema, current = model.schema, _Sequence("1", model, lag)
    ended: deque[str] = deque(maxlen=_NAMES_REMEMBERED)
    for table in filter(len, follow_series(source, schema.expected_columns, schema.symbols)):
        columns = reading_columns(table, schema)
        if table.has_header:  # What a column looks like may change with the rows that arrive.
            schema = replace(schema, columns=tuple(column.name for column in columns))
        frames = frames_in(table, columns, schema.symbols, current.arrived)
        for name, rows in _stretches(table, schema.sequence_column):
            if name is not None and label_key(name) != label_key(current.name):
                if current.arrived < SHORTEST_MEAN_RUN and name in ended:
                    raise InputError(
                        f"{table.origin.place(rows.start)}: the rows of {quoted(name)} take turns "
                        "with those of other sequences. Live decoding follows one at a time."
                    )
                if current.arrived:
                    ended.append(current.name)
                yield from current.finish()
                current = _Sequence(name, model, lag)
            yield from current.push(frames[rows])
    yield from current.finish()


def _stretches(table: Table, sequence_column: str) -> Iterator[tuple[str | None, slice]]:
    """The rows of each sequence, with its name, or None for "as before"."""
    column = table.find(sequence_column) if sequence_column and len(table.columns) > 1 else None
    if column:
        codes, names = column.codes()
        for first, stop in pairwise(np.append(run_starts(codes), len(codes)).tolist()):
            yield None if codes[first] == MISSING else names[codes[first]], slice(first, stop)
    elif table.sequence_names:
        spans = pairwise(table.offsets.tolist())
        yield from zip(table.sequence_names, (slice(*span) for span in spans), strict=True)
    else:
        yield None, slice(0, len(table))
