"""Parts of the training data: a fair share of a large set, and folds to hold out."""

import numpy as np

from hmm_tui.hmm.sequences import UNLABELLED, Sequences
from hmm_tui.support.arrays import Ints

FOLDS = 3
_STRETCHES = 40


def thinned(batch: Sequences, most: int, *, whole_sequences: bool = False) -> Sequences:
    """About `most` frames, in runs from all over the data; the batch itself if it has no more."""
    if len(batch.frames) <= most:
        return batch
    pieces = batch if whole_sequences else cut(batch, most // _STRETCHES)
    order = _shuffled(pieces.sequences)
    if pieces.labels is not None:
        order = _with_every_label_first(order, pieces.labels, pieces.offsets)
    count = np.searchsorted(pieces.lengths[order].cumsum(), most) + 1
    return pieces.chosen(np.sort(order[:count]))


def cut(batch: Sequences, longest: int) -> Sequences:
    """The same frames, with each long sequence in equal pieces, and no empty ones."""
    counts = -(-batch.lengths // longest)
    sequence = np.repeat(np.arange(batch.sequences), counts)
    piece = np.arange(len(sequence)) - np.repeat(counts.cumsum() - counts, counts)
    firsts = batch.offsets[sequence] + piece * batch.lengths[sequence] // counts[sequence]
    return batch._replace(offsets=np.append(firsts, len(batch.frames)))


def folds(batch: Sequences) -> list[tuple[Sequences, Sequences]]:
    """What to train on and what to hold out. Sequences stay whole if there are enough of them."""
    steps = len(batch.frames)
    if batch.lengths.max() * FOLDS > steps:
        batch = cut(batch, max(1, steps // (4 * FOLDS)))
    numbers = np.flatnonzero(batch.lengths)
    fold_of = _shuffled(len(numbers)) % FOLDS
    return [
        (batch.chosen(numbers[fold_of != fold]), batch.chosen(numbers[fold_of == fold]))
        for fold in range(FOLDS if len(numbers) >= FOLDS else 0)
    ]


def _shuffled(count: int) -> Ints:
    """The same whatever the seed. A stride could fall in step with the order of the data."""
    return np.random.default_rng(0).permutation(count)


def _with_every_label_first(order: Ints, labels: Ints, offsets: Ints) -> Ints:
    found, steps = np.unique(labels, return_index=True)
    holders = np.searchsorted(offsets, steps[found != UNLABELLED], side="right") - 1
    return order[np.argsort(~np.isin(order, holders), kind="stable")]
