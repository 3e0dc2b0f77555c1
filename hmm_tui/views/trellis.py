"""A trellis in words and figures: what its values mean, one cell's arithmetic, and its paths."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
from rich.cells import cell_len
from rich.text import Text

from hmm_tui.analysis.decoding import Decoding
from hmm_tui.analysis.trellis_steps import Arithmetic, Factor, Role, TrellisTable, Values, Way
from hmm_tui.analysis.walk import Walk
from hmm_tui.lattice.base import SILENT
from hmm_tui.lattice.k_best import ScoredPath
from hmm_tui.support.phrasing import percent, probability
from hmm_tui.views.colours import chip
from hmm_tui.views.columns import fit_to_width, wrap_hanging
from hmm_tui.views.digits import format_product, format_score
from hmm_tui.views.printable import printable

_SPARE = 2  # for a path whose labels are longer than the best one's
MEANING = {
    Values.VITERBI: "the score of the best path that ends here",
    Values.FORWARD: "the sum of all paths that end here",
    Values.BACKWARD: "the sum of all ways to finish from here",
    Values.POSTERIOR: "the share of all whole paths that pass here",
}
_FACTOR_TITLES = {
    Factor.START: "start",
    Factor.TRANSITION: "transition",
    Factor.EMISSION: "emission",
    Factor.END: "end",
    Factor.LAST_CELL: "last cell",
    Factor.SAME_COLUMN: "this column",
    Factor.NEXT_CELL: "next cell",
    Factor.FORWARD: "forward",
    Factor.BACKWARD: "backward",
    Factor.INVERSE_LIKELIHOOD: "1 / P(input)",
}
_WAY_TITLES = {
    Role.FIRST: "first",
    Role.LAST: "nothing follows",
    Role.FROM: "from {state}",
    Role.TO: "to {state}",
    Role.THROUGH: "through {state}",
    Role.END_IN: "end in {state}",
}
_PAIRS_NOTE = "This model's states are pairs of tags. A cell shows one pair that ends in its tag."
_SILENT_NOTE = "This state is silent: it emits nothing, so a path passes it within a column."
_SHARED_LABELS_NOTE = "Several states have the same label here. A cell shows one of them."


def figure(log_value: float, *, in_logs: bool) -> str:
    if not in_logs:
        return probability(log_value)
    return "-∞" if log_value == -math.inf else f"{round(log_value, 2) + 0:.2f}"


def step_title(walk: Walk) -> str:
    table = walk.table
    if walk.phase == "ending":
        return "The best ending" if table.values is Values.VITERBI else "The likelihood"
    scored = table.decoding.scored
    title = "{label} at {place}, {token}"
    if walk.phase == "tracing":
        title = "Tracing back: {label} at {place}, {token}"
    return title.format(
        label=table.labels[walk.label],
        place=scored.terminology.place.format(number=walk.position + 1),
        token=scored.token(walk.position),
    )


def step_lines(walk: Walk, width: int, *, digits: int, in_logs: bool) -> Iterator[Text]:
    table, lattice = walk.table, walk.table.decoding.trellis.lattice
    sums = table.ending() if walk.phase == "ending" else table.arithmetic(walk.position, walk.label)
    yield from wrap_hanging("", printable(_caption(walk, sums, digits, in_logs)), width)
    yield from _arithmetic_lines(table, sums, width, digits, in_logs)
    if table.is_silent(walk.label) and walk.phase != "ending":
        yield from wrap_hanging("", _SILENT_NOTE, width, "dim")
    shares_labels = np.count_nonzero(lattice.label_of != SILENT) > lattice.labels
    if shares_labels and table.values is not Values.POSTERIOR:
        note = _PAIRS_NOTE if lattice.states_are_pairs else _SHARED_LABELS_NOTE
        yield from wrap_hanging("", note, width, "dim")


def _arithmetic_lines(
    table: TrellisTable, sums: Arithmetic, width: int, digits: int, in_logs: bool
) -> Iterator[Text]:
    sign = " + " if in_logs else " × "
    rows = [format_product(way.factors, digits, in_logs=in_logs) for way in sums.ways]
    titles = [_factor_title(table, factor) for factor in sums.factors]
    titles.append("sum" if in_logs else "product")
    widths = [max(map(len, column)) for column in zip(titles, *rows, strict=True)]
    names = [_way_title(table, way) for way in sums.ways]
    longest = max(map(cell_len, names), default=0)
    name_width = max(min(longest, width - sum(widths) - 3 * len(widths) - 6), 8)

    def line(cells: Sequence[str]) -> str:
        *factors, result = (cell.rjust(size) for cell, size in zip(cells, widths, strict=True))
        return f"  {sign.join(factors)} = {result}"

    yield Text(" " * name_width + line(titles), "dim")
    has_winner = sums.takes_largest and len(rows) > 1 and sums.ways[0].score > -math.inf
    for index, (name, row) in enumerate(zip(names, rows, strict=True)):
        parts = fit_to_width(Text(printable(name)), name_width), line(row)
        if has_winner and index == 0:
            yield Text.assemble(*parts, " ◀ wins", style="bold")
        else:
            yield Text.assemble(*parts)


def _factor_title(table: TrellisTable, factor: Factor) -> str:
    if factor is Factor.EMISSION and table.decoding.scored.emits_densities:
        return "density"
    return _FACTOR_TITLES[factor]


def _way_title(table: TrellisTable, way: Way) -> str:
    lattice, state = table.decoding.trellis.lattice, table.labels[way.label]
    if lattice.states_are_pairs:
        before = lattice.previous_label(way.state)
        state = f"{'start' if before is None else table.labels[before]} {state}"
    elif len(siblings := np.flatnonzero(lattice.label_of == way.label)) > 1:
        state = f"{state} {siblings.searchsorted(way.state) + 1}"
    return _WAY_TITLES[way.role].format(state=state)


def _caption(walk: Walk, sums: Arithmetic, digits: int, in_logs: bool) -> str:
    table = walk.table
    value = f"{sums.value:.6f}" if in_logs else format_score(sums.value, digits)
    if sums.value == -math.inf:
        return "No path gets through this cell."
    if walk.phase == "ending":
        if sums.takes_largest:
            return f"The best path scores {value}. Its back-pointers are now followed from the end."
        return f"The likelihood of the input is {value}, the sum over the last column."
    if walk.phase == "tracing":
        after = table.decoding.name(walk.position + 1)
        return (
            f"The back-pointer of {after} leads here, so {table.labels[walk.label]} is on the path."
        )
    caption = "{value} is the log of {meaning}." if in_logs else "{value} is {meaning}."
    return caption.format(value=value, meaning=MEANING[table.values])


def path_row(decoding: Decoding, path: ScoredPath, rank: int, width: int) -> Text:
    """Labels that differ from the best path's are in colour. A long path shows only those."""
    labels = decoding.scored.labels
    share = percent(min(math.exp(path.log_probability - decoding.trellis.log_likelihood), 1))
    row = Text(f"{rank:>3} {path.log_probability:>11.6f} {share:>6}  ")
    way = decoding.scored.lattice.label_of[path.states[:width]].tolist()
    best = decoding.labels[:width].tolist()
    if sum(cell_len(labels[label]) + 1 for label in best) + _SPARE > width - row.cell_len:
        return row.append_text(
            Text(", ").join(_departures(decoding, path)) or Text("the best path")
        )
    names = (
        chip(labels[own], labels)
        if rank == 1 or own != usual
        else Text(printable(labels[own]), "dim")
        for own, usual in zip(way, best, strict=True)
    )
    return row.append_text(Text(" ").join(names))


def _departures(decoding: Decoding, path: ScoredPath) -> Iterator[Text]:
    scored = decoding.scored
    way = scored.lattice.label_of[path.states]
    differing = (way != decoding.labels).nonzero()[0].tolist()
    for _, stretch in groupby(enumerate(differing), lambda at: (at[1] - at[0], way[at[1]])):
        positions = [position for _, position in stretch]
        label = int(way[positions[0]])
        if not scored.is_text:
            place = "–".join(dict.fromkeys(str(positions[end] + 1) for end in (0, -1)))
        else:
            place = printable(" ".join(map(scored.token, positions)))
        yield Text.assemble(place, " ", chip(scored.labels[label], scored.labels))
