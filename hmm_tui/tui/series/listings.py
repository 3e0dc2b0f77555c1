"""The lists under the plot: classes, states, segments and sequences, a row at a time."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from rich.cells import cell_len
from rich.text import Text

from hmm_tui.analysis.scored_input import DOUBTFUL_BELOW
from hmm_tui.formats.tables.table import MISSING
from hmm_tui.series.classes import class_chances
from hmm_tui.series.decoded import Classified
from hmm_tui.support.phrasing import counted, percent
from hmm_tui.tui.series.captions import share_right
from hmm_tui.tui.series.landmarks import Place, next_of
from hmm_tui.tui.series.open_file import Opened
from hmm_tui.tui.series.open_sequence import Labelling, Track
from hmm_tui.views.colours import chip, chip_style
from hmm_tui.views.columns import fitted
from hmm_tui.views.plot.bands import initials
from hmm_tui.views.printable import printable

_NARROWEST_NAMES, _WIDEST_NAMES = 10, 48
_MOST_STATES_IN_COLUMNS = 4


class Field(NamedTuple):
    title: str
    width: int
    cell: Callable[[int], str | Text]
    is_name: bool = False  # left-aligned


class Listing(NamedTuple):
    """`index_at` gets the cursor and the present row; `go` a row, the cursor, and if by Enter."""

    title: str
    note: str
    rows: int
    fields: Sequence[Field]
    index_at: Callable[[Place, int], int] = lambda place, index: index
    go: Callable[[int, Place, bool], Place | None] = lambda index, place, is_chosen: None
    lead: str = ""  # in place of the fields' titles

    def heading(self, width: int) -> Text:
        return (
            Text(printable(self.lead))
            if self.lead
            else self._line(width, lambda field: field.title)
        )

    def row(self, index: int, width: int) -> Text:
        return self._line(width, lambda field: field.cell(index))

    def _line(self, room: int, content: Callable[[Field], str | Text]) -> Text:
        """The first field gives way to the next two; past those, what doesn't fit is left out."""
        widths = [max(field.width, cell_len(field.title)) for field in self.fields]
        widths[0] = min(widths[0], max(room - sum(widths[1:4]) - 6, _NARROWEST_NAMES))
        line = Text()
        for field, width in zip(self.fields, widths, strict=True):
            if line.cell_len + width > room and line:
                break
            cell = Text.assemble(content(field))
            if not field.is_name:
                cell.pad_left(max(width - cell.cell_len, 0))
            line.append_text(fitted(cell, width)).append("  ")
        line.right_crop(2)
        return line


def listings_of(track: Track) -> dict[str, Listing]:
    """By the name of their tab."""
    found, opened = {}, track.opened
    if opened.result and opened.result.decoded.classified:
        found["Classes"] = _classes(track, opened.result.decoded.classified)
    if track.decoded:
        found["States"] = _states(track, track.decoded)
        found["Segments"] = _segments(track, track.decoded)
    if opened.recording.sequences > 1:
        found["Sequences"] = _sequences(opened)
    return found


def _widest(names: Sequence[str]) -> int:
    return min(max(map(cell_len, names)), _WIDEST_NAMES)


def _number(title: str, largest: int, number: Callable[[int], int]) -> Field:
    return Field(title, len(f"{largest:,}"), lambda row: f"{number(row):,}")


def _chance(share: float) -> str:
    return percent(share) + "?" * (share < DOUBTFUL_BELOW)


def _states(track: Track, found: Labelling) -> Listing:
    names, segments = found.names, found.segments
    frames, entries = segments.frames_in(len(names))[0], segments.entries(len(names))[0]
    visits, marks = np.bincount(segments.states, minlength=len(names)), initials(names)

    def name(state: int) -> Text:
        mark = printable(marks[state]), chip_style(names[state], names)
        return Text.assemble(mark, " ", chip(names[state], names))

    def mean(state: int) -> str:
        return f"{frames[state] / visits[state]:,.1f}" if visits[state] else "–"

    def go(state: int, place: Place, is_chosen: bool) -> Place | None:
        frame = next_of(segments.firsts[segments.states == state], place.frame, 1)
        return Place(place.sequence, frame) if is_chosen and frame is not None else None

    first = int(segments.states[0])
    fields = [
        Field("state", _widest(names) + 2, name, is_name=True),
        _number("entries", entries.max(), entries.item),
        _number("frames", frames.max(), frames.item),
        Field("share", 6, lambda state: f"{frames[state] / len(track):.1%}"),
        Field("mean stay", max(len(mean(state)) for state in range(len(names))), mean),
        Field("", 12, lambda state: Text("begins in it" * (state == first), "dim"), is_name=True),
    ]
    note = "Enter Next visit"
    return Listing("Repetitions and time in each state", note, len(names), fields, go=go)


