"""Taggers, as the registry knows them."""

from hmm_tui.jobs.kinds import Kind

TAGGER = Kind(
    noun="a tagger",
    model="hmm_tui.text.model:TextModel",
    record_key="tagger",
    is_archived=True,
    parts={"pages": "hmm_tui.text.frontend.pages.kind:TextPages"},
)

KINDS = (TAGGER,)
