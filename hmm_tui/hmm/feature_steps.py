"""The steps that features are made of. Each turns (frames, channels) into as many rows."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from hmm_tui.compute.jit import Kernel
from hmm_tui.hmm.sequences import Sequences
from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.support.errors import InputError

_CANCELLED = 1e-6  # A running sum that has shrunk this far has lost digits, and is taken afresh.


class StepKind(NamedTuple):
    title: str  # the name of a result
    compute: Callable[[Sequences, int], Floats]  # given the window
    invert: Callable[[Floats], Floats] | None = None  # for one sequence, up to its level
    has_window: bool = False
    reach: int = 0  # the earlier frames that it reads, if it has no window
    reads_ahead: bool = False
    joins_channels: bool = False


def _difference(data: Sequences, window: int) -> Floats:
    changes: Floats = np.diff(data.frames, axis=0, prepend=np.nan)
    changes[data.offsets[:-1][data.lengths > 0]] = np.nan
    return changes


def _increase(data: Sequences, window: int) -> Floats:
    """A fall in a running total is a correction or a reset, and says nothing of what was added."""
    changes = _difference(data, window)
    changes[changes < 0] = np.nan
    return changes


def _log_return(data: Sequences, window: int) -> Floats:
    if (wrong := data.frames[data.frames <= 0]).size:
        raise InputError(
            f"A log return needs values above 0, not {wrong[0]:g}. If that marks a gap, write NA; "
            "or else train on differences."
        )
    return _difference(data._replace(frames=np.log(data.frames)), window)


def _log(data: Sequences, window: int) -> Floats:
    """A gap where there is no logarithm, as for the deviation of a sensor that is stuck."""
    logs: Floats = np.log(np.where(data.frames > 0, data.frames, np.nan))
    return logs


def _magnitude(data: Sequences, window: int) -> Floats:
    lengths: Floats = np.linalg.norm(data.frames, axis=1, keepdims=True)
    return lengths


def _standardise(data: Sequences, window: int) -> Floats:
    """A channel that is constant in a sequence becomes 0 there."""
    if len(data.frames) == 0:
        return data.frames
    firsts, lengths = data.offsets[:-1][data.lengths > 0], data.lengths[data.lengths > 0]
    counts = np.maximum(np.add.reduceat(~np.isnan(data.frames), firsts, dtype=np.int64), 1)

    def average(values: Floats) -> Floats:
        return np.repeat(np.add.reduceat(np.nan_to_num(values), firsts) / counts, lengths, axis=0)

    centred: Floats = data.frames - np.fmin.reduceat(data.frames, firsts).repeat(lengths, axis=0)
    centred -= average(centred)
    spreads = np.sqrt(average(centred**2))
    return centred / np.where(spreads > 0, spreads, 1)


def _roll(data: Sequences, window: int, *, deviation: bool) -> Floats:
    frames = np.ascontiguousarray(data.frames)
    rolled = np.full(frames.shape, np.nan)
    _slide.sized(30 * frames.size)(frames, data.offsets, window, deviation, rolled)
    return rolled


@Kernel
def _slide(frames: Floats, offsets: Ints, window: int, deviation: bool, rolled: Floats) -> None:
    """Over the values present among a frame and those before it. Sums are taken from `origin`."""
    for sequence in range(offsets.shape[0] - 1):
        first = offsets[sequence]
        for channel in range(frames.shape[1]):
            count, origin, total, squares, peak = 0, 0.0, 0.0, 0.0, 0.0
            for step in range(first, offsets[sequence + 1]):
                leaving = frames[step - window, channel] if step - window >= first else np.nan
                if leaving == leaving:
                    count -= 1
                    total -= leaving - origin
                    squares -= (leaving - origin) ** 2
                value = frames[step, channel]
                if value != value:
                    continue
                count += 1
                total += value - origin
                squares += (value - origin) ** 2
                peak = max(peak, squares)
                if squares - total * total / count < _CANCELLED * peak:
                    origin, total, squares = value, 0.0, 0.0
                    for earlier in range(max(first, step - window + 1), step):
                        offset = frames[earlier, channel] - origin
                        if offset == offset:
                            total += offset
                            squares += offset * offset
                    peak = squares
                if not deviation:
                    rolled[step, channel] = origin + total / count
                elif count > 1:
                    scatter = max(squares - total * total / count, 0.0)
                    rolled[step, channel] = (scatter / (count - 1)) ** 0.5


def _compound(returns: Floats) -> Floats:
    with np.errstate(over="ignore"):
        prices: Floats = 100 * np.exp(returns.cumsum(axis=0))
    return prices


STEPS = {
    "raw": StepKind("{channel}", lambda data, _: data.frames, np.asarray),
    "difference": StepKind("change in {channel}", _difference, lambda x: x.cumsum(axis=0), reach=1),
    "increase": StepKind("increase in {channel}", _increase, lambda x: x.cumsum(axis=0), reach=1),
    "log-return": StepKind("log return of {channel}", _log_return, _compound, reach=1),
    "mean": StepKind(
        "{window}-frame mean of {channel}",
        lambda data, window: _roll(data, window, deviation=False),
        has_window=True,
    ),
    "deviation": StepKind(
        "{window}-frame sd of {channel}",
        lambda data, window: _roll(data, window, deviation=True),
        has_window=True,
    ),
    "magnitude": StepKind("magnitude of ({channel})", _magnitude, joins_channels=True),
    "standardise": StepKind("standardised {channel}", _standardise, np.asarray, reads_ahead=True),
    "log": StepKind("log {channel}", _log, np.exp),
}
