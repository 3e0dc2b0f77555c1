"""The dialogs and jobs that a kind's own commands may use. `Host` documents each."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from rich.console import RenderableType

from hmm_tui.analysis.decoding import Decoding
from hmm_tui.jobs import store
from hmm_tui.jobs.kinds import Model
from hmm_tui.jobs.naming import free_model_name
from hmm_tui.support.progress import Progress
from hmm_tui.tui.dialogs.chooser import Chooser, MenuItem
from hmm_tui.tui.dialogs.files import FilePicker, SaveFile
from hmm_tui.tui.dialogs.prompts import Prompt, SavePrompt
from hmm_tui.tui.dialogs.viewer import Viewer
from hmm_tui.tui.page import Command, Page
from hmm_tui.tui.shell import Shell
from hmm_tui.views.pages.host import FramePlace, Tool

T = TypeVar("T")


class PageHost:
    def __init__(self, page: Page) -> None:
        self._page, self._shell = page, page.shell

    @property
    def model_name(self) -> str:
        return self._shell.session.model_name

    def typed_decoding(self, model: Model) -> Decoding | None:
        session = self._shell.session
        return session.selection.decoding if session.selection and session.model is model else None

    def ask(self, title: str, accept: Callable[[str], object], value: str, note: str = "") -> None:
        self._shell.push_screen(Prompt(title, accept, value=value, note=note))

    def choose(self, title: str, choices: Mapping[str, Callable[[], object]]) -> None:
        self._shell.push_screen(Chooser(title, [MenuItem(*choice) for choice in choices.items()]))

    def show(self, title: str, *parts: RenderableType) -> None:
        self._shell.push_screen(Viewer(title, *parts))

    def pick_file(self, title: str, accept: Callable[[Path], object]) -> None:
        self._shell.push_screen(FilePicker(title, accept))

    def save_file(self, title: str, name: str, save: Callable[[Path, bool], object]) -> None:
        self._shell.push_screen(SaveFile(title, save, value=name))

    def save_model(self, model: Model, name: str, note: str) -> None:
        save_and_use(self._shell, model, name, note)

    def run_job(
        self, title: str, work: Callable[[Progress], T], done: Callable[[T], object]
    ) -> None:
        self._page.run_job(title, work, done)

    def open_series(self, path: Path, place: FramePlace | None = None) -> None:
        self._shell.go_to("series", lambda page: page.open_file(path, place))

    def open_words(self, words: Sequence[str], position: int, instead: str) -> None:
        self._shell.use_tagger()
        self._shell.open_words(words, position, instead)


def tool_command(page: Page, tool: Tool) -> Command:
    return Command(tool.title, partial(tool.run, PageHost(page)))


def save_and_use(shell: Shell, model: Model, wish: str, note: str) -> None:
    def save(name: str, overwrite: bool) -> None:
        store.save(model, name, overwrite=overwrite)
        shell.use_model(name, model)
        shell.tell(f"Saved {name}, and switched to it.")

    name = free_model_name(wish)
    shell.push_screen(SavePrompt("Save the model", save, value=name, note=f"{note} Its name:"))