def _segments(track: Track, found: Labelling) -> Listing:
    names, (states, firsts, stops, _) = found.names, found.segments
    confidence, clock = found.segments.means(found.confidence), track.opened.clock
    fields = [
        Field("state", _widest(names), lambda at: chip(names[states[at]], names), is_name=True),
        _number("from", len(track), lambda at: firsts[at] + 1),
        _number("to", len(track), stops.item),
        _number("frames", len(track), lambda at: stops[at] - firsts[at]),
        Field("chance", 6, lambda at: _chance(float(confidence[at]))),
    ]
    if clock:

        def times(at: int) -> str:
            return printable(" – ".join(map(track.time_at, (int(firsts[at]), int(stops[at]) - 1))))

        longest = max(cell_len(track.time_at(at)) for at in (0, len(track) - 1))
        fields.append(Field(printable(clock.name), 2 * longest + 3, times, is_name=True))
    return Listing(
        counted(len(states), "segment"),
        "Enter Zoom to it",
        len(states),
        fields,
        lambda place, index: int(np.searchsorted(stops, place.frame, side="right")),
        lambda at, place, zooms: Place(place.sequence, int(firsts[at]), int(stops[at]) * zooms),
    )


def _classes(track: Track, classified: Classified) -> Listing:
    names, scores = classified.classes, classified.log_likelihoods[track.sequence]
    chances, order = class_chances(scores[None])[0], np.argsort(-scores, kind="stable")
    truth = track.opened.result and track.opened.result.landmarks.truth
    true_class = truth.codes[track.sequence] if truth else MISSING

    def remark(row: int) -> str:
        return ", ".join(["wins"] * (row == 0) + ["true"] * bool(order[row] == true_class))

    fields = [
        Field("class", _widest(names), lambda row: chip(names[order[row]], names), is_name=True),
        Field("log-likelihood", 0, lambda row: f"{scores[order[row]]:,.2f}"),
        Field("chance", 6, lambda row: percent(chances[order[row]])),
        Field("", len("wins, true"), remark, is_name=True),
        Field("behind by", 0, lambda row: f"{scores.max() - scores[order[row]]:,.2f}" * bool(row)),
    ]
    return Listing("Each class's score", "", len(names), fields)


def _sequences(opened: Opened) -> Listing:
    names, lengths = opened.recording.sequence_names, opened.recording.lengths
    fields = [
        Field("sequence", _widest(names), lambda row: printable(names[row]), is_name=True),
        _number("frames", lengths.max(), lengths.item),
        *_results(opened),
    ]
    title = counted(len(names), "sequence")
    if opened.result and (right := opened.result.landmarks.right()).total:
        title += f" · {share_right(right)} right"
    return Listing(
        title,
        "",
        len(names),
        fields,
        lambda place, index: place.sequence,
        lambda row, place, is_chosen: Place(row, 0),
    )


def _results(opened: Opened) -> Iterator[Field]:
    if not opened.result:
        return
    decoded, landmarks = opened.result.decoded, opened.result.landmarks
    truth = landmarks.truth
    if found := decoded.classified:
        classes = found.classes

        def true_class(row: int) -> Text:
            if not truth or truth.codes[row] == MISSING:
                return Text()
            name = chip(truth.symbols[truth.codes[row]], classes)
            return Text.assemble(name, (" ✗ wrong" * bool(landmarks.is_wrong[row]), "bold"))

        yield Field(
            "class", _widest(classes), lambda r: chip(classes[found.winners[r]], classes), True
        )
        yield Field("chance", 6, lambda row: _chance(float(found.confidence[row])))
        if truth:
            yield Field("true", _widest(truth.symbols) + 8, true_class, is_name=True)
        return

    if truth:
        yield Field("right", 6, lambda row: share_right(landmarks.right(row)))
    if len(decoded.names) > _MOST_STATES_IN_COLUMNS:
        segments = np.diff(decoded.segments.offsets)
        yield _number("segments", segments.max(), segments.item)
        return
    entries = decoded.segments.entries(len(decoded.names))
    for name, column in zip(decoded.names, entries.T, strict=True):
        yield _number(f"into {printable(name)}", column.max(), column.item)
