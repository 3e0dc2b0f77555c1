"""An explanation in plain words, which claim nothing that its terms don't show.

Each term's difference splits into contributions that add up to it. They are grouped by what they
speak of, and the reason cites the largest contribution of the group that does most for the winner.
"""

import math
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from hmm_tui.analysis.explanation import Explanation, Term
from hmm_tui.analysis.scored_input import Contribution, Side
from hmm_tui.support.arrays import Ints
from hmm_tui.support.phrasing import percent, probability, times

_NEGLIGIBLE = 1e-9
_CLOSE_CALL = math.log(2)
_LEAST_OBJECTION = math.log(1.05)
_TERMS_SPLIT = 16  # On a long series, the smaller terms are only added up.

_MOSTLY = "Mostly {source}: {evidence}."
_PARTLY = "Partly {source}: {evidence}."
_OUTWEIGHS = "That outweighs {source}, which fits {label} {ratio} as well."
_ALL_OUTWEIGHS = "With the rest, that outweighs {source}, which fits {label} {ratio} as well."
_CHANGES = (
    "The rival also changes {0}.",
    "The rival also changes {0} and {1}.",
    "The rival also changes {0}, {1} and {2}.",
)
_BY_SCORES = "{token} scores {winner_score} as {winner}, and {loser_score} as {loser}"
_STEP_BY_SCORES = (
    "the step into {token} scores {winner_score} on the likelier path, "
    "and {loser_score} on the other"
)


class EvidenceGroup(Enum):
    """What evidence speaks of, seen from the position that is explained."""

    ITSELF = auto()
    WITH_NEIGHBOUR = auto()
    NEIGHBOURS = auto()
    ORDER = auto()


class Grounds(NamedTuple):
    """Why the likelier of an explanation's two paths wins."""

    source: EvidenceGroup
    cited: Contribution
    totals: dict[
        EvidenceGroup, float
    ]  # log ratios, for the winner; they add up to the margin's size


def reason(explanation: Explanation) -> str:
    scored, rival = explanation.scored, explanation.rival
    if explanation.rival_label is None:
        return scored.terminology.no_other_label
    if rival is None:
        label = scored.labels[explanation.rival_label]
        return f"{label} is impossible here: every path with it has probability 0."
    sentences = []
    if explanation.margin < -_NEGLIGIBLE:
        label = explanation.name(rival, explanation.position)
        sentences.append(f"Pinned: the model prefers {label}.")
    grounds = find_grounds(explanation)
    sentences += (
        _word_grounds(explanation, grounds) if grounds else ["A tie: both paths score the same."]
    )
    if _NEGLIGIBLE < explanation.margin < _CLOSE_CALL:
        sentences.append("A close call.")
    sentences += scored.readings(explanation.position)
    sentences += (_word_other_changes(explanation, rival), _word_posterior(explanation))
    return " ".join(filter(None, sentences))


def find_grounds(explanation: Explanation) -> Grounds | None:
    """None for a tie, or where there is no rival."""
    if explanation.rival is None or abs(explanation.margin) <= _NEGLIGIBLE:
        return None
    terms, position = explanation.terms, explanation.position
    gains = math.copysign(1, explanation.margin) * terms.differences
    is_here = terms.positions == position
    is_split = is_here.copy()
    is_split[np.argsort(-np.abs(gains))[:_TERMS_SPLIT]] = True
    is_split[gains.argmax()] = True
    totals = dict.fromkeys(EvidenceGroup, 0.0)
    totals[EvidenceGroup.ORDER] = float(gains[~is_split & ~terms.are_emissions].sum())
    totals[EvidenceGroup.NEIGHBOURS] = float(gains[~is_split & terms.are_emissions].sum())

    citable = []
    for index in np.flatnonzero(is_split).tolist():
        for part in split_term(explanation, terms[index]):
            source = _source_of(part, position)
            totals[source] += part.log_ratio
            if part.clause and part.log_ratio > 0 and part.figures[0] > part.figures[1]:
                citable.append((source, part))
    # What a clause shows must be a fair part of what decided, or the bare scores say more.
    largest = max(totals.values())
    citable = [(s, part) for s, part in citable if min(totals[s], part.log_ratio) > 0]
    if not citable or max(part.log_ratio for _, part in citable) < min(largest, gains.max()) / 10:
        part = _cite_scores(explanation, terms[int(gains.argmax())])
        return Grounds(_source_of(part, position), part, totals)
    # Large terms may cancel, as when both paths pay one cost at different places.
    decisive = max(totals[source] for source, _ in citable) / 20
    citable = [(source, part) for source, part in citable if totals[source] >= decisive]
    strongest = max(part.log_ratio for _, part in citable)
    citable = [(source, part) for source, part in citable if part.log_ratio >= strongest / 4]
    source, part = max(citable, key=lambda each: (totals[each[0]], each[1].log_ratio))
    return Grounds(source, part, totals)


