"""Where two models label one input differently, even if their tag sets differ."""

from collections.abc import Sequence
from functools import lru_cache

from hmm_tui.analysis.decoding import Decoding
from hmm_tui.analysis.glossary import glossary


def counterpart(label: str, labels: Sequence[str], others: Sequence[str]) -> int | None:
    """The index among `others` of the label that means the same: NOUN for N."""
    return _counterparts(tuple(labels), tuple(others)).get(label)


def agree(first: Decoding, position: int, second: Decoding, other_position: int) -> bool:
    labels, others = first.scored.labels, second.scored.labels
    return bool(
        counterpart(first.name(position), labels, others) == second.labels[other_position]
        or counterpart(second.name(other_position), others, labels) == first.labels[position]
    )


def disagreements(first: Decoding, second: Decoding) -> list[int]:
    """The positions, of two decodings of the same words or frames."""
    return [at for at in comparable(first, second) if not agree(first, at, second, at)]


def comparable(first: Decoding, second: Decoding) -> list[int]:
    """The positions at which one of the models could have given the other's label."""
    labels, others = first.scored.labels, second.scored.labels
    return [
        at
        for at in range(len(first))
        if counterpart(first.name(at), labels, others) is not None
        or counterpart(second.name(at), others, labels) is not None
    ]


@lru_cache(maxsize=16)
def _counterparts(labels: tuple[str, ...], others: tuple[str, ...]) -> dict[str, int]:
    by_meaning = {
        meaning.vietnamese: others.index(tag) for tag, meaning in glossary(others).items()
    }
    alike = {
        tag: by_meaning[meaning.vietnamese]
        for tag, meaning in glossary(labels).items()
        if meaning.vietnamese in by_meaning
    }
    shared = {label: others.index(label) for label in labels if label in others}
    # Unrelated tag sets may share a name or two, such as SYM, by chance.
    return alike | shared if 4 * len(shared) >= min(len(labels), len(others)) else alike
