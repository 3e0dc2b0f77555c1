"""Channels with no level to return to, such as prices and running totals.

States fitted to their values would only tell early from late, so their changes are fitted.
"""

import numpy as np

from hmm_tui.hmm.sequences import Sequences
from hmm_tui.support.arrays import Floats

_FEWEST_FRAMES = 30  # in a sequence
_FEWEST_MOVES = 15  # Fewer may be steps between levels.
_JUDGED_SEQUENCES = 40
_JUDGED_FRAMES = 100_000  # of each
_FEW_CHANNELS = 6  # Among more, a few that wander don't decide the states.
_STEP = 0.35  # of the range; a move as large is from one level to another
_ONE_WAY = 0.95  # the share of a total's moves that go its way; the rest are corrections
_STEADY = 0.9  # the correlation with time of a value that grows or falls throughout
# Over 4 frames, the median move is this many times that over 1: about 1 for noise round a level,
# 2 for a random walk, and 4 for a smooth movement.
_WALK_OVER_4 = (1.5, 2.9)
_WALK_OVER_16 = (2.2, 8.0)


def features_for_trends(data: Sequences) -> tuple[str, ...]:
    """Nothing if no channel has a trend."""
    long = np.flatnonzero(data.lengths >= _FEWEST_FRAMES)
    if data.frames.ndim == 1 or 2 * data.lengths[long].sum() <= len(data.frames):
        return ()
    spans = [data.offsets[at : at + 2] for at in long[:: len(long) // _JUDGED_SEQUENCES + 1]]
    groups: dict[str, list[str]] = {}
    for channel, values in enumerate(data.frames.T):
        parts = [values[first:stop][:_JUDGED_FRAMES] for first, stop in spans]
        parts = [part[~np.isnan(part)] for part in parts]
        parts = [part for part in parts if len(part) >= _FEWEST_FRAMES and np.ptp(part) > 0]
        step = _choose_step(parts, is_positive=not (values <= 0).any()) if parts else "raw"
        groups.setdefault(step, []).append(str(channel + 1))
    if data.channels > _FEW_CHANNELS and 2 * len(groups.get("raw", ())) > data.channels:
        return ()
    if len(groups) == 1:
        return tuple(groups.keys() - {"raw"})
    return tuple(f"{step}@{'+'.join(channels)}" for step, channels in groups.items())


def _choose_step(parts: list[Floats], *, is_positive: bool) -> str:
    moves = _moves(parts, 1)
    counts = np.count_nonzero(moves > 0), np.count_nonzero(moves < 0)
    if max(counts) >= max(_ONE_WAY * sum(counts), _FEWEST_MOVES * len(parts)) and _is_steady(parts):
        if moves.std() <= 1e-6 * np.abs(moves).max():
            return "raw"  # A counter that never varies its step has no changes to fit.
        # A total falls by a correction, or not at all. What mostly grows also dips a little.
        dips = np.count_nonzero((moves < 0) & (moves > -np.median(np.abs(moves))))
        return "increase" if counts[0] > counts[1] and not dips else "difference"
    # A price that is quoted coarsely often stays as it was, which says nothing of its walk.
    parts = [part[np.append(True, np.diff(part) != 0)] for part in parts]
    parts = [part for part in parts if len(part) >= _FEWEST_FRAMES]
    if not parts:
        return "raw"
    if is_positive and _wanders(logs := [np.log(part) for part in parts]):
        # The Jacobian makes the two likelihoods comparable.
        scale = np.exp(np.concatenate(logs).mean())
        if np.abs(_moves(logs, 1)).mean() * scale < 1.02 * np.abs(_moves(parts, 1)).mean():
            return "log-return"
    return "difference" if _wanders(parts) else "raw"


def _wanders(parts: list[Floats]) -> bool:
    """Whether the values spread like a random walk, or drift, and are not drawn back."""
    one, four, sixteen = (np.median(np.abs(_moves(parts, lag))) for lag in (1, 4, 16))
    if four < _WALK_OVER_4[0] * one or sixteen < _WALK_OVER_16[0] * one:
        return False
    if np.median([np.abs(np.diff(part)).max() / np.ptp(part) for part in parts]) > _STEP:
        return False
    # Dickey and Fuller's statistic, n(1 - ρ). For walks it averages 3, and seldom passes 20 in one.
    pull = sum(np.square(np.diff(part)).sum() for part in parts) / sum(2 * p.var() for p in parts)
    if pull > 4 + 20 / len(parts):
        return False
    is_walk = four < _WALK_OVER_4[1] * one and sixteen < _WALK_OVER_16[1] * one
    return bool(is_walk or _is_steady(parts))


def _is_steady(parts: list[Floats]) -> bool:
    ranks = (np.sort(part).searchsorted(part) for part in parts)
    correlations = [np.corrcoef(rank, np.arange(len(rank)))[0, 1] for rank in ranks]
    return bool(abs(np.median(correlations)) > _STEADY)


def _moves(parts: list[Floats], lag: int) -> Floats:
    return np.concatenate([part[lag:] - part[:-lag] for part in parts])
