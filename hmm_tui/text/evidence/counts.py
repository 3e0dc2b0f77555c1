"""Counts, as the evidence spells them."""

from hmm_tui.analysis.scored_input import Evidence, Fact
from hmm_tui.support.arrays import Floats


def amount(count: float) -> str:
    """Whole counts exactly; the expected counts of Baum-Welch to three figures, and marked so."""
    if count == round(count):
        return f"{round(count):,}"
    return f"about {count:,.0f}" if count >= 100 else f"about {figure(count)}"


def times(count: float) -> str:
    return "once" if count == 1 else f"{amount(count)} times"


def share_of_tag(word: str, count: float, total: float, tag: str) -> str:
    if not count:
        return f"{word} was never {tag} (0 of {amount(total)})"
    if count == total == 1:
        return f"{word} was the only {tag} token"
    if total != round(total):  # "about 3" takes no article
        return f"{word} was {amount(count)} of {amount(total)} {tag} tokens"
    return f"{word} was {amount(count)} of the {amount(total)} {tag} tokens"


def followed(context: str | None, outcome: str, count: float, total: float) -> str:
    """A context of None is the sentence's start."""
    if context is None and total == 1:
        return f"{outcome} began {amount(count)} of 1 sentence"
    if context is None:
        return f"{outcome} began {amount(count)} of {amount(total)} sentences"
    if not total:
        return f"nothing ever followed {context} in training"
    if count == total == 1:
        return f"{context} came once, and was followed by {outcome}"
    if count == 1:
        return f"{context} was followed by {outcome} 1 time out of {amount(total)}"
    return f"{context} was followed by {outcome} {times(count)} out of {amount(total)}"


def figure(number: float) -> str:
    return f"{number:.3g}".replace("e-0", "e-")


def add_one_evidence(context: str | None, outcome: str, counts: Floats, tag: int) -> Evidence:
    count, total = counts[tag], counts.sum()
    sums = f"({amount(count)} + 1) / ({amount(total)} + {len(counts)} tags)"
    return Evidence(followed(context, outcome, count, total), (Fact("add-one smoothing", sums),))
