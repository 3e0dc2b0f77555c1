"""The lists that any page can open: commands, models, examples, history and themes."""

from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from hmm_tui.formats.settings import Typed
from hmm_tui.jobs import store
from hmm_tui.jobs.model_file import read_model
from hmm_tui.support.errors import InputError
from hmm_tui.tui.dialogs.chooser import Choice, Chooser
from hmm_tui.tui.help import glossary_for
from hmm_tui.tui.keys import Key, described_keys
from hmm_tui.tui.pages import TABS
from hmm_tui.tui.session.examples import EXAMPLES

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from hmm_tui.tui.app import HmmApp
    from hmm_tui.tui.page import Command


def palette(app: "HmmApp") -> Chooser:
    def choice(key: Key) -> Choice:
        run = partial(app.run_action, key.binding.action, key.node)
        return Choice(key.binding.tooltip, run, key.name)

    keys = described_keys(app)
    choices = [choice(key) for key in keys if key.node is not app]
    choices += [Choice(*command) for command in (app.page.commands() if app.page else ())]
    choices += [choice(key) for key in keys if key.node is app and key.binding.action != "palette"]
    if app.session.document.is_text:
        choices.append(Choice("Glossary of tags", lambda: app.push_screen(glossary_for(app))))
    choices.append(Choice("Change the theme", lambda: app.push_screen(themes(app))))
    choices += [
        Choice(f"Go to {tab.title}", partial(app.action_page, tab.name), f"F{tab.function_key}")
        for tab in TABS.values()
    ]
    return Chooser("Commands", choices)


def models(title: str, choose: "Callable[[str], object]", current: str = "") -> Chooser:
    """`choose` gets a model's name."""
    entries = store.entries()
    choices = [
        Choice(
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


def exports(commands: "Iterable[Command]") -> Chooser:
    return Chooser("Copy or export", [Choice(*command) for command in commands])


def examples(app: "HmmApp") -> Chooser:
    choices = [
        Choice(each.title, partial(app.open_example, each), each.model, each.notice)
        for each in EXAMPLES
    ]
    return Chooser("Examples", choices)


def history(app: "HmmApp", entries: list[Typed]) -> Chooser:
    def bring_back(typed: Typed) -> None:
        if typed.is_series or not app.session.document.is_text:
            app.use_model(typed.model)
        app.session.open(typed.text)

    choices = [
        Choice(" ".join(typed.text.split())[:200], partial(bring_back, typed), typed.model)
        for typed in entries
    ]
    return Chooser("History", choices)


def themes(app: "HmmApp") -> Chooser:
    names = sorted(app.available_themes, key=lambda name: (not name.startswith("hmm"), name))
    names = [name for name in names if "ansi" not in name]
    choices = [
        Choice(
            name, partial(app.use_theme, name), ("light", "dark")[app.available_themes[name].dark]
        )
        for name in names
    ]
    return Chooser("Themes", choices, index=names.index(app.theme) if app.theme in names else 0)
