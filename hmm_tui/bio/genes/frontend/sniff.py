"""Tells a bacterial genome from other FASTA files, by its first bases."""

from pathlib import Path

from hmm_tui.formats.fasta import is_fasta
from hmm_tui.formats.text_source import TextSource
from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import MIN_GENOME_BASES

_CHARACTERS_READ = 300_000


def is_bacterial_genome(path: Path) -> bool:
    """Whether it is DNA, long enough to train on, and dense with long open reading frames."""
    if not path.is_file() or not is_fasta((source := TextSource.of_path(path)).head(20)):
        return False
    text = ""
    for chunk in source.chunks():
        text += chunk
        if len(text) > _CHARACTERS_READ:
            break
    if len(text) < MIN_GENOME_BASES:
        return False

    from hmm_tui.bio.genes.candidates import is_dense_with_genes
    from hmm_tui.bio.genes.genome import read_genome

    try:
        genome = read_genome(TextSource.of_text(text[:_CHARACTERS_READ]))
    except InputError:  # It holds proteins, say.
        return False
    return genome.known_bases >= MIN_GENOME_BASES and is_dense_with_genes(genome)
