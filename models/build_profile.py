"""Builds the bundled profile from Pfam's seed alignment, and draws the samples from it.

    python models/build_profile.py PF00076.sto

No real protein is in either sample.
"""

import sys
from pathlib import Path
from textwrap import wrap

from numpy.random import default_rng

from hmm_tui.bio.profiles.building import build_profile
from hmm_tui.bio.profiles.frontend.align_job import ProfileAlignment
from hmm_tui.bio.profiles.model import Profile
from hmm_tui.bio.profiles.sampling import draw_background, draw_member
from hmm_tui.formats.alignments import read_alignment
from hmm_tui.formats.text_source import TextSource
from hmm_tui.jobs import store
from hmm_tui.support.record import Provenance

MODELS = Path(__file__).parent
SAMPLES = MODELS.parent / "samples"
PROVENANCE = Provenance(
    "The RNA recognition motif, a domain of many proteins that bind RNA",
    credit="Pfam family RRM_1 (PF00076.13), by the Pfam team",
    licence="CC0",
)
DOMAINS = (2, 0, 1, 0, 1, 3, 0, 1, 0, 0, 1, 0)  # of each protein in the sample
ALIGNED_MEMBERS = 20


def draw_proteins(profile: Profile) -> str:
    random, lines = default_rng(1), []
    for number, domains in enumerate(DOMAINS, 1):
        letters = draw_background(profile, random.integers(8, 20) if domains else 150, random)
        for _ in range(domains):
            letters += draw_member(profile, random)
            letters += draw_background(profile, random.integers(10, 30), random)
        lines += [f">protein-{number} synthetic, domains drawn: {domains}", *wrap(letters, 60)]
    return "\n".join(lines) + "\n"


def draw_alignment(profile: Profile) -> bytes:
    random = default_rng(2)
    members = {f"drawn-{at + 1}": draw_member(profile, random) for at in range(ALIGNED_MEMBERS)}
    lines = ProfileAlignment(profile, profile.align(members), "stockholm").as_file()
    return b"".join(line for line in lines if not line.startswith(b"#="))


def main(seed: str) -> None:
    alignment = read_alignment(TextSource.of_path(seed))
    alignment = alignment._replace(source="Pfam's seed", family="RRM_1")
    profile = build_profile(alignment, PROVENANCE)
    profile = store.load(store.save(profile, MODELS / "rrm.hmm", overwrite=True))
    (SAMPLES / "synthetic-proteins.fa").write_bytes(draw_proteins(profile).encode())
    (SAMPLES / "synthetic-family.sto").write_bytes(draw_alignment(profile))


if __name__ == "__main__":
    main(sys.argv[1])
