"""Series models and models of classes, as the registry knows them."""

from hmm_tui.jobs.kinds import Kind

_HERE = "hmm_tui.series.frontend"
_COMMON_PARTS = {
    "pages": f"{_HERE}.pages.kind:SeriesPages",
    "explain": f"{_HERE}.explain_job:explain_frame",
    "trellis": f"{_HERE}.explain_job:list_sequences",
    "eval": "hmm_tui.views.assessment:report_assessment",
}

CLASSES = Kind(
    noun="a model of classes",
    plural="models of classes",
    model="hmm_tui.series.classes:ClassModel",
    record_key="classes",
    parts={
        **_COMMON_PARTS,
        "decode": f"{_HERE}.decode_job:decode_classes",
        "score": f"{_HERE}.score_job:score_classes",
        "forecast": f"{_HERE}.forecast_job:forecast_class",
        "sample": f"{_HERE}.samples:sample_class",
        "show": f"{_HERE}.model_tables:show_classes",
        "evaluate": f"{_HERE}.evaluation:evaluate_classes",
    },
)

SERIES = Kind(
    noun="a series model",
    plural="series models",
    model="hmm_tui.series.model:SeriesModel",
    record_key="",
    parts={
        **_COMMON_PARTS,
        "decode": f"{_HERE}.decode_job:decode_series",
        "score": f"{_HERE}.score_job:score_series",
        "forecast": f"{_HERE}.forecast_job:forecast_series",
        "sample": f"{_HERE}.samples:sample_series",
        "show": f"{_HERE}.model_tables:show_series",
        "evaluate": f"{_HERE}.evaluation:evaluate_series",
        "suits": f"{_HERE}.suitability:judge_inputs",
        "train": f"{_HERE}.train_job:train_on_series",  # With --class, it makes a model of classes.
    },
)

KINDS = (CLASSES, SERIES)
