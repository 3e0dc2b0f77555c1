from itertools import groupby, pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from hmm_tui.series.segments import segments_of
from hmm_tui.support.arrays import offsets_of


@given(st.lists(st.lists(st.integers(0, 2), max_size=8), min_size=1, max_size=4))
def test_segments_agree_with_counting_by_hand(paths):
    flat = np.array([state for path in paths for state in path], dtype=np.int64)
    found = segments_of(flat, offsets_of(map(len, paths)))
    runs = [(at, s, len(list(run))) for at, path in enumerate(paths) for s, run in groupby(path)]
    assert list(zip(found.sequences, found.states, found.lengths, strict=True)) == runs
    for path, frames, entries in zip(paths, found.frames_in(3), found.entries(3), strict=True):
        assert frames.tolist() == [path.count(state) for state in range(3)]
        assert entries.tolist() == [sum(a != b == s for a, b in pairwise(path)) for s in range(3)]