def split_term(explanation: Explanation, term: Term) -> list[Contribution]:
    """Log ratios for the likelier path, which add up to the term's difference."""
    scored, (winner, loser) = explanation.scored, _sides(explanation, term)
    if term.kind == "emission":
        if parts := scored.emission_contributions(term.position, winner, loser):
            return list(parts)
        if scored.emits_densities:
            return [_cite_scores(explanation, term)]
    elif term.kind != "end" and (
        parts := scored.transition_contributions(term.position, winner, loser)
    ):
        return list(parts)
    # The evidence for a plain probability states it.
    first, second = (explanation.evidence(term, path).summary for path in _paths(explanation))
    return [_cite_scores(explanation, term)._replace(clause=f"{first}, but {second}")]


def _paths(explanation: Explanation) -> tuple[Ints, Ints]:
    """The winner's and the loser's. The rival wins only at a pinned position."""
    path, rival = explanation.path, explanation.rival
    assert rival is not None
    return (path, rival) if explanation.margin > 0 else (rival, path)


def _sides(explanation: Explanation, term: Term) -> list[Side]:
    at = term.position
    scores = (term.path, term.rival) if explanation.margin > 0 else (term.rival, term.path)
    return [
        Side(int(path[at - 1]) if at else None, int(path[at]), score)
        for path, score in zip(_paths(explanation), scores, strict=True)
    ]


def _cite_scores(explanation: Explanation, term: Term) -> Contribution:
    scored, (winner, loser) = explanation.scored, _sides(explanation, term)
    is_emission = term.kind == "emission"
    has_two_labels = scored.label_of(winner.state) != scored.label_of(loser.state)
    clause = (_BY_SCORES if is_emission and has_two_labels else _STEP_BY_SCORES).format(
        token=scored.token(term.position),
        winner=scored.label_of(winner.state),
        loser=scored.label_of(loser.state),
        winner_score=probability(winner.score),
        loser_score=probability(loser.score),
    )
    about = (term.position,) if is_emission else ()
    return Contribution(winner.score - loser.score, clause, (winner.score, loser.score), about)


def _source_of(part: Contribution, position: int) -> EvidenceGroup:
    if position in part.about:
        return EvidenceGroup.ITSELF if len(part.about) == 1 else EvidenceGroup.WITH_NEIGHBOUR
    return EvidenceGroup.NEIGHBOURS if part.about else EvidenceGroup.ORDER


def _word_grounds(explanation: Explanation, grounds: Grounds) -> Iterator[str]:
    terminology, (source, cited, totals) = explanation.scored.terminology, grounds
    names = {
        EvidenceGroup.ITSELF: terminology.itself,
        EvidenceGroup.WITH_NEIGHBOUR: terminology.with_neighbour,
        EvidenceGroup.NEIGHBOURS: terminology.neighbours,
        EvidenceGroup.ORDER: terminology.order,
    }
    is_most = 2 * totals[source] > sum(max(total, 0) for total in totals.values())
    yield (_MOSTLY if is_most else _PARTLY).format(source=names[source], evidence=cited.clause)
    against = -totals[EvidenceGroup.ITSELF]
    if against > _LEAST_OBJECTION and source is not EvidenceGroup.ITSELF:
        loser = explanation.name(_paths(explanation)[1], explanation.position)
        template = _OUTWEIGHS if totals[source] > against else _ALL_OUTWEIGHS
        yield template.format(source=terminology.itself, label=loser, ratio=times(against))


def _word_other_changes(explanation: Explanation, rival: Ints) -> str:
    scored, changed = explanation.scored, explanation.changed
    others = changed[changed != explanation.position]
    if len(others) == 0:
        return ""
    if scored.is_text and len(others) <= len(_CHANGES):
        changes = (f"{scored.token(at)} to {explanation.name(rival, at)}" for at in others.tolist())
        return _CHANGES[len(others) - 1].format(*changes)
    if len(others) == 1:
        return scored.terminology.changes_one_more
    return scored.terminology.changes_many_more.format(count=f"{len(others):,}")


def _word_posterior(explanation: Explanation) -> str:
    posteriors, label = explanation.posteriors, explanation.label
    likeliest = int(posteriors.argmax())
    if explanation.is_pinned or posteriors[likeliest] - posteriors[label] < _NEGLIGIBLE:
        return ""
    names = explanation.scored.labels
    return (
        f"The best path has {names[label]}, but over all paths {names[likeliest]} is more "
        f"probable here ({percent(posteriors[likeliest])} to {percent(posteriors[label])})."
    )
