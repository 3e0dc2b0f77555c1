"""An explanation to take away as Markdown, and it or a trellis as an SVG picture."""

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
from hmm_tui.analysis.walk import Walk
from hmm_tui.support.limits import MAX_EXPORTED_CELLS
from hmm_tui.support.phrasing import percent, probability
from hmm_tui.views.explanation import (
    describe_margin,
    leading_terms,
    question,
    term_title,
    whole_explanation,
)
from hmm_tui.views.markup import escape_markdown, markdown_table
from hmm_tui.views.printable import printable
from hmm_tui.views.reason import reason
from hmm_tui.views.trellis_export import describe_cells, require_exportable
from hmm_tui.views.trellis_grid import HEADING_LINES, TrellisGrid, TrellisStyles

_MOST_TERMS = 200
_NEARBY = 30  # words or frames on either side of the one explained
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
        f"# {escape_markdown(question(explanation))}",
        escape_markdown(f"{place}, by the model {model_name}. {reason(explanation)}"),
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
        terms.append(["margin", "", "", f"{explanation.margin:+.6f}", describe_margin(explanation)])
        parts += ["## Terms", _table(["term", "path", "rival", "log ratio", "evidence"], terms)]
    parts += map(escape_markdown, scored.notes(position))
    return "\n\n".join(parts) + "\n"


def explanation_svg(explanation: Explanation, model_name: str) -> str:
    return _svg([whole_explanation(explanation)], 90, f"hmm-tui · {model_name}")


def trellis_svg(walk: Walk, model_name: str, *, in_logs: bool) -> str:
    """As far as the walk has come."""
    table = walk.table
    require_exportable(*table.cells.shape)
    grid = TrellisGrid(
        walk, table.decoding.labels, 0, MAX_EXPORTED_CELLS * 100, _CELL_STYLES, in_logs=in_logs
    )
    lines = [*map(grid.heading, range(HEADING_LINES)), *map(grid.row, range(len(table.rows)))]
    caption = describe_cells(table, in_logs)
    width = max(Segment.get_line_length(lines[0]) + 1, len(caption))
    parts: list[RenderableType] = [Segments([*line, Segment.line()]) for line in lines]
    return _svg([*parts, "", Text(caption, "dim")], width, f"{table.values} · {model_name}")


def portable(svg: str) -> str:
    """Rich's pictures would fetch a font from the web, and lose spaces outside a browser."""
    return _WEB_FONT.sub("", svg).replace("<svg ", '<svg xml:space="preserve" ', 1)


def _svg(parts: Iterable[RenderableType], width: int, title: str) -> str:
    console = Console(
        file=io.StringIO(), width=width, height=25, record=True, no_color=False, markup=False,
        emoji=False, highlight=False, legacy_windows=False,
    )  # fmt: skip
    for part in parts:
        console.print(part)
    return portable(console.export_svg(title=printable(title), theme=_PAPER))


def _table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return markdown_table(
        list(map(escape_markdown, heading)), [list(map(escape_markdown, row)) for row in rows]
    )
