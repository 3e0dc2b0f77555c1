"""Add-one smoothing, which the textbook tagger uses throughout and the others for the first tag."""

from hmm_tui.analysis.scored_input import Evidence, Fact
from hmm_tui.support.arrays import Floats
from hmm_tui.text.taggers.wording import amount, followed


def add_one(counts: Floats) -> Floats:
    smoothed: Floats = (counts + 1) / (counts + 1).sum(axis=-1, keepdims=True)
    return smoothed


def add_one_evidence(context: str | None, outcome: str, counts: Floats, tag: int) -> Evidence:
    count, total = counts[tag], counts.sum()
    sums = f"({amount(count)} + 1) / ({amount(total)} + {len(counts)} tags)"
    return Evidence(followed(context, outcome, count, total), (Fact("add-one smoothing", sums),))
