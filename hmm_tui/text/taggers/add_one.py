"""Add-one smoothing, which the textbook tagger uses throughout and the others for the first tag."""

from hmm_tui.support.arrays import Floats


def add_one(counts: Floats) -> Floats:
    smoothed: Floats = (counts + 1) / (counts + 1).sum(axis=-1, keepdims=True)
    return smoothed
