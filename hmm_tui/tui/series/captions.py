"""The words on the plot's frame: what is open, what is in view, and the result in short."""

from collections.abc import Sequence

import numpy as np
from rich.cells import cell_len

from hmm_tui.analysis.evaluation import HitRate
from hmm_tui.hmm.emissions.base import gaps_in
from hmm_tui.support.phrasing import counted, percent
from hmm_tui.tui.series.open_sequence import Track
from hmm_tui.views.columns import shortened
from hmm_tui.views.plot.viewport import Viewport
from hmm_tui.views.printable import printable

_LONGEST_NAME = 28
_TIME_BESIDE_AXIS = 11  # A longer one may be cut there.
_MOST_STATES_TO_COUNT = 3


def subject(track: Track, width: int) -> str:
    recording = track.opened.recording
    place = ""
    if recording.sequences > 1:
        name = shortened(
            recording.sequence_names[track.sequence], min(width // 3 + 2, _LONGEST_NAME)
        )
        number = f"{track.sequence + 1:,}"
        place = f" · {name}" * (name != number) + f" · {number} of {recording.sequences:,}"
    return printable(shortened(track.opened.path.name, max(width - cell_len(place), 8)) + place)


def in_view(track: Track, view: Viewport, frame: int, width: int) -> str:
    parts = [f"frame {frame + 1:,} of {view.frames:,}"]
    if track.opened.result and track.opened.result.method == "posterior":
        parts.append("posterior")
    if track.opened.clock and len(time := printable(track.time_at(frame))) > _TIME_BESIDE_AXIS:
        parts.append(time)
    if view.zoom:
        parts += [f"zoom {2**view.zoom:,}×", f"{view.first + 1:,}–{view.stop:,} in view"]
    return as_many_as_fit(parts, width)


def outcome(track: Track) -> list[str]:
    """The weightiest first."""
    result, found = track.opened.result, track.decoded
    gaps = np.count_nonzero(gaps_in(track.opened.recording.frames[track.span]))
    last = [counted(int(gaps), "gap")] if gaps else []
    if not result or not found:
        return ["not decoded", *last]
    right = result.landmarks.right(track.sequence)
    last.append(f"log-likelihood {found.decoding.trellis.log_likelihood:,.6f}")
    if classified := result.decoded.classified:
        winner = printable(classified.classes[classified.winners[track.sequence]])
        if (truth := result.landmarks.truth) and right.hits < right.total:
            return [
                f"✗ {winner}, not {printable(truth.symbols[truth.codes[track.sequence]])}",
                *last,
            ]
        chance = percent(classified.confidence[track.sequence])
        return [f"{'✓ ' * right.hits}{winner} {chance}", *last]
    first = [f"{share_right(right)} right"] if right.total else []
    if len(found.names) > _MOST_STATES_TO_COUNT:
        return [*first, counted(len(found.segments.states), "segment"), *last]
    entries = found.segments.entries(len(found.names))[0]
    # The first state is where repetitions start from, so its count matters least.
    order = np.roll(np.arange(len(entries)), -1 - found.states[0])
    counts = (f"{entries[state]:,}× into {printable(found.names[state])}" for state in order)
    return [*first, *counts, *last]


def share_right(right: HitRate) -> str:
    """One error is never rounded away."""
    if right.share is None:
        return "–"
    return "100%" if right.hits == right.total else percent(right.share)


def as_many_as_fit(parts: Sequence[str], width: int) -> str:
    texts = (" · ".join(parts[:count]) for count in range(len(parts), 0, -1))
    return next((text for text in texts if cell_len(text) <= width), "")
