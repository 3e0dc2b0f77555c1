"""The dialogs that import, export, rename and delete models."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from hmm_tui.formats import settings
from hmm_tui.jobs import store
from hmm_tui.jobs.model_file import read_model, suffix_for
from hmm_tui.support.errors import InputError
from hmm_tui.tui.dialogs.chooser import Chooser, MenuItem
from hmm_tui.tui.dialogs.files import FilePicker, SaveFile
from hmm_tui.tui.dialogs.prompts import Confirm, Prompt
from hmm_tui.tui.host import save_and_use
from hmm_tui.tui.shell import Shell


def import_model(shell: Shell) -> None:
    def import_file(path: Path) -> None:
        model = read_model(path)
        save_and_use(shell, model, path.stem, f"{path.name} is a {model.summary}.")

    shell.push_screen(FilePicker("Import a model file (.hmm or .toml)", import_file))


def export_model(shell: Shell) -> None:
    model = shell.session.model

    def save(path: Path, overwrite: bool) -> None:
        store.save(model, path, overwrite=overwrite)
        shell.tell(f"Saved {path}.")

    name = shell.session.model_name + suffix_for(model)
    shell.push_screen(SaveFile("Export the model", save, value=name))


def rename_model(shell: Shell) -> None:
    def ask(old: str) -> None:
        def rename(new: str) -> None:
            was_in_use = _is_in_use(shell, old)
            store.rename(old, new)
            if was_in_use:
                shell.use_model(new, shell.session.model)
            shell.tell(f"Renamed {old} to {new}.")

        shell.push_screen(Prompt(f"Rename {old}", rename, value=old))

    _choose_saved(shell, "Rename a saved model", ask)


def delete_model(shell: Shell) -> None:
    def delete(name: str) -> None:
        was_in_use = _is_in_use(shell, name)
        store.delete(name)
        if settings.read_settings().model == name:
            settings.remember(model="")
        if was_in_use:
            shell.use_model(store.DEFAULT_MODEL)
            shell.tell(f"Deleted {name}. Now using {store.DEFAULT_MODEL}.")
        else:
            shell.tell(f"Deleted {name}.")

    def ask(name: str) -> None:
        question = f"Delete the model {name}? This can't be undone."
        shell.push_screen(Confirm(question, partial(delete, name), yes="Delete"))

    _choose_saved(shell, "Delete a saved model", ask)


def _is_in_use(shell: Shell, name: str) -> bool:
    return name == shell.session.model_name and not shell.session.typed.is_edited


def _choose_saved(shell: Shell, title: str, choose: Callable[[str], object]) -> None:
    choices = [
        MenuItem(entry.name, partial(choose, entry.name), model.summary if model else problem)
        for entry, model, problem in store.listings()
        if not entry.bundled
    ]
    if not choices:
        raise InputError("You have no saved model yet, and the bundled ones can't be changed.")
    names, current = [choice.title for choice in choices], shell.session.model_name
    shell.push_screen(
        Chooser(title, choices, index=names.index(current) if current in names else 0)
    )
