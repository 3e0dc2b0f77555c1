"""Splits the ratio of two smoothed probabilities into parts, and words a pair of counts."""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate

from hmm_tui.analysis.scored_input import Contribution, Side
from hmm_tui.support.phrasing import percent
from hmm_tui.text.evidence.counts import amount, times
from hmm_tui.text.taggers.backoff import Level, estimate

_WORD = "{word} was {winner} {count} out of {total}, and {loser} {loser_count}"
_WORD_NEVER = "{word} was {winner} {count} out of {total}, and never {loser}"
_WORD_ONCE = "{word} was seen once, as {winner}"
_WORD_SHARE = (
    "{word} was {count} of the {total} words tagged {winner}, "
    "but only {loser_count} of the {loser_total} tagged {loser}"
)


def split_mixtures(
    winner: Sequence[Level], loser: Sequence[Level]
) -> Iterator[tuple[float, int, int]]:
    """Parts that add up to the log ratio of two estimates, each with the levels that it compares.

    Each estimate is a weighted mean of its levels' rates. With the weights of each laid end to
    end, every overlap pairs a level of one with a level of the other, so the estimates differ by
    the sum of overlap × the difference of two rates. A part so has the sign of the rates it cites.
    """
    first, second = estimate(winner), estimate(loser)
    slope = (
        1 / first if math.isclose(first, second) else math.log(first / second) / (first - second)
    )
    ends, other_ends = (list(accumulate(level.share for level in each)) for each in (winner, loser))
    for i, (level, end) in enumerate(zip(winner, ends, strict=True)):
        for j, (other, other_end) in enumerate(zip(loser, other_ends, strict=True)):
            overlap = min(end, other_end) - max(end - level.share, other_end - other.share)
            if overlap > 0 and level.total and other.total:
                yield slope * overlap * (rate_of(level) - rate_of(other)), i, j


def rate_of(level: Level) -> float:
    return level.tokens / level.total


def with_remainder(
    parts: Sequence[Contribution], winner: Side, loser: Side, about: tuple[int, ...] = ()
) -> list[Contribution]:
    """The parts, and one with no clause for what they leave of the term, such as smoothing."""
    remainder = winner.score - loser.score - sum(part.log_ratio for part in parts)
    return [*parts, Contribution(remainder, "", (0, 0), about)]


def compare_word_counts(
    word: str,
    counts: tuple[float, float],
    total: float,
    tag_counts: tuple[float, float],
    names: tuple[str, str],
    tags: tuple[str, str],
) -> tuple[str, tuple[float, float]] | None:
    """A clause and its figures, if the word's counts favour the first tag.

    A word that more often had the other tag may still be a larger share of this one's words.
    """
    (count, other), (size, other_size) = counts, tag_counts
    if count > other:
        template = _WORD if other else _WORD_ONCE if count == total == 1 else _WORD_NEVER
        clause = template.format(
            word=word,
            winner=names[0],
            loser=names[1],
            count=times(count),
            loser_count=times(other),
            total=amount(total),
        )
        return clause, counts
    if count * other_size > other * size:
        clause = _WORD_SHARE.format(
            word=word,
            winner=tags[0],
            loser=tags[1],
            count=amount(count),
            total=amount(size),
            loser_count=amount(other),
            loser_total=amount(other_size),
        )
        return clause, (count / size, other / other_size)
    return None


def word_rate(level: Level) -> str:
    """Few counts read best as they are, and many as a percentage."""
    if level.total >= 1000 and 0.001 <= rate_of(level) <= 0.999:
        return f"{percent(rate_of(level))} of the time"
    return f"{times(level.tokens)} out of {amount(level.total)}"
