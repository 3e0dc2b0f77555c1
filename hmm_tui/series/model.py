"""An HMM whose states, symbols and columns have names."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from hmm_tui.formats.tables.table import MISSING, Codes
from hmm_tui.hmm.emissions.gaussian import NormalEmission
from hmm_tui.hmm.model import HMM
from hmm_tui.hmm.sequences import Frames
from hmm_tui.series.schema import Schema, provenance_record, read_names, read_provenance
from hmm_tui.series.scored_frames import ScoredFrames
from hmm_tui.series.symbols import frames_of
from hmm_tui.support.arrays import Floats
from hmm_tui.support.errors import InputError
from hmm_tui.support.labels import index_named
from hmm_tui.support.phrasing import counted
from hmm_tui.support.quoting import listed, quoted
from hmm_tui.support.record import Provenance, Record

_FAMILY_NAMES = {"gaussian": "Gaussian", "mixture": "Gaussian mixture", "poisson": "Poisson"}


class NamedPath(NamedTuple):
    states: list[str]
    confidence: Floats  # the posterior of each of those states
    log_probability: float


@dataclass(frozen=True, eq=False)
class SeriesModel:
    """`x` is one sequence: an array as `HMM` takes it, or symbols by name, in a list or a text.

    A model is never changed: `changed` and `renamed` make a checked copy.
    """

    hmm: HMM
    states: tuple[str, ...]
    schema: Schema
    provenance: Provenance = field(default_factory=Provenance)

    @classmethod
    def from_record(cls, record: Record) -> Self:
        hmm = HMM.from_record(record)
        return cls(
            hmm,
            read_names(record, "states", hmm.states),
            Schema.from_record(record, record.part("emission"), hmm.emission),
            read_provenance(record),
        )

    def to_record(self) -> dict[str, Any]:
        return {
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
    def family(self) -> str:
        return _FAMILY_NAMES.get(self.kind, self.kind)

    @property
    def summary(self) -> str:
        emission = self.hmm.emission
        parts = [f"{self.family} HMM", counted(len(self.states), "state")]
        if self.symbols:
            parts.append(counted(len(self.symbols), "symbol"))
        elif emission.channels > 1:
            parts.append(counted(emission.channels, "channel"))
            if isinstance(emission, NormalEmission):
                parts.append(emission.covariance)
        return " · ".join(parts)

    def frames(self, x: Any) -> Frames:
        """Checked, and in the form that `hmm` takes. `None` among names is a gap."""
        if self.symbols and isinstance(x, str):
            are_letters = all(len(symbol) == 1 for symbol in self.symbols)
            x = list("".join(x.split())) if are_letters else x.split()
        may_be_names = isinstance(x, list | tuple) or np.asarray(x).dtype.kind in "UO"
        if self.symbols and may_be_names and np.iterable(x) and any(isinstance(s, str) for s in x):
            seen: dict[str, int] = {}
            codes = [MISSING if s is None else seen.setdefault(str(s), len(seen)) for s in x]
            found = Codes(np.array(codes), tuple(seen))
            return frames_of(found, self.symbols, lambda row: f"position {row + 1}")
        return self.hmm.emission.checked(x)

    def score(self, x: Any) -> float:
        return self.hmm.score(self.frames(x))

    def posterior(self, x: Any) -> Floats:
        return self.hmm.posterior(self.frames(x))

    def decode(self, x: Any, *, method: str = "viterbi") -> NamedPath:
        frames = self.frames(x)
        states, log_probability = self.hmm.decode(frames, method=method)
        confidence = self.hmm.posterior(frames)[np.arange(len(states)), states]
        names = np.array(self.states, dtype=object)[states].tolist()
        return NamedPath(names, confidence.clip(max=1), log_probability)

    def reading(self, x: Any) -> ScoredFrames:
        return ScoredFrames(self.hmm, self.states, self.schema, self.frames(x))

    def state_named(self, name: str) -> int:
        return index_named(self.states, name, "state")

    def changed(self, **tables: ArrayLike) -> Self:
        """With other `start`, `transitions`, or emission tables: `probabilities`, `means`, ..."""
        record = self.to_record()
        names = ("start", "transitions", *self.hmm.emission.tables())
        for name, table in tables.items():
            if name not in names:
                raise InputError(f"The model has no table {quoted(name)}, only {listed(names)}.")
            (record if name in record else record["emission"])[name] = table
        return self.from_record(Record(record))

    def renamed(self, new_names: Mapping[str, str]) -> Self:
        """`new_names` maps some of the present names to new ones."""
        states = list(self.states)
        for name, new_name in new_names.items():
            states[self.state_named(name)] = new_name.strip()
        return self.from_record(Record(self.to_record() | {"states": states}))
