"""The best path around the cursor, set against the profile's consensus."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from rich.text import Text

from hmm_tui.analysis.decoding import Decoding
from hmm_tui.bio.profiles.frontend.alignment_view import draw_legend, style_confidence
from hmm_tui.bio.profiles.scored_residues import ScoredResidues
from hmm_tui.support.phrasing import percent
from hmm_tui.views.pages.host import FramePlace
from hmm_tui.views.pages.series import Panel

_TITLES = ("position", "consensus", "", "sequence", "sure /10")
_MARGIN = max(map(len, _TITLES)) + 1
_RULE_EVERY = 10


class _Column(NamedTuple):
    residue: int | None  # None for a deletion
    position: int | None  # of the profile, from 0; None outside the match and delete states


def show_alignment(decoding: Decoding, place: FramePlace) -> Panel:
    letter, sure = decoding.scored.token(place.frame), percent(decoding.confidence[place.frame])
    title = f"{letter} is in {decoding.name(place.frame)}, {sure} sure"
    return Panel(title, partial(_draw_window, decoding, place.frame))


def _draw_window(decoding: Decoding, cursor: int, width: int) -> Iterator[Text]:
    scored, room = decoding.scored, max(width - _MARGIN, 1)
    assert isinstance(scored, ScoredResidues)
    near = range(max(cursor - room, 0), min(cursor + room, len(decoding)))
    columns = list(_list_columns(decoding, scored, near))
    at = next(at for at, column in enumerate(columns) if column.residue == cursor)
    first = max(min(at - room // 2, len(columns) - room), 0)
    columns = columns[first : first + room]
    rows = zip(*(_draw_column(decoding, scored, each, cursor) for each in columns), strict=True)
    lines = [_draw_rule(columns), *(Text().join(cells) for cells in rows)]
    for title, line in zip(_TITLES, lines, strict=True):
        yield Text.assemble((title.ljust(_MARGIN), "dim"), line)
    yield draw_legend()


def _list_columns(decoding: Decoding, scored: ScoredResidues, near: range) -> Iterator[_Column]:
    path, positions = decoding.trellis.path.tolist(), len(scored.profile)
    for residue in near:
        state, previous = path[residue], path[residue - 1] if residue else positions
        if previous + 1 < state < positions:
            route = [hop.target for hop in scored.lattice.silent_route(previous, state)]
            if scored.states.begin not in route:
                yield from (_Column(None, skipped) for skipped in range(previous + 1, state))
        yield _Column(residue, state if state < positions else None)


def _draw_column(
    decoding: Decoding, scored: ScoredResidues, column: _Column, cursor: int
) -> tuple[Text, ...]:
    """The consensus; the letter again if they agree, or + if it scores; the residue; its tenths."""
    residue, position = column
    usual = "." if position is None else scored.profile.consensus[position]
    if residue is None:
        return Text(usual, "bold"), Text(" "), Text("-", "dim"), Text(" ")
    letter, confidence, mark = scored.letters[residue], float(decoding.confidence[residue]), " "
    if position is None:
        letter = letter.lower()
    elif scored.profile.match_scores[scored.residues[residue], position] > 0:
        mark = letter if letter == usual else "+"
    style = style_confidence(confidence) + (" reverse" if residue == cursor else "")
    tenths = Text("0123456789*"[round(10 * confidence)], "dim")
    return (
        Text(usual, "dim" if position is None else "bold"),
        Text(mark),
        Text(letter, style),
        tenths,
    )


def _draw_rule(columns: list[_Column]) -> Text:
    rule = ""
    for at, (_, position) in enumerate(columns):
        if position is not None and (position == 0 or (position + 1) % _RULE_EVERY == 0):
            number = str(position + 1)
            if (not rule or len(rule) < at) and at + len(number) <= len(columns):
                rule = rule.ljust(at) + number
    return Text(rule, "dim")
