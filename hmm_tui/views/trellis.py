"""A trellis in words and figures: what its values mean, one cell's arithmetic, and its paths."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby

from rich.cells import cell_len
from rich.text import Text

from hmm_tui.analysis.decoding import Decoding
from hmm_tui.analysis.trellis_steps import Arithmetic, Values
from hmm_tui.analysis.walk import Walk
from hmm_tui.lattice.k_best import ScoredPath
from hmm_tui.support.phrasing import percent, probability
from hmm_tui.views.colours import chip
from hmm_tui.views.columns import fitted, hanging
from hmm_tui.views.printable import printable

_SPARE = 2  # for a path whose labels are longer than the best one's
MEANING = {
    Values.VITERBI: "the score of the best path that ends here",
    Values.FORWARD: "the sum of all paths that end here",
    Values.BACKWARD: "the sum of all ways to finish from here",
    Values.POSTERIOR: "the share of all whole paths that pass here",
}


def figure(log_value: float, *, in_logs: bool) -> str:
    if not in_logs:
        return probability(log_value)
    return "-∞" if log_value == -math.inf else f"{round(log_value, 2) + 0:.2f}"


def step_title(walk: Walk) -> str:
    table = walk.table
    if walk.phase == "ending":
        return "The best ending" if table.values is Values.VITERBI else "The likelihood"
    reading = table.decoding.scored
    place = f"{reading.token_noun} {walk.position + 1}, {reading.token(walk.position)}"
    return f"{'Tracing back: ' * (walk.phase == 'tracing')}{table.labels[walk.label]} at {place}"


def step_lines(walk: Walk, width: int, *, in_logs: bool) -> Iterator[Text]:
    table = walk.table
    sums = table.ending() if walk.phase == "ending" else table.arithmetic(walk.position, walk.label)
    yield from hanging("", printable(_caption(walk, sums, in_logs)), width)
    yield from arithmetic_lines(sums, width, in_logs=in_logs)
    if table.has_pairs and table.values is not Values.POSTERIOR:
        note = "This model's states are pairs of tags. A cell shows one pair that ends in its tag."
        yield from hanging("", note, width, "dim")


def arithmetic_lines(sums: Arithmetic, width: int, *, in_logs: bool) -> Iterator[Text]:
    sign = " + " if in_logs else " × "
    rows = [
        [figure(score, in_logs=in_logs) for score in (*way.factors, way.score)] for way in sums.ways
    ]
    titles = [*sums.factor_names, "sum" if in_logs else "product"]
    widths = [max(map(len, column)) for column in zip(titles, *rows, strict=True)]
    longest = max((cell_len(way.name) for way in sums.ways), default=0)
    names = max(min(longest, width - sum(widths) - 3 * len(widths) - 6), 8)

    def line(cells: Sequence[str]) -> str:
        *factors, result = (cell.rjust(size) for cell, size in zip(cells, widths, strict=True))
        return f"  {sign.join(factors)} = {result}"

    yield Text(" " * names + line(titles), "dim")
    for index, (way, row) in enumerate(zip(sums.ways, rows, strict=True)):
        wins = sums.takes_largest and index == 0 and len(rows) > 1 and way.score > -math.inf
        name = fitted(Text(printable(way.name)), names)
        yield Text.assemble(name, line(row), " ◀ wins" * wins, style="bold" if wins else "")


def _caption(walk: Walk, sums: Arithmetic, in_logs: bool) -> str:
    table = walk.table
    value = f"{sums.value:.6f}" if in_logs else probability(sums.value)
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
    if table.values is Values.POSTERIOR and not in_logs:
        value = f"{math.exp(sums.value):.4f}" if sums.value > math.log(1e-3) else value
    return f"{value} is {'the log of ' * in_logs}{MEANING[table.values]}."


def path_row(decoding: Decoding, path: ScoredPath, rank: int, width: int) -> Text:
    """Labels that differ from the best path's are in colour. A long path shows only those."""
    labels = decoding.scored.labels
    share = percent(min(math.exp(path.log_probability - decoding.trellis.log_likelihood), 1))
    row = Text(f"{rank:>3} {path.log_probability:>11.6f} {share:>6}  ")
    way, best = (path.states % len(labels))[:width].tolist(), decoding.labels[:width].tolist()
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
    reading = decoding.scored
    way = path.states % len(reading.labels)
    differing = (way != decoding.labels).nonzero()[0].tolist()
    for _, stretch in groupby(enumerate(differing), lambda at: (at[1] - at[0], way[at[1]])):
        positions = [position for _, position in stretch]
        label = int(way[positions[0]])
        if reading.token_noun == "frame":
            place = "–".join(dict.fromkeys(str(positions[end] + 1) for end in (0, -1)))
        else:
            place = printable(" ".join(map(reading.token, positions)))
        yield Text.assemble(place, " ", chip(reading.labels[label], reading.labels))
