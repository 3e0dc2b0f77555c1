"""Decoding a stream: each frame is answered as it arrives, or after a fixed lag."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple, Unpack

import numpy as np

from hmm_tui.formats.live import follow_series
from hmm_tui.formats.tables.table import MISSING, NO_COLUMN, Column, Table
from hmm_tui.formats.text_source import TextSource
from hmm_tui.hmm.live import LiveDecoder
from hmm_tui.hmm.sequences import Frames
from hmm_tui.series.frontend.files import TableOptions, dialect_in
from hmm_tui.series.ids import SHORTEST_MEAN_RUN
from hmm_tui.series.model import SeriesModel
from hmm_tui.series.patterns import combine, run_starts
from hmm_tui.series.recording import frames_in, observed_columns
from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.support.errors import InputError
from hmm_tui.support.labels import label_key
from hmm_tui.support.quoting import quoted

_NAMES_REMEMBERED = 1_000
_SURE = 0.9


class Answers(NamedTuple):
    """For consecutive frames of one sequence."""

    sequence: str
    first: int  # from 0, within the sequence
    chances: Floats  # (frames, states)
    repetitions: Ints | None = None  # (frames,): how many have begun


class _Sequence:
    def __init__(self, name: str, model: SeriesModel, lag: int) -> None:
        self.name = name
        self.arrived = 0
        self._answered = 0
        self._counts_repetitions = model.schema.repetitions
        self._repetitions, self._was_in_effort = 0, False
        self._decoder = LiveDecoder(model.hmm, lag)

    def push(self, frames: Frames) -> Iterator[Answers]:
        self.arrived += len(frames)
        return self._answers(self._decoder.push(frames))

    def finish(self) -> Iterator[Answers]:
        return self._answers(self._decoder.finish())

    def _answers(self, chances: Floats) -> Iterator[Answers]:
        if len(chances):
            counts = self._count(chances) if self._counts_repetitions else None
            yield Answers(self.name, self._answered, chances, counts)
        self._answered += len(chances)

    def _count(self, chances: Floats) -> Ints:
        """A change counts once it is nearly sure, since answers that look no further can waver."""
        sure = np.append(self._was_in_effort, chances[:, -1])
        is_sure = np.abs(sure - 0.5) > _SURE - 0.5
        in_effort = sure[np.maximum.accumulate(np.arange(len(sure)) * is_sure)] > 0.5
        counts: Ints = self._repetitions + (in_effort[1:] & ~in_effort[:-1]).cumsum()
        self._repetitions, self._was_in_effort = int(counts[-1]), bool(in_effort[-1])
        return counts


def follow(
    source: TextSource, model: SeriesModel, lag: int = 0, **options: Unpack[TableOptions]
) -> Iterator[Answers]:
    """A stream is one sequence, until a FASTA record or the model's sequence column says not."""
    schema, current = model.schema, _Sequence("1", model, lag)
    ended: deque[str] = deque(maxlen=_NAMES_REMEMBERED)
    if options.get("time", NO_COLUMN) != NO_COLUMN:
        raise InputError("A live stream is read as it comes, so no column can put it in order.")
    tables = follow_series(source, schema.expected_columns, schema.symbols, dialect_in(options))
    for table in filter(len, tables):
        ids = table.find_listed(
            options.get("sequence") or table.keep_present(schema.sequence_column)
        )
        columns = observed_columns(table, schema)
        if table.has_header:  # What a column looks like may change with the rows that arrive.
            schema = replace(schema, columns=tuple(column.name for column in columns))
        frames = frames_in(
            table, columns, schema.symbols, current.arrived, are_counts=model.reads == "counts"
        )
        for name, rows in _stretches(table, ids):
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


def _stretches(table: Table, ids: list[Column]) -> Iterator[tuple[str | None, slice]]:
    """The rows of each sequence, with its name, or None for "as before"."""
    if ids and len(table.columns) > 1:
        found = [column.codes() for column in ids]
        starts = run_starts(combine(*(each.codes for each in found)))
        for first, stop in pairwise(np.append(starts, len(table)).tolist()):
            names = [symbols[codes[first]] for codes, symbols in found if codes[first] != MISSING]
            yield " / ".join(names) if len(names) == len(ids) else None, slice(first, stop)
    elif table.sequence_names:
        spans = pairwise(table.offsets.tolist())
        yield from zip(table.sequence_names, (slice(*span) for span in spans), strict=True)
    else:
        yield None, slice(0, len(table))
