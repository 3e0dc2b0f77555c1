"""The help: what the page says of itself, its keys, and a glossary of the model's tags."""

from collections.abc import Sequence

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from hmm_tui.tui.dialogs.viewer import Viewer
from hmm_tui.tui.keys import ActiveKey, documented_keys
from hmm_tui.tui.pages import TABS
from hmm_tui.tui.shell import Shell
from hmm_tui.views.printable import printable

_HelpRow = tuple[str | Text, ...]

_SECOND_KEYS = (
    "Where the terminal keeps a key, as VS Code's does: Alt+H is the help, Alt+P the commands, "
    "Alt+O opens a file, and Alt+Q or ^C twice quits."
)


def make_help(app: Shell, about_page: str) -> Viewer:
    parts: list[RenderableType] = []
    for paragraph in about_page.split("\n\n"):
        parts += [Text(" ".join(paragraph.split())), ""]
    keys = documented_keys(app)
    parts += _section("Keys on this page", [_describe(key) for key in keys if key.node is not app])
    parts += _section("Keys everywhere (^ is Ctrl)", [_describe(k) for k in keys if k.node is app])
    parts += [Text(_SECOND_KEYS), ""]
    parts += _section("Pages", [(tab.key, tab.title, tab.purpose) for tab in TABS.values()])
    tags = app.session.pages.describe_labels(app.session.model)
    title = "Help: {page} · End goes to the glossary" if tags else "Help: {page}"
    title = title.format(page=TABS[app.page_name].title)
    return Viewer(title, *parts, *_section("Glossary of tags", tags))


def make_glossary(app: Shell) -> Viewer:
    tags = app.session.pages.describe_labels(app.session.model)
    return Viewer("Glossary", *_section(f"The tags of {app.session.model_name}", tags))


def _describe(key: ActiveKey) -> _HelpRow:
    return key.name, key.binding.tooltip


def _section(title: str, rows: Sequence[_HelpRow]) -> list[RenderableType]:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold", no_wrap=True)
    for row in rows:
        table.add_row(*(Text.assemble(cell) for cell in row))
    return [Text(printable(title), "bold underline"), table, ""] if rows else []
