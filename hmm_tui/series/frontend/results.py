"""Results as plain data: an object for each sequence, or the columns of a table."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from hmm_tui.analysis.paths import name_labels
from hmm_tui.formats.tables.table import Codes
from hmm_tui.formats.tables.writing import Values
from hmm_tui.series.decoded import Classified, Decoded
from hmm_tui.series.recording import Recording
from hmm_tui.series.segments import Segments
from hmm_tui.support.arrays import Floats

Object = dict[str, Any]


def decoded_objects(decoded: Decoded, *, with_segments: bool = False) -> Iterator[Object]:
    recording, segments, names = decoded.recording, decoded.segments, decoded.names
    entries, times = segments.entries(len(names)), segments.frames_in(len(names))
    columns = segment_columns(decoded) if with_segments else {}
    visits = decoded.repetitions
    visit_columns = _span_columns(decoded, visits) if visits else {}
    for index, name in enumerate(recording.sequence_names):
        span = recording.span(index)
        found: Object = {
            "sequence": name,
            **(class_object(decoded.classified, index) if decoded.classified else {}),
            **({"repetitions": int(np.ptp(visits.offsets[index : index + 2]))} if visits else {}),
            "log_probability": float(decoded.log_probabilities[index]),
            "entries": dict(zip(names, entries[index].tolist(), strict=True)),
            "frames_in": dict(zip(names, times[index].tolist(), strict=True)),
            "mode": "smoothed",
            "states": name_labels(decoded.states[span], names),
            "confidence": decoded.confidence[span],
        }
        if visits:
            found["repetition_times"] = _list_rows(visit_columns, visits, index)
        if with_segments:
            found["segments"] = _list_rows(columns, segments, index)
        if (posteriors := decoded.posteriors) is not None:
            found["posteriors"] = dict(zip(names, posteriors[span].T, strict=True))
        yield found


def class_object(classified: Classified, sequence: int) -> Object:
    scores = classified.log_likelihoods[sequence]
    return {
        "class": classified.classes[classified.winners[sequence]],
        "class_confidence": float(classified.confidence[sequence]),
        "log_likelihood": float(scores.max()),
        "scores": dict(zip(classified.classes, scores.tolist(), strict=True)),
    }


def class_columns(classified: Classified, names: tuple[str, ...]) -> dict[str, Values]:
    """A row for each sequence."""
    scores = zip(classified.classes, classified.log_likelihoods.T.round(6), strict=True)
    return {
        "sequence": Codes(np.arange(len(names)), names),
        "class": Codes(classified.winners, classified.classes),
        "confidence": classified.confidence.round(4),
        **{f"score({name})": column for name, column in scores},
    }


def frame_columns(decoded: Decoded) -> dict[str, Values]:
    recording = decoded.recording
    return {
        **position_columns(recording),
        "state": Codes(decoded.states, decoded.names),
        "confidence": decoded.confidence.round(4),
    }


def position_columns(recording: Recording) -> dict[str, Values]:
    starts = np.repeat(recording.offsets[:-1], recording.lengths)
    sequences = np.repeat(np.arange(recording.sequences), recording.lengths)
    return {
        "sequence": Codes(sequences, recording.sequence_names),
        "frame": np.arange(1, len(recording) + 1) - starts,
    }


def posterior_columns(names: Sequence[str], posteriors: Floats | None) -> dict[str, Floats]:
    if posteriors is None:
        return {}
    return {f"P({name})": column.round(4) for name, column in zip(names, posteriors.T, strict=True)}


def segment_columns(decoded: Decoded) -> dict[str, Values]:
    """A row for each segment. `from` and `to` count from 1 in its sequence, and include both."""
    segments = decoded.segments
    spans = _span_columns(decoded, segments)
    return {
        "sequence": Codes(segments.sequences, decoded.recording.sequence_names),
        "state": Codes(segments.states, decoded.names),
        **{name: spans.pop(name) for name in ("from", "to", "frames")},
        "confidence": segments.means(decoded.confidence).round(4),
        **spans,
    }


def _span_columns(decoded: Decoded, segments: Segments) -> dict[str, Values]:
    recording = decoded.recording
    starts = recording.offsets[segments.sequences]
    columns: dict[str, Values] = {
        "from": segments.firsts - starts + 1,
        "to": segments.stops - starts,
        "frames": segments.lengths,
    }
    if clock := recording.clock:
        for name, frames in (("from_time", segments.firsts), ("to_time", segments.stops - 1)):
            times = tuple(clock.text(recording.row_of(frame)) for frame in frames.tolist())
            columns[name] = Codes(np.arange(len(times)), times)
    return columns


def _list_rows(columns: dict[str, Values], segments: Segments, sequence: int) -> list[Object]:
    rows = slice(*segments.offsets[sequence : sequence + 2])
    cells = {key: _list_cells(values, rows) for key, values in columns.items() if key != "sequence"}
    return [dict(zip(cells, row, strict=True)) for row in zip(*cells.values(), strict=True)]


def _list_cells(values: Values, rows: slice) -> list[Any]:
    if isinstance(values, Codes):
        return name_labels(values.codes[rows], values.symbols)
    return list(values[rows].tolist())
