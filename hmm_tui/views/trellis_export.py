"""A trellis to take away: CSV for a spreadsheet, Markdown for a page, LaTeX for a slide."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from hmm_tui.analysis.trellis_steps import TrellisTable
from hmm_tui.formats.tables.cells import as_spreadsheet_text
from hmm_tui.jobs.results import Piece, Result
from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import MAX_EXPORTED_CELLS
from hmm_tui.views.digits import DEFAULT_DIGITS, format_score
from hmm_tui.views.markup import escape_latex, escape_markdown, markdown_table
from hmm_tui.views.printable import printable
from hmm_tui.views.trellis import MEANING

SUFFIX_OF_FORMAT = {"csv": ".csv", "markdown": ".md", "latex": ".tex"}
_LATEX_COLUMNS = 4  # as many as fit across a page; a longer input goes on in further tables
_LATEX_DOCUMENT = r"""\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{iftex}
\iftutex\usepackage{fontspec}\else\usepackage[%s]{fontenc}\fi
\begin{document}
%s
\end{document}
"""
_VIETNAMESE_LETTER = re.compile("[ĩĨũŨơƠưƯ\u1ea0-\u1ef9]")
_EXPONENT = re.compile(r"e(-?\d+)$")


def require_exportable(steps: int, labels: int) -> None:
    if steps * labels > MAX_EXPORTED_CELLS:
        raise InputError(
            f"This trellis has {steps * labels:,} cells, and up to {MAX_EXPORTED_CELLS:,} can be "
            f"exported. Use a shorter input."
        )


def describe_cells(table: TrellisTable, in_logs: bool) -> str:
    meaning = MEANING[table.values]
    return f"Each cell is the log of {meaning}." if in_logs else f"Each cell is {meaning}."


@dataclass(frozen=True)
class TrellisExport(Result):
    """A row for each label, and a column for each position."""

    table: TrellisTable
    format: str = "csv"  # a key of SUFFIX_OF_FORMAT
    digits: int = DEFAULT_DIGITS
    in_logs: bool = False

    def __post_init__(self) -> None:
        require_exportable(len(self.table.decoding), len(self.table.labels))

    def as_json(self) -> Iterator[dict[str, Any]]:
        table, decoding = self.table, self.table.decoding
        yield {
            "values": table.values.lower(),
            "observations": self._tokens(str),
            "path": [decoding.name(at) for at in range(len(decoding))],
            "logs": dict(zip(table.labels, table.cells.T, strict=True)),
        }

    def as_plain(self) -> Iterator[Piece]:
        yield self.text().encode(errors="replace")

    def text(self) -> str:
        return {"csv": self._csv, "markdown": self._markdown, "latex": self._latex}[self.format]()

    def _tokens(self, escape: Callable[[str], str]) -> list[str]:
        scored = self.table.decoding.scored
        return [escape(scored.token(at)) for at in range(len(scored))]

    def _rows(
        self, escape: Callable[[str], str], format_cell: Callable[[str, bool, str | None], str]
    ) -> list[list[str]]:
        """`format_cell` gets the value, whether it is on the best path, and its back-pointer."""
        table, names = self.table, list(map(escape, self.table.labels))
        rows = [[names[label]] for label in table.rows]
        for position, best in enumerate(table.decoding.labels):
            for row, label in zip(rows, table.rows, strict=True):
                score = float(table.cells[position, label])
                value = format_score(score, self.digits, in_logs=self.in_logs)
                source = table.back_pointer(position, label)
                pointer = None if source is None else names[source]
                row.append(format_cell(value, label == best, pointer))
        return rows

    def _caption(self) -> str:
        score = self.table.decoding.log_probability
        return (
            f"{describe_cells(self.table, self.in_logs)} "
            f"The best path is in bold; its log probability is {score:.6f}."
        )

    def _csv(self) -> str:
        def escape(text: str) -> str:
            return as_spreadsheet_text(printable(text))

        heading = [self.table.decoding.scored.terminology.label_title, *self._tokens(escape)]
        rows = self._rows(escape, lambda value, *_: value)
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows([heading, *rows])
        return text.getvalue()

    def _markdown(self) -> str:
        rows = self._rows(escape_markdown, _markdown_cell)
        grid = markdown_table(["", *self._tokens(escape_markdown)], rows)
        return f"# The {self.table.values} trellis\n\n{self._caption()}\n\n{grid}\n"

    def _latex(self) -> str:
        rows = [["", *self._tokens(escape_latex)], *self._rows(escape_latex, _latex_cell)]
        parts = [self._caption()]
        for first in range(1, len(rows[0]), _LATEX_COLUMNS):
            block = [[row[0], *row[first : first + _LATEX_COLUMNS]] for row in rows]
            heading, *lines = (" & ".join(cells) + r" \\" for cells in block)
            opening = r"\noindent\begin{tabular}{l|" + "l" * (len(block[0]) - 1) + "}"
            parts.append("\n".join([opening, heading, r"\hline", *lines, r"\end{tabular}"]))
        body = "\n\n\\bigskip\n".join(parts)
        return _LATEX_DOCUMENT % ("T5" if _VIETNAMESE_LETTER.search(body) else "T1", body)


def _markdown_cell(value: str, is_on_path: bool, pointer: str | None) -> str:
    value = f"**{value}**" if is_on_path else value
    return value if pointer is None else f"{value} ← {pointer}"


def _latex_cell(value: str, is_on_path: bool, pointer: str | None) -> str:
    value = _EXPONENT.sub(r"{\\times}10^{\1}", value).replace("∞", r"\infty")
    value = rf"$\mathbf{{{value}}}$" if is_on_path else f"${value}$"
    return value if pointer is None else rf"{value} {{\tiny {pointer}}}"
