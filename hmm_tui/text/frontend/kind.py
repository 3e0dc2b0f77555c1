"""Taggers, as the registry knows them."""

from hmm_tui.jobs.kinds import Kind

_HERE = "hmm_tui.text.frontend"

TAGGER = Kind(
    noun="a tagger",
    plural="taggers",
    model="hmm_tui.text.model:TextModel",
    record_key="tagger",
    is_archived=True,
    parts={
        "pages": f"{_HERE}.pages.kind:TextPages",
        "decode": f"{_HERE}.decode_job:decode_text",
        "score": f"{_HERE}.decode_job:score_text",
        "explain": f"{_HERE}.explain_job:explain_word",
        "trellis": f"{_HERE}.explain_job:list_sentences",
        "show": f"{_HERE}.model_tables:show_tagger",
        "eval": "hmm_tui.views.assessment:report_assessment",
        "evaluate": f"{_HERE}.evaluation:evaluate",
        "cross_validate": f"{_HERE}.evaluation:cross_validate",
        "suits": f"{_HERE}.suitability:judge_inputs",
        "train": f"{_HERE}.train_job:train_on_text",
    },
)

KINDS = (TAGGER,)
