"""Every use of a private name of Textual's. Check this file when the pin on Textual moves."""

from collections.abc import Callable
from typing import Any

from textual import events
from textual.app import App
from textual.content import Content
from textual.dom import DOMNode
from textual.geometry import Region, Size
from textual.notifications import Notification
from textual.screen import Screen
from textual.scroll_view import ScrollView
from textual.widget import Widget


async def run_binding_now(event: events.Key, *owners: DOMNode) -> None:
    """Runs the first owner's action for the key, if any has one.

    Textual runs a binding only once its key has bubbled up to the app. By then a widget may have
    handled later keys of the same burst.
    """
    for owner in owners:
        for binding in owner._bindings.key_to_bindings.get(event.key, ()):
            if await owner.app.run_action(binding.action, owner):
                event.stop()
                event.prevent_default()
                return


def release_keys(widget: Widget, *keys: str) -> None:
    """Takes inherited bindings from one widget, so that its ancestors get these keys."""
    for key in keys:
        widget._bindings.key_to_bindings.pop(key, None)


def withdraw_messages(app: App[Any], is_stale: Callable[[Notification], bool]) -> None:
    """The public `clear_notifications` can only take all of them away."""
    for message in list(filter(is_stale, app._notifications)):
        app._unnotify(message)


def set_border_titles(widget: Widget, title: Content | None, subtitle: Content | None) -> None:
    """Repaints the two borders, where the public setters would repaint every line."""
    if (title, subtitle) != (widget._border_title, widget._border_subtitle):
        widget._border_title, widget._border_subtitle = title, subtitle
        (left, top), (width, height) = widget.content_offset, widget.outer_size
        widget.refresh(*(Region(-left, y - top, width, 1) for y in (0, height - 1)))


def set_scroll_height(view: ScrollView, lines: int) -> None:
    """Moves the scroll bar, where setting `virtual_size` would lay the whole screen out again."""
    if lines != (before := view.virtual_size.height):
        view.set_reactive(Widget.virtual_size, Size(0, lines))
        if max(lines, before) > view.container_size.height:
            view._scroll_update(view.virtual_size)


class MainScreen(Screen[None]):
    """Paints nothing until the first layouts have given the panes their sizes."""

    _is_settled = False

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        event.refresh_styles = False  # Each widget was styled as it was mounted.

    def reveal(self, waits: int = 3) -> None:
        """Starts painting once no pane is about to change its size or its lines, or soon anyway."""
        is_busy = any(node.message_queue_size for node in self.walk_children())
        if waits and (self._layout_required or is_busy):
            self.call_after_refresh(self.reveal, waits - 1)
        else:
            self._is_settled = True
            self._compositor_refresh()

    def _compositor_refresh(self) -> None:
        if self._is_settled:
            super()._compositor_refresh()
