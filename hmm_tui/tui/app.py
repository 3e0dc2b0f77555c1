"""The app: tabs over pages that share one session."""

import inspect
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.notifications import Notification
from textual.widget import Widget

from hmm_tui.formats import settings
from hmm_tui.formats.folders import sample_path
from hmm_tui.jobs import store
from hmm_tui.jobs.model_file import SUFFIXES, Model
from hmm_tui.support.errors import InputError
from hmm_tui.tui import themes
from hmm_tui.tui.page import Page
from hmm_tui.tui.pages import TABS, page_for
from hmm_tui.tui.problems import problem_text
from hmm_tui.tui.screen import MainScreen
from hmm_tui.tui.session.examples import ACTIVITY, Example
from hmm_tui.tui.session.session import Session
from hmm_tui.tui.widgets.bars import KeyBar, TabBar
from hmm_tui.tui.widgets.painting import Down
from hmm_tui.views.printable import printable

_SECONDS_TO_READ = 5
_SECONDS_TO_NOTICE = 2


class HmmApp(App[None], inherit_bindings=False):
    TITLE = "hmm-tui"
    CSS, DEFAULT_CSS, SCOPED_CSS = themes.CSS, themes.PANE_CSS, False
    ENABLE_COMMAND_PALETTE = False  # The app's own is quicker, and shows each command's key.
    AUTO_FOCUS = None  # Pages and dialogs place the focus themselves.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(
            "f1", "help", "Help", tooltip="Show the help and the glossary of tags", priority=True
        ),
        Binding("ctrl+q", "quit", "Quit", tooltip="Quit", priority=True),
        Binding("ctrl+o", "models", "Models", tooltip="Switch to another model", priority=True),
        Binding("ctrl+l", "examples", "Examples", tooltip="Load an example", priority=True),
        Binding(
            "ctrl+f",
            "pick_file",
            "File",
            tooltip="Open a text, corpus, table or model file",
            priority=True,
        ),
        Binding("ctrl+p", "palette", "Commands", tooltip="List every command", priority=True),
        Binding("ctrl+c", "help_quit", show=False),
        Binding("escape", "cancel", "Cancel", show=False, priority=True),
        *(
            Binding(f"f{tab.function_key}", f"page('{name}')", show=False, priority=True)
            for name, tab in TABS.items()
        ),
        # For the footer alone: no keyboard has this key, but a click on it works.
        Binding("f24", "next_page", "Pages", key_display="F2-F9"),
        Binding(
            "f12",
            "activity",
            "Activity example",
            tooltip="Load the activity example",
            priority=True,
        ),
    ]

    def __init__(self, session: Session, path: Path | None = None) -> None:
        super().__init__()
        self.session = session
        self.page: Page | None = None
        self.page_name = "tag"
        self.pages: dict[str, Page] = {}
        self.animation_level = "none"
        self._first_file = path
        self._focus_of: dict[str, Widget | None] = {}
        self._is_stale = False
        self._shown_in_bars: tuple[object, ...] = ()
        self._tab_bar, self._body, self._key_bar = TabBar(), Down(), KeyBar()
        self._main_screen = MainScreen(id="_default")
        self.register_theme(themes.DARK)
        self.register_theme(themes.LIGHT)
        remembered = settings.read_settings().theme
        self.theme = remembered if remembered in self.available_themes else themes.DARK.name
        self.stylesheet.set_variables(self.get_css_variables())
        self._styled_for = self.theme

    def refresh_css(self, animate: bool = True) -> None:
        """Spares the start a second parse of every style."""
        if self.theme != self._styled_for:
            self._styled_for = self.theme
            super().refresh_css(animate)

    def get_default_screen(self) -> MainScreen:
        return self._main_screen

    def compose(self) -> ComposeResult:
        yield from (self._tab_bar, self._body, self._key_bar)

    async def on_mount(self) -> None:
        self.session.observer = self._session_changed
        self.session.on_leaving = self.remember_input
        await self.show_page("tag")
        self._main_screen.call_after_refresh(self._main_screen.reveal)
        if self._first_file:
            self.open_file(self._first_file)

    async def show_page(self, name: str) -> Page:
        """From a page's own handlers, use `go_to`."""
        screen = self._main_screen
        if self.page and name == self.page_name:
            return self.page
        with self.batch_update():
            self._focus_of[self.page_name] = screen.focused
            screen.set_focus(None)
            if self.page:
                self.page.display = False
            if name not in self.pages:
                self.pages[name] = TABS[name].new_page()
                await self._body.mount(self.pages[name])
            page = self.page = self.pages[name]
            self.page_name, page.display = name, True
            self._refresh_page()
            if (focused := self._focus_of.get(name)) and focused in screen.focus_chain:
                screen.set_focus(focused)
            else:
                page.focus_page()
        return page

    def go_to(self, name: str, then: Callable[[Any], object] | None = None) -> None:
        """Shows a page, and then calls `then` with it."""

        async def go() -> None:
            page = await self.show_page(name)
            if then:
                await self.attempt(partial(then, page))

        self.call_later(go)

    def open_file(self, path: Path, page: str = "") -> None:
        """In the given page, or else in the one that suits the file."""
        with self.reporting():
            if path.suffix.lower() in SUFFIXES:
                self.use_model(str(path.absolute()))
            else:
                self.go_to(page or page_for(path), lambda shown: shown.open_file(path))

    def open_words(self, words: list[str], position: int, instead: str | None = None) -> None:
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

    def use_model(self, name_or_path: str, model: "Model | None" = None) -> None:
        """Makes it the model of every page, and of the next run. `model` spares loading it."""
        path = store.locate(name_or_path)
        self.session.use_model(model or store.load(path), path.stem)
        is_named = any(entry.path == path for entry in store.entries())
        settings.remember(model=path.stem if is_named else str(path.absolute()))

    def use_tagger(self) -> None:
        """The default one, unless the model is a tagger already."""
        if not self.session.document.is_text:
            self.use_model(store.DEFAULT_MODEL)

    def remember_input(self) -> None:
        document = self.session.document
        if self.session.is_typed and self.session.selection:
            self.session.is_typed = False
            settings.add_to_history(
                settings.Typed(document.text, document.model_name, not document.is_text)
            )

    def on_unmount(self) -> None:
        self.remember_input()

    def use_theme(self, name: str) -> None:
        self.theme = name
        settings.remember(theme=name)
        self._session_changed()

    def tell(self, message: str, *, is_error: bool = False) -> None:
        """In place of the last message. An example's notice, which has a title, stays."""
        self._withdraw(lambda message: not message.title)
        text = "\n".join(map(printable, message.split("\n")))
        if is_error:
            self.notify(text, severity="error", timeout=2 * _SECONDS_TO_READ, markup=False)
        else:
            self.notify(text, timeout=_SECONDS_TO_READ, markup=False)

    def _withdraw(self, is_stale: Callable[[Notification], bool]) -> None:
        for message in list(filter(is_stale, self._notifications)):
            self._unnotify(message)

    async def on_event(self, event: events.Event) -> None:
        """A message covers part of a pane, so it goes once the user has moved on."""
        if isinstance(event, events.Key | events.MouseDown) and not event.is_forwarded:
            noticed = time.time() - _SECONDS_TO_NOTICE
            self._withdraw(lambda message: bool(message.title) or message.raised_at < noticed)
        await super().on_event(event)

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

    async def run_action(
        self, action: Any, default_namespace: Any = None, *more: Any, **options: Any
    ) -> bool:
        if default_namespace is self and len(self.screen_stack) > 1 and action != "quit":
            return False  # A dialog has the keys.
        with self.reporting():
            return await super().run_action(action, default_namespace, *more, **options)
        return True

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "cancel" or bool(self.page and self.page.job)

    def refresh_footer(self) -> None:
        self._key_bar.refresh()

    async def action_quit(self) -> None:
        """Asks first if there is work to lose; a second ^Q doesn't."""
        from hmm_tui.tui.dialogs.prompts import Confirm

        jobs = [page.job.title for page in self.pages.values() if page.job]
        if jobs and not isinstance(self.screen, Confirm):
            question = f"This isn't finished: {', '.join(jobs)}. Stop it, and quit?"
            await self.push_screen(Confirm(question, self.exit, yes="Quit"))
        else:
            self.exit()

    async def action_page(self, name: str) -> None:
        self._withdraw(lambda message: message.severity != "error")
        await self.show_page(name)

    async def action_next_page(self) -> None:
        names = list(TABS)
        await self.action_page(names[(names.index(self.page_name) + 1) % len(names)])

    def action_cancel(self) -> None:
        if self.page and self.page.job:
            self.page.job.cancel()

    async def action_help(self) -> None:
        from hmm_tui.tui.help import help_for

        await self.push_screen(help_for(self))

    async def action_palette(self) -> None:
        from hmm_tui.tui import menus

        await self.push_screen(menus.palette(self))

    async def action_models(self) -> None:
        from hmm_tui.tui import menus

        await self.push_screen(menus.models("Models", self.use_model, self.session.model_name))

    async def action_examples(self) -> None:
        from hmm_tui.tui import menus

        await self.push_screen(menus.examples(self))

    def action_activity(self) -> None:
        self.open_example(ACTIVITY)

    async def action_pick_file(self) -> None:
        from hmm_tui.tui.dialogs.files import FilePicker

        keeps_it = self.page and self.page.TAKES_ANY_FILE
        page = self.page_name if keeps_it else ""
        await self.push_screen(FilePicker("Open a file", partial(self.open_file, page=page)))

    def _session_changed(self) -> None:
        # Several changes in a burst of keys cost one drawing.
        if not self._is_stale:
            self._is_stale = True
            self.call_next(self._refresh_page)

    def _refresh_page(self) -> None:
        self._is_stale = False
        shown = (self.page_name, self.session.document.reader, self.session.document.is_edited)
        if shown != self._shown_in_bars:
            self._shown_in_bars = shown
            self._tab_bar.refresh()
            self._key_bar.refresh()
        if self.page:
            with self.reporting():
                self.page.refresh_page()
