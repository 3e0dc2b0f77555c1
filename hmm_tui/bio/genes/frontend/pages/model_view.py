"""A gene model on the Model page: the parts of a gene in order, with a card for each."""

from collections.abc import Iterator
from functools import partial

from rich.text import Text

from hmm_tui.bio.genes.frontend.model_cards import CARDS
from hmm_tui.bio.genes.model import GeneModel
from hmm_tui.views.columns import fit_to_width, wrap_hanging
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
    """A gene from left to right, with a mark under the cursor's part."""
    parts = (model.starts.site.consensus, "ATG", "codons", "stop", "gap")
    links = ("──", "═", "═", "──", "──▶")
    line, mark = Text("─"), Text()
    for index, (part, link) in enumerate(zip(parts, links, strict=True)):
        if index == cursor:
            mark = Text(" " * (line.cell_len + 1) + "▲" * len(part))
        line.append(f" {part} ", "reverse" if index == cursor else "bold").append(link, "dim")
    yield from (fit_to_width(line, width), mark, *wrap_hanging("", _ABOUT, width, "dim"))
