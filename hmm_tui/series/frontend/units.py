"""Notices observations that are in another unit than another file's."""

from collections.abc import Iterator, Sequence

import numpy as np

from hmm_tui.formats.tables.table import unit_of
from hmm_tui.series.checks import is_outside
from hmm_tui.series.recording import Recording
from hmm_tui.support.errors import InputError
from hmm_tui.support.quoting import quoted

_FEWEST_FRAMES = 20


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
            if min(len(wide), len(narrow)) >= _FEWEST_FRAMES and is_outside(narrow, wide, 0.5):
                yield f"{quoted(one.name)} lies far apart in {files}. Check their units."
