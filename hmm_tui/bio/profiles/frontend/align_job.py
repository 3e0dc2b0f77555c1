"""`align` and `decode`"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hmm_tui.bio.profiles.aligning import AlignedSequence, AlignmentColumns, align_targets
from hmm_tui.bio.profiles.model import Profile
from hmm_tui.bio.profiles.targets import read_targets
from hmm_tui.jobs.inputs import Input
from hmm_tui.jobs.results import Piece, Result, Results


@dataclass(frozen=True)
class ProfileAlignment(Result):
    profile: Profile
    sequences: list[AlignedSequence]
    format: str

    def as_json(self) -> Iterator[dict[str, Any]]:
        columns = AlignmentColumns(len(self.profile), self.sequences)
        for each in self.sequences:
            yield {
                "name": each.name,
                "aligned": columns.spell(each),
                "states": each.states,
                "confidence": each.confidence.round(4),
            }

    def as_plain(self) -> Iterator[Piece]:
        columns = AlignmentColumns(len(self.profile), self.sequences)
        if self.format == "fasta":
            for each in self.sequences:
                yield f">{each.name}\n{columns.spell(each).replace('.', '-')}\n".encode()
        else:
            yield from (f"{line}\n".encode() for line in self._write_stockholm(columns))

    def as_rich(self) -> Iterator[Piece]:
        from hmm_tui.bio.profiles.frontend.alignment_view import AlignmentBlocks

        if self.format:
            yield from self.as_plain()
        else:
            yield AlignmentBlocks(self.profile, self.sequences)

    def _write_stockholm(self, columns: AlignmentColumns) -> Iterator[str]:
        names = _make_names_unique([each.name for each in self.sequences])
        width = max(map(len, names)) + len("#=GR  PP")
        yield from ("# STOCKHOLM 1.0", "")
        for name, each in zip(names, self.sequences, strict=True):
            yield f"{name:<{width}} {columns.spell(each)}"
            yield f"{f'#=GR {name} PP':<{width}} {columns.spell_confidence(each)}"
        yield f"{'#=GC RF':<{width}} {columns.spell_consensus('x' * len(self.profile))}"
        yield "//"


def _make_names_unique(names: list[str]) -> list[str]:
    """Stockholm would join two rows of one name, and takes '#' for a comment."""
    unique: dict[str, None] = {}
    for number, name in enumerate(names, 1):
        name = f"_{name}" if name.startswith(("#", "//")) else name
        while name in unique:
            name = f"{name}|{number}"
        unique[name] = None
    return list(unique)


def align(profile: Profile, given: Input, *, format_: str = "") -> Results:
    sequences = list(align_targets(profile, read_targets(given.open_text(), profile.alphabet)))
    yield ProfileAlignment(profile, sequences, format_)


def decode(profile: Profile, given: Input, *, output: Path | None = None) -> Results:
    """A sequence's hidden states are its alignment. The command itself writes to `output`."""
    return align(profile, given)
