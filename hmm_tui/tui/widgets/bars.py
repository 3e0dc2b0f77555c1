"""The tabs at the top, and the keys and the progress at the bottom."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, ClassVar, cast

from rich.style import Style
from rich.text import Text
from textual import events
from textual.strip import Strip
from textual.widget import Widget

from hmm_tui.tui.job import Job
from hmm_tui.tui.keys import ActiveKey, active_keys
from hmm_tui.tui.pages import TABS, Tab
from hmm_tui.tui.shell import Shell
from hmm_tui.tui.widgets.lines import strip_of
from hmm_tui.views.printable import printable

Item = tuple[Text, Callable[[], object]]

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹", "F")
_ROOM_FOR_MODEL = {"full": 32, "compact": 4, "short": 0}  # beside each style of tabs
_SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"
_PROGRESS_CELLS = 20
_SHORT_TITLE = 3


class _ClickableBar(Widget):
    """Rows of items that a click runs."""

    ALLOW_SELECT = False
    COMPONENT_CLASSES: ClassVar[set[str]] = {"bar--key", "bar--current"}
    DEFAULT_CSS = """
    _ClickableBar { height: 1; background: $surface; }
    _ClickableBar > .bar--key { color: $text-accent; text-style: bold; }
    _ClickableBar > .bar--current {
        color: $background; background: $text-primary; text-style: bold;
    }
    """

    @property
    def shell(self) -> Shell:
        return cast(Shell, self.app)

    def items(self, row: int) -> list[Item]:
        raise NotImplementedError

    def render_line(self, y: int) -> Strip:
        return strip_of(self, Text.assemble(*(text for text, _ in self.items(y))), self.size.width)

    def on_click(self, event: events.Click) -> None:
        right = 0
        for text, run in self.items(event.y):
            right += text.cell_len
            if event.x < right:
                self.app.call_later(run)
                return

    @property
    def _key_style(self) -> Style:
        return self.get_component_rich_style("bar--key")


def _width(items: Iterable[Item]) -> int:
    return sum(text.cell_len for text, _ in items)


class TabBar(_ClickableBar):
    def items(self, row: int) -> list[Item]:
        shell, room = self.shell, self.size.width
        typed = shell.session.typed
        for style in ("full", "compact", "short"):
            tabs = [self._item(tab, style) for tab in TABS.values()]
            if _width(tabs) + _ROOM_FOR_MODEL[style] <= room:
                break
        room -= _width(tabs) + 1
        name = Text(printable(typed.model_name), self._key_style)
        name.truncate(max(room - 1 - typed.is_edited, 1), overflow="ellipsis")
        name = Text.assemble(name, "*" if typed.is_edited else "")
        summary = printable(f" · {typed.model.summary}")
        if name.cell_len + len(summary) < room:
            name.append(summary, "dim")
        name.align("right", max(room, 1))
        return [*tabs, (name, partial(shell.run_action, "models"))]

    def _item(self, tab: Tab, style: str) -> Item:
        """In the style "short", only the current tab has its whole title."""
        is_current = tab.name == self.shell.page_name
        key = f" {tab.key} " if style == "full" else tab.key.translate(_SUPERSCRIPTS)
        title = tab.title[:_SHORT_TITLE] if style == "short" and not is_current else tab.title
        text = Text.assemble((key, "dim"), f"{title} ")
        if is_current:
            text = Text(text.plain, self.get_component_rich_style("bar--current"))
        return text, partial(self.shell.run_action, f"page('{tab.name}')")


class KeyBar(_ClickableBar):
    """The page's keys above the app's. What doesn't fit is left to the help and the palette."""

    DEFAULT_CSS = "KeyBar { height: 2; }"

    def __init__(self, running_job: Callable[[], Job[Any] | None]) -> None:
        super().__init__()
        self._running_job = running_job

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda screen: self.refresh())

    def items(self, row: int) -> list[Item]:
        if row == 0 and (job := self._running_job()):
            return self._progress(job)
        items: list[Item] = []
        for key in active_keys(self.app, self.screen):
            if key.binding.show and (key.node is self.app) == bool(row):
                item = self._item(key)
                if _width([*items, item]) <= self.size.width + 1:
                    items.append(item)
        if items:
            items[-1][0].rstrip()
        return items

    def _item(self, key: ActiveKey) -> Item:
        text = Text.assemble((f" {key.name}", self._key_style), f" {key.binding.description} ")
        return text, partial(self.app.run_action, key.binding.action, key.node)

    def _progress(self, job: Job[Any]) -> list[Item]:
        step = job.step
        text = Text.assemble((f" {_SPINNER[job.ticks % len(_SPINNER)]} ", self._key_style))
        if step and step.total:
            share = min(step.done / step.total, 1)
            filled = round(share * _PROGRESS_CELLS)
            text.append("━" * filled, self._key_style)
            text.append("─" * (_PROGRESS_CELLS - filled), "dim")
            text.append(f" {share:4.0%} ")
        text.append(printable(job.title + (f" · {step.stage}" if step and step.stage else "")))
        text.truncate(max(self.size.width - 13, 1), overflow="ellipsis")
        text.append_text(Text.assemble(("  Esc", self._key_style), " Cancel"))
        return [(text, job.cancel)]
