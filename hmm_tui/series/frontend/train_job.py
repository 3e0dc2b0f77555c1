"""`train`, on tables, files of symbols and FASTA."""

from collections.abc import Iterator, Sequence
from typing import Any, Unpack

from hmm_tui.formats.tables.table import Table
from hmm_tui.jobs.inputs import Input
from hmm_tui.jobs.results import Piece, TrainingResult
from hmm_tui.series.frontend.files import TableOptions, dialect_in
from hmm_tui.series.frontend.options import SeriesOptions, names_in, sizes_in
from hmm_tui.series.frontend.training import TrainedSeries, train_on_sources
from hmm_tui.series.model import SeriesModel
from hmm_tui.series.roles import Roles
from hmm_tui.support.progress import Progress
from hmm_tui.support.record import Provenance
from hmm_tui.training.recipe import DEFAULT_RECIPE, Recipe


class SeriesTraining(TrainingResult):
    def __init__(self, trained: TrainedSeries) -> None:
        self.model = trained.model
        self.trained = trained

    def as_json(self) -> Iterator[dict[str, Any]]:
        trained = self.trained
        yield {
            "frames": trained.frames,
            "sequences": trained.sequences,
            "columns": trained.columns,
            "log_likelihood": trained.log_likelihood,
            "log_likelihoods": trained.log_likelihoods,
            "sizes": [size._asdict() for size in trained.sizes],
            "notes": trained.notes,
        }

    def as_plain(self) -> Iterator[Piece]:
        return self._report(with_chart=False)

    def as_rich(self) -> Iterator[Piece]:
        return self._report(with_chart=True)

    def _report(self, *, with_chart: bool) -> Iterator[Piece]:
        from hmm_tui.series.frontend.training_report import training_report

        return training_report(self.trained, with_chart=with_chart)


def train_on_series(
    inputs: Sequence[Input | Table],
    provenance: Provenance,
    progress: Progress,
    *,
    label: str = "",
    states: str | None = None,
    class_: str = "",
    repetitions: bool = False,
    columns: str = "",
    emission: str | None = None,
    covariance: Any = None,
    components: int | None = None,
    lags: int | None = None,
    features: Any = None,
    min_stay: int = 1,
    emission_weight: float | None = None,
    left_to_right: bool = False,
    names: str = "",
    from_: SeriesModel | None = None,
    freeze: str = "",
    iterations: int = DEFAULT_RECIPE.iterations,
    restarts: Any = DEFAULT_RECIPE.restarts,
    seed: int = DEFAULT_RECIPE.seed,
    **table: Unpack[TableOptions],
) -> SeriesTraining:
    recipe = Recipe(
        family=emission,
        covariance=covariance,
        components=components,
        topology="left-to-right" if left_to_right else None,
        iterations=iterations,
        restarts=restarts,
        seed=seed,
        lags=lags,
        features=features,
        min_stay=min_stay,
        emission_weight=emission_weight,
    )
    options = SeriesOptions(
        roles=Roles(
            names_in(columns), label, class_, table.get("sequence", ""), table.get("time", "")
        ),
        states=sizes_in(states),
        recipe=recipe,
        start=from_,
        frozen=names_in(freeze),
        state_names=names_in(names),
        provenance=provenance,
        dialect=dialect_in(table),
        repetitions=repetitions,
    )
    sources = [each if isinstance(each, Table) else each.open_text() for each in inputs]
    return SeriesTraining(train_on_sources(sources, options, progress))
