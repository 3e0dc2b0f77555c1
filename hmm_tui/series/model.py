"""An HMM whose states, symbols and columns have names."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from os import PathLike
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from hmm_tui.formats.folders import expand_home
from hmm_tui.formats.tables.data_frame import is_data_frame, table_from_data_frame
from hmm_tui.formats.tables.table import Table
from hmm_tui.hmm.emissions.base import Outlook
from hmm_tui.hmm.emissions.description import ParameterTable, StatePlot
from hmm_tui.hmm.model import HMM
from hmm_tui.hmm.sequences import Frames, Sequences, as_array
from hmm_tui.series.decoded import Decoded
from hmm_tui.series.forecast import Forecast
from hmm_tui.series.named_path import NamedPath
from hmm_tui.series.recording import Recording, recording_of
from hmm_tui.series.schema import (
    Schema,
    format_record,
    provenance_record,
    read_names,
    read_provenance,
)
from hmm_tui.series.scored_frames import ScoredFrames
from hmm_tui.series.segments import segments_of
from hmm_tui.series.symbols import parse_symbols
from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.support.errors import InputError
from hmm_tui.support.labels import index_named
from hmm_tui.support.phrasing import format_count
from hmm_tui.support.quoting import listed, quoted
from hmm_tui.support.record import Provenance, Record


@dataclass(frozen=True, eq=False)
class SeriesModel:
    """`x` is an array as `HMM` takes it, symbols by name (a list or a text), a DataFrame or a path.

    A model is never changed: `changed` and `renamed` make a checked copy.
    """

    hmm: HMM
    states: tuple[str, ...]
    schema: Schema
    provenance: Provenance = field(default_factory=Provenance)

    labels_sequences = False  # It labels frames.

    @classmethod
    def from_record(cls, record: Record) -> Self:
        hmm = HMM.from_record(record)
        return cls(
            hmm,
            read_names(record, "states", hmm.states),
            Schema.from_record(record, record.part("emission"), hmm),
            read_provenance(record),
        )

    def to_record(self) -> dict[str, Any]:
        return {
            **format_record(self.hmm.file_format, self.schema.file_format),
            **self.schema.to_record(),
            **self.parameters(),
            **provenance_record(self.provenance),
        }

    def parameters(self) -> dict[str, Any]:
        """The part of the record that each class of a class model has for itself."""
        record = {"states": list(self.states), **self.hmm.to_record()}
        if self.symbols:
            named = {"kind": self.kind, "symbols": list(self.symbols)}
            record["emission"] = named | self.hmm.emission.to_record()
        return record

    def __repr__(self) -> str:
        return f"<SeriesModel: {self.summary}>"

    @property
    def kind(self) -> str:
        return self.hmm.emission.kind

    @property
    def labels(self) -> tuple[str, ...]:
        return self.states

    @property
    def columns(self) -> tuple[str, ...]:
        return self.schema.columns

    @property
    def symbols(self) -> tuple[str, ...]:
        return self.schema.symbols

    @property
    def reads(self) -> str:
        """One of "symbols", "counts" and "numbers"."""
        return "numbers" if self.hmm.features else self.hmm.emission.reads

    @property
    def outcomes(self) -> tuple[str, ...]:
        """The names of what the states emit."""
        return self.schema.name_outcomes(self.hmm)

    @property
    def members(self) -> tuple[Self, ...]:
        """Its HMMs, each with its names. A model of classes has several."""
        return (self,)

    @property
    def family(self) -> str:
        return self.hmm.emission.title

    @property
    def summary(self) -> str:
        emission = self.hmm.emission
        parts = [f"{self.family} HMM", format_count(len(self.states), "state")]
        if self.symbols:
            parts.append(format_count(len(self.symbols), "symbol"))
        elif emission.channels > 1:
            parts.append(format_count(self.hmm.channels, "channel"))
            if covariance := emission.option_values().get("covariance"):
                parts.append(covariance)
        if emission.lags:
            parts.append(format_count(emission.lags, "lag"))
        if self.hmm.features:
            parts.append(f"features {','.join(self.hmm.features.texts)}")
        if self.hmm.min_stay > 1:
            parts.append(f"stays of {self.hmm.min_stay:,} frames or more")
        return " · ".join(parts)

    def frames(self, x: Any) -> Frames:
        """One sequence, checked, and in the form that `hmm` takes. `None` among names is a gap."""
        data, _ = self.read_sequences(x)
        if data.sequences > 1:
            raise InputError(f"The table has {data.sequences:,} sequences. Give one of them.")
        return self.hmm.checked(data.frames)

    def score(self, x: Any) -> float:
        return self.hmm.score(self.read_sequences(x)[0])

    def posterior(self, x: Any) -> Floats:
        data, row_order = self.read_sequences(x)
        return self.hmm.posterior(data)[row_order]

    def decode(self, x: Any, *, method: str = "viterbi") -> NamedPath:
        data, row_order = self.read_sequences(x)
        result = self.hmm.decode_sequences(data, method)
        path = NamedPath.from_result(result, self.states, row_order, x)
        if self.schema.repetitions:
            visits = segments_of(result.states, data.offsets).visits_to(len(self.states) - 1)
            path.counts = visits.count_begun(data.offsets)[row_order]
            path.repetitions = len(visits.states)
        return path

    def decode_recording(
        self, recording: Recording, method: str = "viterbi", *, with_posteriors: bool = False
    ) -> Decoded:
        result = self.hmm.decode_sequences(recording.data, method, with_posteriors=with_posteriors)
        return Decoded(recording, self.states, result, counts_repetitions=self.schema.repetitions)

    def score_recording(self, recording: Recording) -> Floats:
        """(sequences,): the log-likelihoods."""
        return self.hmm.score_many(recording.data)

    def label_recording(self, recording: Recording) -> tuple[Ints, Floats]:
        """For each frame, an index into `labels`, and its posterior."""
        result = self.hmm.decode_sequences(recording.data)
        return result.states, result.confidence

    def member_for(self, decoded: Decoded, sequence: int) -> Self:
        """The one of `members` that decoded this sequence."""
        return self

    def forecast(self, frames: ArrayLike, now: Floats, steps: int) -> Forecast:
        """`frames` is the sequence so far, and `now` the posteriors at its last frame."""
        chain, emission = self.hmm.chain, self.hmm.emission
        ahead = chain.forecast(now, steps)
        outlook = Outlook(self.hmm.emitted(frames).frames, now, ahead, chain.advance)
        spreads = emission.forecast_spreads(outlook)
        return Forecast(ahead, emission.forecast(outlook), self.outcomes, spreads)

    def residuals(self, x: Any) -> Floats:
        """(frames, outcomes): pseudo-residuals, which are standard normal where the model fits."""
        from hmm_tui.hmm.residuals import find_residuals

        data, row_order = self.read_sequences(x)
        parts = data.split(self.hmm.emitted(data).frames)
        return np.vstack([find_residuals(self.hmm, part) for part in parts])[row_order]

    def fit(self, x: Any, **options: Any) -> Self:
        """A copy after `HMM.fit`. In `frozen`, states and columns go by their names."""
        hmm = copy(self.hmm).fit(
            self.read_sequences(x)[0], names=(self.states, self.outcomes), **options
        )
        return replace(self, hmm=hmm)

    def describe_emission(self) -> list[ParameterTable]:
        return self.hmm.emission.describe(self.outcomes)

    def plot_state(self, state: int, points: int) -> StatePlot:
        return self.hmm.emission.plot(state, self.outcomes, points)

    def reading(self, x: Any) -> ScoredFrames:
        return ScoredFrames(self.hmm, self.states, self.schema, self.frames(x))

    def state_named(self, name: str) -> int:
        return index_named(self.states, name, "state")

    def changed(self, **tables: ArrayLike) -> Self:
        """With other `start`, `transitions`, or emission tables: `probabilities`, `means`, ..."""
        record = self.to_record()
        names = ("start", "transitions", "end", *self.hmm.emission.tables())
        for name, table in tables.items():
            if name not in names:
                raise InputError(f"The model has no table {quoted(name)}, only {listed(names)}.")
            (record["emission"] if name in record["emission"] else record)[name] = table
        if "transitions" in tables:
            record.pop("edges", None)  # the sparse form of the table that is replaced
        return self.from_record(Record(record))

    def renamed(self, new_names: Mapping[str, str]) -> Self:
        """`new_names` maps some of the present names to new ones."""
        states = list(self.states)
        for name, new_name in new_names.items():
            states[self.state_named(name)] = new_name.strip()
        return self.from_record(Record(self.to_record() | {"states": states}))

    def read_sequences(
        self, x: Any, *, cuts_at_labels: bool = False
    ) -> tuple[Sequences, Ints | slice]:
        """The sequences, and the index that puts results for their frames in the order of `x`."""
        if (table := self._read_table(x)) is not None:
            recording = recording_of(table, self.schema, self.states)
            if cuts_at_labels and not self.schema.sequence_column:
                recording = recording.cut_at_labels()
            rows = recording.rows
            return recording.data, slice(None) if rows is None else np.argsort(rows)
        if self.symbols and _holds_names(x):
            x = parse_symbols(x if isinstance(x, str) else _with_none_for_gaps(x), self.symbols)
        return Sequences.single(as_array(x)), slice(None)

    def _read_table(self, x: Any) -> Table | None:
        """None for observations with no names. To a model of symbols, a text is those."""
        if isinstance(x, PathLike) or (isinstance(x, str) and not self.symbols):
            from hmm_tui.formats.sniff import read_series
            from hmm_tui.formats.text_source import TextSource

            source = TextSource.of_path(expand_home(str(x)))
            return read_series(source, self.schema.expected_columns, self.symbols)
        if (
            hasattr(x, "iloc")
            and not is_data_frame(x)
            and self.hmm.channels == 1
            and not self.symbols
        ):
            x = x.to_frame(self.schema.channel_names[0])  # Its index may be a clock.
        table = table_from_data_frame(x) if is_data_frame(x) else None
        return table if table is not None and table.has_header else None


def _holds_names(x: Any) -> bool:
    may_be_names = isinstance(x, str | list | tuple) or np.asarray(x).dtype.kind in "UO"
    if not (may_be_names and np.iterable(x)):
        return False
    return isinstance(x, str) or any(isinstance(item, str) for item in x)


def _with_none_for_gaps(names: Any) -> Any:
    """pandas has missing values of its own."""
    return names.to_numpy(dtype=object, na_value=None) if hasattr(names, "isna") else names
