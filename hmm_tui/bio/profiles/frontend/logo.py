"""A profile as a sequence logo: at each position, a stack as tall as its information."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from rich.console import Console, ConsoleOptions
from rich.text import Text

from hmm_tui.bio.profiles.alphabets import DNA
from hmm_tui.bio.profiles.model import MI, Profile

_INK = "#14161c"
_PROTEIN_COLOURS = {
    "AVILM": "#7cb7ff",
    "FWYH": "#6fdad6",
    "KR": "#ff9b85",
    "DE": "#d7a8ff",
    "STNQ": "#8fd98a",
    "C": "#ffa6d0",
    "G": "#ffbd7a",
    "P": "#ffd166",
}
_DNA_COLOURS = {"A": "#8fd98a", "C": "#7cb7ff", "G": "#ffd166", "T": "#ff9b85"}
MARGIN = len("insert ")
_CELL = 2
_BARS = " ▁▂▃▄▅▆▇█"
_RULE_EVERY = 10


def colour_residue(profile: Profile, letter: str) -> str:
    """By its chemistry: oily, aromatic, basic, acidic, polar, and the three that stand alone."""
    colours = _DNA_COLOURS if profile.alphabet is DNA else _PROTEIN_COLOURS
    return next(colour for letters, colour in colours.items() if letter in letters)


def draw_residue(profile: Profile, letter: str) -> Text:
    return Text(letter, f"{_INK} on {colour_residue(profile, letter)}")


def count_fitting(width: int) -> int:
    return max((width - MARGIN) // _CELL, 1)


def draw_logo(profile: Profile, shown: range, height: int, cursor: int = -1) -> Iterator[Text]:
    """Positions count from 0. Under the stacks is how often each is deleted, or has an insert."""
    top = max(float(profile.information.max()), 0.1)
    stacks = [_stack_letters(profile, position, height / top) for position in shown]
    scale = {height - 1: f"{top:.1f}", height // 2: "bits", 0: "0"}
    for level in reversed(range(height)):
        line = Text.assemble((f"{scale.get(level, ''):>{MARGIN - 1}} ", "dim"))
        for stack in stacks:
            line.append_text(draw_residue(profile, stack[level]) if stack[level:] else Text(" "))
            line.append(" ")
        yield line
    yield _draw_rule(shown, cursor)
    gaps = {"delete": 1 - profile.occupancy, "insert": profile.transitions[1:, MI]}
    for name, shares in gaps.items():
        bars = (_BARS[round(max(shares[at], 0) * (len(_BARS) - 1))] for at in shown)
        yield Text.assemble((f"{name} ", "dim"), " ".join(bars))


def _stack_letters(profile: Profile, position: int, cells_a_bit: float) -> str:
    """From the bottom up. Residues above the background share the height, the commonest on top."""
    row = profile.matches[position]
    cells = max(round(profile.information[position] * cells_a_bit), 1)
    shares = np.where(row >= profile.alphabet.background, row, 0) + 1e-12
    order = np.argsort(-shares, kind="stable")
    # Highest averages: each cell goes to the residue with the most probability for its cells.
    averages = shares[order, None] / (np.arange(cells) + 0.5)
    ranks = np.sort(np.argsort(-averages, axis=None, kind="stable")[:cells] // cells)
    return "".join(profile.alphabet.residues[at] for at in order[ranks[::-1]])


def _draw_rule(shown: range, cursor: int) -> Text:
    cells = [" "] * (len(shown) * _CELL)
    for at, position in enumerate(shown):
        number = str(position + 1)
        is_marked = position == 0 or (position + 1) % _RULE_EVERY == 0
        is_clear = cursor < 0 or not 0 <= (cursor - position) * _CELL <= len(number)
        if is_marked and is_clear and at * _CELL + len(number) <= len(cells):
            cells[at * _CELL : at * _CELL + len(number)] = number
    rule = Text(" " * MARGIN + "".join(cells), "dim")
    if cursor not in shown:
        return rule
    place = MARGIN + (cursor - shown.start) * _CELL
    return Text.assemble(rule[:place], ("▲", "bold"), rule[place + 1 :])


@dataclass(frozen=True)
class WholeLogo:
    """In as many blocks as the width needs."""

    profile: Profile
    height: int = 8

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Text]:
        positions, step = range(len(self.profile)), count_fitting(options.max_width)
        for first in positions[::step]:
            yield from draw_logo(self.profile, positions[first : first + step], self.height)
            yield Text()
