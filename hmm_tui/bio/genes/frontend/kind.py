"""This package's entry in the registry of kinds."""

from hmm_tui.jobs.kinds import Kind

_HERE = "hmm_tui.bio.genes.frontend"

KINDS = [
    Kind(
        noun="a gene model",
        plural="gene models",
        model="hmm_tui.bio.genes.model:GeneModel",
        record_key="genetic_code",
        parts={
            "decode": f"{_HERE}.results:decode_genome",
            "explain": f"{_HERE}.why:explain_base",
            "show": f"{_HERE}.model_cards:show_gene_model",
            "pages": f"{_HERE}.pages.kind:GenePages",
        },
        is_archived=True,
    )
]
