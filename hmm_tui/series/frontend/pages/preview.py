"""For the Train page: a table as it has been read, and the numbers of states that were tried."""

from collections.abc import Iterator, Sequence

from rich.cells import cell_len
from rich.console import RenderableType
from rich.text import Text

from hmm_tui.series.frontend.plan import SeriesPlan
from hmm_tui.series.frontend.training_report import sizes_table
from hmm_tui.support.labels import natural_order
from hmm_tui.support.limits import MAX_STATES
from hmm_tui.training.sizes import Size
from hmm_tui.views.colours import chip
from hmm_tui.views.columns import fit_to_width, flow_pieces
from hmm_tui.views.printable import printable

_ROWS, _COLUMNS, _LABELS = 40, 200, 60
_WIDTH_FOR_SIZES = 64


def preview_table(plan: SeriesPlan, width: int) -> Iterator[Text]:
    """A line for each, so that any number of them fit."""
    table, roles = plan.table, plan.roles
    uses = dict.fromkeys(roles.columns, "observed")
    uses |= {roles.label: "label", roles.class_column: "class", roles.sequence: "sequence"}
    room = min(max(6, *map(cell_len, table.names)), width // 3) + 1
    yield Text(f"{'column':<{room}}{'use':<9}first values", "dim")
    for column in table.columns[:_COLUMNS]:
        use = uses.get(column.name, "")
        values = " ".join(column.text(row) or "–" for row in range(min(len(table), _ROWS)))
        name = fit_to_width(Text(printable(column.name)), room - 1)
        line = Text.assemble(name, " ", (f"{use or '–':<9}", "bold"), printable(values))
        line.stylize("" if use else "dim")
        yield fit_to_width(line, width)
    if truth := roles.label or roles.class_column:
        labels = sorted(table.column(truth).codes().symbols[:MAX_STATES], key=natural_order)
        yield from (Text(), Text("Classes" if roles.class_column else "States", "dim"))
        yield from flow_pieces((chip(label, labels[:_LABELS]) for label in labels[:_LABELS]), width)
    for note in table.notes:
        yield from (Text(), Text(printable(note)))


def report_sizes(sizes: Sequence[Size], width: int) -> RenderableType:
    if width >= _WIDTH_FOR_SIZES:
        return sizes_table(sizes)
    best = min(size.bic for size in sizes)
    lines = Text.assemble((f"states{'BIC':>13}{'held-out':>11}", "dim"))
    for states, _, bic, held_out in sizes:
        lines.append(f"\n{states:<6}{bic:13.2f}{held_out:11.4f}")
        if bic == best:
            lines.append("  ← kept")
    return lines
