"""A gene model on the Model page: the parts of a gene in order, with a card for each."""

from collections.abc import Iterator
from functools import partial

from rich.text import Text

from hmm_tui.bio.genes.frontend.model_cards import CARDS
from hmm_tui.bio.genes.model import GeneModel
from hmm_tui.views.columns import fitted, hanging
from hmm_tui.views.pages.model import ModelView

_PARTS = tuple(CARDS)
_ABOUT = (
    "A generalised HMM. One state emits a whole gene, on either strand, and another the DNA "
    "between genes. These parts score each gene against that DNA."
)


def view_gene_model(model: GeneModel) -> ModelView:
    return ModelView(
        "The parts of a gene",
        _PARTS,
        lambda row, width: CARDS[_PARTS[row]](model, width),
        draw_picture=partial(_draw_parts, model),
    )


def _draw_parts(model: GeneModel, cursor: int, width: int) -> Iterator[Text]:
    remarks = (
        model.starts.site.consensus,
        f"ATG {model.starts.codon_shares[0]:.0%}",
        f"genetic code {model.code}",
        f"mean {model.lengths.mean:.0f} codons",
        "overlaps and operons",
    )
    for row, (part, remark) in enumerate(zip(_PARTS, remarks, strict=True)):
        mark, style = ("▸", "reverse") if row == cursor else (" ", "")
        yield fitted(Text.assemble((f"{mark} {part:<14}", style), f" {remark}"), width)
    yield from (Text(), *hanging("", _ABOUT, width, "dim"))
