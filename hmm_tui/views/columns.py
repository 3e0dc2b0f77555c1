"""Lines and cells of an exact width."""

import textwrap
from collections.abc import Iterator

from rich.cells import cell_len, set_cell_size
from rich.text import Text


def fit_to_width(text: Text, width: int) -> Text:
    """Cut with an ellipsis, or padded. The text itself is changed."""
    text.truncate(max(width, 1), overflow="ellipsis", pad=True)
    return text


def shorten(name: str, width: int) -> str:
    """Cut in the middle, since names such as "state 12" differ at their ends."""
    if cell_len(name) <= width:
        return name
    tail = set_cell_size(name[::-1], (width - 1) // 2)[::-1]
    return f"{set_cell_size(name, width // 2)}…{tail}"


def wrap_hanging(lead: str, words: str, width: int, style: str = "") -> list[Text]:
    """Wrapped, with later lines indented as far as the lead."""
    if len(lead) + len(words) <= width:
        return [Text(lead + words, style)]
    width = max(width, len(lead) + 1)
    lines = textwrap.wrap(words, width, initial_indent=lead, subsequent_indent=" " * len(lead))
    return [Text(line, style) for line in lines]


def flow_pieces(pieces: Iterator[Text], width: int) -> Iterator[Text]:
    """Lines break only between pieces."""
    line = Text()
    for piece in pieces:
        if line and line.cell_len + piece.cell_len > width:
            yield fit_to_width(line, width)
            line = Text()
        line.append_text(piece)
        if line.cell_len < width:
            line.append(" ")
    yield fit_to_width(line, width)
