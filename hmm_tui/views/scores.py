"""Every label's scores at one position, a row at a time."""

from collections.abc import Sequence

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from hmm_tui.analysis.candidates import Candidate
from hmm_tui.analysis.decoding import Decoding
from hmm_tui.support.phrasing import percent, probability
from hmm_tui.views.colours import chip_style, colour_of
from hmm_tui.views.columns import shorten
from hmm_tui.views.explanation import blocks
from hmm_tui.views.printable import printable

_WIDEST_COLUMN = 11
_SHORTEST_NAME = 3


class ScoreTable:
    def __init__(self, decoding: Decoding, position: int, candidates: Sequence[Candidate]) -> None:
        self._decoding, self._position, self._candidates = decoding, position, candidates
        self._scored = scored = decoding.scored
        self.longest_name = max(map(cell_len, (*scored.labels, scored.terminology.label_title)))
        self._figures = [_figures(candidate) for candidate in candidates]
        self._needed = [1 + max(5, *map(len, each)) for each in zip(*self._figures, strict=True)]
        token = scored.token(position)
        place = scored.terminology.place.format(number=f"{position + 1:,}")
        subject = token if scored.is_text else f"{place}: {token}"
        self.title = f"Scores for {subject}"

    def heading(self, width: int) -> Text:
        decoding, position, noun = (
            self._decoding,
            self._position,
            self._scored.terminology.label_title,
        )
        names, columns = self._widths(width)
        before = printable(decoding.name(position - 1)) if position else "start"
        after = printable(decoding.name(position + 1)) if position + 1 < len(decoding) else "end"
        choices = (
            ("density" if self._scored.emits_densities else "emission", "emits"),
            (f"{before}→{noun}", f"{before}→", "in"),
            (f"{noun}→{after}", f"→{after}", "out"),
            ("posterior", "post."),
        )
        titles = (
            next(title for title in wordings if cell_len(title) < column).rjust(column)
            for wordings, column in zip(choices, columns, strict=True)
        )
        return Text(set_cell_size(noun, names) + "".join(titles))

    def row(self, index: int, width: int) -> Text:
        candidate, labels = self._candidates[index], self._scored.labels
        names, columns = self._widths(width)
        label = labels[candidate.label]
        name = shorten(printable(label), names)
        figures = "".join(map(str.rjust, self._figures[index], columns))
        row = Text.assemble(
            (name, chip_style(label, labels)), " " * (names - cell_len(name)), figures
        )
        if (room := width - row.cell_len - 2) > 2:
            row.append(" " + blocks(candidate.posterior, room), colour_of(label, labels))
        return row

    def _widths(self, width: int) -> tuple[int, list[int]]:
        """The figures come first, then the names; what is left widens the columns."""
        names = max(min(self.longest_name, width - sum(self._needed)), _SHORTEST_NAME)
        extra = max(width - names - sum(self._needed), 0) // len(self._needed)
        return names, [max(min(size + extra, _WIDEST_COLUMN), size) for size in self._needed]


def _figures(candidate: Candidate) -> list[str]:
    scores = (candidate.emission, candidate.entering, candidate.leaving)
    shown = ["–" if score is None else probability(score) for score in scores]
    return [*shown, percent(candidate.posterior).rjust(len(">99.9%"))]
