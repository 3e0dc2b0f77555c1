"""What a model reads from a file, which it remembers from training."""

from dataclasses import dataclass
from typing import Any, Self

import msgspec

from hmm_tui.hmm.model import HMM
from hmm_tui.support.record import Provenance, Record


@dataclass(frozen=True)
class Schema:
    """A model written by hand may name no columns: it then takes a file's columns as they come."""

    channels: int = 1
    columns: tuple[str, ...] = ()
    symbols: tuple[str, ...] = ()  # of a categorical model
    sequence_column: str = ""
    label_column: str = ""
    time_column: str = ""
    repetitions: bool = False  # Each visit to the last state is counted as one.

    @classmethod
    def from_record(cls, record: Record, emission_record: Record, hmm: HMM) -> Self:
        symbols: tuple[str, ...] = ()
        if hmm.emission.symbols:
            symbols = read_names(emission_record, "symbols", hmm.emission.symbols)
        has_columns = "columns" in record
        return cls(
            hmm.channels,
            read_names(record, "columns", hmm.channels) if has_columns else (),
            symbols,
            record.optional("sequence_column", str, ""),
            record.optional("label_column", str, ""),
            record.optional("time_column", str, ""),
            record.optional("repetitions", bool, False),
        )

    def to_record(self) -> dict[str, Any]:
        """Without the symbols, which stand beside their probabilities."""
        fields = {
            "columns": list(self.columns),
            "sequence_column": self.sequence_column,
            "label_column": self.label_column,
            "time_column": self.time_column,
            "repetitions": self.repetitions,
        }
        return {name: value for name, value in fields.items() if value}

    @property
    def file_format(self) -> int:
        """The first that can hold it. Format 1 knows one sequence column, and no "none"."""
        is_new = self.time_column or "," in self.sequence_column or self.sequence_column == "none"
        return 2 if is_new or self.repetitions else 1

    def name_outcomes(self, hmm: HMM) -> tuple[str, ...]:
        """What the emission's tables are over: the symbols, the features, or else the channels."""
        if hmm.features:
            return hmm.features.name_outputs(self.channel_names)
        return self.symbols or self.channel_names

    @property
    def expected_columns(self) -> tuple[str, ...]:
        """What tells a reader that a line of numbers is one frame, and not a sequence."""
        return self.channel_names if self.channels > 1 else self.columns

    @property
    def channel_names(self) -> tuple[str, ...]:
        if self.columns:
            return self.columns
        if self.channels == 1:
            return ("symbol" if self.symbols else "value",)
        return tuple(f"channel {number + 1}" for number in range(self.channels))


def read_names(record: Record, field: str, count: int) -> tuple[str, ...]:
    """Whole numbers may stand for their names, as in `symbols = [1, 2, 3]`."""
    spelt = [str(name) for name in record.value(field, list[str | int])]
    names = Record({field: spelt}, record.prefix).names(field)
    if len(names) != count:
        raise record.refuse(field, f"has {len(names)} names, and the model's tables have {count}")
    if not all(map(str.strip, names)):
        raise record.refuse(field, "has an empty name")
    return names


def read_provenance(record: Record) -> Provenance:
    return record.optional("provenance", Provenance, Provenance())


def format_record(*formats: int) -> dict[str, Any]:
    """A model states its format only if it needs a later one than the first."""
    return {"format": max(formats)} if max(formats) > 1 else {}


def provenance_record(provenance: Provenance) -> dict[str, Any]:
    filled = {name: text for name, text in msgspec.structs.asdict(provenance).items() if text}
    return {"provenance": filled} if filled else {}
