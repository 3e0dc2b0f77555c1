"""The lists that any page can open: commands, models, examples, history and themes."""

from collections.abc import Callable, Iterable
from functools import cache, partial
from pathlib import Path

from hmm_tui.formats.settings import HistoryEntry
from hmm_tui.jobs import store
from hmm_tui.jobs.model_file import read_model
from hmm_tui.support.errors import InputError
from hmm_tui.tui.dialogs.chooser import Chooser, MenuItem
from hmm_tui.tui.help import make_glossary
from hmm_tui.tui.keys import ActiveKey, documented_keys
from hmm_tui.tui.page import Command
from hmm_tui.tui.pages import TABS
from hmm_tui.tui.shell import Shell
from hmm_tui.views.pages.kind import list_examples


def palette_menu(app: Shell, commands: Iterable[Command]) -> Chooser:
    def choice(key: ActiveKey) -> MenuItem:
        run = partial(app.run_action, key.binding.action, key.node)
        return MenuItem(key.binding.tooltip, run, key.name)

    keys = documented_keys(app)
    choices = [choice(key) for key in keys if key.node is not app]
    choices += [MenuItem(*command) for command in commands]
    choices += [choice(key) for key in keys if key.node is app and key.binding.action != "palette"]
    if app.session.pages.describe_labels(app.session.model):
        choices.append(MenuItem("Glossary of tags", lambda: app.push_screen(make_glossary(app))))
    choices.append(MenuItem("Change the theme", lambda: app.push_screen(themes_menu(app))))
    choices += [
        MenuItem(f"Go to {tab.title}", partial(app.run_action, f"page('{tab.name}')"), tab.key)
        for tab in TABS.values()
    ]
    return Chooser("Commands", choices)


def models_menu(title: str, choose: Callable[[str], object], current: str = "") -> Chooser:
    """`choose` gets a model's name."""
    entries = store.entries()
    choices = [
        MenuItem(
            entry.name, partial(choose, entry.name), *_description(entry.path, _stamp(entry.path))
        )
        for entry in entries
    ]
    names = [entry.name for entry in entries]
    return Chooser(title, choices, index=names.index(current) if current in names else 0)


def _stamp(path: Path) -> int:
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return 0


@cache
def _description(path: Path, stamp: int) -> tuple[str, str]:
    """Kept until the file changes, since a large tagger takes a moment to open."""
    try:
        model = read_model(path)
    except InputError as error:
        return "can't be used", str(error)
    return model.summary, model.provenance.description or model.provenance.trained_on


def exports_menu(commands: Iterable[Command]) -> Chooser:
    return Chooser("Copy or export", [MenuItem(*command) for command in commands])


def examples_menu(app: Shell) -> Chooser:
    choices = [
        MenuItem(each.title, partial(app.open_example, each), each.model, each.notice)
        for each in list_examples()
    ]
    return Chooser("Examples", choices)


def history_menu(app: Shell, entries: list[HistoryEntry]) -> Chooser:
    def bring_back(entry: HistoryEntry) -> None:
        if entry.is_series or not app.session.typed.reader.has_words:
            app.use_model(entry.model)
        app.session.open(entry.text)

    choices = [
        MenuItem(" ".join(entry.text.split())[:200], partial(bring_back, entry), entry.model)
        for entry in entries
    ]
    return Chooser("History", choices)


def themes_menu(app: Shell) -> Chooser:
    names = sorted(app.available_themes, key=lambda name: (not name.startswith("hmm"), name))
    names = [name for name in names if "ansi" not in name]
    choices = [
        MenuItem(
            name, partial(app.use_theme, name), ("light", "dark")[app.available_themes[name].dark]
        )
        for name in names
    ]
    return Chooser("Themes", choices, index=names.index(app.theme) if app.theme in names else 0)
