"""The genes of a genome, as `genes` and `decode` give them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from hmm_tui.bio.genes.annotation import Annotation
from hmm_tui.bio.genes.frontend.writers import describe_gene, write_gff, write_proteins
from hmm_tui.bio.genes.genome import read_genome
from hmm_tui.bio.genes.model import GeneModel
from hmm_tui.jobs.inputs import Input
from hmm_tui.jobs.results import Note, Piece, Result, Results
from hmm_tui.support.limits import MIN_GENOME_BASES
from hmm_tui.support.phrasing import format_count, percent

_GENES_SHOWN = 10
_LEAST_USUAL_CODING = 0.5


@dataclass(frozen=True)
class FoundGenes(Result):
    annotation: Annotation
    as_proteins: bool = False

    def as_json(self) -> Iterable[Any]:
        for index, gene in enumerate(self.annotation):
            protein = {"protein": self.annotation.translate(index)} if self.as_proteins else {}
            yield describe_gene(gene) | protein

    def as_plain(self) -> Iterable[Piece]:
        return (write_proteins if self.as_proteins else write_gff)(self.annotation)

    def as_rich(self) -> Iterable[Piece]:
        from hmm_tui.views.figure_table import grid, safe

        if self.as_proteins:
            yield from self.as_plain()
            return
        table = grid("gene", "from", "to", "strand", "start", "confidence")
        for gene in self.annotation.genes[:_GENES_SHOWN]:
            places = f"{gene.start:,}", f"{gene.end:,}", gene.strand
            table.add_row(
                safe(gene.name), *places, gene.start_codon or "none", percent(gene.confidence)
            )
        if len(self.annotation):
            yield table
        if (more := len(self.annotation) - _GENES_SHOWN) > 0:
            yield Note(f"There are {more:,} more. A pipe, or -o genes.gff, gets them all as GFF3.")


def decode_genome(model: GeneModel, given: Input) -> Results:
    annotation = model.find_genes(read_genome(given.open_text()))
    yield from map(Note, summarise_genes(annotation))
    yield FoundGenes(annotation)


def summarise_genes(annotation: Annotation) -> Iterator[str]:
    genome = annotation.genome
    bases = int(genome.lengths.sum())
    yield (
        f"Found {format_count(len(annotation), 'gene')} in {format_count(bases, 'base')}, "
        f"with genetic code {annotation.model.code}. They cover {annotation.coding_share:.0%}."
    )
    yield from list_warnings(annotation)


def list_warnings(annotation: Annotation) -> Iterator[str]:
    genome = annotation.genome
    if genome.known_bases >= MIN_GENOME_BASES and annotation.coding_share < _LEAST_USUAL_CODING:
        yield (
            "Genes cover about 90% of most bacteria. This DNA may be of another kind or have many "
            "errors, or the model may not suit it."
        )
    if genome.has_renamed:
        yield "Some records share a name. The later ones are numbered, as in 'contig.2'."
