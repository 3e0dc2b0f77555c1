"""The lists under the plot: classes, states, segments and sequences, a row at a time."""

from collections.abc import Iterator

import numpy as np
from rich.cells import cell_len
from rich.text import Text

from hmm_tui.analysis.scored_input import DOUBTFUL_BELOW
from hmm_tui.formats.tables.table import MISSING
from hmm_tui.series.decoded import Classified
from hmm_tui.series.frontend.pages.outcome import share_right
from hmm_tui.series.frontend.pages.table_file import TableFile
from hmm_tui.series.frontend.pages.table_sequence import DecodedSequence, TableSequence
from hmm_tui.series.segments import Segments
from hmm_tui.support.phrasing import format_count, percent
from hmm_tui.views.colours import chip, chip_style
from hmm_tui.views.pages.host import FramePlace
from hmm_tui.views.pages.lists import ListColumn, SeriesList, name_width, number_column
from hmm_tui.views.pages.series import next_start
from hmm_tui.views.plot.bands import initials
from hmm_tui.views.printable import printable

_MOST_STATES_IN_COLUMNS = 4


def make_lists(sequence: TableSequence) -> dict[str, SeriesList]:
    """By the name of their tab."""
    found, file = {}, sequence.file
    if file.result and file.result.decoded.classified:
        found["Classes"] = _classes(sequence, file.result.decoded.classified)
    if sequence.decoded:
        if sequence.decoded.model.schema.repetitions:
            found["Repetitions"] = _repetitions(sequence, sequence.decoded)
        found["States"] = _states(sequence, sequence.decoded)
        found["Segments"] = _segments(sequence, sequence.decoded)
    if file.recording.sequences > 1:
        found["Sequences"] = _sequences(file)
    return found


def _confidence(share: float) -> str:
    return f"{percent(share)}?" if share < DOUBTFUL_BELOW else percent(share)


def _states(sequence: TableSequence, found: DecodedSequence) -> SeriesList:
    names, segments = found.names, found.segments
    frames, entries = segments.frames_in(len(names))[0], segments.entries(len(names))[0]
    visits, marks = np.bincount(segments.states, minlength=len(names)), initials(names)

    def name(state: int) -> Text:
        mark = printable(marks[state]), chip_style(names[state], names)
        return Text.assemble(mark, " ", chip(names[state], names))

    def mean(state: int) -> str:
        return f"{frames[state] / visits[state]:,.1f}" if visits[state] else "–"

    def go(state: int, place: FramePlace, is_chosen: bool) -> FramePlace | None:
        frame = next_start(segments.firsts[segments.states == state], place.frame, 1)
        return FramePlace(place.sequence, frame) if is_chosen and frame is not None else None

    first = int(segments.states[0])
    columns = [
        ListColumn("state", name_width(names) + 2, name, is_name=True),
        number_column("entries", entries.max(), entries.item),
        number_column("frames", frames.max(), frames.item),
        ListColumn("share", 6, lambda state: f"{frames[state] / len(sequence):.1%}"),
        ListColumn("mean stay", max(len(mean(state)) for state in range(len(names))), mean),
        ListColumn(
            "",
            12,
            lambda state: Text("begins in it" if state == first else "", "dim"),
            is_name=True,
        ),
    ]
    note = "Enter Next visit"
    return SeriesList("Entries and time in each state", note, len(names), columns, go=go)


def _segments(sequence: TableSequence, found: DecodedSequence) -> SeriesList:
    names, segments = found.names, found.segments
    state = ListColumn(
        "state", name_width(names), lambda at: chip(names[segments.states[at]], names), is_name=True
    )
    return _list_runs(sequence, found, segments, "segment", state)


def _repetitions(sequence: TableSequence, found: DecodedSequence) -> SeriesList:
    number = number_column("number", len(found.repetitions.states), lambda at: at + 1)
    return _list_runs(sequence, found, found.repetitions, "repetition", number)


