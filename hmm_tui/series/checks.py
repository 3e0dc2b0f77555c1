"""Checks of how well a model fits its input. They look at a sample, for gross faults."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from hmm_tui.hmm.emissions.numeric import NumericEmission
from hmm_tui.hmm.model import HMM
from hmm_tui.hmm.movement import Movement
from hmm_tui.hmm.sequences import Sequences
from hmm_tui.support.arrays import Floats

_MOST_STATES = 200
_FEWEST_FRAMES = 20
_CELLS = 100_000  # frames × states × channels, in a sample
_USUAL, _FAR = 2.5, 6  # standard deviations
_NARROW = 0.2  # of the narrowest state's standard deviation
_MANY_FAR = 0.05  # of the frames
_ENDLESS = 1e6  # frames, in an expected visit
_EXCERPTS, _FEWEST_RESIDUALS, _MOST_RESIDUALS = 4, 100, 800
_SPREADS = (0.5, 1.6)  # of residuals that pass
_CORRELATED = 0.5


class Fault(Enum):
    OTHER_SCALE = auto()  # figures: the input's lowest and highest, then the model's
    FAR_FRAMES = auto()  # their share
    NEVER_LEFT = auto()
    WIDE_RESIDUALS = auto()  # their root mean square
    NARROW_RESIDUALS = auto()
    CORRELATED_RESIDUALS = auto()  # with those of the frame before


class Finding(NamedTuple):
    fault: Fault
    subject: int  # a channel of what the states emit; or the state that is never left
    figures: tuple[float, ...] = ()


def check_fit(hmms: Sequence[HMM], data: Sequences, *, with_residuals: bool) -> list[Finding]:
    """`hmms` has a model's HMM for each class. Only the data's worst kind of fault is given."""
    first = hmms[0]
    states = sum(hmm.states for hmm in hmms)
    if len(data.frames) < _FEWEST_FRAMES or states > _MOST_STATES:
        return []
    found = list(_find_endless_states(first, len(data.frames))) if len(hmms) == 1 else []
    emissions = [hmm.emission for hmm in hmms if isinstance(hmm.emission, NumericEmission)]
    if not emissions or isinstance(first.features, Movement):  # A movement is scaled to fit.
        return found
    emitted = first.emitted(data) if first.features else data
    size = max(_CELLS // (states * emitted.channels), _FEWEST_RESIDUALS * 2)
    sample = emitted.frames[:: len(emitted.frames) // size + 1]
    centres = np.vstack([emission.centres for emission in emissions])
    spreads = np.vstack([emission.spreads for emission in emissions])
    if emissions[0].reads == "counts":
        spreads = np.maximum(spreads, 1)
    faults = list(_compare_scales(sample, centres, spreads)) or list(
        _find_far_frames(sample, centres, spreads)
    )
    # Weighted emissions already allow for a poor fit, frame by frame.
    if with_residuals and not faults and len(hmms) == 1 and first.emission_weight == 1:
        faults = list(_judge_residuals(first, emitted, min(size, _MOST_RESIDUALS)))[:1]
    return found + faults


def _find_endless_states(hmm: HMM, frames: int) -> Iterator[Finding]:
    """States that are almost never left. One with no exit at all is absorbing by design."""
    stays = hmm.chain.dwell_times()
    for state in np.flatnonzero(np.isfinite(stays) & (stays > max(_ENDLESS, 100 * frames))):
        yield Finding(Fault.NEVER_LEFT, int(state))


def _compare_scales(frames: Floats, centres: Floats, spreads: Floats) -> Iterator[Finding]:
    lows, highs = (centres - _USUAL * spreads).min(axis=0), (centres + _USUAL * spreads).max(axis=0)
    for channel, (values, low, high) in enumerate(zip(frames.T, lows, highs, strict=True)):
        seen = values[~np.isnan(values)]
        if len(seen) >= _FEWEST_FRAMES and (
            is_outside(seen, np.array([low, high]))
            or 0 < seen.std() < _NARROW * spreads[:, channel].min()
        ):
            yield Finding(Fault.OTHER_SCALE, channel, (seen.min(), seen.max(), low, high))


def is_outside(values: Floats, known: Floats, margin: float = 1) -> bool:
    """Whether nine in ten of the values are beyond `known`, by `margin` times its width."""
    room = margin * np.ptp(known)
    is_far = (values < known.min() - room) | (values > known.max() + room)
    return bool(room > 0 and is_far.mean() > 0.9)


def _find_far_frames(frames: Floats, centres: Floats, spreads: Floats) -> Iterator[Finding]:
    distances = np.nan_to_num(np.abs(frames[:, None] - centres) / spreads)
    nearest = distances[np.arange(len(frames)), distances.max(axis=2).argmin(axis=1)]
    far = nearest[nearest.max(axis=1) > _FAR]
    if len(far) >= max(_MANY_FAR * len(frames), 3):
        channel = int(np.bincount(far.argmax(axis=1)).argmax())
        yield Finding(Fault.FAR_FRAMES, channel, (len(far) / len(frames),))


def _judge_residuals(hmm: HMM, emitted: Sequences, size: int) -> Iterator[Finding]:
    if len(emitted.frames) < _FEWEST_RESIDUALS:
        return
    from hmm_tui.hmm.residuals import find_residuals

    length = min(size, len(emitted.frames)) // _EXCERPTS
    firsts = np.arange(_EXCERPTS) * (len(emitted.frames) // _EXCERPTS)
    ends = emitted.offsets[np.searchsorted(emitted.offsets, firsts, side="right")]
    parts = [
        find_residuals(hmm, emitted.frames[first : min(first + length, end)], is_excerpt=True)
        for first, end in zip(firsts, ends, strict=True)
    ]
    for channel in range(emitted.channels):
        # An excerpt's first residual is from a guess, and no pair may span two excerpts.
        values = np.concatenate([np.append(np.nan, part[1:, channel]) for part in parts])
        products = values[1:] * values[:-1]
        if np.count_nonzero(~np.isnan(products)) < _FEWEST_RESIDUALS * 0.9:
            continue
        spread = float(np.sqrt(np.nanmean(values**2)))
        if spread > _SPREADS[1]:
            yield Finding(Fault.WIDE_RESIDUALS, channel, (spread,))
        elif hmm.features or not np.nanstd(values):  # Features may be smooth by design.
            continue
        elif spread >= _SPREADS[0]:
            correlation = (np.nanmean(products) - np.nanmean(values) ** 2) / np.nanvar(values)
            if correlation > _CORRELATED:
                yield Finding(Fault.CORRELATED_RESIDUALS, channel, (min(correlation, 1),))
        elif hmm.emission.reads == "numbers":  # Those of rare counts are narrow in any fit.
            yield Finding(Fault.NARROW_RESIDUALS, channel, (spread,))
