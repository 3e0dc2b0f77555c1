"""Notices observations that are in another unit than a model's, or than another file's."""

from collections.abc import Iterator, Sequence

import numpy as np

from hmm_tui.formats.tables.table import unit_of
from hmm_tui.series.classes import ClassModel
from hmm_tui.series.model import SeriesModel
from hmm_tui.series.recording import Recording
from hmm_tui.support.arrays import Floats
from hmm_tui.support.errors import InputError
from hmm_tui.support.quoting import quoted

_DRAWS = 50  # from each state
_MOST_STATES = 200
_FEWEST_FRAMES = 20
_NARROW = 0.2  # of the narrowest state's standard deviation


def check_scale(recording: Recording, model: SeriesModel | ClassModel) -> Iterator[str]:
    """A note on each column that is far from what the model emits.

    If its heading also states a unit that the model's doesn't, it is refused.
    """
    states = [member.hmm.states for member in model.members]
    if model.schema.symbols or len(recording) < _FEWEST_FRAMES or sum(states) > _MOST_STATES:
        return
    if model.members[0].hmm.features:  # The model doesn't know the scale of its input.
        return
    random = np.random.default_rng(0)
    draws = np.concatenate(
        [
            member.hmm.emission.sample(np.repeat(np.arange(count), _DRAWS), random)
            for member, count in zip(model.members, states, strict=True)
        ]
    ).reshape(sum(states), _DRAWS, -1)
    frames = recording.frames[:: len(recording) // 10_000 + 1]
    for channel, column in enumerate(recording.columns):
        seen, known = frames[:, channel], draws[:, :, channel]
        seen = seen[~np.isnan(seen)]
        if len(seen) < _FEWEST_FRAMES:
            continue
        if _is_outside(seen, known) or 0 < seen.std() < _NARROW * known.std(axis=1).min():
            finding = (
                f"{quoted(column.name)} runs from {seen.min():.3g} to {seen.max():.3g}, and the "
                f"model expects about {known.min():.3g} to {known.max():.3g}."
            )
            if unit_of(column.name) not in ("", unit_of(model.schema.channel_names[channel])):
                raise InputError(f"{finding} Convert it to the model's unit.")
            yield f"{finding} If it is in another unit, the states are wrong."


def compare_units(recordings: Sequence[Recording]) -> Iterator[str]:
    """Refuses files whose headings state different units, and notes those that lie far apart."""
    first = recordings[0]
    for other in recordings[1:] if first.frames.ndim > 1 else ():
        for channel, (one, two) in enumerate(zip(first.columns, other.columns, strict=True)):
            files = f"{first.table.origin.name} and {other.table.origin.name}"
            if len({unit_of(one.name).casefold(), unit_of(two.name).casefold()} - {""}) > 1:
                raise InputError(
                    f"{files} are in different units: {quoted(one.name)} and {quoted(two.name)}. "
                    "Convert one of them."
                )
            values = [each.frames[:, channel] for each in (first, other)]
            wide, narrow = sorted(
                (v[~np.isnan(v)] for v in values), key=lambda v: -v.std() if len(v) else 0
            )
            if min(len(wide), len(narrow)) >= _FEWEST_FRAMES and _is_outside(narrow, wide, 0.5):
                yield f"{quoted(one.name)} lies far apart in {files}. Check their units."


def _is_outside(values: Floats, known: Floats, margin: float = 1) -> bool:
    """Whether nine in ten of the values are beyond `known`, by `margin` times its width."""
    room = margin * np.ptp(known)
    is_far = (values < known.min() - room) | (values > known.max() + room)
    return bool(room > 0 and is_far.mean() > 0.9)
