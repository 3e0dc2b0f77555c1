"""The plot's border, which carries its captions and the tabs of the panes below."""

from collections.abc import Sequence

from rich.cells import cell_len
from textual.content import Content
from textual.style import Style

from hmm_tui.tui.series import captions
from hmm_tui.tui.series.loader import LoadedSequence
from hmm_tui.tui.series.plot_widget import Plot

_CORNERS_AND_GAPS = 6
_RULE, _CAPTION = "not bold $primary", "not bold $foreground"


def write_on_frame(plot: Plot, loaded: LoadedSequence, tabs: Sequence[str], active: str) -> None:
    width = max(plot.app.size.width - _CORNERS_AND_GAPS, 1)
    subject = captions.name_sequence(loaded, max(width * 3 // 5, width - 50))
    view = captions.describe_view(loaded, plot.view, plot.frame, width - cell_len(subject) - 3)
    plot.border_title = _spread(Content(subject), Content.styled(view, _CAPTION), width)

    row = Content("").join(_tab(tab, is_active=tab == active) for tab in tabs)
    signals, outcome = loaded.sequence.tracks.signals, loaded.sequence.outcome
    shown = sum(track in plot.rows for track in signals)
    channels = [f"{shown} of {len(signals)} channels"] if plot.rows and shown < len(signals) else []
    notes = [*outcome[:1], *channels, *outcome[1:]]
    result = captions.as_many_as_fit(notes, width - row.cell_length - 3)
    plot.border_subtitle = _spread(row, Content.styled(result, _CAPTION), width)


def _tab(name: str, *, is_active: bool) -> Content:
    tab = Content.styled(f" {name} ", "bold reverse $text-primary" if is_active else "$foreground")
    return tab.stylize(Style.from_meta({"tab": name}))


def _spread(left: Content, right: Content, width: int) -> Content:
    gap = width - left.cell_length - right.cell_length
    rule = (" " if left else "").ljust(gap - 1, "─") + " "
    return Content.assemble(left, (rule, _RULE), right) if gap > 1 and right else left
