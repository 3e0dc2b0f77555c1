"""Parts of the training data: a fair share of a large set, and folds to hold out."""

import numpy as np

from hmm_tui.hmm.sequences import UNLABELLED, Sequences
from hmm_tui.support.arrays import Ints

FOLDS = 3
_STRETCHES = 40


def subsample(data: Sequences, most: int, *, whole_sequences: bool = False) -> Sequences:
    """About `most` frames, in runs from all over the data; the data itself if it has no more."""
    if len(data.frames) <= most:
        return data
    pieces = data if whole_sequences else cut(data, most // _STRETCHES)
    order = _shuffle(pieces.sequences)
    if pieces.labels is not None:
        order = _with_every_label_first(order, pieces.labels, pieces.offsets)
    count = np.searchsorted(pieces.lengths[order].cumsum(), most) + 1
    return pieces.select(np.sort(order[:count]))


def cut(data: Sequences, longest: int) -> Sequences:
    """The same frames, with each long sequence in equal pieces, and no empty ones."""
    counts = -(-data.lengths // longest)
    sequence = np.repeat(np.arange(data.sequences), counts)
    piece = np.arange(len(sequence)) - np.repeat(counts.cumsum() - counts, counts)
    firsts = data.offsets[sequence] + piece * data.lengths[sequence] // counts[sequence]
    return data._replace(offsets=np.append(firsts, len(data.frames)))


def folds(data: Sequences) -> list[tuple[Sequences, Sequences]]:
    """What to train on and what to hold out."""
    parts = deal(data)
    return [
        (Sequences.concatenate([part for part in parts if part is not held]), held)
        for held in parts
    ]


def deal(data: Sequences, *, singly_up_to: int = 0) -> list[Sequences]:
    """The data in parts to hold out. Sequences stay whole if there are enough of them."""
    steps = len(data.frames)
    if data.lengths.max() * 2 >= steps:
        data = cut(data, max(1, steps // (4 * FOLDS)))
    numbers = np.flatnonzero(data.lengths)
    if len(numbers) < FOLDS:
        return []
    count = len(numbers) if len(numbers) <= singly_up_to else FOLDS
    fold_of = _shuffle(len(numbers)) % count
    return [data.select(numbers[fold_of == fold]) for fold in range(count)]


def _shuffle(count: int) -> Ints:
    """The same whatever the seed. A stride could fall in step with the order of the data."""
    return np.random.default_rng(0).permutation(count)


def _with_every_label_first(order: Ints, labels: Ints, offsets: Ints) -> Ints:
    found, steps = np.unique(labels, return_index=True)
    holders = np.searchsorted(offsets, steps[found != UNLABELLED], side="right") - 1
    return order[np.argsort(~np.isin(order, holders), kind="stable")]
