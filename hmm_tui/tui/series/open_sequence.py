"""One sequence of an opened file, with every table that a cursor over it needs."""

from dataclasses import dataclass

from hmm_tui.analysis.decoding import Decoding
from hmm_tui.formats.tables.table import Codes
from hmm_tui.series.classes import ClassModel
from hmm_tui.series.model import SeriesModel
from hmm_tui.series.segments import Segments, segments_of
from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.support.errors import InputError
from hmm_tui.support.labels import indices_in
from hmm_tui.support.progress import Progress, Step
from hmm_tui.support.quoting import quoted
from hmm_tui.tui.series.open_file import Opened, Result


@dataclass(frozen=True, eq=False)
class Labelling:
    """For a class model, `model` is the winning class's."""

    model: SeriesModel
    states: Ints
    confidence: Floats
    segments: Segments
    decoding: Decoding
    truth: Ints | None

    @property
    def names(self) -> tuple[str, ...]:
        return self.model.states

    def rival_at(self, frame: int) -> int | None:
        """What a user would ask about: a state on show at the frame that is not the best path's."""
        shown = [self.states[frame], *([] if self.truth is None else [self.truth[frame]])]
        best = self.decoding.labels[frame]
        return next((int(s) for s in shown if s != best and 0 <= s < len(self.names)), None)


@dataclass(frozen=True, eq=False)
class Track:
    opened: Opened
    sequence: int
    truth: Codes | None  # a label for each frame
    decoded: Labelling | None

    def __len__(self) -> int:
        span = self.span
        return int(span.stop - span.start)

    @property
    def span(self) -> slice:
        return self.opened.recording.span(self.sequence)

    def time_at(self, frame: int) -> str:
        clock = self.opened.clock
        assert clock
        return clock.text(self.opened.recording.row_of(self.span.start + frame)).strip()

    def frame_named(self, typed: str) -> int:
        """By its number, which may have its thousands marked."""
        digits = typed.translate(str.maketrans("", "", ", _"))
        if not (digits.isdecimal() and len(digits) < 20 and 1 <= int(digits) <= len(self)):
            raise InputError(f"Type a frame's number, from 1 to {len(self):,}.")
        return int(digits) - 1


def track_of(opened: Opened, sequence: int | None, progress: Progress) -> Track:
    """By default, the first sequence that isn't empty."""
    recording, result = opened.recording, opened.result
    if sequence is None or not 0 <= sequence < recording.sequences:
        sequence = int((recording.lengths > 0).argmax())
    if recording.lengths[sequence] == 0:
        raise InputError(f"The sequence {quoted(recording.sequence_names[sequence])} is empty.")
    truth = None
    if recording.labels and not (result and result.decoded.classified):
        truth = Codes(recording.labels.codes[recording.span(sequence)], recording.labels.symbols)
    progress(Step("explaining", 0, 0))
    return Track(opened, sequence, truth, _labelling(result, sequence, truth) if result else None)


def _labelling(result: Result, sequence: int, truth: Codes | None) -> Labelling:
    decoded, model = result.decoded, result.model
    if isinstance(model, ClassModel):
        assert decoded.classified
        model = model.models[decoded.classified.winners[sequence]]
    decoding = Decoding(model.reading(decoded.recording.sequence(sequence)))
    # The tables are filled and the kernels loaded now, so that no key has to wait for them.
    _ = decoding.posteriors, decoding.trellis.path_through(0, int(decoding.labels[0]))
    span = decoded.recording.span(sequence)
    states = indices_in(model.states, decoded.names)[decoded.states[span]]
    confidence, codes = decoded.confidence[span], truth.codes if truth else None
    return Labelling(model, states, confidence, segments_of(states), decoding, codes)
