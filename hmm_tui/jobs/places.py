"""Finds the sentence or sequence that a position falls in, and scores only that one."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from hmm_tui.analysis.scored_input import ScoredInput
from hmm_tui.analysis.terminology import Terminology
from hmm_tui.support.errors import InputError


class UnscoredSequence(NamedTuple):
    length: int
    score: Callable[[], ScoredInput]


class PlaceMessages(NamedTuple):
    """A kind's sentences for a place that isn't there."""

    terminology: Terminology
    past_input: str  # {number}, {count}
    past_sequence: str  # {number}, {sequence}, {size}
    no_sequence: str  # {sequence}, {last}


class Place(NamedTuple):
    """Counting from 0."""

    scored: ScoredInput
    sequence: int
    position: int


def find_place(
    sequences: Iterable[UnscoredSequence], at: int, within: int | None, messages: PlaceMessages
) -> Place:
    """`at` and `within` count from 1. With no `within`, `at` counts through the whole input."""
    before = number = 0
    for number, (length, score) in enumerate(sequences, 1):
        if within is None:
            if at <= before + length:
                return Place(score(), number - 1, at - before - 1)
            before += length
        elif within == number:
            if at <= length:
                return Place(score(), number - 1, at - 1)
            size = messages.terminology.count_tokens(length)
            raise InputError(messages.past_sequence.format(number=at, sequence=number, size=size))
    if number == 0:
        raise InputError("There is nothing to explain: the input is empty.")
    if within is not None:
        raise InputError(messages.no_sequence.format(sequence=within, last=number))
    if before == 1:
        size = messages.terminology.one_token
        raise InputError(messages.terminology.no_such_token.format(number=at, size=size))
    raise InputError(messages.past_input.format(number=at, count=f"{before:,}"))
