"""The tracks for a sequence. Making them reads every frame, so it belongs in a job."""

from dataclasses import replace

import numpy as np

from hmm_tui.formats.tables.table import MISSING
from hmm_tui.hmm.emissions.base import GAP, gaps_in
from hmm_tui.hmm.movement import Movement
from hmm_tui.series.frontend.pages.table_file import TableFile
from hmm_tui.series.frontend.pages.table_sequence import TableSequence
from hmm_tui.series.symbols import are_bases
from hmm_tui.support.arrays import Bools, Floats, Ints
from hmm_tui.views.plot.bands import LabelTrack
from hmm_tui.views.plot.picture import Tracks
from hmm_tui.views.plot.signals import ChannelTrack, GcShare, SpellingTrack
from hmm_tui.views.plot.strips import DoubtTrack, ErrorTrack, PosteriorTrack, SymbolShares
from hmm_tui.views.plot.time_axis import TimeAxis

_FRAMES_TO_RANK_BY = 20_000


def make_tracks(sequence: TableSequence) -> Tracks:
    tracks, found, truth = _signal(sequence), sequence.decoded, sequence.truth
    if truth and (truth.codes != MISSING).any():
        # The labels that stand for the states come first, so each has its state's colour.
        colours = truth.symbols[: len(found.names)] if found else truth.symbols
        name = "true" if found else sequence.file.schema.label_column
        tracks = replace(tracks, truth=LabelTrack(name, truth.codes, truth.symbols, colours))
    if not found:
        return tracks
    if tracks.truth and sequence.file.result:
        tracks = replace(
            tracks, errors=ErrorTrack(sequence.file.result.landmarks.is_wrong[sequence.span])
        )
    alone = np.where(_is_blank(sequence), MISSING, found.decoding.one_by_one)
    return replace(
        tracks,
        states=LabelTrack("state", found.states, found.names, found.names),
        alone=LabelTrack("alone", alone, found.names, found.names),
        posteriors=PosteriorTrack(found.decoding.posteriors, found.names),
        doubt=DoubtTrack(found.confidence),
    )


def _is_blank(sequence: TableSequence) -> Bools:
    """With no observation at all, a frame gives a classifier nothing to go on."""
    gaps = gaps_in(sequence.file.recording.frames[sequence.span])
    return np.asarray(gaps.reshape(len(sequence), -1).all(axis=1))


def _signal(sequence: TableSequence) -> Tracks:
    file, clock = sequence.file, sequence.file.clock
    axis = (
        TimeAxis(len(sequence), clock.name, sequence.time_at) if clock else TimeAxis(len(sequence))
    )
    frames, symbols = file.recording.frames[sequence.span], file.schema.symbols
    if not symbols:
        observations, table = np.asarray(frames, dtype=np.float64), file.recording.table
        channels = [
            ChannelTrack(column.name if table.has_header else f"column {column.name}", values)
            for column, values in zip(file.recording.columns, observations.T.copy(), strict=True)
        ]
        ranks, model = _rank_channels(file), sequence.decoded and sequence.decoded.model
        if model and isinstance(model.hmm.features, Movement):  # It is what the states read.
            ranks.insert(0, len(channels))
            channels.append(ChannelTrack(model.outcomes[0], model.hmm.emitted(frames).frames[:, 0]))
        return Tracks(axis, channels, ranks)
    codes = np.where(frames == GAP, MISSING, frames).astype(np.int64)
    if are_bases(symbols):
        is_gc = np.array([*(symbol.upper() in "GC" for symbol in symbols), False])[codes]
        share = GcShare(is_gc, codes == MISSING)
        return Tracks(axis, [share], [0], SpellingTrack("base", codes, symbols))
    return Tracks(
        axis, [SymbolShares(codes, symbols)], [0], SpellingTrack("symbol", codes, symbols)
    )


def _rank_channels(file: TableFile) -> list[int]:
    """The channels by how much of their variance the states explain, in the whole file."""
    recording, result = file.recording, file.result
    if not result or result.decoded.classified:
        return list(range(len(recording.columns)))
    every = max(len(recording) // _FRAMES_TO_RANK_BY, 1)
    states = result.decoded.states[::every]
    with np.errstate(all="ignore"):
        explained = [_explained_variance(values, states) for values in recording.frames[::every].T]
    return sorted(range(len(explained)), key=lambda channel: -explained[channel])


def _explained_variance(values: Floats, states: Ints) -> float:
    is_read = ~np.isnan(values)
    if not is_read.any():
        return 0
    centred, states = values[is_read] - values[is_read].mean(), states[is_read]
    between = np.bincount(states, centred) ** 2 / np.bincount(states).clip(1)
    return float(np.nan_to_num(between.sum() / (centred**2).sum()))
