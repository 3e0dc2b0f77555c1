"""Finds prose that was wrapped at a fixed width, so that it can be read as if it weren't.

A line was broken for want of room if the next line's first word would not have fitted on it. Poems,
lists and chat logs have such lines by chance, so a block of lines counts as wrapped only if many
are full, their sentences go on in lower case, and it has a full stop.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from hmm_tui.formats.sentence_ends import STOPS

LONGEST_BLOCK = 100  # lines that are judged together

_NARROWEST = 28  # characters
_RAGGEDNESS = 0.75  # a line this share of the width is full, where letters vary in width
_LEAST_FULL = 0.25  # the share of a wrapped block's lines that are full
_LEAST_WITHOUT_CAPITALS = 3  # full lines, in text whose sentences begin in lower case too
_FINISHED = re.compile(rf"[{STOPS}][\"'”’»)\]]*$")
_HAS_STOP = re.compile(rf"[{STOPS}][\"'”’»)\]]*(?:\s|$)|:$")
# A bullet, an item's number, a time stamp or a speaker's name.
_MARKER = re.compile(r"[-–—•*+>#|·]+\s|\(?(?:\d{1,3}|[a-zđ])[.)]\s|\[?\d\d?:\d\d|[^\s:]{1,20}:\s")


class _Break(NamedTuple):
    """The end of a line that has another under it."""

    line: int
    reach: int  # the line's length with the next line's first word
    is_finished: bool
    goes_on: bool  # unfinished, and the next line begins in lower case


class Unwrapper:
    """Remembers the width of the wrapped blocks so far, which settles blocks that are too short
    to judge alone."""

    def __init__(self) -> None:
        self.width = 0

    def group(self, lines: Sequence[str]) -> list[range]:
        """The lines that belong together, in order. Most groups of unwrapped text are one line."""
        continued: set[int] = set()
        if self.width or any(line.lstrip()[:1].islower() for line in lines[1:]):
            continued = self._find_continued([line.rstrip() for line in lines])
        starts = [at for at in range(len(lines) + 1) if at - 1 not in continued]
        return [range(first, stop) for first, stop in pairwise(starts)]

    def may_continue(self, line: str) -> bool:
        """Whether the last line so far looks like one of wrapped prose, with more to come."""
        line = line.rstrip()
        return 0 < _RAGGEDNESS * self.width <= len(line) and not _FINISHED.search(line)

    def _find_continued(self, lines: list[str]) -> set[int]:
        continued: set[int] = set()
        undecided = []
        for block in _blocks(lines):
            width = max((len(lines[at]) for at in block if " " in lines[at]), default=0)
            breaks = list(_breaks(lines, block, width))
            if _is_wrapped(lines, block, breaks):
                self.width = max(self.width, width)
                # A name may open a line, but so may a new paragraph, so the line must be as full
                # as those that plainly go on.
                least = min(width + 1, *(each.reach for each in breaks if each.goes_on))
                continued.update(each.line for each in breaks if each.reach >= least)
            else:
                undecided.append((block, width, breaks))
        for block, width, breaks in undecided:
            if self.width and width * 0.9 <= self.width:
                is_prose = bool(_HAS_STOP.search(lines[block[-1]][-5:]))
                full = (each for each in breaks if each.reach > self.width)
                continued.update(each.line for each in full if is_prose or each.goes_on)
        return continued


def join_lines(lines: Sequence[str]) -> str:
    return lines[0] if len(lines) == 1 else " ".join(map(str.strip, lines))


def unwrap(text: str) -> list[str]:
    """The text's lines, with those of wrapped prose joined."""
    lines = text.splitlines()
    if len(lines) < 2:
        return lines
    return [join_lines(lines[group.start : group.stop]) for group in Unwrapper().group(lines)]


def blank_out_wraps(text: str) -> str:
    """With a space for each line feed inside wrapped prose, so that no offset changes."""
    lines = text.split("\n")
    return "\n".join(
        " ".join(lines[group.start : group.stop]) for group in Unwrapper().group(lines)
    )


def _blocks(lines: list[str]) -> Iterator[range]:
    """Runs of two lines or more between blank lines. The parts of a long run overlap by one."""
    blanks = [-1, *(at for at, line in enumerate(lines) if not line), len(lines)]
    for before, stop in pairwise(blanks):
        for first in range(before + 1, stop - 1, LONGEST_BLOCK):
            yield range(first, min(first + LONGEST_BLOCK + 1, stop))


def _breaks(lines: list[str], block: range, width: int) -> Iterator[_Break]:
    """After the lines that are nearly full, unless a new item of a list follows."""
    least_reach = max(_NARROWEST, _RAGGEDNESS * width)
    is_list = bool(_MARKER.match(lines[block[0]].lstrip()))
    for at in block[:-1]:
        line, following = lines[at], lines[at + 1].lstrip()
        reach = len(line) + 1 + len(following.partition(" ")[0])
        is_finished = reach >= least_reach and bool(_FINISHED.search(line[-5:]))
        if _MARKER.match(following) and (
            is_list or is_finished or reach <= width or line.endswith((":", ";"))
        ):
            is_list = True
        elif reach >= least_reach:
            is_list = is_list and (not is_finished or bool(_MARKER.match(line.lstrip())))
            yield _Break(at, reach, is_finished, not is_finished and following[0].islower())


def _is_wrapped(lines: list[str], block: range, full: list[_Break]) -> bool:
    going_on = [each for each in full if each.goes_on]
    if not going_on or len(full) < _LEAST_FULL * (len(block) - 1) or 2 * len(going_on) < len(full):
        return False
    stops = sum(bool(_HAS_STOP.search(lines[at])) for at in block)
    first_letter = next(filter(str.isalpha, lines[block[0]]), "")
    if first_letter.islower():
        # A chat has stops at the ends of lines, if at all; wrapped prose has them inside.
        has_inner_stop = any(_HAS_STOP.search(lines[at].rstrip(STOPS + ":")) for at in block)
        is_solid = len(going_on) >= max(_LEAST_WITHOUT_CAPITALS, 0.6 * (len(block) - 1))
        return is_solid and has_inner_stop
    return stops > 0
