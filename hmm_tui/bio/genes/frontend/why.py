"""A gene's explanation in words, for `explain` and for the Series page."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from rich.console import RenderableType
from rich.text import Text

from hmm_tui.bio.genes.annotation import Gene
from hmm_tui.bio.genes.explanation import (
    GeneExplanation,
    RivalParse,
    StartSite,
    explain_candidate,
    find_candidate_at,
)
from hmm_tui.bio.genes.frontend.writers import describe_gene
from hmm_tui.bio.genes.genome import read_genome
from hmm_tui.bio.genes.model import GeneModel
from hmm_tui.jobs.inputs import Input
from hmm_tui.jobs.results import Piece, Result, Results
from hmm_tui.support.errors import InputError
from hmm_tui.support.phrasing import percent
from hmm_tui.views.figure_table import Cell, WideGrid
from hmm_tui.views.printable import printable

NOTHING_HERE = (
    "Base {position:,} is in no gene, and no open reading frame there comes near to being one."
)
_HEADINGS = {
    "coding": "coding",
    "length": "length",
    "start_codon": "codon",
    "ribosome_site": "site",
    "start_context": "context",
    "spacing": "spacing",
    "other_genes": "others",
}
_LEGEND = (
    "Natural log odds; + favours this gene. Coding: its use of codons. Length: so long with no "
    "stop. Codon, site, context: the start codon, its ribosome site, and other bases near it. "
    "Spacing: the gaps to its neighbours. Others: genes that only one side has."
)
_GENES_NAMED = 3


@dataclass(frozen=True)
class ExplainedGene(Result):
    explanation: GeneExplanation | None
    position: int  # from 1

    def as_json(self) -> Iterable[Any]:
        found = self.explanation
        yield {
            "position": self.position,
            "is_gene": bool(found and found.gene.name),
            "gene": found and describe_gene(found.gene),
            "ribosome_site": found and found.site and found.site._asdict(),
            "no_gene": found and _describe_rival(found.no_gene),
            "next_start": found and found.next_start and _describe_rival(found.next_start),
        }

    def as_plain(self) -> Iterable[Piece]:
        if self.explanation is None:
            return [Text(NOTHING_HERE.format(position=self.position))]
        return [
            Text(title_gene(self.explanation.gene), "bold"),
            *draw_explanation(self.explanation),
        ]


def explain_base(model: GeneModel, given: Input, *, at: int, in_: int = 1) -> Results:
    genome = read_genome(given.open_text())
    if in_ > len(genome.names):
        raise InputError(f"There is no record {in_:,}: the last is {len(genome.names):,}.")
    if at > (length := genome.lengths[in_ - 1]):
        raise InputError(
            f"Record {in_:,} ends at base {length:,}. Give a base in it, or choose another record.",
            option="--in",
        )
    annotation = model.find_genes(genome)
    row = find_candidate_at(annotation, in_ - 1, at - 1)
    yield ExplainedGene(None if row is None else explain_candidate(annotation, row), at)


def title_gene(gene: Gene) -> str:
    if gene.name:
        return f"Why the gene {printable(gene.name)}, at {_locate(gene)}?"
    return f"Why not a gene at {_locate(gene)}?"


def draw_explanation(explanation: GeneExplanation) -> Iterator[RenderableType]:
    gene, site, no_gene, next_start = explanation
    residues = (gene.end - gene.start + 1) // 3 - gene.has_stop
    yield Text(
        f"{residues:,} amino acids · {gene.gene_class} · a gene: {percent(gene.confidence)} · "
        f"with this start: {percent(gene.start_confidence)}"
    )
    rows: list[list[Cell]] = [["no gene", *_format_terms(no_gene)]]
    if next_start and next_start.gene:
        rows.append([f"start {_first_base(next_start.gene):,}", *_format_terms(next_start)])
    yield WideGrid(["against", *_HEADINGS.values(), "margin"], rows)
    yield _draw_start(gene, site)
    if next_start and next_start.gene:
        yield _draw_start(next_start.gene, next_start.site)
    if not gene.has_stop:
        yield Text("It runs off the sequence before its stop.")
    yield from (
        _list_changes(
            no_gene, "Without it, there would be: {genes}.", "Without it, these would go: {genes}."
        )
        if gene.name
        else _list_changes(no_gene, "It would displace: {genes}.", "It would bring in: {genes}.")
    )
    if next_start:
        yield from _list_changes(
            next_start,
            "The other start would bring in: {genes}.",
            "The other start would displace: {genes}.",
        )
    else:
        yield Text("No other start in this frame comes near.")
    yield Text(_LEGEND, "dim")


def _format_terms(rival: RivalParse) -> list[Text]:
    """In tenths, rounded so that the figures on show add up too."""
    tenths = 10 * np.array([rival.differences[term] for term in _HEADINGS])
    shown, margin = np.round(tenths), round(10 * rival.margin)
    missing = margin - int(shown.sum())
    shown[np.argsort(np.sign(missing) * (shown - tenths))[: abs(missing)]] += np.sign(missing)
    cells = [Text(f"{each / 10:+.1f}") if each else Text("0", "dim") for each in shown.tolist()]
    return [*cells, Text(f"{margin / 10:+.1f}", "bold")]


def _draw_start(gene: Gene, site: StartSite | None) -> Text:
    lead = f"{_first_base(gene):>9,} "
    if site is None:
        return Text(f"{lead}is at the edge: the start lies beyond the sequence.")
    before = site.upstream.lower()
    if not site.motif:
        return Text.assemble(lead, before, " ", (gene.start_codon, "bold"), "  no ribosome site")
    return Text.assemble(
        lead,
        before[: -site.spacer - len(site.motif)],
        (site.motif, "bold underline"),
        before[-site.spacer :],
        " ",
        (gene.start_codon, "bold"),
        f"  ribosome site {site.spacer} bases before",
    )


def _list_changes(rival: RivalParse, gained: str, lost: str) -> Iterator[Text]:
    for sentence, genes in ((gained, rival.gained), (lost, rival.lost)):
        if genes:
            places = [_locate(gene) for gene in genes[:_GENES_NAMED]]
            if len(genes) > _GENES_NAMED:
                places.append("…")
            yield Text(sentence.format(genes=", ".join(places)))


def _locate(gene: Gene) -> str:
    return f"{gene.start:,}–{gene.end:,} ({gene.strand})"


def _first_base(gene: Gene) -> int:
    return gene.start if gene.strand == "+" else gene.end


def _describe_rival(rival: RivalParse) -> dict[str, Any]:
    return {
        "margin": rival.margin,
        "terms": rival.differences,
        "gene": rival.gene and describe_gene(rival.gene),
        "ribosome_site": rival.site and rival.site._asdict(),
        "gained": list(map(describe_gene, rival.gained)),
        "lost": list(map(describe_gene, rival.lost)),
    }
