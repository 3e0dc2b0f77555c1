"""One sequence of an open table, with every table that a cursor over it needs."""

from dataclasses import dataclass

from hmm_tui.analysis.decoding import Decoding
from hmm_tui.formats.tables.table import Codes
from hmm_tui.series.frontend.pages.table_file import DecodedTable, TableFile
from hmm_tui.series.model import SeriesModel
from hmm_tui.series.segments import Segments, segments_of
from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.support.labels import indices_in
from hmm_tui.support.progress import Progress, Step


@dataclass(frozen=True, eq=False)
class DecodedSequence:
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

    @property
    def repetitions(self) -> Segments:
        return self.segments.visits_to(len(self.names) - 1)

    def rival_at(self, frame: int) -> int | None:
        """What a user would ask about: a state on show at the frame that is not the best path's."""
        shown = [self.states[frame], *([] if self.truth is None else [self.truth[frame]])]
        best = self.decoding.labels[frame]
        return next((int(s) for s in shown if s != best and 0 <= s < len(self.names)), None)


@dataclass(frozen=True, eq=False)
class TableSequence:
    file: TableFile
    index: int
    truth: Codes | None  # a label for each frame
    decoded: DecodedSequence | None

    def __len__(self) -> int:
        span = self.span
        return int(span.stop - span.start)

    @property
    def span(self) -> slice:
        return self.file.recording.span(self.index)

    def time_at(self, frame: int) -> str:
        clock = self.file.clock
        assert clock
        return clock.text(self.file.recording.row_of(self.span.start + frame)).strip()


def read_sequence(file: TableFile, sequence: int, progress: Progress) -> TableSequence:
    recording, result = file.recording, file.result
    truth = None
    if recording.labels and not (result and result.decoded.classified):
        truth = Codes(recording.labels.codes[recording.span(sequence)], recording.labels.symbols)
    progress(Step("explaining", 0, 0))
    return TableSequence(
        file, sequence, truth, _decode_sequence(result, sequence, truth) if result else None
    )


def _decode_sequence(result: DecodedTable, sequence: int, truth: Codes | None) -> DecodedSequence:
    decoded = result.decoded
    model = result.model.member_for(decoded, sequence)
    decoding = Decoding(model.reading(decoded.recording.sequence(sequence)))
    # The tables are filled and the kernels loaded now, so that no key has to wait for them.
    _ = decoding.posteriors, decoding.trellis.path_through(0, int(decoding.labels[0]))
    span = decoded.recording.span(sequence)
    states = indices_in(model.states, decoded.names)[decoded.states[span]]
    confidence, codes = decoded.confidence[span], truth.codes if truth else None
    return DecodedSequence(model, states, confidence, segments_of(states), decoding, codes)
