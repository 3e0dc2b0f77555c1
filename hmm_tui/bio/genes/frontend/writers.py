"""Genes as GFF3, as JSON, and as proteins in FASTA."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from hmm_tui.bio.genes.annotation import Annotation, Gene

_LETTERS_A_LINE = 60
_SAFE_IN_GFF = ".:^*$@!+_?-|"  # what the GFF3 specification allows in a sequence's name


def write_gff(annotation: Annotation) -> Iterator[bytes]:
    genome, code = annotation.genome, annotation.model.code
    names = {name: quote(name, _SAFE_IN_GFF) for name in genome.names}
    lines = ["##gff-version 3"]
    for name, length in zip(names.values(), genome.lengths.tolist(), strict=True):
        if length:
            lines.append(f"##sequence-region {name} 1 {length}")
    for gene in annotation:
        lines.append(
            f"{names[gene.sequence]}\thmm-tui\tCDS\t{gene.start}\t{gene.end}\t{gene.score:.1f}\t"
            f"{gene.strand}\t0\t{';'.join(_list_attributes(gene, code))}"
        )
    yield ("\n".join(lines) + "\n").encode()


def write_proteins(annotation: Annotation) -> Iterator[bytes]:
    lines = []
    for index, gene in enumerate(annotation):
        protein = annotation.translate(index)
        lines.append(
            f">{gene.name} {gene.start}..{gene.end} strand={gene.strand} "
            f"confidence={gene.confidence:.3f}" + (" partial=true" if gene.is_partial else "")
        )
        lines += (
            protein[at : at + _LETTERS_A_LINE] for at in range(0, len(protein), _LETTERS_A_LINE)
        )
    yield "".join(f"{line}\n" for line in lines).encode()


def describe_gene(gene: Gene) -> dict[str, Any]:
    """Its object in JSON."""
    return {
        "name": gene.name or None,
        "sequence": gene.sequence,
        "from": gene.start,
        "to": gene.end,
        "strand": gene.strand,
        "confidence": round(gene.confidence, 6),
        "start_confidence": round(gene.start_confidence, 6),
        "score": round(gene.score, 4),
        "start_codon": gene.start_codon or None,
        "partial": gene.is_partial,
        "class": gene.gene_class,
    }


def _list_attributes(gene: Gene, code: int) -> Iterator[str]:
    yield f"ID={quote(gene.name, _SAFE_IN_GFF)}"
    yield f"confidence={gene.confidence:.3f};start_confidence={gene.start_confidence:.3f}"
    if gene.start_codon:
        yield f"start_codon={gene.start_codon}"
    yield f"class={gene.gene_class};transl_table={code}"
    if gene.is_partial:  # as NCBI marks the ends that are open
        yield "partial=true"
        ends = (bool(gene.start_codon), gene.has_stop)
        has_left, has_right = ends if gene.strand == "+" else ends[::-1]
        if not has_left:
            yield f"start_range=.,{gene.start}"
        if not has_right:
            yield f"end_range={gene.end},."
