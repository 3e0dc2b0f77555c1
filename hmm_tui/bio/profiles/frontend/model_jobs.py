"""`show` and `sample`"""

from collections.abc import Iterator
from dataclasses import dataclass
from textwrap import wrap
from typing import Any

import numpy as np

from hmm_tui.bio.profiles.hmmer_file import encode_hmmer_file
from hmm_tui.bio.profiles.model import Profile
from hmm_tui.bio.profiles.sampling import draw_member
from hmm_tui.jobs.results import Piece, Result, Results
from hmm_tui.support.limits import require_memory

_FASTA_WIDTH = 60


@dataclass(frozen=True)
class ShownProfile(Result):
    profile: Profile
    for_hmmer: bool

    def as_json(self) -> Iterator[dict[str, Any]]:
        profile = self.profile
        yield {
            **profile.to_record(),
            "kind": profile.kind,
            "residues": profile.alphabet.residues,
            "consensus": profile.consensus,
            "information": profile.information,
        }

    def as_plain(self) -> Iterator[Piece]:
        from hmm_tui.bio.profiles.frontend.logo import WholeLogo
        from hmm_tui.views.model_tables import describe_origin, heading

        profile = self.profile
        if self.for_hmmer:
            yield encode_hmmer_file(profile)
            return
        facts = {
            "information": f"{profile.information.mean():.2f} bits a position",
            "consensus": profile.consensus,
        }
        yield from describe_origin(profile, facts)
        yield from ("", heading("Logo", "the taller a stack, the more conserved its position"))
        yield WholeLogo(profile)


@dataclass(frozen=True)
class DrawnMembers(Result):
    sequences: dict[str, str]

    def as_json(self) -> Iterator[dict[str, str]]:
        return ({"name": name, "sequence": letters} for name, letters in self.sequences.items())

    def as_plain(self) -> Iterator[bytes]:
        for name, letters in self.sequences.items():
            yield "\n".join([f">{name}", *wrap(letters, _FASTA_WIDTH), ""]).encode()


def show(profile: Profile, *, hmmer: bool = False) -> Results:
    yield ShownProfile(profile, hmmer)


def sample(profile: Profile, *, frames: int, seed: int = 0) -> Results:
    """`frames` is how many members to draw."""
    require_memory(frames * (len(profile) + 200), "{:,} sequences", frames)
    random = np.random.default_rng(seed)
    yield DrawnMembers({f"drawn-{at + 1}": draw_member(profile, random) for at in range(frames)})
