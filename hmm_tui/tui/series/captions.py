"""The words on the plot's frame: what is open, and what is in view."""

from collections.abc import Sequence

from rich.cells import cell_len

from hmm_tui.tui.series.loader import LoadedSequence
from hmm_tui.views.columns import shorten
from hmm_tui.views.plot.viewport import Viewport
from hmm_tui.views.printable import printable

_LONGEST_NAME = 28
_TIME_BESIDE_AXIS = 11  # A longer one may be cut there.


def name_sequence(loaded: LoadedSequence, width: int) -> str:
    file, place = loaded.file, ""
    if len(file.names) > 1:
        name = shorten(file.names[loaded.position], min(width // 3 + 2, _LONGEST_NAME))
        number = f"{loaded.position + 1:,}"
        place = f" · {number} of {len(file.names):,}"
        if name != number:
            place = f" · {name}{place}"
    return printable(shorten(file.path.name, max(width - cell_len(place), 8)) + place)


def describe_view(loaded: LoadedSequence, view: Viewport, frame: int, width: int) -> str:
    sequence = loaded.sequence
    parts = [sequence.position_caption.format(number=frame + 1, total=view.frames)]
    if loaded.file.method == "posterior":
        parts.append("posterior")
    if sequence.time_at and len(time := printable(sequence.time_at(frame))) > _TIME_BESIDE_AXIS:
        parts.append(time)
    if view.zoom:
        parts += [f"zoom {2**view.zoom:,}×", f"{view.first + 1:,}–{view.stop:,} in view"]
    return as_many_as_fit(parts, width)


def as_many_as_fit(parts: Sequence[str], width: int) -> str:
    texts = (" · ".join(parts[:count]) for count in range(len(parts), 0, -1))
    return next((text for text in texts if cell_len(text) <= width), "")
