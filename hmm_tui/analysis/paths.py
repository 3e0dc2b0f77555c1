"""What is read off one path of labels."""

from collections.abc import Sequence

import numpy as np

from hmm_tui.support.arrays import Ints


def name_labels(path: Ints, names: Sequence[str]) -> list[str]:
    named: list[str] = np.array(names, dtype=object)[path].tolist()
    return named


def find_run_starts(path: Ints) -> Ints:
    return np.flatnonzero(np.diff(path, prepend=-1))


def count_entries(path: Ints, names: Sequence[str]) -> dict[str, int]:
    """How often each label is entered from another. To start with a label is not to enter it."""
    entered = path[1:][path[1:] != path[:-1]]
    return dict(zip(names, np.bincount(entered, minlength=len(names)).tolist(), strict=True))