def _list_runs(
    sequence: TableSequence, found: DecodedSequence, runs: Segments, noun: str, first: ListColumn
) -> SeriesList:
    (states, firsts, stops, _), clock = runs, sequence.file.clock
    confidence = runs.means(found.confidence)
    columns = [
        first,
        number_column("from", len(sequence), lambda at: firsts[at] + 1),
        number_column("to", len(sequence), stops.item),
        number_column("frames", len(sequence), lambda at: stops[at] - firsts[at]),
        ListColumn("confidence", 6, lambda at: _confidence(float(confidence[at]))),
    ]
    if clock:

        def times(at: int) -> str:
            return printable(
                " – ".join(map(sequence.time_at, (int(firsts[at]), int(stops[at]) - 1)))
            )

        longest = max(cell_len(sequence.time_at(at)) for at in (0, len(sequence) - 1))
        columns.append(ListColumn(printable(clock.name), 2 * longest + 3, times, is_name=True))
    return SeriesList(
        format_count(len(states), noun),
        "Enter Zoom to it",
        len(states),
        columns,
        lambda place, index: int(np.searchsorted(stops[:-1], place.frame, side="right")),
        lambda at, place, zooms: FramePlace(
            place.sequence, int(firsts[at]), int(stops[at]) if zooms else 0
        ),
    )


def _classes(sequence: TableSequence, classified: Classified) -> SeriesList:
    names, scores = classified.classes, classified.log_likelihoods[sequence.index]
    posteriors, order = classified.posteriors[sequence.index], np.argsort(-scores, kind="stable")
    truth = sequence.file.result and sequence.file.result.landmarks.truth
    true_class = truth.codes[sequence.index] if truth else MISSING

    def remark(row: int) -> str:
        if order[row] == true_class:
            return "true" if row else "wins, true"
        return "" if row else "wins"

    columns = [
        ListColumn(
            "class", name_width(names), lambda row: chip(names[order[row]], names), is_name=True
        ),
        ListColumn("log-likelihood", 0, lambda row: f"{scores[order[row]]:,.2f}"),
        ListColumn("posterior", 6, lambda row: percent(posteriors[order[row]])),
        ListColumn("", len("wins, true"), remark, is_name=True),
        ListColumn(
            "behind by", 0, lambda row: f"{scores.max() - scores[order[row]]:,.2f}" if row else ""
        ),
    ]
    return SeriesList("Each class's score", "", len(names), columns)


def _sequences(file: TableFile) -> SeriesList:
    names, lengths = file.recording.sequence_names, file.recording.lengths
    columns = [
        ListColumn("sequence", name_width(names), lambda row: printable(names[row]), is_name=True),
        number_column("frames", lengths.max(), lengths.item),
        *_results(file),
    ]
    title = format_count(len(names), "sequence")
    if file.result and (right := file.result.landmarks.right()).total:
        title += f" · {share_right(right)} right"
    return SeriesList(
        title,
        "",
        len(names),
        columns,
        lambda place, index: place.sequence,
        lambda row, place, is_chosen: FramePlace(row, 0),
    )


def _results(file: TableFile) -> Iterator[ListColumn]:
    if not file.result:
        return
    decoded, landmarks = file.result.decoded, file.result.landmarks
    truth = landmarks.truth
    if found := decoded.classified:
        classes = found.classes

        def true_class(row: int) -> Text:
            if not truth or truth.codes[row] == MISSING:
                return Text()
            name = chip(truth.symbols[truth.codes[row]], classes)
            return Text.assemble(name, (" ✗ wrong" if landmarks.is_wrong[row] else "", "bold"))

        yield ListColumn(
            "class", name_width(classes), lambda r: chip(classes[found.winners[r]], classes), True
        )
        yield ListColumn("confidence", 6, lambda row: _confidence(float(found.confidence[row])))
        if truth:
            yield ListColumn("true", name_width(truth.symbols) + 8, true_class, is_name=True)
        return

    if truth:
        yield ListColumn("right", 6, lambda row: share_right(landmarks.right(row)))
    if visits := decoded.repetitions:
        counts = np.diff(visits.offsets)
        yield number_column("repetitions", counts.max(), counts.item)
        return
    if len(decoded.names) > _MOST_STATES_IN_COLUMNS:
        segments = np.diff(decoded.segments.offsets)
        yield number_column("segments", segments.max(), segments.item)
        return
    entries = decoded.segments.entries(len(decoded.names))
    for name, column in zip(decoded.names, entries.T, strict=True):
        yield number_column(f"into {printable(name)}", column.max(), column.item)
