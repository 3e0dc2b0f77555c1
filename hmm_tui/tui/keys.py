"""The keys that work just now, for the footer, the palette and the help."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from textual.app import App
from textual.binding import Binding
from textual.dom import DOMNode
from textual.screen import Screen

_NAMES = {
    "up": "↑",
    "down": "↓",
    "left": "←",
    "right": "→",
    "escape": "Esc",
    "pageup": "PgUp",
    "pagedown": "PgDn",
    "delete": "Del",
    "enter": "Enter",
    "backspace": "Bksp",
    "shift+tab": "Shift+Tab",
}


class ActiveKey(NamedTuple):
    name: str
    binding: Binding
    node: DOMNode


def active_keys(app: App[Any], screen: Screen[Any]) -> Iterator[ActiveKey]:
    """One for each action, from the focused widget outwards."""
    seen = set()
    for node, binding, enabled, _ in screen.active_bindings.values():
        if enabled and (node, binding.action) not in seen:
            seen.add((node, binding.action))
            yield ActiveKey(_name(app, binding), binding, node)


def _name(app: App[Any], binding: Binding) -> str:
    if name := binding.key_display or _NAMES.get(binding.key):
        return name
    name = app.get_key_display(binding)
    return name if len(name) == 1 else name.title()


def documented_keys(app: App[Any]) -> list[ActiveKey]:
    return [key for key in active_keys(app, app.screen) if key.binding.tooltip]
