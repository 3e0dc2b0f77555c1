"""An explanation or a trellis to take away, as Markdown or as an SVG picture."""

import io
import re
from collections.abc import Iterable, Sequence

from rich.console import Console, RenderableType
from rich.segment import Segment, Segments
from rich.style import Style
from rich.terminal_theme import TerminalTheme
from rich.text import Text

from hmm_tui.analysis.candidates import candidates
from hmm_tui.analysis.decoding import Decoding
from hmm_tui.analysis.explanation import Explanation
from hmm_tui.analysis.trellis_steps import TrellisTable
from hmm_tui.analysis.walk import Walk
from hmm_tui.support.errors import InputError
from hmm_tui.support.phrasing import percent, probability
from hmm_tui.views.explanation import (
    leading_terms,
    question,
    term_title,
    verdict,
    whole_explanation,
)
from hmm_tui.views.printable import printable
from hmm_tui.views.reason import reason
from hmm_tui.views.trellis import MEANING, figure
from hmm_tui.views.trellis_grid import HEADING_LINES, TrellisGrid, TrellisStyles

_MOST_CELLS, _MOST_TERMS = 20_000, 200
_NEARBY = 30  # words or frames on either side of the one explained
_MARKUP = re.compile(r"[\\`*\[\]<>|~&#!$]|(?<![^\W_])_|_(?![^\W_])")
_WEB_FONT = re.compile(r"\s*@font-face \{.*?\}", re.DOTALL)
_PAPER = TerminalTheme((255, 255, 255), (27, 30, 38), [(27, 30, 38)] * 8)
_SHADES = [Style(bgcolor=f"rgb({255 - 11 * level},{255 - 7 * level},255)") for level in range(9)]
_CELL_STYLES = TrellisStyles(
    _SHADES, Style(color="#8f5400", bold=True), Style(bgcolor="#ffd166", bold=True)
)


def explanation_markdown(decoding: Decoding, explanation: Explanation, model_name: str) -> str:
    scored, position, rival = explanation.scored, explanation.position, explanation.rival
    near = range(max(position - _NEARBY, 0), min(position + _NEARBY, len(scored)))
    ways = {"path": explanation.path} | ({} if rival is None else {"rival": rival})
    paths = [[title, *(explanation.name(way, at) for at in near)] for title, way in ways.items()]
    scores = [
        [
            scored.labels[each.label],
            *map(probability, (each.emission, each.entering)),
            "" if each.leaving is None else probability(each.leaving),
            percent(each.posterior),
        ]
        for each in candidates(decoding, position)
    ]
    place = f"{scored.terminology.heading.format(number=position + 1)}, {scored.token(position)}"
    parts = [
        f"# {_escape(question(explanation))}",
        _escape(f"{place}, by the model {model_name}. {reason(explanation)}"),
        _table(["", *map(scored.token, near)], paths),
        "## Scores",
        _table(
            [scored.terminology.label_title, "emission", "way in", "way out", "posterior"], scores
        ),
    ]
    if rival is not None:
        leading, rest_title, rest = leading_terms(explanation, _MOST_TERMS)
        terms = [
            [
                term_title(explanation, term),
                *map(probability, (term.path, term.rival)),
                f"{term.difference:+.6f}",
                "; ".join(
                    dict.fromkeys(explanation.evidence(term, way).summary for way in ways.values())
                ),
            ]
            for term in leading
        ]
        terms += [[rest_title, "", "", f"{rest:+.6f}", ""]] if rest_title else []
        terms.append(["margin", "", "", f"{explanation.margin:+.6f}", verdict(explanation)])
        parts += ["## Terms", _table(["term", "path", "rival", "log ratio", "evidence"], terms)]
    parts += map(_escape, scored.notes(position))
    return "\n\n".join(parts) + "\n"


def explanation_svg(explanation: Explanation, model_name: str) -> str:
    return _svg([whole_explanation(explanation)], 90, f"hmm-tui · {model_name}")


def trellis_markdown(table: TrellisTable, *, in_logs: bool) -> str:
    _require_small(table)
    decoding, labels = table.decoding, table.labels

    def cell(position: int, label: int) -> str:
        value = figure(float(table.cells[position, label]), in_logs=in_logs)
        value = f"**{value}**" if decoding.labels[position] == label else value
        source = table.back_pointer(position, label)
        return value if source is None else f"{value} ← {_escape(labels[source])}"

    positions = range(len(decoding))
    rows = [[_escape(labels[row]), *(cell(at, row) for at in positions)] for row in table.rows]
    heading = ["", *(_escape(decoding.scored.token(at)) for at in positions)]
    return (
        f"# The {table.values} trellis\n\n"
        f"{_describe_cells(table, in_logs)} The best path is in bold; "
        f"its log probability is {decoding.log_probability:.6f}.\n\n{_grid(heading, rows)}\n"
    )


def trellis_svg(walk: Walk, model_name: str, *, in_logs: bool) -> str:
    """As far as the walk has come."""
    table = walk.table
    _require_small(table)
    grid = TrellisGrid(
        walk, table.decoding.labels, 0, _MOST_CELLS * 100, _CELL_STYLES, in_logs=in_logs
    )
    lines = [*map(grid.heading, range(HEADING_LINES)), *map(grid.row, range(len(table.rows)))]
    caption = _describe_cells(table, in_logs)
    width = max(Segment.get_line_length(lines[0]) + 1, len(caption))
    parts: list[RenderableType] = [Segments([*line, Segment.line()]) for line in lines]
    return _svg([*parts, "", Text(caption, "dim")], width, f"{table.values} · {model_name}")


def portable(svg: str) -> str:
    """Rich's pictures would fetch a font from the web, and lose spaces outside a browser."""
    return _WEB_FONT.sub("", svg).replace("<svg ", '<svg xml:space="preserve" ', 1)


def _describe_cells(table: TrellisTable, in_logs: bool) -> str:
    meaning = MEANING[table.values]
    return f"Each cell is the log of {meaning}." if in_logs else f"Each cell is {meaning}."


def _require_small(table: TrellisTable) -> None:
    if table.cells.size > _MOST_CELLS:
        raise InputError(
            f"This trellis has {table.cells.size:,} cells, and up to {_MOST_CELLS:,} can be "
            f"exported. Use a shorter input."
        )


def _svg(parts: Iterable[RenderableType], width: int, title: str) -> str:
    console = Console(
        file=io.StringIO(), width=width, height=25, record=True, no_color=False, markup=False,
        emoji=False, highlight=False, legacy_windows=False,
    )  # fmt: skip
    for part in parts:
        console.print(part)
    return portable(console.export_svg(title=printable(title), theme=_PAPER))


def _escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(text))


def _table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return _grid(list(map(_escape, heading)), [list(map(_escape, row)) for row in rows])


def _grid(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (heading, ["---"] * len(heading), *rows))
