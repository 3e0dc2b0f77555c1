"""Tells classes of binary files apart by their mean byte."""

from dataclasses import dataclass, field

import numpy as np

from hmm_tui.support.record import Provenance


@dataclass(frozen=True)
class LevelModel:
    labels: tuple
    levels: np.ndarray
    provenance: Provenance = field(default_factory=Provenance)

    kind = "levels"
    summary = "a level for each class"

    @classmethod
    def from_record(cls, record):
        labels = record.names("labels")
        levels = record.floats("levels", (len(labels),))
        return cls(labels, levels, record.value("provenance", Provenance))

    def to_record(self):
        fields = {"labels": self.labels, "levels": self.levels, "provenance": self.provenance}
        return {"format": 2, **fields}

    def classify(self, data):
        return int(np.abs(self.levels - np.mean(list(data))).argmin())
