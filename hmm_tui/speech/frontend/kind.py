"""This package's entry in the registry of kinds."""

from hmm_tui.jobs.kinds import Kind

_HERE = "hmm_tui.speech.frontend"

KINDS = [
    Kind(
        noun="a speech recogniser",
        plural="speech recognisers",
        model="hmm_tui.speech.model:Recogniser",
        record_key="spoken_words",
        is_archived=True,
        parts={
            "suits": f"{_HERE}.suitability:judge_inputs",
            "train": f"{_HERE}.train_job:train",
            "decode": f"{_HERE}.decode_job:decode",
            "explain": f"{_HERE}.explain_job:explain",
            "evaluate": f"{_HERE}.evaluation:evaluate",
            "eval": f"{_HERE}.evaluation:report_evaluation",
            "pages": f"{_HERE}.pages.kind:SpeechPages",
            "show": f"{_HERE}.model_tables:show",
        },
    )
]
