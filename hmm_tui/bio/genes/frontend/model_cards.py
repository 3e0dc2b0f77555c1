"""A gene model's parts, as `show` prints them and the Model page shows them."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from rich.text import Text

from hmm_tui.bio.genes.coding import CLASSES, GC_OF_CODON
from hmm_tui.bio.genes.genetic_code import START_CODONS, list_amino_acids
from hmm_tui.bio.genes.genome import BASES, CODONS
from hmm_tui.bio.genes.layout import FAR, GAP_EDGES, ORIENTATIONS
from hmm_tui.bio.genes.model import GeneModel
from hmm_tui.bio.genes.starts import SPACERS
from hmm_tui.jobs.results import Piece, Result, Results
from hmm_tui.support.arrays import Floats
from hmm_tui.views.cards import BarRow, bar_lines
from hmm_tui.views.colours import colour_of
from hmm_tui.views.columns import flow_pieces, wrap_hanging
from hmm_tui.views.model_tables import describe_origin, heading

_PRINTED_WIDTH = 78
_LENGTH_EDGES = (30, 100, 200, 300, 400, 600, 1000)
_COLOUR = colour_of(CLASSES[0], CLASSES)


def _draw_codons(model: GeneModel, width: int) -> Iterator[Text]:
    usage, amino_acids = _count_usage(model), list_amino_acids(model.code)
    for name, share, own in zip(CLASSES, model.coding.shares, usage, strict=True):
        yield Text(f"{name}: {share:.0%} of genes, {own @ GC_OF_CODON:.0%} G+C")
    yield from _explain("Codons in 1,000, typical and atypical:", width)
    order = sorted(range(64), key=amino_acids.__getitem__)
    pieces = (
        Text.assemble(
            (amino_acids[at], "bold"),
            f" {CODONS[at]}{1000 * usage[0, at]:3.0f}{1000 * usage[1, at]:3.0f} ",
        )
        for at in order
        if amino_acids[at] != "*"
    )
    yield from flow_pieces(pieces, width)


def _draw_lengths(model: GeneModel, width: int) -> Iterator[Text]:
    lengths = model.lengths
    yield from _explain(
        f"A gamma distribution, of mean {lengths.mean:.0f} codons and shape {lengths.shape:.1f}. "
        f"By chance, one codon in {1 / lengths.stop_rate:.0f} is a stop.",
        width,
    )
    names = [
        *(f"{low}–{high - 1}" for low, high in pairwise(_LENGTH_EDGES)),
        f"{_LENGTH_EDGES[-1]:,}+",
    ]
    yield from _draw_bars(
        names, np.add.reduceat(lengths.probabilities, np.array(_LENGTH_EDGES) - 1), width
    )


def _draw_start_codons(model: GeneModel, width: int) -> Iterator[Text]:
    yield from _explain("The genes that start with each:", width)
    yield from _draw_bars(START_CODONS, model.starts.codon_shares, width)


def _draw_site(model: GeneModel, width: int) -> Iterator[Text]:
    site = model.starts.site
    yield Text(f"{site.consensus}, in {site.spacers.sum():.0%} of genes", "bold")
    yield from _explain("Each base's share, in %:", width)
    for base, shares in zip(BASES, site.profile.T, strict=True):
        cells = ((f"{round(100 * share):4}", "bold" if share > 0.5 else "dim") for share in shares)
        yield Text.assemble(base, *cells)
    yield from _explain("Bases between the site and the start:", width)
    yield from _draw_bars(map(str, SPACERS), site.spacers, width)


def _draw_spacing(model: GeneModel, width: int) -> Iterator[Text]:
    yield from _explain(
        f"The log odds of a gap, against one of {FAR} bases or more. Below 0, genes overlap.", width
    )
    yield Text(f"{'bases':>10}{'→→':>5}{'→←':>5}{'←→':>5}", "dim")
    for (low, high), scores in zip(pairwise(GAP_EDGES), model.spacing.T, strict=True):
        name = f"{low} to {high - 1}" if high - low > 1 else str(low)
        yield Text.assemble(
            f"{name:>10}", *((f"{each:+5.1f}", "bold" if each > 1 else "") for each in scores)
        )


CARDS: dict[str, Callable[[GeneModel, int], Iterator[Text]]] = {
    "Ribosome site": _draw_site,
    "Start codon": _draw_start_codons,
    "Coding": _draw_codons,
    "Length": _draw_lengths,
    "Spacing": _draw_spacing,
}


@dataclass(frozen=True)
class ShownGeneModel(Result):
    model: GeneModel

    def as_json(self) -> Iterable[Any]:
        model, site = self.model, self.model.starts.site
        classes = zip(
            CLASSES, model.coding.shares.tolist(), _count_usage(model).tolist(), strict=True
        )
        yield {
            "kind": model.kind,
            "labels": model.labels,
            "genetic_code": model.code,
            "classes": {
                name: {"share": share, "codons": dict(zip(CODONS, usage, strict=True))}
                for name, share, usage in classes
            },
            "start_codons": dict(
                zip(START_CODONS, model.starts.codon_shares.tolist(), strict=True)
            ),
            "ribosome_site": {
                "consensus": site.consensus,
                "profile": dict(zip(BASES, site.profile.T.tolist(), strict=True)),
                "spacers": dict(zip(map(str, SPACERS), site.spacers.tolist(), strict=True)),
            },
            "length": {"mean": model.lengths.mean, "shape": model.lengths.shape},
            "spacing": {
                "edges": GAP_EDGES.tolist(),
                **dict(zip(ORIENTATIONS, model.spacing.tolist(), strict=True)),
            },
            "provenance": model.provenance,
        }

    def as_plain(self) -> Iterable[Piece]:
        yield from describe_origin(self.model, {})
        for title, draw in CARDS.items():
            yield from (Text(), heading(title), *draw(self.model, _PRINTED_WIDTH))


def show_gene_model(model: GeneModel) -> Results:
    yield ShownGeneModel(model)


def _count_usage(model: GeneModel) -> Floats:
    """Each class's share of each codon: the stationary distribution of its chain."""
    is_sense = np.array([letter != "*" for letter in list_amino_acids(model.code)[:64]])
    return np.linalg.matrix_power(np.exp(model.coding.genes) * is_sense, 16)[:, 0]


def _explain(words: str, width: int) -> list[Text]:
    return wrap_hanging("", words, width, "dim")


def _draw_bars(names: Iterable[str], shares: Floats, width: int) -> Iterator[Text]:
    pairs = zip(names, shares.tolist(), strict=True)
    return bar_lines(
        [BarRow(Text(name), f"{share:.0%}", share, _COLOUR) for name, share in pairs], width
    )
