"""The Model page: the logo, and a card for the cursor's position."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from rich.text import Text

from hmm_tui.bio.profiles.frontend.logo import (
    colour_residue,
    count_fitting,
    draw_logo,
    draw_residue,
)
from hmm_tui.bio.profiles.hmmer_file import encode_hmmer_file
from hmm_tui.bio.profiles.model import Profile
from hmm_tui.bio.profiles.scoring import BIT
from hmm_tui.formats.atomic import atomic_write
from hmm_tui.views.cards import BarRow, bar_lines, fact_lines
from hmm_tui.views.columns import wrap_hanging
from hmm_tui.views.model_tables import format_probability
from hmm_tui.views.pages.host import Host, Tool
from hmm_tui.views.pages.model import ModelView

_ROOMY, _LOW, _TALL = 90, 9, 22  # a pane's width, and the logo's heights on either side of it
_RESIDUES_SHOWN = 8
_GUIDE = "A tall stack is a conserved position. Its letters are the residues that it favours."


def view_profile(profile: Profile) -> ModelView:
    return ModelView(
        "Logo",
        [f"position {at + 1:,} of {len(profile):,}" for at in range(len(profile))],
        partial(_draw_card, profile),
        draw_picture=partial(_draw_window, profile),
        list_tools=lambda row: [Tool("Export the profile for HMMER", partial(_export, profile))],
    )


def _draw_window(profile: Profile, position: int, width: int) -> Iterator[Text]:
    count = count_fitting(width)
    first = max(min(position - count // 2, len(profile) - count), 0)
    shown = range(len(profile))[first : first + count]
    yield from draw_logo(profile, shown, _TALL if width >= _ROOMY else _LOW, position)
    yield from wrap_hanging("", _GUIDE, width, "dim")


def _draw_card(profile: Profile, position: int, width: int) -> Iterator[Text]:
    row, residues, here = profile.matches[position], profile.alphabet.residues, position + 1
    used, bits = profile.occupancy[position], profile.information[position]
    yield from fact_lines([f"{bits:.2f} bits", f"{used:.0%} of members have it"], width)
    yield Text()
    yield Text.assemble((f"M{here} emits", "bold"), ("  P, bits", "dim"))
    bars = [
        BarRow(
            draw_residue(profile, residues[at]),
            f"{row[at]:.3f} {profile.match_scores[at, position] / BIT:+5.1f}",
            row[at],
            colour_residue(profile, residues[at]),
        )
        for at in np.argsort(-row, kind="stable")[:_RESIDUES_SHOWN]
    ]
    yield from bar_lines(bars, width)
    if here < len(profile):
        yield from (Text(), Text("Transitions", "bold"))
        yield from _list_transitions(profile, here, width)


def _list_transitions(profile: Profile, here: int, width: int) -> Iterator[Text]:
    mm, mi, md, im, ii, dm, dd = map(format_probability, profile.transitions[here])
    after = here + 1
    targets = {
        f"M{here}": [f"M{after} {mm}", f"I{here} {mi}", f"D{after} {md}"],
        f"I{here}": [f"M{after} {im}", f"I{here} {ii}"],
    }
    if here > 1:
        targets[f"D{here}"] = [f"M{after} {dm}", f"D{after} {dd}"]
    for source, ways in targets.items():
        yield from (
            Text(f"{source} → {line.plain}") for line in fact_lines(ways, width - len(source) - 3)
        )


def _export(profile: Profile, host: Host) -> None:
    def save(path: Path, overwrite: bool) -> None:
        with atomic_write(path, overwrite=overwrite) as file:
            file.write(encode_hmmer_file(profile))

    host.save_file("Export for HMMER", f"{Path(host.model_name).stem}.hmm", save)
