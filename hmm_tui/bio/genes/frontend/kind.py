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
        },
        is_archived=True,
    )
]
