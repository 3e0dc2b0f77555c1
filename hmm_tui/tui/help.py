"""The help: what the page says of itself, its keys, and a glossary of the model's tags."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from hmm_tui.analysis.glossary import glossary
from hmm_tui.text.model import TextModel
from hmm_tui.tui.dialogs.viewer import Viewer
from hmm_tui.tui.keys import described_keys
from hmm_tui.tui.pages import TABS
from hmm_tui.views.colours import chip
from hmm_tui.views.printable import printable

if TYPE_CHECKING:
    from hmm_tui.tui.app import HmmApp

Row = tuple[str | Text, ...]

_TYPICAL_WORDS = 6


def help_for(app: "HmmApp") -> Viewer:
    parts: list[RenderableType] = []
    for paragraph in (app.page.HELP if app.page else "").split("\n\n"):
        parts += [Text(" ".join(paragraph.split())), ""]
    keys = described_keys(app)
    for title, are_the_apps in (
        ("Keys on this page", False),
        ("Keys everywhere (^ is Ctrl)", True),
    ):
        parts += _section(
            title, [(k.name, k.binding.tooltip) for k in keys if (k.node is app) == are_the_apps]
        )
    parts += _section("Pages", [(f"F{t.function_key}", t.title, t.purpose) for t in TABS.values()])
    tags = _glossary(app)
    title = f"Help: {TABS[app.page_name].title}" + " · End goes to the glossary" * bool(tags)
    return Viewer(title, *parts, *_section("Glossary of tags", tags))


def glossary_for(app: "HmmApp") -> Viewer:
    return Viewer("Glossary", *_section(f"The tags of {app.session.model_name}", _glossary(app)))


def _section(title: str, rows: Sequence[Row]) -> list[RenderableType]:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold", no_wrap=True)
    for row in rows:
        table.add_row(*(Text.assemble(cell) for cell in row))
    return [Text(printable(title), "bold underline"), table, ""] if rows else []


def _glossary(app: "HmmApp") -> list[Row]:
    """Tags of a set that it doesn't know are shown by their commonest words."""
    model = app.session.model
    if not isinstance(model, TextModel):
        return []
    if meanings := glossary(model.labels):
        return [
            (chip(tag, model.labels), Text.assemble(f"{english} · {vietnamese}\n", (gloss, "dim")))
            for tag, (english, vietnamese, gloss) in meanings.items()
        ]
    typical = {tag: model.tagger.typical_words(tag, _TYPICAL_WORDS) for tag in model.labels}
    return [
        (chip(tag, model.labels), printable("  ".join(each.word for each in words)))
        for tag, words in typical.items()
    ]
