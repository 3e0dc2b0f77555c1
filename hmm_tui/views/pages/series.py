"""What the Series page shows: a file of sequences, and one of them at a time.

Both are made in a worker thread. The callables that take no `Progress` run at a key press.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rich.console import RenderableType

from hmm_tui.analysis.decoding import Decoding
from hmm_tui.jobs.kinds import Model
from hmm_tui.support.arrays import Ints
from hmm_tui.support.progress import Progress
from hmm_tui.views.pages.host import FramePlace, Tool
from hmm_tui.views.pages.lists import SeriesList
from hmm_tui.views.plot.picture import Tracks


class Panel(NamedTuple):
    """Text about the cursor's place, such as a gene's explanation or an alignment."""

    title: str
    draw: Callable[[int], Iterable[RenderableType]]  # for a width


@dataclass(frozen=True, eq=False)
class OpenSequence:
    """The plot's tracks, and the tabs under it: Why, then `panels`, then `lists`."""

    tracks: Tracks
    outcome: Sequence[str] = ()  # a few words each, for the plot's frame; most important first
    # With a decoding, which has a position for each frame, the Why tab explains its best path.
    decoding: Decoding | None = None
    suggest_rival: Callable[[int], int | None] = lambda frame: None  # else it is the runner-up
    panels: Mapping[str, Callable[[FramePlace], Panel]] = field(default_factory=dict)
    lists: Mapping[str, SeriesList] = field(default_factory=dict)
    first_tab: str = ""
    first_place: FramePlace | None = None  # where it opens, if the whole would show too little
    position_caption: str = "frame {number:,} of {total:,}"
    time_at: Callable[[int], str] | None = None
    tools: Sequence[Tool] = ()


class FileExport(NamedTuple):
    command: str
    title: str  # of the dialog that asks for a path
    name: str  # the suggested file
    encode: Callable[[Path], Iterable[bytes]]  # for the path that was chosen


class FittingModel(NamedTuple):
    name: str
    model: Model
    is_certain: bool  # so well that the page may switch to it unasked
    is_saved: bool = True  # else it was made for this file, and only has a name


@dataclass(frozen=True, eq=False)
class OpenFile:
    """Decoded by `model`. Without one it is only plotted, and `fits` are models that would do."""

    path: Path
    names: Sequence[str]  # of the sequences
    lengths: Ints  # in frames
    open_sequence: Callable[[int, Progress], OpenSequence]
    first_sequence: int = 0
    notes: Sequence[str] = ()  # on how it was read
    model: Model | None = None
    model_name: str = ""
    # Where n, d and e jump to, under "segment", "doubt" and "error". The frames are in order, and
    # count through all the sequences.
    landmarks: Mapping[str, Ints] = field(default_factory=dict)
    method: str = ""
    decode_again: "Callable[[str, Progress], OpenFile] | None" = None  # by another method
    save: FileExport | None = None  # for ^S
    exports: Sequence[FileExport] = ()
    layout: object = None  # The user's choice of tracks carries over to a file with an equal one.
    problem: str = ""  # why the model in use didn't decode it
    fits: Sequence[FittingModel] = ()

    def find_landmark(self, name: str, place: FramePlace, direction: int) -> FramePlace | None:
        offsets = np.append(0, self.lengths.cumsum())
        frame = next_start(self.landmarks[name], offsets[place.sequence] + place.frame, direction)
        if frame is None:
            return None
        sequence = int(np.searchsorted(offsets, frame, side="right")) - 1
        return FramePlace(sequence, frame - int(offsets[sequence]))


def next_start(starts: Ints, frame: int, direction: int) -> int | None:
    """The nearest after the frame (1) or before it (-1), going round at the ends."""
    if not len(starts):
        return None
    after = np.searchsorted(starts, frame, side="right" if direction > 0 else "left")
    return int(starts[(after - (direction < 0)) % len(starts)])
