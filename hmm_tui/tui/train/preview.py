"""A file that is about to be trained on, as it has been read."""

from collections.abc import Iterator

from rich.cells import cell_len
from rich.text import Text

from hmm_tui.jobs.plan import Plan
from hmm_tui.series.frontend.plan import SeriesPlan
from hmm_tui.support.labels import natural_order
from hmm_tui.support.limits import MAX_STATES
from hmm_tui.support.phrasing import counted
from hmm_tui.text.frontend.plan import CorpusPlan, UntaggedPlan
from hmm_tui.text.spelling import tidy
from hmm_tui.views.colours import chip
from hmm_tui.views.columns import fitted
from hmm_tui.views.printable import printable

_SENTENCES, _WORDS, _ROWS, _COLUMNS, _LABELS = 12, 60, 40, 200, 60


def preview(plan: Plan, width: int) -> Iterator[Text]:
    yield Text(printable(plan.about), "bold")
    if others := plan.paths[1:]:
        yield Text(printable(f"Also: {', '.join(path.name for path in others)}"))
    yield Text()
    if isinstance(plan, SeriesPlan):
        yield from _columns(plan, width)
    elif isinstance(plan, CorpusPlan):
        yield from _corpus(plan, width)
    elif isinstance(plan, UntaggedPlan):
        yield from (
            fitted(Text(printable(line[:1000].strip())), width) for line in plan.first_lines
        )


def _corpus(plan: CorpusPlan, width: int) -> Iterator[Text]:
    counts = plan.tag_counts
    tags = sorted(counts)
    size = f"{counted(len(plan.corpus.sentences), 'sentence')}, {counted(len(tags), 'tag')}"
    yield Text(size, "dim")
    common = counts.most_common(_LABELS)
    yield from _flowed((chip(tag, tags).append(f" {count:,} ") for tag, count in common), width)
    for sentence in plan.corpus.sentences[:_SENTENCES]:
        pairs = (Text(printable(f"{tidy(w)}/")) + chip(tag, tags) for w, tag in sentence[:_WORDS])
        yield from (Text(), *_flowed(pairs, width))


def _columns(plan: SeriesPlan, width: int) -> Iterator[Text]:
    """A line for each, so that any number of them fit."""
    table, roles = plan.table, plan.roles
    uses = dict.fromkeys(roles.columns, "reading")
    uses |= {roles.label: "label", roles.class_column: "class", roles.sequence: "sequence"}
    room = min(max(6, *map(cell_len, table.names)), width // 3) + 1
    yield Text(f"{'column':<{room}}{'use':<9}first values", "dim")
    for column in table.columns[:_COLUMNS]:
        use = uses.get(column.name, "")
        values = " ".join(column.text(row) or "–" for row in range(min(len(table), _ROWS)))
        name = fitted(Text(printable(column.name)), room - 1)
        line = Text.assemble(name, " ", (f"{use or '–':<9}", "bold"), printable(values))
        line.stylize("" if use else "dim")
        yield fitted(line, width)
    if truth := roles.label or roles.class_column:
        labels = sorted(table.column(truth).codes().symbols[:MAX_STATES], key=natural_order)
        yield from (Text(), Text("Classes" if roles.class_column else "States", "dim"))
        yield from _flowed((chip(label, labels[:_LABELS]) for label in labels[:_LABELS]), width)
    for note in table.notes:
        yield from (Text(), Text(printable(note)))


def _flowed(pieces: Iterator[Text], width: int) -> Iterator[Text]:
    """Lines break only between pieces."""
    line = Text()
    for piece in pieces:
        if line and line.cell_len + piece.cell_len > width:
            yield fitted(line, width)
            line = Text()
        line.append_text(piece).append(" " * (line.cell_len < width))
    yield fitted(line, width)
