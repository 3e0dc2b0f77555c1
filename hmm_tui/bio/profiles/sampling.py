"""Draws members of a family from its profile."""

import numpy as np
from numpy.random import Generator

from hmm_tui.bio.profiles.model import DD, II, MD, MI, Profile
from hmm_tui.support.arrays import Floats

_MOST_LIKELY_TO_GO_ON = 0.999  # A hand-edited insert state may never end.


def draw_member(profile: Profile, random: Generator) -> str:
    """One whole domain, from the first position to the last."""
    letters, is_deleted = [], False
    for position, row in enumerate(profile.transitions):
        if position and not is_deleted:
            letters.append(_draw_residues(profile, profile.matches[position - 1], 1, random))
        chance = random.random()
        if is_deleted:
            is_deleted = chance < row[DD]
        elif chance < row[MI]:
            count = int(random.geometric(1 - min(row[II], _MOST_LIKELY_TO_GO_ON)))
            letters.append(draw_background(profile, count, random))
        else:
            is_deleted = chance < row[MI] + row[MD]
    return "".join(letters)


def draw_background(profile: Profile, count: int, random: Generator) -> str:
    return _draw_residues(profile, profile.alphabet.background, count, random)


def _draw_residues(profile: Profile, probabilities: Floats, count: int, random: Generator) -> str:
    drawn = probabilities.cumsum()[:-1].searchsorted(random.random(count))
    return profile.alphabet.spell(drawn.astype(np.uint8))
