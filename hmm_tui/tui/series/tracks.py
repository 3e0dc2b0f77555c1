"""The lanes for a sequence. Making them reads every frame, so it belongs in a job."""

from dataclasses import replace

import numpy as np

from hmm_tui.formats.tables.table import MISSING
from hmm_tui.hmm.emissions.base import GAP, gaps_in
from hmm_tui.series.symbols import are_bases
from hmm_tui.support.arrays import Bools, Floats, Ints
from hmm_tui.tui.series.open_file import Opened
from hmm_tui.tui.series.open_sequence import Track
from hmm_tui.views.plot.bands import Band
from hmm_tui.views.plot.picture import Lanes
from hmm_tui.views.plot.signals import Channel, GcShare, Spelling
from hmm_tui.views.plot.strips import Chances, Doubt, Errors, SymbolShares
from hmm_tui.views.plot.time_axis import TimeAxis

_FRAMES_TO_RANK_BY = 20_000


def lanes_of(track: Track) -> Lanes:
    lanes, found, truth = _signal(track), track.decoded, track.truth
    if truth and (truth.codes != MISSING).any():
        colours = found.names if found else truth.symbols
        name = "true" if found else track.opened.schema.label_column
        lanes = replace(lanes, truth=Band(name, truth.codes, truth.symbols, colours))
    if not found:
        return lanes
    if lanes.truth and track.opened.result:
        lanes = replace(lanes, errors=Errors(track.opened.result.landmarks.is_wrong[track.span]))
    alone = np.where(_is_blank(track), MISSING, found.decoding.one_by_one)
    return replace(
        lanes,
        states=Band("state", found.states, found.names, found.names),
        alone=Band("alone", alone, found.names, found.names),
        chances=Chances(found.decoding.posteriors, found.names),
        doubt=Doubt(found.confidence),
    )


def _is_blank(track: Track) -> Bools:
    """With no reading at all, a frame gives a classifier nothing to go on."""
    gaps = gaps_in(track.opened.recording.frames[track.span])
    return np.asarray(gaps.reshape(len(track), -1).all(axis=1))


def _signal(track: Track) -> Lanes:
    opened, clock = track.opened, track.opened.clock
    axis = TimeAxis(len(track), clock.name, track.time_at) if clock else TimeAxis(len(track))
    frames, symbols = opened.recording.frames[track.span], opened.schema.symbols
    if not symbols:
        readings, table = np.asarray(frames, dtype=np.float64), opened.recording.table
        channels = [
            Channel(column.name if table.has_header else f"column {column.name}", values)
            for column, values in zip(opened.recording.columns, readings.T.copy(), strict=True)
        ]
        return Lanes(axis, channels, _most_telling(track.opened))
    codes = np.where(frames == GAP, MISSING, frames).astype(np.int64)
    if are_bases(symbols):
        is_gc = np.array([*(symbol.upper() in "GC" for symbol in symbols), False])[codes]
        share = GcShare(is_gc, codes == MISSING)
        return Lanes(axis, [share], [0], Spelling("base", codes, symbols))
    return Lanes(axis, [SymbolShares(codes, symbols)], [0], Spelling("symbol", codes, symbols))


def _most_telling(opened: Opened) -> list[int]:
    """The channels by how much of their variance the states explain, in the whole file."""
    recording, result = opened.recording, opened.result
    if not result or result.decoded.classified:
        return list(range(len(recording.columns)))
    every = max(len(recording) // _FRAMES_TO_RANK_BY, 1)
    states = result.decoded.states[::every]
    with np.errstate(all="ignore"):
        explained = [_explained(values, states) for values in recording.frames[::every].T]
    return sorted(range(len(explained)), key=lambda channel: -explained[channel])


def _explained(values: Floats, states: Ints) -> float:
    is_read = ~np.isnan(values)
    if not is_read.any():
        return 0
    centred, states = values[is_read] - values[is_read].mean(), states[is_read]
    between = np.bincount(states, centred) ** 2 / np.bincount(states).clip(1)
    return float(np.nan_to_num(between.sum() / (centred**2).sum()))
