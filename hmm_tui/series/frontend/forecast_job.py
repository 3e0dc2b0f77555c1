"""`forecast`: the states and observations to expect after each sequence."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Unpack

from hmm_tui.analysis.paths import name_labels
from hmm_tui.jobs.inputs import Input
from hmm_tui.jobs.results import Note, Piece, Result, Results
from hmm_tui.series.classes import ClassModel
from hmm_tui.series.forecast import Forecast
from hmm_tui.series.frontend.class_choice import choose_class
from hmm_tui.series.frontend.files import TableOptions, notes_on, read_recording
from hmm_tui.series.model import SeriesModel
from hmm_tui.support.arrays import Floats


@dataclass(frozen=True)
class SequenceForecast(Result):
    model: SeriesModel
    name: str
    frames: int
    now: Floats  # the posterior of each state at the last frame
    ahead: Forecast
    show_name: bool

    def as_json(self) -> Iterator[dict[str, Any]]:
        states, ahead = self.model.states, self.ahead
        spreads = () if ahead.spreads is None else zip(ahead.outcomes, ahead.spreads.T, strict=True)
        yield {
            "sequence": self.name,
            "now": dict(zip(states, self.now.tolist(), strict=True)),
            "states": name_labels(ahead.chances.argmax(axis=1), states),
            "probabilities": dict(zip(states, ahead.chances.T, strict=True)),
            "expected": dict(zip(ahead.outcomes, ahead.expected.T, strict=True)),
            **({"spread": dict(spreads)} if spreads else {}),
        }

    def as_plain(self) -> Iterator[Piece]:
        from hmm_tui.series.frontend.reports import forecast_table
        from hmm_tui.views.model_tables import heading

        if self.show_name:
            yield heading(f"After frame {self.frames:,} of {self.name}")
        else:
            yield heading(f"After frame {self.frames:,}")
        yield forecast_table(self.model, self.ahead)


def forecast_series(
    model: SeriesModel, given: Input, *, steps: int, **table: Unpack[TableOptions]
) -> Results:
    recording = read_recording(given.open_text(), model, **table)
    yield from map(Note, notes_on(recording, model))
    if model.hmm.features:
        yield Note("The forecast is of the model's features, and not of the table's columns.")
    by_sequence = model.hmm.posterior_many(recording.data)
    for index, posteriors in enumerate(by_sequence):
        if len(posteriors):
            name, now = recording.sequence_names[index], posteriors[-1]
            ahead = model.forecast(recording.sequence(index), now, steps)
            yield SequenceForecast(
                model, name, len(posteriors), now, ahead, recording.sequences > 1
            )


def forecast_class(
    model: ClassModel, given: Input, *, steps: int, class_: str = "", **table: Unpack[TableOptions]
) -> Results:
    return forecast_series(choose_class(model, class_), given, steps=steps, **table)
