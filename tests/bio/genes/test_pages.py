"""From a FASTA file to its genes, in the app."""

import pytest

from hmm_tui.formats.folders import sample_path
from hmm_tui.jobs import store
from tests.bio.genes.synthetic import make_genome, write_fasta
from tests.tui.driving import in_event_loop, running

SAMPLE = sample_path("synthetic-genome.fa")


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@in_event_loop
async def test_a_genome_opens_on_its_first_gene_and_another_gets_its_own_model(
    tmp_path, annotation
):
    other = tmp_path / "other.fa"
    other.write_text(write_fasta({"b": make_genome(40_000, gc=0.3, code=4)[0]}))
    async with running(path=SAMPLE) as user:
        assert "Why the gene synthetic_1," in user.screen
        assert f"{len(annotation)} genes" in user.screen
        await user.press("n")
        assert f"synthetic_2, at {annotation[1].start:,}" in user.screen
        await user.choose("ctrl+f", other)
        assert user.app.session.model.code == 4
        await user.press("f7")
        assert "genetic code 4" in user.screen


@in_event_loop
async def test_the_train_page_saves_a_gene_model():
    async with running() as user:
        await user.press("f8")
        await user.choose("ctrl+f", SAMPLE)
        assert "Genetic code" in user.screen
        await user.press("enter")
        assert store.load("synthetic-genome").starts.site.consensus == "AGGAGG"
