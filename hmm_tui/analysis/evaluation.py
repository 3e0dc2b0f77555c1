"""A model's answers beside the true labels, and every figure that follows from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hmm_tui.analysis.scored_input import DOUBTFUL_BELOW
from hmm_tui.support.arrays import Bools, Floats, Ints

_CALIBRATION_BINS = 10


class HitRate(NamedTuple):
    hits: int
    total: int

    @property
    def share(self) -> float | None:
        return self.hits / self.total if self.total else None


class Retrieval(NamedTuple):
    """Of the things `found`, so many were `right`, out of all that were `wanted`."""

    right: int
    found: int
    wanted: int

    @property
    def precision(self) -> float | None:
        return HitRate(self.right, self.found).share

    @property
    def recall(self) -> float | None:
        return HitRate(self.right, self.wanted).share

    @property
    def f1(self) -> float:
        return 2 * self.right / max(self.found + self.wanted, 1)


class Confusion(NamedTuple):
    truth: int
    answer: int
    times: int


@dataclass(frozen=True)
class Evaluation:
    """Items are words, frames or whole sequences, in flat arrays that index `labels`.

    An item with no true label has -1 in `truth`, and counts for nothing.
    """

    item_noun: str
    labels: Sequence[str]  # the model's, then any that only the test file has
    truth: Ints
    answers: Ints
    confidence: Floats
    offsets: Ints  # of the sentences or sequences
    unknown: Bools | None = None
    has_runs: bool = False  # neighbouring items with the same error are one case, as frames are

    @cached_property
    def labelled(self) -> Bools:
        return self.truth >= 0

    @cached_property
    def right(self) -> Bools:
        right: Bools = self.truth == self.answers
        return right

    @property
    def count(self) -> int:
        return int(self.labelled.sum())

    @property
    def accuracy(self) -> float:
        return int(self.right.sum()) / self.count

    def accuracy_among(self, chosen: Bools) -> HitRate:
        return HitRate(int((self.right & chosen).sum()), int((self.labelled & chosen).sum()))

    @cached_property
    def matrix(self) -> Ints:
        """(true label, answer) → items"""
        size = len(self.labels)
        cells = (self.truth * size + self.answers)[self.labelled]
        return np.bincount(cells, minlength=size * size).reshape(size, size)

    def by_label(self) -> dict[str, Retrieval]:
        """For the labels that occur, commonest first."""
        sums = (self.matrix.diagonal(), self.matrix.sum(axis=0), self.matrix.sum(axis=1))
        scores = map(Retrieval, *(column.tolist() for column in sums))
        ranked = sorted(zip(self.labels, scores, strict=True), key=lambda pair: -pair[1].wanted)
        return {label: score for label, score in ranked if score.found or score.wanted}

    def confusions(self) -> list[Confusion]:
        """Commonest first."""
        cells = [
            Confusion(truth, answer, int(self.matrix[truth, answer]))
            for truth, answer in np.argwhere(self.matrix).tolist()
            if truth != answer
        ]
        return sorted(cells, key=lambda cell: -cell.times)

    def items_in(self, truth: int, answer: int) -> Ints:
        """Those in one cell of the matrix."""
        return np.flatnonzero((self.truth == truth) & (self.answers == answer))

    def place_of(self, item: int) -> tuple[int, int]:
        """The item's sentence or sequence, and its position there."""
        sequence = int(np.searchsorted(self.offsets, item, side="right")) - 1
        return sequence, item - int(self.offsets[sequence])

    @property
    def calibration_error(self) -> float:
        """The mean gap between confidence and accuracy, over ten equal ranges of confidence."""
        confidence, right = self.confidence[self.labelled], self.right[self.labelled]
        bins = np.minimum(confidence * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(np.int64)
        return float(np.abs(np.bincount(bins, confidence - right)).sum() / self.count)

    @property
    def doubts(self) -> Retrieval:
        """How well the mark for doubtful items finds the errors."""
        doubtful = self.labelled & (self.confidence < DOUBTFUL_BELOW)
        wrong = self.labelled & ~self.right
        return Retrieval(int((doubtful & wrong).sum()), int(doubtful.sum()), int(wrong.sum()))
