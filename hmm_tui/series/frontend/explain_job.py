"""`explain`: why a frame got its state."""

from collections.abc import Iterator
from functools import partial
from typing import Unpack

from hmm_tui.analysis.terminology import FRAMES
from hmm_tui.jobs.inputs import Input
from hmm_tui.jobs.places import PlaceMessages, UnscoredSequence, find_place
from hmm_tui.jobs.results import Results
from hmm_tui.series.classes import ClassModel
from hmm_tui.series.frontend.files import TableOptions, read_recording
from hmm_tui.series.model import SeriesModel
from hmm_tui.views.explained_place import explain_place

_MESSAGES = PlaceMessages(
    FRAMES,
    past_input="There is no frame {number}: there are {count} frames.",
    past_sequence="There is no frame {number}: sequence {sequence} has {size}.",
    no_sequence="There is no sequence {sequence}: the last is sequence {last}.",
)


def explain_frame(
    model: SeriesModel | ClassModel,
    given: Input,
    *,
    at: int,
    in_: int | None = None,
    instead: str | None = None,
    details: bool = False,
    **table: Unpack[TableOptions],
) -> Results:
    place = find_place(list_sequences(model, given, **table), at, in_, _MESSAGES)
    return explain_place(place, instead, details=details, sequence_was_given=in_ is not None)


def list_sequences(
    model: SeriesModel | ClassModel, given: Input, **table: Unpack[TableOptions]
) -> Iterator[UnscoredSequence]:
    recording = read_recording(given.open_text(), model, **table)
    return (
        UnscoredSequence(length, partial(model.reading, recording.sequence(index)))
        for index, length in enumerate(recording.lengths.tolist())
    )
