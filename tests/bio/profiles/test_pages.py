from pathlib import Path

import pytest

import hmm_tui
from hmm_tui.formats.folders import sample_path
from tests.tui.conftest import scratch_folder  # noqa: F401
from tests.tui.driving import in_event_loop, running


@pytest.mark.parametrize("size", [(80, 24), (200, 50)])
@in_event_loop
async def test_hits_are_listed_aligned_and_explained(size):
    async with running("rrm", path=sample_path("synthetic-proteins.fa"), size=size) as user:
        assert "Hits: 6" in user.screen
        await user.press("down")
        assert "protein-1 · 2 of 6" in user.screen
        await user.press("tab")
        assert "101-172" in user.screen
        await user.press("down", "tab")
        assert "Why " in user.screen
        await user.press("tab")
        assert "consensus" in user.screen
        assert "residue 101 of" in user.screen


@in_event_loop
async def test_the_logo_and_the_trellis_with_its_silent_states():
    async with running("rrm") as user:
        await user.press("f3", "down", "down")
        assert "D12 at residue 15" in user.screen
        await user.press("ctrl+t")
        assert "nothing can be pinned" in user.messages
        await user.press("f7", "right")
        assert "M2 emits" in user.screen


@in_event_loop
async def test_an_alignment_opens_the_train_page():
    Path("family.sto").write_bytes(sample_path("synthetic-family.sto").read_bytes())
    async with running() as user:
        await user.choose("ctrl+f", "family.sto")
        assert "an alignment of 20 rows" in user.screen
        await user.press("ctrl+r")
        assert user.app.session.model.kind == "profile"


@in_event_loop
async def test_compare_passes_over_a_profile_of_another_alphabet():
    hmm_tui.save(hmm_tui.train_profile({"a": "ACGTTGCA", "b": "ACGTAGCA"}), "motif")
    async with running("rrm") as user:
        await user.press("f4")
        assert "motif" not in user.screen
