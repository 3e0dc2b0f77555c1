"""`hmm-tui train` on tables, symbol files and FASTA."""

from collections.abc import Sequence

from hmm_tui.cli import output
from hmm_tui.formats.text_source import TextSource
from hmm_tui.jobs import store
from hmm_tui.series.frontend.options import SeriesOptions
from hmm_tui.series.frontend.training import train_series


def train_and_save(
    sources: Sequence[TextSource],
    target: str,
    options: SeriesOptions,
    *,
    force: bool,
    as_json: bool,
) -> None:
    with output.progress_bar() as progress:
        trained = train_series(sources, options, progress)
    path = store.save(trained.model, target, overwrite=force)
    if as_json:
        facts = {
            "path": str(path),
            "kind": trained.model.kind,
            "labels": trained.model.labels,
            "columns": trained.model.schema.columns,
            "log_likelihood": trained.log_likelihood,
            "log_likelihoods": trained.log_likelihoods,
            "sizes": [size._asdict() for size in trained.sizes],
            "notes": trained.notes,
        }
        output.write_json([facts])
    else:
        from hmm_tui.series.frontend.training_report import training_report

        output.show(*training_report(trained, with_chart=output.on_terminal()))
    output.note(f"Saved {path}")
