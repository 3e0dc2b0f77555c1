"""The app: tabs over pages that share one session."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widget import Widget

from hmm_tui.formats import settings
from hmm_tui.jobs.model_file import SUFFIXES
from hmm_tui.tui import themes
from hmm_tui.tui.job import Job
from hmm_tui.tui.page import Page
from hmm_tui.tui.pages import PAGE_KEYS, TABS
from hmm_tui.tui.session.session import Session
from hmm_tui.tui.shell import Shell
from hmm_tui.tui.textual_internals import MainScreen, withdraw_messages
from hmm_tui.tui.widgets.bars import KeyBar, TabBar
from hmm_tui.tui.widgets.painting import Down
from hmm_tui.views.pages.kind import all_pages, find_owner, list_examples

_SECONDS_TO_NOTICE = 2


def _app_key(keys: str, action: str, footer: str, tooltip: str) -> Binding:
    return Binding(keys, action, footer, tooltip=tooltip, priority=True)


class HmmApp(Shell, inherit_bindings=False):
    TITLE = "hmm-tui"
    CSS, DEFAULT_CSS, SCOPED_CSS = themes.CSS, themes.PANE_CSS, False
    ENABLE_COMMAND_PALETTE = False  # The app's own is quicker, and shows each command's key.
    AUTO_FOCUS = None  # Pages and dialogs place the focus themselves.
    BINDINGS: ClassVar[list[BindingType]] = [
        # VS Code's terminal keeps F1, ^Q, ^F and ^P for itself, so each has a second key.
        _app_key("f1,alt+h", "help", "Help", "Show the help and the glossary of tags"),
        _app_key("ctrl+q,alt+q", "quit", "Quit", "Quit"),
        _app_key("ctrl+o", "models", "Models", "Switch to another model"),
        _app_key("ctrl+l", "examples", "Examples", "Load an example"),
        _app_key("ctrl+f,alt+o", "pick_file", "File", "Open a text, corpus, table or model file"),
        _app_key("ctrl+p,alt+p", "palette", "Commands", "List every command"),
        Binding("ctrl+c", "hint_at_quit", show=False),
        Binding("escape", "cancel", "Cancel", show=False, priority=True),
        *(
            Binding(tab.key.lower(), f"page('{name}')", show=False, priority=True)
            for name, tab in TABS.items()
            if tab.key
        ),
        # For the footer alone: no keyboard has this key, but a click on it works.
        Binding("f24", "next_page", "Pages", key_display=PAGE_KEYS),
        _app_key("f12", "featured_example", "Activity example", "Load the activity example"),
    ]

    def __init__(self, session: Session, path: Path | None = None) -> None:
        super().__init__(session)
        self.page: Page | None = None
        self.pages: dict[str, Page] = {}
        self.animation_level = "none"
        self._first_file = path
        self._focus_of: dict[str, Widget | None] = {}
        self._is_stale = False
        self._last_key = ""
        self._quit_question: Widget | None = None
        self._shown_in_bars: tuple[object, ...] = ()
        self._tab_bar, self._body, self._key_bar = TabBar(), Down(), KeyBar(self._running_job)
        self._main_screen = MainScreen(id="_default")
        self.register_theme(themes.DARK)
        self.register_theme(themes.LIGHT)
        remembered = settings.read_settings().theme
        self.theme = remembered if remembered in self.available_themes else themes.DARK.name
        self.stylesheet.set_variables(self.get_css_variables())
        self._styled_for = self.theme

    def refresh_css(self, animate: bool = True) -> None:
        """Only for a new theme, so that the styles aren't parsed twice at the start."""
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

        async def go() -> None:
            page = await self.show_page(name)
            if then:
                await self.attempt(partial(then, page))

        self.call_later(go)

    def on_unmount(self) -> None:
        self.remember_input()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.MouseDown) and not event.is_forwarded:
            # A message covers part of a pane, so it goes once the user has moved on.
            noticed = time.time() - _SECONDS_TO_NOTICE
            withdraw_messages(
                self, lambda message: bool(message.title) or message.raised_at < noticed
            )
            # Here, since a text box or a dialog would take ^C before a binding saw it.
            key = event.key if isinstance(event, events.Key) else ""
            is_second_interrupt = key == self._last_key == "ctrl+c"
            self._last_key = key
            if is_second_interrupt:
                await self.action_quit()
                return
        await super().on_event(event)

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

        losses = [loss for page in self.pages.values() if (loss := page.describe_unsaved())]
        if jobs := [page.job.title for page in self.pages.values() if page.job]:
            losses.append(f"This isn't finished: {', '.join(jobs)}. Stop it, and quit?")
        elif losses:
            losses.append("Quit all the same?")
        if losses and self.screen is not self._quit_question:
            self._quit_question = Confirm(" ".join(losses), self.exit, yes="Quit")
            await self.push_screen(self._quit_question)
        else:
            self.exit()

    def action_hint_at_quit(self) -> None:
        self.tell("Press ^C again to quit. Alt+H shows the help.")

    async def action_page(self, name: str) -> None:
        withdraw_messages(self, lambda message: message.severity != "error")
        await self.show_page(name)

    async def action_next_page(self) -> None:
        names = list(TABS)
        await self.action_page(names[(names.index(self.page_name) + 1) % len(names)])

    def action_cancel(self) -> None:
        if self.page and self.page.job:
            self.page.job.cancel()

    async def action_help(self) -> None:
        from hmm_tui.tui.help import make_help

        await self.push_screen(make_help(self, self.page.HELP if self.page else ""))

    async def action_palette(self) -> None:
        from hmm_tui.tui import menus

        await self.push_screen(menus.palette_menu(self, self.page.commands() if self.page else ()))

    async def action_models(self) -> None:
        from hmm_tui.tui import menus

        await self.push_screen(menus.models_menu("Models", self.use_model, self.session.model_name))

    async def action_examples(self) -> None:
        from hmm_tui.tui import menus

        await self.push_screen(menus.examples_menu(self))

    def action_featured_example(self) -> None:
        self.open_example(list_examples()[0])

    async def action_pick_file(self) -> None:
        from hmm_tui.tui.dialogs.files import FilePicker

        picker = FilePicker("Open a file", self._open_picked)
        if self.page and self.page.TAKES_ANY_FILE:
            picker.takes_folders = any(pages.takes_folders for pages in all_pages())
        await self.push_screen(picker)

    def _open_picked(self, path: Path) -> None:
        """The page on show keeps a file that it can use."""
        page, name = self.page, ""
        if page and page.TAKES_ANY_FILE:
            name = self.page_name
        elif page and page.TAKES_TEXT and path.suffix.lower() not in SUFFIXES:
            name = self.page_name if find_owner(path)[1] == "tag" else ""
        self.open_file(path, name)

    def _running_job(self) -> Job[Any] | None:
        return self.page.job if self.page else None

    def _session_changed(self) -> None:
        # Several changes in a burst of keys cost one drawing.
        if not self._is_stale:
            self._is_stale = True
            self.call_next(self._refresh_page)

    def _refresh_page(self) -> None:
        self._is_stale = False
        shown = (self.page_name, self.session.typed.reader, self.session.typed.is_edited)
        if shown != self._shown_in_bars:
            self._shown_in_bars = shown
            self._tab_bar.refresh()
            self._key_bar.refresh()
        if self.page:
            with self.reporting():
                self.page.refresh_page()
