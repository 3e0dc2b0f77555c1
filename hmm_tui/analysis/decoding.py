"""One input decoded: its labels, and how sure the model is of each."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from hmm_tui.analysis.scored_input import DOUBTFUL_BELOW, ScoredInput
from hmm_tui.hmm.sequences import require_whole
from hmm_tui.lattice.base import SILENT
from hmm_tui.lattice.trellis import Trellis
from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.support.errors import InputError
from hmm_tui.support.labels import UNKNOWN, indices_in
from hmm_tui.support.quoting import listed, quoted


class Decoding:
    """Positions count from 0, and a label is an index into `scored.labels`."""

    def __init__(self, scored: ScoredInput, pins: Mapping[int, int] | None = None) -> None:
        self.scored = scored
        self.pins = dict(pins or {})
        for position, label in self.pins.items():
            require_whole("pinned position", position, 0, len(scored) - 1)
            require_whole("pinned label", label, 0, len(scored.labels) - 1)
        self.trellis = Trellis(scored.lattice.pinned(self.pins))
        self.labels: Ints = scored.lattice.label_of[self.trellis.path]
        self.log_probability = self.trellis.log_probability

    def __len__(self) -> int:
        return len(self.labels)

    def name(self, position: int) -> str:
        return self.scored.labels[int(self.labels[position])]

    @cached_property
    def posteriors(self) -> Floats:
        """(steps, labels): the posterior of each label, given the whole input and the pins."""
        return self.scored.lattice.sum_by_label(self.trellis.posterior)

    @cached_property
    def confidence(self) -> Floats:
        return self.posteriors[np.arange(len(self)), self.labels]

    @cached_property
    def one_by_one(self) -> Ints:
        """The label with the best emission at each position, whatever the transitions say."""
        lattice = self.scored.lattice
        columns, states = np.unique(lattice.emission_of, return_index=True)
        columns, states = columns[columns != SILENT], states[columns != SILENT]
        uses_all = len(columns) == lattice.emissions.shape[1]
        best = (lattice.emissions if uses_all else lattice.emissions[:, columns]).argmax(axis=1)
        labels: Ints = lattice.label_of[states][best[lattice.emission_rows(np.arange(len(self)))]]
        return labels

    def is_doubtful(self, position: int) -> bool:
        return bool(self.confidence[position] < DOUBTFUL_BELOW)

    def unpinned_at(self, position: int) -> "Decoding":
        if position not in self.pins:
            return self
        return Decoding(self.scored, {at: pin for at, pin in self.pins.items() if at != position})

    def label_named(self, name: str) -> int:
        """In any letter case, unless the case tells two labels apart."""
        labels, message = self.scored.labels, self.scored.terminology.no_such_label
        label = int(indices_in(labels, [name])[0])
        if label == UNKNOWN:
            raise InputError(message.format(name=quoted(name), labels=listed(labels)))
        return label
