"""Dialogs that pick a file to open, or a place to save one."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import ClassVar, NamedTuple

from rich.text import Text
from textual.binding import Binding, BindingType

from hmm_tui.formats.folders import SAMPLES
from hmm_tui.tui.dialogs.chooser import ListDialog, find_matches
from hmm_tui.tui.dialogs.prompts import SavePrompt
from hmm_tui.views.printable import printable


class _ListedPath(NamedTuple):
    title: str
    path: Path
    is_folder: bool


class FilePicker(ListDialog):
    """The box holds a path: the list shows its folder, narrowed by what follows the last slash."""

    HINT = "↑↓ Move · Tab Complete · Enter Open · Esc Close"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("tab", "complete")]

    def __init__(self, title: str, accept: Callable[[Path], object]) -> None:
        super().__init__(title, "Type or paste a path, or pick below")
        self.box.select_on_focus = False
        self.takes_folders = False
        self._accept = accept
        self._entries: list[_ListedPath] = []

    def on_mount(self) -> None:
        self.narrow("")

    def action_complete(self) -> None:
        self.follow_box()
        if self._entries:
            _, path, is_folder = self._entries[self.rows.index]
            text = os.path.normpath(path).rstrip(os.sep) + (os.sep if is_folder else "")
            self.box.value = printable(text)
            self.box.cursor_position = len(text)

    def choose(self) -> None:
        if not self._entries:
            self.complain(f"There is no file {self.box.value}.")
        elif (entry := self._entries[self.rows.index]).is_folder:
            self.action_complete()
        else:
            self.close_and(partial(self._accept, entry.path))

    def narrow(self, typed: str) -> None:
        # A file that is dragged onto a terminal arrives in quotes.
        folder, name = os.path.split(os.path.expanduser(typed.strip().strip("'\"")))  # noqa: PTH111
        try:
            self._entries = _entries(Path(folder), name)
            self.complain("")
        except OSError as error:
            self._entries = []
            self.complain(f"Can't open the folder {folder}: {error.strerror}.")
        if self.takes_folders and folder and not name and self._entries:
            self._entries.insert(0, _ListedPath("Open this whole folder", Path(folder), False))
        if not typed:
            self._entries.insert(
                0, _ListedPath("The samples that come with hmm-tui", SAMPLES, True)
            )
        self.rows.show(len(self._entries), self._row)

    def _row(self, index: int, width: int) -> Text:
        entry = self._entries[index]
        return Text(printable(entry.title), "bold" if entry.is_folder else "")


def _entries(folder: Path, typed: str) -> list[_ListedPath]:
    with os.scandir(folder) as listing:
        is_folder = {
            each.name: each.is_dir()
            for each in listing
            if not each.name.startswith(".") or typed.startswith(".")
        }
    is_folder[".."] = True
    names = sorted(is_folder, key=lambda name: (name == "..", not is_folder[name], name.casefold()))
    names = find_matches(names, typed, lambda name: (name, ""))
    names.sort(key=lambda name: name != typed)
    return [
        _ListedPath(name + os.sep if is_folder[name] else name, folder / name, is_folder[name])
        for name in names
    ]


class SaveFile(SavePrompt):
    """Asks for a path, and calls `save(path, overwrite)`."""

    def __init__(self, title: str, save: Callable[[Path, bool], object], *, value: str) -> None:
        def save_to(name: str, overwrite: bool) -> None:
            save(Path(os.path.expanduser(name)), overwrite)  # noqa: PTH111

        note = "A file's name in the current folder, or a whole path:"
        super().__init__(title, save_to, value=value, note=note)
