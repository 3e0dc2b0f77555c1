"""What the app does for a kind's own commands, which know nothing of Textual."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol, TypeVar

from rich.console import RenderableType

from hmm_tui.analysis.decoding import Decoding
from hmm_tui.jobs.kinds import Model
from hmm_tui.support.progress import Progress

T = TypeVar("T")


class FramePlace(NamedTuple):
    """A place on the Series page. The sequence and the frame in it count from 0."""

    sequence: int
    frame: int
    stop: int = 0  # if given, the plot zooms in on the frames up to here
    instead: str = ""  # the label to ask "why not that?" about


class Host(Protocol):
    """A dialog returns at once and calls back. An InputError from a callback is shown."""

    @property
    def model_name(self) -> str: ...

    def typed_decoding(self, model: Model) -> Decoding | None:
        """The Tag page's sentence or sequence, if this is the model that decoded it."""

    def ask(self, title: str, accept: Callable[[str], object], value: str, note: str = "") -> None:
        """Asks for a line of text."""

    def choose(self, title: str, choices: Mapping[str, Callable[[], object]]) -> None: ...

    def show(self, title: str, *parts: RenderableType) -> None: ...

    def pick_file(self, title: str, accept: Callable[[Path], object]) -> None: ...

    def save_file(self, title: str, name: str, save: Callable[[Path, bool], object]) -> None:
        """Asks for a path, and calls `save(path, overwrite)`."""

    def save_model(self, model: Model, name: str, note: str) -> None:
        """Asks for a name like `name`, saves the model and switches to it."""

    def run_job(
        self, title: str, work: Callable[[Progress], T], done: Callable[[T], object]
    ) -> None:
        """Runs `work` in a thread, with a progress bar."""

    def open_series(self, path: Path, place: FramePlace | None = None) -> None: ...

    def open_words(self, words: Sequence[str], position: int, instead: str) -> None:
        """Explains one of the words on the Tag page, against the tag `instead`."""


class Tool(NamedTuple):
    """A command for the palette."""

    title: str
    run: Callable[[Host], object]
