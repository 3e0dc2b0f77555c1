"""A decoded recording in a screenful: its states over time, their totals, and the segments."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from rich.console import Console, ConsoleOptions, RenderableType
from rich.text import Text

from hmm_tui.analysis.scored_input import DOUBTFUL_BELOW, ScoredInput
from hmm_tui.formats.tables.table import Codes
from hmm_tui.series.decoded import Classified, Decoded
from hmm_tui.series.forecast import Forecast
from hmm_tui.series.model import SeriesModel
from hmm_tui.series.segments import Segments, segments_of
from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.support.phrasing import figure, format_count, percent
from hmm_tui.views.colours import chip, chip_style
from hmm_tui.views.figure_table import Cell, WideGrid, grid, safe
from hmm_tui.views.log_scores import format_log_score
from hmm_tui.views.model_tables import heading
from hmm_tui.views.plot.bands import initials
from hmm_tui.views.printable import printable

_MOST_FRAMES_LISTED = 30
_MOST_SEQUENCES_IN_FULL = 3
_MOST_ROWS = 40
_MOST_SEGMENTS = 20
_MOST_POSTERIOR_COLUMNS = 5
_RUNNERS_UP = 3
_WIDEST_TIMELINE = 120
_MORE_SEQUENCES = (
    "… and 1 more sequence: --json gives them all",
    "… and {count:,} more sequences: --json gives them all",
)
_MORE_SEGMENTS = (
    "… and 1 more segment: --segments lists them all",
    "… and {count:,} more segments: --segments lists them all",
)


@dataclass(frozen=True)
class Timeline:
    """The commonest state under each cell, by colour and, where a run begins, by initial."""

    states: Ints
    names: tuple[str, ...]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Text]:
        width = min(options.max_width, _WIDEST_TIMELINE)
        cuts = np.linspace(0, len(self.states), width + 1).astype(np.int64).tolist()
        shown = [
            np.bincount(self.states[first : max(stop, first + 1)]).argmax()
            for first, stop in pairwise(cuts)
        ]
        runs, letters, line = segments_of(np.array(shown)), initials(self.names), Text()
        for state, cells in zip(runs.states.tolist(), runs.lengths.tolist(), strict=True):
            name = Text(printable(self.names[state]))
            name = name if name.cell_len < cells else Text(letters[state])
            name.truncate(cells, pad=True)
            line.append(name.plain, chip_style(self.names[state], self.names))
        yield line


def series_report(decoded: Decoded, model: SeriesModel) -> Iterator[RenderableType]:
    """Each of a few sequences in full, or an overview of many."""
    recording = decoded.recording
    if recording.sequences > _MOST_SEQUENCES_IN_FULL:
        yield from _overview(decoded)
        return
    for index in range(recording.sequences):
        if index:
            yield ""
        yield from _sequence_report(decoded, index)
        frames = recording.sequence(index)
        if 0 < len(frames) <= _MOST_FRAMES_LISTED:
            yield ""
            yield _frames_table(decoded, index, model.reading(frames), model.posterior(frames))


def _sequence_report(decoded: Decoded, index: int) -> Iterator[RenderableType]:
    recording = decoded.recording
    frames = int(recording.lengths[index])
    score = f"log probability {format_log_score(decoded.log_probabilities[index])}"
    title = format_count(frames, "frame")
    if recording.sequences > 1 or recording.sequence_names[0] != "1":
        title = f"{recording.sequence_names[index]} · {title}"
    if visits := decoded.repetitions:
        count = int(np.ptp(visits.offsets[index : index + 2]))
        title = f"{title} · {format_count(count, 'repetition')}"
    yield heading(title, f"{score} · smoothed")
    if frames:
        yield Timeline(decoded.states[recording.span(index)], decoded.names)
        yield from ("", _totals(decoded, index), "", *_segments(decoded, index))


def _frames_table(
    decoded: Decoded, index: int, scored: ScoredInput, posteriors: Floats
) -> RenderableType:
    """Each frame of a short sequence, with the posteriors of its states if they are few."""
    span, names = decoded.recording.span(index), decoded.names
    has_room = len(names) <= _MOST_POSTERIOR_COLUMNS
    columns = [f"P({name})" for name in names] if has_room else ["confidence"]
    table = grid("frame", "observation", "state", *columns, "", names=3)
    for at, state in enumerate(decoded.states[span].tolist()):
        shown = posteriors[at] if has_room else posteriors[at, [state]]
        table.add_row(
            str(at + 1),
            safe(scored.token(at)),
            chip(names[state], names),
            *(f"{posterior:.4f}" for posterior in shown),
            "doubtful" if posteriors[at, state] < DOUBTFUL_BELOW else "",
        )
    return table


def _overview(decoded: Decoded) -> Iterator[RenderableType]:
    """For many sequences: the totals, and a row for each."""
    recording, names = decoded.recording, decoded.names
    frames = format_count(len(recording), "frame")
    title = f"{frames} in {format_count(recording.sequences, 'sequence')}"
    score = format_log_score(decoded.log_probabilities.sum())
    yield heading(title, f"log probability {score} · smoothed")
    yield from ("", _totals(decoded, None), "")
    if visits := decoded.repetitions:
        yield from _count_repetitions(decoded, visits)
        return
    yield heading("Entries into each state")
    entries = decoded.segments.entries(len(names))
    rows: list[list[Cell]] = []
    for index, name in enumerate(recording.sequence_names[:_MOST_ROWS]):
        path = decoded.states[recording.span(index)]
        first = chip(names[path[0]], names) if len(path) else Text()
        counts = (f"{count:,}" for count in (recording.lengths[index], *entries[index]))
        rows.append([name, *counts, first])
    yield WideGrid(["sequence", "frames", *(chip(name, names) for name in names), "begins"], rows)
    yield from _more(recording.sequences - len(rows), _MORE_SEQUENCES)


def _count_repetitions(decoded: Decoded, visits: Segments) -> Iterator[RenderableType]:
    recording = decoded.recording
    table = grid("sequence", "frames", "repetitions", "frames apart")
    for index, name in enumerate(recording.sequence_names[:_MOST_ROWS]):
        firsts = visits.firsts[slice(*visits.offsets[index : index + 2])]
        pace = f"{np.median(np.diff(firsts)):,.0f}" if len(firsts) > 1 else "–"
        table.add_row(safe(name), f"{recording.lengths[index]:,}", f"{len(firsts):,}", pace)
    yield from (
        heading(format_count(len(visits.states), "repetition"), "--json has their times"),
        table,
    )
    yield from _more(recording.sequences - _MOST_ROWS, _MORE_SEQUENCES)


def classes_report(
    classified: Classified, sequence_names: Sequence[str], truth: Codes | None = None
) -> Iterator[RenderableType]:
    classes, scores = classified.classes, classified.log_likelihoods
    if len(sequence_names) <= _MOST_SEQUENCES_IN_FULL:
        for index, name in enumerate(sequence_names):
            table = grid("class", "log-likelihood")
            for each in np.argsort(-scores[index], kind="stable").tolist():
                table.add_row(chip(classes[each], classes), format_log_score(scores[index, each]))
            title = f"{name} is {classes[classified.winners[index]]}"
            if index:
                yield ""
            yield from (heading(title, percent(classified.confidence[index])), table)
        return
    table = grid("sequence", "class", "confidence", "log-likelihoods, best first", "", names=5)
    for index, name in enumerate(sequence_names[:_MOST_ROWS]):
        best = np.argsort(-scores[index], kind="stable")[:_RUNNERS_UP].tolist()
        is_wrong = truth is not None and truth.codes[index] not in (best[0], -1)
        table.add_row(
            safe(name),
            chip(classes[best[0]], classes),
            percent(classified.confidence[index]),
            safe(", ".join(f"{classes[each]} {scores[index, each]:.1f}" for each in best)),
            safe(f"✗ {truth.symbols[truth.codes[index]]}" if truth and is_wrong else ""),
        )
    yield table
    yield from _more(len(sequence_names) - _MOST_ROWS, _MORE_SEQUENCES)


def forecast_table(model: SeriesModel, ahead: Forecast) -> RenderableType:
    def describe(step: int) -> Iterator[str]:
        expected = ahead.expected[step, :_MOST_ROWS]
        if ahead.spreads is None:
            return map(percent, expected)
        return map("{} ± {}".format, map(figure, expected), map(figure, ahead.spreads[step]))

    title = "P({})" if model.symbols else "mean {} ± sd"
    rows = [
        [f"+{step + 1}", *map(percent, states), *describe(step)]
        for step, states in enumerate(ahead.chances)
    ]
    chips = (chip(name, model.states) for name in model.states)
    return WideGrid(["step", *chips, *map(title.format, ahead.outcomes[:_MOST_ROWS])], rows)


def _totals(decoded: Decoded, index: int | None) -> RenderableType:
    names, segments = decoded.names, decoded.segments
    chosen = slice(None) if index is None else slice(index, index + 1)
    times = segments.frames_in(len(names))[chosen].sum(axis=0)
    entries = segments.entries(len(names))[chosen].sum(axis=0)
    first = None if index is None else decoded.states[decoded.recording.offsets[index]]
    table = grid("state", "frames", "share", "entries", "")
    for state, name in enumerate(names):
        table.add_row(
            chip(name, names),
            f"{times[state]:,}",
            f"{times[state] / times.sum():.1%}",
            f"{entries[state]:,}",
            Text("and it begins here" if state == first else "", "dim"),
        )
    return table


def _segments(decoded: Decoded, index: int) -> Iterator[RenderableType]:
    """Or else, for a model that counts them, the repetitions."""
    recording, segments = decoded.recording, decoded.repetitions or decoded.segments
    first, stop = segments.offsets[index : index + 2].tolist()
    start, clock = int(recording.offsets[index]), recording.clock
    noun = "repetition" if decoded.repetitions else "segment"
    table = grid(noun, "from", "to", "frames", "confidence", *([clock.name] if clock else []))
    for at in range(first, min(stop, first + _MOST_SEGMENTS)):
        begin, end = int(segments.firsts[at]), int(segments.stops[at])
        state = chip(decoded.names[segments.states[at]], decoded.names)
        times = (clock.text(recording.row_of(frame)) for frame in (begin, end - 1) if clock)
        table.add_row(
            str(at - first + 1) if decoded.repetitions else state,
            *(f"{count:,}" for count in (begin - start + 1, end - start, end - begin)),
            percent(float(decoded.confidence[begin:end].mean())),
            *([safe(" – ".join(times))] if clock else []),
        )
    yield table
    yield from _more(stop - first - _MOST_SEGMENTS, _MORE_SEGMENTS)


def _more(count: int, sentences: tuple[str, str]) -> Iterator[Text]:
    """`sentences` are for one more, and for several."""
    if count > 0:
        one, several = sentences
        yield Text(one if count == 1 else several.format(count=count), "dim")
