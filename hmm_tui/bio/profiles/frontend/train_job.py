"""`train`, on an alignment."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hmm_tui.bio.profiles.building import build_profile
from hmm_tui.bio.profiles.model import Profile
from hmm_tui.formats.alignments import read_alignment
from hmm_tui.jobs.inputs import Input
from hmm_tui.jobs.results import Piece, TrainingResult
from hmm_tui.support.errors import InputError
from hmm_tui.support.progress import Progress, Step
from hmm_tui.support.record import Provenance
from hmm_tui.views.printable import printable


@dataclass
class BuiltProfile(TrainingResult):
    model: Profile
    columns: int

    def as_json(self) -> Iterator[dict[str, Any]]:
        profile = self.model
        yield {
            "family": profile.name,
            "alphabet": profile.alphabet.name,
            "sequences": profile.sequences,
            "effective_sequences": profile.effective_sequences,
            "alignment_columns": self.columns,
            "positions": len(profile),
            "bits_a_position": float(profile.information.mean()),
        }

    def as_plain(self) -> Iterator[Piece]:
        yield printable(self.model.summary)
        yield from describe_building(self.model, self.columns)

    def describe_saving(self, path: Path, quoted_name: str) -> list[str]:
        return [f"Saved {path}", f"Try: hmm-tui search SEQUENCES.fasta -m {quoted_name}"]


def describe_building(profile: Profile, columns: int) -> list[str]:
    return [
        f"Match states: {len(profile):,} of the {columns:,} columns, which at least half of the "
        "sequences fill.",
        f"Sequences: {profile.sequences:,}, weighted to count as {profile.effective_sequences:.1f}"
        f", for {profile.information.mean():.2f} bits a position.",
    ]


def train(inputs: Sequence[Input], provenance: Provenance, progress: Progress) -> BuiltProfile:
    if len(inputs) > 1:
        raise InputError("A profile is built from one alignment. Give one file.")
    alignment = read_alignment(inputs[0].open_text())
    progress(Step("Building and calibrating the profile", 0, 0))
    return BuiltProfile(build_profile(alignment, provenance), len(alignment.rows[0]))
