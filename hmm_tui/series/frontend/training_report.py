"""What training a series model read, chose and found."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from hmm_tui.series.frontend.model_tables import emission_table
from hmm_tui.series.frontend.training import TrainedSeries
from hmm_tui.series.model import SeriesModel
from hmm_tui.training.sizes import Size
from hmm_tui.views.chart import line_chart
from hmm_tui.views.figure_table import grid
from hmm_tui.views.model_tables import heading
from hmm_tui.views.printable import printable

_CHART_WIDTH, _CHART_HEIGHT = 64, 7
_ITERATIONS_AT_EACH_END = 5


def training_report(trained: TrainedSeries, *, with_chart: bool) -> Iterator[RenderableType]:
    yield from (Text(printable(note)) for note in trained.notes)
    if trained.sizes:
        yield from ("", sizes_table(trained.sizes))
    climb = trained.log_likelihoods
    if len(climb) > 1:
        yield from ("", heading("Log-likelihood at each iteration"))
        if with_chart:
            yield from line_chart(climb, _CHART_WIDTH, _CHART_HEIGHT, "bold")
        else:
            yield Text(_in_short([f"{score:.3f}" for score in climb]))
    yield from ("", Text(printable(trained.model.summary), "bold"))
    if isinstance(trained.model, SeriesModel):
        yield emission_table(trained.model)


def sizes_table(sizes: Sequence[Size]) -> Table:
    table = grid("states", "log-likelihood", "BIC", "held-out, a frame", "")
    best = min(sizes, key=lambda size: size.bic)
    for size in sizes:
        table.add_row(
            str(size.states),
            f"{size.log_likelihood:.4f}",
            f"{size.bic:.2f}",
            f"{size.held_out:.4f}",
            "← kept" if size is best else "",
            style="bold" if size is best else "",
        )
    return table


def _in_short(scores: list[str]) -> str:
    ends = _ITERATIONS_AT_EACH_END
    return "  ".join(scores if len(scores) <= 2 * ends else [*scores[:ends], "…", *scores[-ends:]])
