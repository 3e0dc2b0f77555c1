"""An explanation in plain words, which claim nothing that its terms don't show."""

import math
import re
from os.path import commonprefix

import numpy as np

from hmm_tui.analysis.explanation import Explanation
from hmm_tui.support.arrays import Bools, Ints
from hmm_tui.support.phrasing import counted, percent, times

_NEGLIGIBLE = 1e-9
_CLOSE_CALL = math.log(2)
_NEIGHBOURS_NAMED = 3
_UP_TO_A_VERB = re.compile(r".* (?:was|followed|gives) ")


def reason(explanation: Explanation) -> str:
    noun = explanation.scored.label_noun
    if explanation.rival_label is None:
        return f"No other {noun} is possible here."
    if explanation.rival is None:
        rival = explanation.scored.labels[explanation.rival_label]
        return f"{rival} is impossible here: every path with it has probability 0."
    parts = (
        _verdict(explanation, explanation.rival),
        _strongest(explanation, explanation.rival),
        _other_changes(explanation, explanation.rival),
        _posterior_disagrees(explanation),
    )
    return " ".join(filter(None, parts))


def _verdict(explanation: Explanation, rival: Ints) -> str:
    if explanation.margin < -_NEGLIGIBLE:
        return f"Pinned: the model prefers {explanation.name(rival, explanation.position)}."
    if explanation.margin <= _NEGLIGIBLE:
        return "A tie: both paths score the same."
    return "A close call." if explanation.margin < _CLOSE_CALL else ""


def _strongest(explanation: Explanation, rival: Ints) -> str:
    """What speaks most for the likelier path, and whether the word or frame itself objects."""
    if abs(explanation.margin) <= _NEGLIGIBLE:
        return ""
    sign = math.copysign(1, explanation.margin)
    winner, loser = (explanation.path, rival) if sign > 0 else (rival, explanation.path)
    groups, gains = _sources(explanation), sign * explanation.terms.differences
    weights = {name: float(gains[among].sum()) for name, among in groups.items()}
    source = max(weights, key=weights.__getitem__)
    is_most = weights[source] > sum(max(weight, 0) for weight in weights.values()) / 2
    term = explanation.terms[int(np.where(groups[source], gains, -np.inf).argmax())]
    for_winner, for_loser = (explanation.evidence(term, way).summary for way in (winner, loser))
    facts = _together(for_winner, for_loser)
    sentence = f"{'Mostly' if is_most else 'The largest part is'} {source}: {facts}."

    itself = _itself(explanation)
    if weights[itself] < -_NEGLIGIBLE:
        favoured = explanation.name(loser, explanation.position)
        that = "That" if weights[source] > -weights[itself] else "With the rest, that"
        ratio = times(-weights[itself])
        sentence += f" {that} outweighs {itself}, which fits {favoured} {ratio} as well."
    return sentence


def _together(first: str, second: str) -> str:
    """Says a subject and verb that the two share only once."""
    if first == second:
        return first
    if shared := _UP_TO_A_VERB.match(commonprefix([first, second])):  # noqa: RUF071
        return f"{first}, and {second[shared.end() :]}"
    return f"{first}; {second}"


def _itself(explanation: Explanation) -> str:
    return f"the {explanation.scored.token_noun} itself"


def _sources(explanation: Explanation) -> dict[str, Bools]:
    """The terms, sorted by what they speak of."""
    scored, terms = explanation.scored, explanation.terms
    is_here = terms.positions == explanation.position
    return {
        _itself(explanation): terms.are_emissions & is_here,
        f"the order of the {scored.label_noun}s": ~terms.are_emissions,
        f"the {scored.token_noun}s around it": terms.are_emissions & ~is_here,
    }


def _other_changes(explanation: Explanation, rival: Ints) -> str:
    changed = explanation.changed
    others = changed[changed != explanation.position]
    scored = explanation.scored
    if len(others) == 0:
        return ""
    if len(others) > _NEIGHBOURS_NAMED or scored.token_noun == "frame":
        return f"The rival changes {counted(len(others), 'more ' + scored.token_noun)} too."
    changes = (f"{scored.token(at)} to {explanation.name(rival, at)}" for at in others.tolist())
    return f"The rival also changes {' and '.join(changes)}."


def _posterior_disagrees(explanation: Explanation) -> str:
    posteriors, label = explanation.posteriors, explanation.label
    likeliest = int(posteriors.argmax())
    if explanation.is_pinned or posteriors[likeliest] - posteriors[label] < _NEGLIGIBLE:
        return ""
    names = explanation.scored.labels
    return (
        f"The best path has {names[label]}, but over all paths {names[likeliest]} is more "
        f"probable here ({percent(posteriors[likeliest])} to {percent(posteriors[label])})."
    )
