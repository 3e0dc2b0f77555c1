"""What pages and dialogs may ask of the app. It knows no page: `HmmApp` adds those."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from textual.app import App

from hmm_tui.formats import settings
from hmm_tui.formats.folders import sample_path
from hmm_tui.formats.text_source import TextSource
from hmm_tui.jobs import store
from hmm_tui.jobs.kinds import Model
from hmm_tui.jobs.model_file import SUFFIXES
from hmm_tui.support.errors import InputError
from hmm_tui.tui.problems import problem_text
from hmm_tui.tui.session.session import Session
from hmm_tui.tui.textual_internals import withdraw_messages
from hmm_tui.views.pages.kind import Example, find_owner
from hmm_tui.views.printable import printable

_SECONDS_TO_READ = 5


class Shell(App[None], inherit_bindings=False):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.page_name = "tag"

    def go_to(self, name: str, then: Callable[[Any], object] | None = None) -> None:
        """Shows a page, and then calls `then` with it."""
        raise NotImplementedError

    def refresh_footer(self) -> None:
        raise NotImplementedError

    def open_file(self, path: Path, page: str = "") -> None:
        """In the given page, or else in the one that suits the file."""
        with self.reporting():
            if path.suffix.lower() in SUFFIXES:
                self.use_model(str(path.absolute()))
            else:
                self.go_to(page or find_owner(path)[1], lambda shown: shown.open_file(path))

    def open_text(self, path: Path) -> None:
        """Makes the file's text the typed input."""
        text = TextSource.of_path(path).read()
        self.use_tagger()
        self.session.open(text.rstrip())

    def open_words(self, words: Sequence[str], position: int, instead: str | None = None) -> None:
        """Explains one of the words in the Tag page; against the tag `instead`, if there is one."""
        words = ["_".join(word.split()) for word in words]
        cursor = sum(len(word) + 1 for word in words[:position])
        self.session.open(" ".join(words), raw=False, cursor=cursor)
        if instead in self.session.model.labels:
            self.session.ask_about(self.session.model.labels.index(instead))
        self.go_to("tag")

    def open_example(self, example: Example) -> None:
        model = store.load(example.model)
        if example.page in ("tag", "trellis", "compare"):
            self.session.open(example.read(), model, example.model, cursor=example.cursor)
            self.go_to(example.page)
        else:
            self.session.use_model(model, example.model)
            self.open_file(sample_path(example.sample), example.page)
        settings.remember(model=example.model)
        self.clear_notifications()
        self.notify(example.notice, title=example.title, timeout=4 * _SECONDS_TO_READ, markup=False)

    def use_model(self, name_or_path: str, model: Model | None = None) -> None:
        """Makes it the model of every page, and of the next run. Pass `model` if it is loaded."""
        path = store.locate(name_or_path)
        self.session.use_model(model or store.load(path), path.stem)
        is_named = any(entry.path == path for entry in store.entries())
        settings.remember(model=path.stem if is_named else str(path.absolute()))

    def use_tagger(self) -> None:
        """Switches to the default tagger, unless a tagger is in use."""
        if not self.session.pages.can_correct:
            self.use_model(store.DEFAULT_MODEL)

    def remember_input(self) -> None:
        typed = self.session.typed
        if self.session.is_typed and self.session.selection:
            self.session.is_typed = False
            settings.add_to_history(
                settings.HistoryEntry(typed.text, typed.model_name, not typed.reader.has_words)
            )

    def use_theme(self, name: str) -> None:
        self.theme = name
        settings.remember(theme=name)
        self.session.observer()

    def tell(self, message: str, *, is_error: bool = False) -> None:
        """In place of the last message. An example's notice, which has a title, stays."""
        withdraw_messages(self, lambda message: not message.title)
        text = "\n".join(map(printable, message.split("\n")))
        if is_error:
            self.notify(text, severity="error", timeout=2 * _SECONDS_TO_READ, markup=False)
        else:
            self.notify(text, timeout=_SECONDS_TO_READ, markup=False)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Shows an InputError as a message."""
        try:
            yield
        except (InputError, OSError) as error:
            self.tell(problem_text(error), is_error=True)

    async def attempt(self, run: Callable[[], object]) -> None:
        with self.reporting():
            if inspect.iscoroutine(result := run()):
                await result
