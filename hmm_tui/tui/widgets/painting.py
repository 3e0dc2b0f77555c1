"""Widgets that skip work which Textual would repeat for every line."""

from rich.style import Style
from textual.containers import Horizontal, Vertical
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget


class Painted(Widget):
    """Computes its style and size once for each repaint, and not for each line."""

    _painting: tuple[Style, Size] | None = None

    @property
    def rich_style(self) -> Style:
        return self._painting[0] if self._painting else super().rich_style

    @property
    def size(self) -> Size:
        return self._painting[1] if self._painting else super().size

    def render_lines(self, crop: Region) -> list[Strip]:
        self._painting = super().rich_style, super().size
        try:
            return super().render_lines(crop)
        finally:
            self._painting = None


class _Unpainted(Widget):
    def render_lines(self, crop: Region) -> list[Strip]:
        return []


class Across(Horizontal, _Unpainted):
    """Only places its children, side by side."""


class Down(Vertical, _Unpainted):
    """Only places its children, one under another."""
