"""Genes along a sequence: a row for each strand, and the six reading frames with their stops."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
from rich.segment import Segment
from rich.style import Style

from hmm_tui.analysis.scored_input import DOUBTFUL_BELOW
from hmm_tui.bio.genes.annotation import Gene
from hmm_tui.bio.genes.coding import CLASSES
from hmm_tui.support.arrays import Bools, Ints
from hmm_tui.views.colours import chip_style, colour_of
from hmm_tui.views.plot.track import DIM, PLAIN, Canvas, Drawing, Row, Track
from hmm_tui.views.plot.viewport import Viewport

_LEVELS = " ▁▂▃▄▅▆▇█"
_WIDEST_CELL_FOR_GENES = 400  # bases; further out, a cell shows the share that genes cover
_WIDEST_CELL_FOR_STOPS = 100
_FRAME_NAMES = ("+1", "+2", "+3", "-1", "-2", "-3")


class _GeneRow:
    """Some of a sequence's genes, in order, with their numbers."""

    def __init__(self, genes: Sequence[tuple[int, Gene]]) -> None:
        self._genes = genes
        self._firsts = np.array([gene.start - 1 for _, gene in genes], dtype=np.int64)
        self._stops = np.array([gene.end for _, gene in genes], dtype=np.int64)

    def draw(self, canvas: Canvas, blanks: str) -> Row:
        """`blanks` has a character for each cell, to show where there is no gene."""
        view = canvas.view
        if view.frames_a_cell > _WIDEST_CELL_FOR_GENES:
            return [
                Segment(self._draw_density(view), canvas.ink.pen(colour_of(CLASSES[0], CLASSES)))
            ]
        row, cell = [], 0
        for index, run in groupby(self._find((view.edges[:-1] + view.edges[1:]) // 2).tolist()):
            width = len(list(run))
            if index < 0:
                row.append(Segment(blanks[cell : cell + width], DIM))
            else:
                number, gene = self._genes[index]
                style = chip_style(gene.gene_class, CLASSES) if canvas.ink.has_colour else PLAIN
                row.append(Segment(_draw_arrow(number, gene, width), style))
            cell += width
        return row

    def name_gene(self, frame: int) -> Segment:
        index = int(self._find(np.array([frame]))[0])
        return (
            Segment("", PLAIN)
            if index < 0
            else Segment(f"gene {self._genes[index][0]}", Style(bold=True))
        )

    def _find(self, frames: Ints) -> Ints:
        """The gene at each, or -1."""
        last = self._firsts.searchsorted(frames, side="right") - 1
        return np.where(frames < np.append(self._stops, 0)[last], last, -1)

    def _draw_density(self, view: Viewport) -> str:
        begun = self._firsts.searchsorted(view.edges)
        totals = np.append(0, np.cumsum(self._stops - self._firsts))[begun]
        covered = totals - np.maximum(np.append(0, self._stops)[begun] - view.edges, 0)
        shares = np.diff(covered) / np.maximum(np.diff(view.edges), 1)
        return "".join(_LEVELS[level] for level in np.ceil(8 * shares).clip(0, 8).astype(int))


class StrandTrack(Track):
    value_width = len("gene 9999")

    def __init__(self, genes: Sequence[Gene], strand: str) -> None:
        self.name = f"genes {strand}"
        self._row = _GeneRow([pair for pair in enumerate(genes, 1) if pair[1].strand == strand])

    def draw(self, canvas: Canvas, rows: int) -> Drawing:
        row = self._row.draw(canvas, " " * canvas.view.cells)
        return Drawing([row], lambda frame: [self._row.name_gene(frame)])


class FramesTrack(Track):
    """Close in, a tick marks each stop codon, so that an open reading frame shows as a gap."""

    name = "frames"
    readable_rows = most_rows = len(_FRAME_NAMES)

    def __init__(self, genes: Sequence[Gene], stops: tuple[Bools, Bools]) -> None:
        """`stops` marks the leftmost base of each stop codon, on each strand."""
        members: list[list[tuple[int, Gene]]] = [[] for _ in _FRAME_NAMES]
        for number, gene in enumerate(genes, 1):
            members[3 * (gene.strand == "-") + (gene.start - 1) % 3].append((number, gene))
        self._rows = list(map(_GeneRow, members))
        self._stops = [
            3 * np.flatnonzero(marks[frame::3]) + frame for marks in stops for frame in range(3)
        ]

    def draw(self, canvas: Canvas, rows: int) -> Drawing:
        view, drawn = canvas.view, []
        for row, stops in zip(self._rows[:rows], self._stops, strict=False):
            has_stop = np.diff(stops.searchsorted(view.edges)) > 0
            has_stop &= view.frames_a_cell <= _WIDEST_CELL_FOR_STOPS
            drawn.append(row.draw(canvas, "".join(np.where(has_stop, "╷", " "))))
        return Drawing(
            drawn,
            lambda frame: [row.name_gene(frame) for row in self._rows[:rows]],
            names=_FRAME_NAMES[:rows],
        )


def _draw_arrow(number: int, gene: Gene, width: int) -> str:
    """A doubtful gene has a broken shaft and a question mark."""
    is_doubtful = gene.confidence < DOUBTFUL_BELOW
    label = f"{number}?" if is_doubtful else str(number)
    shaft = (label if len(label) < width else "").center(width - 1, "╌" if is_doubtful else "─")
    return f"{shaft}▶" if gene.strand == "+" else f"◀{shaft}"
