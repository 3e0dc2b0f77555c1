"""Series models and class models, as the registry knows them."""

from hmm_tui.jobs.kinds import Kind

CLASSES = Kind(
    noun="a model of classes",
    model="hmm_tui.series.classes:ClassModel",
    record_key="classes",
    parts={"pages": "hmm_tui.series.frontend.pages.kind:SeriesPages"},
)

SERIES = Kind(
    noun="a series model",
    model="hmm_tui.series.model:SeriesModel",
    record_key="",
    parts={"pages": "hmm_tui.series.frontend.pages.kind:SeriesPages"},
)

KINDS = (CLASSES, SERIES)
