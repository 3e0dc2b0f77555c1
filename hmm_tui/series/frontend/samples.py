"""A sequence drawn from a model, as a table that the model can read back."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from hmm_tui.analysis.paths import name_labels
from hmm_tui.formats.tables.table import Codes
from hmm_tui.formats.tables.writing import Values, csv_text
from hmm_tui.hmm.model import Sample
from hmm_tui.jobs.results import Result, Results
from hmm_tui.series.classes import ClassModel
from hmm_tui.series.frontend.class_choice import choose_class
from hmm_tui.series.model import SeriesModel


@dataclass(frozen=True)
class DrawnSequence(Result):
    model: SeriesModel
    drawn: Sample

    def as_json(self) -> Iterator[dict[str, Any]]:
        symbols, frames = self.model.symbols, self.drawn.frames
        yield {
            "frames": name_labels(frames, symbols) if symbols else frames,
            "states": name_labels(self.drawn.states, self.model.states),
        }

    def as_plain(self) -> Iterator[bytes]:
        return map(str.encode, sample_text(self.model, self.drawn))


def sample_series(model: SeriesModel, *, frames: int, seed: int) -> Results:
    yield DrawnSequence(model, model.hmm.sample(frames, seed))


def sample_class(model: ClassModel, *, frames: int, seed: int, class_: str = "") -> Results:
    return sample_series(choose_class(model, class_), frames=frames, seed=seed)


def sample_text(model: SeriesModel, drawn: Sample) -> Iterator[str]:
    """CSV in pieces, with the true states beside the observations."""
    names = model.schema.channel_names
    columns: dict[str, Values]
    if model.symbols:
        columns = {names[0]: Codes(drawn.frames, model.symbols)}
    elif not model.hmm.features and (decimals := model.hmm.emission.decimals()):
        columns = dict(zip(names, map(np.round, drawn.frames.T, decimals), strict=True))
    else:
        columns = dict(zip(names, drawn.frames.T, strict=True))
    label = model.schema.label_column or "state"
    columns[f"true {label}" if label in columns else label] = Codes(drawn.states, model.states)
    return csv_text(columns)
